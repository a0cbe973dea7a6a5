#include "reference/finalize.h"

static bd_real_t sum_bound(const bd_rule_t *rule) {
    return rule->bound_type == TFOLD_F64 ? 0x1p-44L : 0x1p-16L;
}

static bd_real_t epsilon(const bd_rule_t *rule) {
    return rule->bound_type == TFOLD_F64 ? 0x1p-52L : 0x1p-23L;
}

static bd_real_t rounded_quotient(tfold_data_type_t type, bd_real_t sum, int64_t count) {
    if (type == TFOLD_F64) return (double)sum / (double)count;
    return (float)sum / (float)count;
}

/* Where a partial sum may overflow, so may the result. */
static bd_expected_t bounded_sum(const bd_rule_t *rule, const bd_fold_t *fold, bd_real_t error) {
    if (fold->nans || (fold->plus_infinity && fold->minus_infinity)) return bd_exactly(NAN);
    bd_real_t limit = bd_types[rule->bound_type].highest;
    bool rises = fold->plus_infinity || fold->magnitude + fold->sum > 2 * limit;
    bool sinks = fold->minus_infinity || fold->magnitude - fold->sum > 2 * limit;
    bd_expected_t sum = bd_within(fold->sum, error);
    if (fold->plus_infinity || fold->minus_infinity)
        sum = bd_exactly(fold->plus_infinity ? INFINITY : -INFINITY);
    else if (rises || sinks) {
        if (rises) sum.high = INFINITY;
        if (sinks) sum.low = -INFINITY;
    }
    sum.may_be_nan = rises && sinks;
    return sum;
}

static bd_expected_t divided(bd_expected_t sum, int64_t count) {
    if (count == 0) return bd_exactly(NAN);
    sum.value /= count;
    sum.low /= count;
    sum.high /= count;
    return sum;
}

/* Exact data has random signs, so that any partial sum stays far below 2^24. Strides that repeat
 * elements defeat that. */
static bool sum_is_exact(const bd_rule_t *rule, const bd_fold_t *fold) {
    bool may_repeat = rule->problem->src.strides.ndims || rule->problem->updates.strides.ndims;
    return rule->exact_data && (!may_repeat || fold->magnitude <= 0x1p24L);
}

static bd_expected_t float_sum(const bd_rule_t *rule, const bd_fold_t *fold) {
    const bd_problem_t *problem = rule->problem;
    bool exact = sum_is_exact(rule, fold), varies = bd_may_vary(problem);
    bd_real_t error = sum_bound(rule) * fold->magnitude;
    if (varies && bd_is_scatter(problem))
        error = fmaxl(error, fold->count * epsilon(rule) * fold->magnitude);
    if (varies) error += 2 * fold->count * bd_types[rule->bound_type].least_normal;

    bd_expected_t sum = bounded_sum(rule, fold, exact ? 0 : error);
    sum.signed_zero = !varies && problem->alg != TFOLD_ALG_SUB;
    if (problem->alg != TFOLD_ALG_MEAN) return sum;
    if (!exact) return divided(sum, fold->count);
    bd_expected_t mean = bd_exactly(rounded_quotient(rule->work_type, fold->sum, fold->count));
    bd_allow(&mean, rounded_quotient(rule->bound_type, fold->sum, fold->count));
    mean.signed_zero = sum.signed_zero;
    return mean;
}

/* `value` is the true result, and `bits` its low 64 bits. */
static bd_expected_t from_integer(const bd_rule_t *rule, bd_real_t value, uint64_t bits) {
    if (rule->integer_result) {
        bool wraps =
            rule->problem->overflow == TFOLD_OVERFLOW_WRAP && rule->dst_type != TFOLD_BOOLEAN;
        return bd_exactly(wraps ? bd_wrap(rule->dst_type, bits) : value);
    }
    /* A half type is reached through f32. */
    bd_expected_t converted = bd_exactly(value);
    bd_allow(&converted, bd_round(rule->work_type, value));
    return converted;
}

