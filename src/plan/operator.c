#include "plan/operator.h"

#include "algebra/integers.h"
#include "common/numbers.h"

typedef struct {
    tf_fold_t fold;
    unsigned flags;
} row_t;

/* The fold for float elements. Integers, booleans and the value of p then refine it. */
static const row_t rows[TFOLD_ALG_COUNT] = {
    [TFOLD_ALG_SUM] = {TF_FOLD_SUM, 0},
    [TFOLD_ALG_SUB] = {TF_FOLD_SUM, TF_SUBTRACT},
    [TFOLD_ALG_MEAN] = {TF_FOLD_SUM, TF_MEAN},
    [TFOLD_ALG_MUL] = {TF_FOLD_PRODUCT, 0},
    [TFOLD_ALG_MIN] = {TF_FOLD_EXTREME, TF_LOWEST},
    [TFOLD_ALG_MAX] = {TF_FOLD_EXTREME, 0},
    [TFOLD_ALG_UPDATE] = {TF_FOLD_EXTREME, 0},
    [TFOLD_ALG_ANY] = {TF_FOLD_EXTREME, TF_MAGNITUDE | TF_TRUTH},
    /* A NaN is true, so it can never make `all` false. */
    [TFOLD_ALG_ALL] = {TF_FOLD_EXTREME, TF_MAGNITUDE | TF_TRUTH | TF_LOWEST | TF_IGNORE_NAN},
    [TFOLD_ALG_ARGMIN] = {TF_FOLD_ARG, TF_LOWEST},
    [TFOLD_ALG_ARGMAX] = {TF_FOLD_ARG, 0},
    [TFOLD_ALG_BIT_AND] = {TF_FOLD_BITS, TF_BITS_AND},
    [TFOLD_ALG_BIT_OR] = {TF_FOLD_BITS, 0},
    [TFOLD_ALG_BIT_XOR] = {TF_FOLD_BITS, TF_BITS_XOR},
    [TFOLD_ALG_NORM_LP_MAX] = {TF_FOLD_POWERS, TF_EPS_MAX | TF_ROOT},
    [TFOLD_ALG_NORM_LP_SUM] = {TF_FOLD_POWERS, TF_ROOT},
    [TFOLD_ALG_NORM_LP_POWER_P_MAX] = {TF_FOLD_POWERS, TF_EPS_MAX},
    [TFOLD_ALG_NORM_LP_POWER_P_SUM] = {TF_FOLD_POWERS, 0},
    [TFOLD_ALG_VARIANCE] = {TF_FOLD_MOMENTS, 0},
    [TFOLD_ALG_STDDEV] = {TF_FOLD_MOMENTS, TF_ROOT},
    [TFOLD_ALG_LOGSUMEXP] = {TF_FOLD_LOGSUMEXP, 0},
};

const char *tf_fold_name(tf_fold_t fold) {
    static const char *const names[] = {
        "sum",       "integer_sum", "product",      "integer_product", "extreme",
        "arg",       "bits",        "squares",      "powers",          "moments",
        "logsumexp", "byte_arg",    "byte_moments", "narrow_product",  "own",
        "tuple"};
    return names[fold];
}

static tfold_alg_t on_booleans(tfold_alg_t alg, bool scatter) {
    switch (alg) {
    case TFOLD_ALG_MAX: return TFOLD_ALG_ANY;
    case TFOLD_ALG_MIN:
    case TFOLD_ALG_MUL: return TFOLD_ALG_ALL;
    case TFOLD_ALG_SUM: return scatter ? TFOLD_ALG_ANY : alg;
    case TFOLD_ALG_SUB: return TFOLD_ALG_BIT_XOR;
    default: return alg;
    }
}

static void choose_norm(tf_op_t *op, const tf_descriptor_t *desc) {
    op->p = desc->p;
    op->eps = desc->eps;
    op->eps_root = desc->eps > 0 ? pow(desc->eps, 1 / desc->p) : 0;
    if (desc->p == 2) op->fold = TF_FOLD_SQUARES;
    if (desc->p == 1 || isinf(desc->p)) {
        op->fold = desc->p == 1 ? TF_FOLD_SUM : TF_FOLD_EXTREME;
        op->flags |= TF_MAGNITUDE | TF_NORM;
    }
}

static tfold_data_type_t widened(tfold_data_type_t type) {
    if (tf_type_bits(type) >= 32) return type;
    return tf_type_is_float(type) ? TFOLD_F32 : TFOLD_S32;
}

static tfold_data_type_t unsigned_like(tfold_data_type_t type) {
    return tf_type_is_signed(type) ? type - TFOLD_S64 + TFOLD_U64
           : type == TFOLD_BOOLEAN ? TFOLD_U8
                                   : type;
}

