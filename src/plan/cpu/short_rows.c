/* short_rows: many rows of a few vectors at most. They are transposed in strips and then folded as
 * columns, so that no lane is idle and none needs merging. */
#include "plan/cpu/reduce.h"
#include "plan/cpu/tuning.h"

static bool accepts(const tf_plan_t *plan, tf_reason_t *why) {
    tf_shape_t shape;
    tf_cpu_problem_shape(&shape, plan);
    return tf_cpu_transposes(&shape) ||
           tf_refuse(why, "the source is not many evenly spaced rows of at most %d bytes",
                     TF_CPU_SHORT_ROW_BYTES);
}

const tf_strategy_t tf_cpu_short_rows = {
    .name = "short_rows", .accepts = accepts, .build = tf_cpu_plan_columns};