static bd_expected_t from_exact_integer(const bd_rule_t *rule, bd_integer_t value) {
    bool fits_64_bits = value == (int64_t)value;
    return from_integer(rule, fits_64_bits ? (bd_real_t)(int64_t)value : (bd_real_t)value,
                        (uint64_t)value);
}

/* A scatter rounds down, a reduction half to even. */
static bd_expected_t integer_mean(const bd_rule_t *rule, const bd_fold_t *fold) {
    if (!rule->integer_result)
        return bd_exactly(rounded_quotient(rule->work_type, (bd_real_t)fold->total, fold->count));
    if (fold->count == 0) return bd_exactly(0);
    bd_integer_t mean = fold->total / fold->count;
    if (mean * fold->count > fold->total) mean--;
    bd_integer_t excess = 2 * (fold->total - mean * fold->count) - fold->count;
    if (!bd_is_scatter(rule->problem) && (excess > 0 || (excess == 0 && mean % 2))) mean++;
    return from_exact_integer(rule, mean);
}

static bd_expected_t product(const bd_rule_t *rule, const bd_fold_t *fold) {
    bd_real_t sign = fold->negatives % 2 ? -1 : 1;
    if (rule->integer_result)
        return from_integer(rule, fold->zeros ? 0 : sign * fold->growth, fold->wrapped_product);
    bool infinite = fold->plus_infinity || fold->minus_infinity;
    if (fold->nans || (infinite && fold->zeros)) return bd_exactly(NAN);
    /* Nothing is promised once a partial product can leave the normal range. */
    const bd_type_t *range = &bd_types[rule->bound_type];
    if ((!infinite && fold->growth > range->highest) ||
        (!fold->zeros && fold->shrinkage < range->least_normal))
        return bd_anything();
    if (infinite) return bd_exactly(sign * INFINITY);
    if (fold->zeros)
        return bd_types[rule->src_type].is_float ? bd_exactly(sign * 0) : bd_within(0, 0);
    bd_real_t magnitude = fold->growth * fold->shrinkage;
    return bd_within(sign * magnitude,
                     rule->exact_data ? 0 : fold->count * epsilon(rule) * magnitude);
}

bd_real_t bd_extreme_value(const bd_rule_t *rule, const bd_fold_t *fold) {
    const bd_type_t *type = &bd_types[rule->src_type];
    bool least = bd_seeks_least(rule->problem->alg);
    if (fold->nans) return NAN;
    if (fold->has_extreme) return least ? -fold->extreme : fold->extreme;
    if (type->is_float) return least ? INFINITY : -INFINITY;
    return least ? type->highest : type->lowest;
}

static bd_expected_t from_source_value(const bd_rule_t *rule, bd_real_t value) {
    if (bd_types[rule->src_type].is_float) return bd_exactly(value);
    return from_integer(rule, value, value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value);
}

bd_expected_t bd_finalize(const bd_rule_t *rule, const bd_fold_t *fold) {
    tfold_alg_t alg = rule->problem->alg;
    tfold_data_type_t type = rule->src_type;
    if (bd_is_additive(alg) && bd_types[type].is_float) return float_sum(rule, fold);
    switch (alg) {
    case TFOLD_ALG_SUM: return from_exact_integer(rule, fold->total);
    case TFOLD_ALG_SUB:
        return from_exact_integer(rule, type == TFOLD_BOOLEAN ? fold->xor_bits : fold->total);
    case TFOLD_ALG_MEAN: return integer_mean(rule, fold);
    case TFOLD_ALG_MUL: return product(rule, fold);
    case TFOLD_ALG_ARGMIN:
    case TFOLD_ALG_ARGMAX: return bd_exactly(bd_fold_winner(fold));
    case TFOLD_ALG_ANY: return bd_exactly(fold->zeros < fold->count);
    case TFOLD_ALG_ALL: return bd_exactly(fold->zeros == 0);
    case TFOLD_ALG_BIT_AND: return from_source_value(rule, bd_wrap(type, fold->and_bits));
    case TFOLD_ALG_BIT_OR: return from_source_value(rule, bd_wrap(type, fold->or_bits));
    case TFOLD_ALG_BIT_XOR: return from_source_value(rule, bd_wrap(type, fold->xor_bits));
    default: return from_source_value(rule, bd_extreme_value(rule, fold));
    }
}

