#include "reference/fold.h"

static unsigned first_pass_gathers(tfold_alg_t alg, bool is_float) {
    if (bd_is_additive(alg)) return is_float ? BD_GATHER_SUM : BD_GATHER_INTEGERS;
    if (bd_is_bitwise(alg)) return BD_GATHER_INTEGERS;
    if (alg == TFOLD_ALG_MUL) return BD_GATHER_PRODUCT | (is_float ? 0 : BD_GATHER_INTEGERS);
    return bd_is_spread(alg) || bd_is_logical(alg) ? BD_GATHER_SUM : BD_GATHER_EXTREME;
}

bd_rule_t bd_make_rule(const bd_case_t *run) {
    const bd_problem_t *problem = run->problem;
    tfold_data_type_t src = problem->src_type, dst = run->tensors[TFOLD_ARG_DST].layout.data_type;
    bool is_float = bd_types[src].is_float;
    return (bd_rule_t){
        .problem = problem,
        .src_type = src,
        .dst_type = dst,
        .gathers = first_pass_gathers(problem->alg, is_float),
        .integer_result = !is_float && !bd_types[dst].is_float && !problem->post_ops.count,
        .work_type = src == TFOLD_F64 || dst == TFOLD_F64 ? TFOLD_F64 : TFOLD_F32,
        .bound_type = (is_float ? src : dst) == TFOLD_F64 ? TFOLD_F64 : TFOLD_F32,
        .exact_data = problem->data == BD_DATA_EXACT && !problem->src.file,
    };
}

/* The elements of one call. */
typedef struct {
    const bd_rule_t *rule;
    const void *data;
    const int64_t *offsets;
    int count;
    int64_t first;
} elements_t;

static bd_real_t element(const elements_t *elements, int i) {
    return bd_load(elements->rule->src_type, elements->data, elements->offsets[i]);
}

static bool last_wins_ties(const bd_problem_t *problem) {
    return bd_is_arg(problem->alg) && problem->ties == TFOLD_TIES_LAST;
}

/* NaNs tie with each other. */
static void note_nans(bd_fold_t *fold, const bd_problem_t *problem, int64_t count, int64_t at) {
    if (fold->nans == 0 || last_wins_ties(problem)) fold->nan_at = at;
    fold->nans += count;
}

/* Notes a NaN or an infinity. */
static void note_unusual(bd_fold_t *fold, const elements_t *elements, int i, bd_real_t value) {
    if (!isnan(value))
        *(value > 0 ? &fold->plus_infinity : &fold->minus_infinity) = true;
    else if (elements->rule->problem->nan == TFOLD_NAN_IGNORE)
        fold->count--;
    else
        note_nans(fold, elements->rule->problem, 1, elements->first + i);
}

/* Summing each batch apart keeps the reference's own error far below the f64 bound. */
static void gather_sum(bd_fold_t *fold, const elements_t *elements) {
    bd_real_t sum = 0, magnitude = 0;
    int zeros = 0;
    for (int i = 0; i < elements->count; i++) {
        bd_real_t value = element(elements, i);
        if (!isfinite(value)) {
            note_unusual(fold, elements, i, value);
            continue;
        }
        sum += value;
        magnitude += fabsl(value);
        zeros += value == 0;
    }
    fold->sum += sum;
    fold->magnitude += magnitude;
    fold->zeros += zeros;
}

static void gather_product(bd_fold_t *fold, const elements_t *elements) {
    for (int i = 0; i < elements->count; i++) {
        bd_real_t value = element(elements, i), magnitude = fabsl(value);
        fold->negatives += !isnan(value) && signbit(value);
        if (!isfinite(value))
            note_unusual(fold, elements, i, value);
        else if (magnitude == 0)
            fold->zeros++;
        else if (magnitude != 1)
            *(magnitude > 1 ? &fold->growth : &fold->shrinkage) *= magnitude;
    }
}

static void offer_extreme(bd_fold_t *fold, const bd_problem_t *problem, bd_real_t value,
                          int64_t at) {
    if (fold->has_extreme && value <= fold->extreme) {
        if (value < fold->extreme) return;
        /* Arg reductions see equal zeros and follow `ties`; the others have -0 < +0. */
        bool wins_tie = bd_is_arg(problem->alg) ? last_wins_ties(problem)
                                                : signbit(fold->extreme) && !signbit(value);
        if (!wins_tie) return;
    }
    fold->has_extreme = true;
    fold->extreme = value;
    fold->extreme_at = at;
}

