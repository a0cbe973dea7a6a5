/* An operator as one of the folds that the CPU engine has kernels for.
 *
 * A tile keeps its accumulators as planes: plane k holds word k of every lane's accumulator. */
#ifndef TF_PLAN_CPU_FOLD_H
#define TF_PLAN_CPU_FOLD_H

#include "plan/plan.h"

typedef struct {
    /* `value` may be narrower or wider than the problem's, and `real` follows it. */
    tf_op_t op;
    /* TF_COMPENSATED. */
    bool compensated;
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

static inline int64_t tf_cpu_acc_bytes(const tf_cpu_fold_t *fold) {
    return (int64_t)fold->planes * fold->word_bytes;
}

/* A bin is an accumulator and a count. */
static inline int64_t tf_cpu_bin_bytes(const tf_cpu_fold_t *fold) {
    return tf_cpu_acc_bytes(fold) + fold->word_bytes;
}

#endif