static int sum_bits(const tf_op_t *op, tfold_data_type_t dst, int64_t count) {
    const int magnitude = op->element == TFOLD_BOOLEAN ? 1 : tf_type_bits(op->element);
    int bits = magnitude + tf_ceil_log2(count) + !tf_type_is_signed(op->element);
    if (op->exact && (op->flags & (TF_WRAP | TF_MEAN)) == TF_WRAP && dst != TFOLD_BOOLEAN)
        bits = (int)tf_min(bits, tf_type_bits(dst));
    return bits <= 32 ? 32 : bits <= 64 ? 64 : 128;
}

static tfold_data_type_t real_type(const tf_descriptor_t *desc, const tf_op_t *op, bool as_integers,
                                   bool has_f64) {
    const tfold_data_type_t dst = desc->md[TFOLD_ARG_DST]->layout.data_type;
    const tfold_memory_desc_t *mean = desc->md[TFOLD_ARG_DST_MEAN];
    if (op->element == TFOLD_F64 || dst == TFOLD_F64 ||
        (mean && mean->layout.data_type == TFOLD_F64))
        return TFOLD_F64;
    /* f32 would round a wide integer on its way in, or an exact result twice on its way to bf16. */
    const bool wide_in = !tf_type_is_float(op->element) && tf_type_bits(op->element) >= 32;
    const bool rounds_twice =
        dst == TFOLD_BF16 && !(op->flags & TF_MEAN) && desc->settings.post_op_count == 0;
    return has_f64 && (as_integers ? rounds_twice : wide_in) ? TFOLD_F64 : TFOLD_F32;
}

/* Gives whether the fold takes integer elements as they are. */
static bool refine_for_integers(tf_op_t *op, bool integer_result) {
    if (op->flags & TF_NORM) return false;
    if (op->flags & TF_TRUTH) op->element = unsigned_like(op->element);
    if (tf_type_bits(op->element) <= 16) op->flags |= TF_NARROW;
    if (op->fold == TF_FOLD_SUM) op->fold = TF_FOLD_INTEGER_SUM;
    if (op->fold == TF_FOLD_PRODUCT && integer_result) op->fold = TF_FOLD_INTEGER_PRODUCT;

    if (op->fold == TF_FOLD_BITS) {
        const uint64_t ones = tf_integer_max(op->element) | (uint64_t)tf_integer_min(op->element);
        op->worst = op->flags & TF_BITS_AND ? ones : 0;
    } else if (op->fold == TF_FOLD_EXTREME || op->fold == TF_FOLD_ARG) {
        op->worst = op->flags & TF_LOWEST ? tf_integer_max(op->element)
                                          : (uint64_t)tf_integer_min(op->element);
    }
    return op->fold != TF_FOLD_SUM && op->fold != TF_FOLD_PRODUCT && op->fold < TF_FOLD_SQUARES;
}

static unsigned flags_of_settings(const tf_descriptor_t *desc, bool floats) {
    const tf_settings_t *settings = &desc->settings;
    return (floats && settings->nan == TFOLD_NAN_IGNORE ? TF_IGNORE_NAN : 0) |
           (tf_alg_is_arg(desc->alg) && settings->ties == TFOLD_TIES_LAST ? TF_LAST_TIE : 0) |
           (!floats && settings->overflow == TFOLD_OVERFLOW_WRAP ? TF_WRAP : 0) |
           (desc->kind == TFOLD_PRIMITIVE_SCATTER ? TF_FLOOR : 0);
}

/* These folds have no record form, and see neither a map's elements nor how many it leaves out. */
static void refine_for_bytes(tf_op_t *op, const tf_descriptor_t *desc, int64_t count) {
    if (tf_type_bits(op->element) != 8 || op->own || desc->settings.partial ||
        desc->kind != TFOLD_PRIMITIVE_REDUCTION)
        return;
    if (op->fold == TF_FOLD_ARG && count <= 1 << TF_BYTE_POSITION_BITS) op->fold = TF_FOLD_BYTE_ARG;
    const int square_bits = 2 * 8 + tf_ceil_log2(count) + 1;
    if (op->fold != TF_FOLD_MOMENTS || square_bits > 64) return;
    op->fold = TF_FOLD_BYTE_MOMENTS;
    op->sum_bits = square_bits <= 32 ? 32 : 64;
    op->value = TFOLD_S32;
}