static void gather_extreme(bd_fold_t *fold, const elements_t *elements) {
    const bd_problem_t *problem = elements->rule->problem;
    bool least = bd_seeks_least(problem->alg), norm = bd_is_norm(problem->alg);
    for (int i = 0; i < elements->count; i++) {
        bd_real_t value = element(elements, i);
        if (isnan(value))
            note_unusual(fold, elements, i, value);
        else
            offer_extreme(fold, problem,
                          least  ? -value
                          : norm ? fabsl(value)
                                 : value,
                          elements->first + i);
    }
}

static void gather_integers(bd_fold_t *fold, const elements_t *elements) {
    for (int i = 0; i < elements->count; i++) {
        bd_integer_t value =
            bd_load_integer(elements->rule->src_type, elements->data, elements->offsets[i]);
        fold->total += value;
        fold->wrapped_product *= (uint64_t)value;
        fold->and_bits &= (uint64_t)value;
        fold->or_bits |= (uint64_t)value;
        fold->xor_bits ^= (uint64_t)value;
    }
}

/* exp() and pow() in double are a hundred times finer than any bound, and much faster. */
static bd_real_t term(const bd_rule_t *rule, bd_real_t value) {
    const bd_problem_t *problem = rule->problem;
    if (bd_is_spread(problem->alg)) return (value - rule->centre) * (value - rule->centre);
    if (problem->alg == TFOLD_ALG_LOGSUMEXP) return exp((double)(value - rule->centre));
    bd_real_t ratio = fabsl(value) / rule->centre;
    if (problem->p == 1) return ratio;
    return problem->p == 2 ? ratio * ratio : pow((double)ratio, problem->p);
}

static void gather_terms(bd_fold_t *fold, const elements_t *elements) {
    bd_real_t terms = 0, deviations = 0;
    for (int i = 0; i < elements->count; i++) {
        bd_real_t value = element(elements, i);
        if (!isfinite(value)) continue;
        terms += term(elements->rule, value);
        deviations += value - elements->rule->centre;
    }
    fold->terms += terms;
    fold->deviations += deviations;
}

void bd_fold_elements(bd_fold_t *fold, const bd_rule_t *rule, const void *data,
                      const int64_t *offsets, int count, int64_t first) {
    const elements_t elements = {rule, data, offsets, count, first};
    fold->count += count;
    if (rule->gathers & BD_GATHER_SUM) gather_sum(fold, &elements);
    if (rule->gathers & BD_GATHER_PRODUCT) gather_product(fold, &elements);
    if (rule->gathers & BD_GATHER_EXTREME) gather_extreme(fold, &elements);
    if (rule->gathers & BD_GATHER_INTEGERS) gather_integers(fold, &elements);
    if (rule->gathers & BD_GATHER_TERMS) gather_terms(fold, &elements);
}

void bd_fold_merge(bd_fold_t *fold, const bd_rule_t *rule, const bd_fold_t *later) {
    if (later->nans) note_nans(fold, rule->problem, later->nans, later->nan_at);
    if (later->has_extreme) offer_extreme(fold, rule->problem, later->extreme, later->extreme_at);
    fold->count += later->count;
    fold->zeros += later->zeros;
    fold->negatives += later->negatives;
    fold->plus_infinity |= later->plus_infinity;
    fold->minus_infinity |= later->minus_infinity;
    fold->sum += later->sum;
    fold->magnitude += later->magnitude;
    fold->growth *= later->growth;
    fold->shrinkage *= later->shrinkage;
    fold->total += later->total;
    fold->wrapped_product *= later->wrapped_product;
    fold->and_bits &= later->and_bits;
    fold->or_bits |= later->or_bits;
    fold->xor_bits ^= later->xor_bits;
    fold->terms += later->terms;
    fold->deviations += later->deviations;
}

void bd_fold_negate(bd_fold_t *fold) {
    bool plus_infinity = fold->plus_infinity;
    fold->plus_infinity = fold->minus_infinity;
    fold->minus_infinity = plus_infinity;
    fold->sum = -fold->sum;
    fold->total = -fold->total;
}

int64_t bd_fold_winner(const bd_fold_t *fold) {
    if (fold->nans) return fold->nan_at;
    return fold->has_extreme ? fold->extreme_at : -1;
}
