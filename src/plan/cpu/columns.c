/* columns: each output has one lane, and every reduced loop gives rows. It serves any problem, and
 * is the natural form where the innermost loop is kept and wide. */
#include "plan/cpu/reduce.h"

static int64_t one_copy(const tf_shape_t *shape, const tf_cpu_fold_t *fold) {
    (void)shape, (void)fold;
    return 1;
}

tfold_status_t tf_cpu_plan_columns(tf_plan_t *plan) {
    return tf_cpu_plan_reduction(plan, one_copy);
}

const tf_strategy_t tf_cpu_columns = {.name = "columns", .build = tf_cpu_plan_columns};