void tf_op_init(tf_op_t *op, const tf_descriptor_t *desc, int64_t count, const tf_caps_t *caps) {
    const bool scatter = desc->kind == TFOLD_PRIMITIVE_SCATTER;
    const bool has_winner = desc->md[TFOLD_ARG_DST_WINNER] != NULL;
    const tfold_data_type_t dst = desc->md[TFOLD_ARG_DST]->layout.data_type;
    const tfold_data_type_t position = count <= INT32_MAX ? TFOLD_S32 : TFOLD_S64;
    if (tf_operator_folds(desc->own)) {
        *op = (tf_op_t){.fold = TF_FOLD_OWN,
                        .element = dst,
                        .value = TFOLD_U64,
                        .real = TFOLD_F32,
                        .position = position,
                        .own = desc->own,
                        .acc_bytes = (int)tf_round_up((int64_t)desc->own->desc.acc.size, 4)};
        return;
    }
    const tfold_data_type_t element = desc->alg == TFOLD_ALG_UPDATE ? position
                                      : scatter                     ? dst
                                                                    : tf_desc_element(desc);
    const bool floats = tf_type_is_float(element);
    const row_t row =
        rows[element == TFOLD_BOOLEAN && !has_winner ? on_booleans(desc->alg, scatter) : desc->alg];
    *op = (tf_op_t){.fold = has_winner ? TF_FOLD_ARG : row.fold,
                    .flags = row.flags | flags_of_settings(desc, floats),
                    .element = element,
                    .position = position,
                    .own = desc->own};
    if (has_winner) op->flags |= TF_SIGNED_ZERO;
    if (op->fold == TF_FOLD_MOMENTS) op->correction = desc->settings.correction;
    if (tf_alg_is_norm(desc->alg)) choose_norm(op, desc);

    const bool integer_result = !tf_type_is_float(dst) && desc->settings.post_op_count == 0;
    const bool as_integers = !floats && refine_for_integers(op, integer_result);
    op->second_exact = as_integers;
    op->exact =
        integer_result && (as_integers || (op->flags & TF_TRUTH) || tf_alg_is_arg(desc->alg));
    op->real = real_type(desc, op, as_integers, caps->f64);
    op->post = element == TFOLD_F64 || dst == TFOLD_F64 ? TFOLD_F64 : TFOLD_F32;
    op->counted = op->fold == TF_FOLD_SUM && (op->flags & TF_MEAN) &&
                  ((op->flags & TF_IGNORE_NAN) || op->own);
    if (op->fold == TF_FOLD_INTEGER_SUM) op->sum_bits = sum_bits(op, dst, count);

    /* Variance keeps integers that a conversion would round. */
    const bool compares = floats && (op->fold == TF_FOLD_EXTREME || op->fold == TF_FOLD_ARG);
    const bool keeps_digits =
        !floats && op->fold == TF_FOLD_MOMENTS && tf_type_bits(element) >= tf_type_bits(op->real);
    op->value = as_integers || compares || keeps_digits ? widened(op->element) : op->real;
    if (caps->native) return;
    refine_for_bytes(op, desc, count);
    if (scatter && op->fold == TF_FOLD_INTEGER_PRODUCT && tf_type_bits(dst) <= 32)
        op->fold = TF_FOLD_NARROW_PRODUCT;
}

int tf_op_acc_bytes(const tf_op_t *op) {
    const int real = tf_type_bits(op->real) / 8, value = tf_type_bits(op->value) / 8;
    switch (op->fold) {
    case TF_FOLD_SUM: return op->counted ? 2 * real : real;
    case TF_FOLD_INTEGER_SUM: return op->sum_bits / 8;
    case TF_FOLD_PRODUCT: return real;
    case TF_FOLD_INTEGER_PRODUCT: return 16;
    case TF_FOLD_NARROW_PRODUCT: return 8;
    case TF_FOLD_EXTREME:
    case TF_FOLD_BYTE_ARG:
    case TF_FOLD_BITS: return value;
    case TF_FOLD_BYTE_MOMENTS: return 2 * op->sum_bits / 8;
    case TF_FOLD_ARG: return 2 * (int)tf_max(value, tf_type_bits(op->position) / 8);
    case TF_FOLD_MOMENTS: return 5 * real;
    case TF_FOLD_OWN:
    case TF_FOLD_TUPLE: return op->acc_bytes;
    default: return 2 * real;
    }
}

bool tf_op_is_order_free(const tf_op_t *op) {
    return op->fold == TF_FOLD_INTEGER_SUM || op->fold == TF_FOLD_INTEGER_PRODUCT ||
           op->fold == TF_FOLD_EXTREME || op->fold == TF_FOLD_ARG || op->fold == TF_FOLD_BITS ||
           op->fold == TF_FOLD_BYTE_ARG || op->fold == TF_FOLD_BYTE_MOMENTS ||
           op->fold == TF_FOLD_NARROW_PRODUCT;
}

bool tf_op_ignores_zeros(const tf_op_t *op) {
    return !op->own &&
           ((op->fold == TF_FOLD_SUM && !op->counted) || op->fold == TF_FOLD_INTEGER_SUM ||
            op->fold == TF_FOLD_SQUARES || op->fold == TF_FOLD_BYTE_MOMENTS);
}

bool tf_op_ignores_repeats(const tf_op_t *op) {
    return !op->own &&
           (op->fold == TF_FOLD_EXTREME || op->fold == TF_FOLD_ARG || op->fold == TF_FOLD_BYTE_ARG);
}
