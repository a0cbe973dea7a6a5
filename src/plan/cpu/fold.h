/* An operator as one of the folds that the CPU engine has kernels for.
 *
 * A tile keeps its accumulators as planes: plane k holds word k of every lane's accumulator. */
#ifndef TF_PLAN_CPU_FOLD_H
#define TF_PLAN_CPU_FOLD_H

#include "algebra/target.h"
#include "common/numbers.h"
#include "plan/cpu/tuning.h"
#include "plan/plan.h"

typedef struct {
    /* `value` may be narrower or wider than the problem's, and `real` follows it. */
    tf_op_t op;
    /* TF_COMPENSATED. */
    bool compensated;
    /* Bins take even a run of updates with one key one by one. */
    bool keeps_order;
    int word_bytes, planes;
    /* Kernels work on a multiple of this many lanes. */
    int unit;
    /* The types in which the kernels give the result and the optional second one. */
    tfold_data_type_t result, second;
    /* Whether an integer result is cut to the destination's size instead of saturated. */
    bool truncates;
    /* A mean of integers in f32: the kernels give the sum, which is rounded and then divided. */
    bool divides;
} tf_cpu_fold_t;

void tf_cpu_fold_for_reduction(tf_cpu_fold_t *fold, const tf_plan_t *plan);
/* A word also holds any count. With `unbounded`, a float sum stays accurate over any chain. */
void tf_cpu_fold_for_scatter(tf_cpu_fold_t *fold, const tf_plan_t *plan, bool unbounded);

/* Where a block ends in a long chain of dependent steps, it has more rows to make up for them. */
TF_INLINE int tf_cpu_block_rows(tf_fold_t fold) {
    return fold == TF_FOLD_MOMENTS || fold == TF_FOLD_LOGSUMEXP ? TF_CPU_LONG_BLOCK_ROWS
                                                                : TF_CPU_BLOCK_ROWS;
}

static inline int64_t tf_cpu_acc_bytes(const tf_cpu_fold_t *fold) {
    return (int64_t)fold->planes * fold->word_bytes;
}

/* The lanes that a slice takes where updates reach it one by one. */
static inline int64_t tf_cpu_slice_pitch(const tf_cpu_fold_t *fold, int64_t width) {
    const bool in_quads = width < fold->unit;
    return width == 1 ? 1 : tf_round_up(width, in_quads ? TF_CPU_QUAD_LANES : fold->unit);
}

#endif