bd_expected_t bd_finalize_spread_mean(const bd_rule_t *rule, const bd_fold_t *fold) {
    return divided(bounded_sum(rule, fold, sum_bound(rule) * fold->magnitude), fold->count);
}

bool bd_plan_second_pass(const bd_rule_t *rule, const bd_fold_t *first, bd_rule_t *second_rule) {
    const bd_problem_t *problem = rule->problem;
    if (first->nans || first->count == 0) return false;
    *second_rule = *rule;
    second_rule->gathers = BD_GATHER_TERMS;
    second_rule->centre = bd_is_spread(problem->alg) ? first->sum / first->count : first->extreme;
    if (bd_is_norm(problem->alg) && (first->extreme == 0 || isinf(problem->p))) return false;
    return isfinite(second_rule->centre);
}

static bd_real_t power(bd_real_t base, bd_real_t exponent) {
    if (exponent == 1) return base;
    if (exponent == 2) return base * base;
    return exponent == 0.5L ? sqrtl(base) : powl(base, exponent);
}

/* S is scale^p * terms. Roots are taken of the terms alone, since S may pass even long double. */
static bd_real_t norm(const bd_problem_t *problem, bd_real_t scale, bd_real_t terms) {
    bd_real_t p = problem->p, eps = problem->eps;
    if (isinf(scale) || isinf(p)) return scale;
    bool adds =
        problem->alg == TFOLD_ALG_NORM_LP_SUM || problem->alg == TFOLD_ALG_NORM_LP_POWER_P_SUM;
    bd_real_t sum = power(scale, p) * terms;
    bd_real_t with_eps = adds ? sum + eps : fmaxl(sum, eps);
    if (!bd_is_rooted_norm(problem->alg)) return with_eps;
    return with_eps == sum ? scale * power(terms, 1 / p) : power(with_eps, 1 / p);
}

static bd_real_t variance(const bd_problem_t *problem, const bd_fold_t *first,
                          const bd_fold_t *second) {
    if (first->count == 0 || first->plus_infinity || first->minus_infinity) return NAN;
    /* The deviations' own sum corrects for the rounding of the mean. */
    bd_real_t squares = second->terms - second->deviations * second->deviations / first->count;
    return fmaxl(squares, 0) / fmaxl((bd_real_t)first->count - problem->correction, 0);
}

bd_expected_t bd_finalize_statistic(const bd_rule_t *rule, const bd_fold_t *first,
                                    const bd_fold_t *second) {
    const bd_problem_t *problem = rule->problem;
    bd_real_t bound = sum_bound(rule), value;
    if (first->nans) return bd_exactly(NAN);
    switch (problem->alg) {
    case TFOLD_ALG_VARIANCE:
        value = variance(problem, first, second);
        return bd_within(value, 4 * bound * value);
    case TFOLD_ALG_STDDEV:
        value = sqrtl(variance(problem, first, second));
        return bd_within(value, (2 * bound + epsilon(rule)) * value);
    case TFOLD_ALG_LOGSUMEXP:
        if (!first->has_extreme) return bd_exactly(-INFINITY);
        value = isinf(first->extreme) ? first->extreme : first->extreme + logl(second->terms);
        return bd_within(value, bound * fmaxl(1, fabsl(value)));
    default:
        value = norm(problem, first->extreme, second->terms);
        return bd_within(value, bound * fabsl(value));
    }
}
