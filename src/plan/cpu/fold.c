#include "plan/cpu/fold.h"

#include "algebra/integers.h"
#include "common/numbers.h"
#include "common/operator.h"
#include "plan/cpu/tuning.h"

static void widen_to_64_bits(tf_op_t *op) {
    if (tf_type_bits(op->value) < 64)
        op->value = tf_type_is_float(op->value) ? TFOLD_F64 : TFOLD_S64;
    if (op->sum_bits == 32) op->sum_bits = 64;
}

static tfold_data_type_t unsigned_of_bits(int bits) {
    return bits == 64 ? TFOLD_U64 : bits == 32 ? TFOLD_U32 : bits == 16 ? TFOLD_U16 : TFOLD_U8;
}

/* Rare combinations of types share the kernels of wider ones. */
static void share_kernels(tf_op_t *op) {
    if (op->fold == TF_FOLD_ARG && op->position == TFOLD_S64) widen_to_64_bits(op);
    if (op->fold == TF_FOLD_INTEGER_PRODUCT && op->value == TFOLD_U32) widen_to_64_bits(op);
    if (op->fold != TF_FOLD_INTEGER_SUM || (op->value == TFOLD_S32 && op->sum_bits < 128)) return;
    widen_to_64_bits(op);
    if (op->value == TFOLD_U64 && op->sum_bits == 64) op->value = op->element = TFOLD_S64;
}

static int planes_of(const tf_cpu_fold_t *fold) {
    switch (fold->op.fold) {
    case TF_FOLD_SUM: return 1 + fold->op.counted + fold->compensated;
    case TF_FOLD_INTEGER_SUM: return fold->op.sum_bits == 128 ? 2 : 1;
    case TF_FOLD_PRODUCT:
    case TF_FOLD_EXTREME:
    case TF_FOLD_BITS: return 1;
    case TF_FOLD_MOMENTS: return 5;
    default: return 2;
    }
}

/* A unit of 1, since a user's fold must never see an idle lane. */
static void complete_own(tf_cpu_fold_t *fold) {
    const tfold_operator_desc_t *own = &fold->op.own->desc;
    fold->word_bytes = own->acc.alignment < 8 ? 4 : 8;
    fold->planes = (int)tf_ceil_div((int64_t)own->acc.size, fold->word_bytes);
    fold->unit = 1;
    fold->result = fold->op.element;
    fold->op.value = own->input_count ? own->input_types[0] : fold->op.element;
    fold->op.position = TFOLD_S64;
}

/* Integer factors never make a product smaller unless one is 0, so in f64 it is exact for as long
 * as it can fit 32 bits. Infinity times 0 is NaN, which is stored as 0. */
static void multiply_in_f64(tf_op_t *op, const tf_descriptor_t *desc) {
    const tfold_data_type_t stored = desc->md[TFOLD_ARG_DST]->layout.data_type;
    if (op->fold != TF_FOLD_INTEGER_PRODUCT || (op->flags & TF_WRAP) || desc->settings.partial ||
        tf_type_bits(stored) > 32 || stored == TFOLD_BOOLEAN)
        return;
    op->fold = TF_FOLD_PRODUCT;
    op->value = TFOLD_F64;
    op->exact = false;
}

static void promise_moderation(tf_op_t *op, int64_t count) {
    const int bits = tf_type_bits(op->element);
    if (op->fold == TF_FOLD_INTEGER_SUM ? bits + tf_ceil_log2(count) < TF_MANTISSA_f64
                                        : bits <= 16 && op->element != TFOLD_BF16)
        op->flags |= TF_MODERATE;
}

static void complete(tf_cpu_fold_t *fold) {
    tf_op_t *op = &fold->op;
    if (op->fold == TF_FOLD_OWN) {
        complete_own(fold);
        return;
    }
    share_kernels(op);
    op->real = op->value == TFOLD_F32 ? TFOLD_F32 : TFOLD_F64;
    const bool beyond_a_word = op->fold == TF_FOLD_INTEGER_PRODUCT || op->sum_bits == 128;
    fold->word_bytes = (beyond_a_word  ? 64
                        : op->sum_bits ? op->sum_bits
                                       : tf_type_bits(op->value)) /
                       8;
    fold->planes = planes_of(fold);
    fold->unit = (int)tf_max(16, TF_CPU_VECTOR_BYTES / fold->word_bytes);
    op->position = fold->word_bytes == 8 ? TFOLD_S64 : TFOLD_S32;

    const bool selects = op->fold == TF_FOLD_EXTREME || op->fold == TF_FOLD_BITS;
    const bool exact_integer = op->exact && !selects;
    fold->second = op->fold == TF_FOLD_ARG ? op->value : op->real;
    fold->result = selects ? op->value : exact_integer ? op->position : op->real;
    if ((op->flags & TF_TRUTH) && fold->word_bytes == 1) fold->result = TFOLD_BOOLEAN;
    fold->truncates = (op->flags & TF_WRAP) || (exact_integer && beyond_a_word);
    if (op->fold != TF_FOLD_BITS) return;
    /* The sign matters only to the result. */
    op->value = unsigned_of_bits(tf_type_bits(op->value));
    if (tf_type_bits(op->element) == tf_type_bits(op->value) && op->element != TFOLD_BOOLEAN)
        op->element = op->value;
}

void tf_cpu_fold_for_reduction(tf_cpu_fold_t *fold, const tf_plan_t *plan) {
    *fold = (tf_cpu_fold_t){.op = plan->reduction->op};
    tf_op_t *op = &fold->op;
    if ((op->fold == TF_FOLD_EXTREME || op->fold == TF_FOLD_BITS) && !tf_type_is_float(op->value))
        op->value = op->element == TFOLD_BOOLEAN ? TFOLD_U8 : op->element;
    promise_moderation(op, plan->reduction->count);
    fold->divides = op->fold == TF_FOLD_INTEGER_SUM && (op->flags & TF_MEAN) && !op->exact &&
                    op->real == TFOLD_F32;
    if (fold->divides) op->flags &= ~(unsigned)TF_MEAN;
    multiply_in_f64(op, plan->desc);
    complete(fold);
}

void tf_cpu_fold_for_scatter(tf_cpu_fold_t *fold, const tf_plan_t *plan, bool unbounded) {
    *fold = (tf_cpu_fold_t){.op = plan->scatter->op};
    tf_op_t *op = &fold->op;
    multiply_in_f64(op, plan->desc);
    const bool drifts =
        unbounded && plan->scatter->length > TF_CPU_SHORT_CHAIN && op->fold == TF_FOLD_SUM;
    fold->compensated = drifts && op->value == TFOLD_F64;
    promise_moderation(op, plan->scatter->length + 1);
    if (drifts || op->position == TFOLD_S64) widen_to_64_bits(op);
    complete(fold);
    if (op->fold == TF_FOLD_ARG) fold->result = op->value;
}
