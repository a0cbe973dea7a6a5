/* short_rows: many rows of a few vectors at most. They are transposed in strips and then folded as
 * columns, so that no lane is idle and none needs merging. */
#include <inttypes.h>

#include "plan/cpu/reduce.h"
#include "plan/cpu/tuning.h"

static bool accepts(const tf_plan_t *plan, tf_reason_t *why) {
    tf_shape_t shape;
    tf_cpu_problem_shape(&shape, plan);
    return tf_cpu_transposes(&shape) ||
           tf_refuse(why, "the source is not many evenly spaced rows of at most %d bytes",
                     TF_CPU_SHORT_ROW_BYTES);
}

/* The other strategies merge each output's lanes, which costs more the larger an accumulator is,
 * and take a second pass where a row does not fill its last vector. */
static bool suits(const tf_plan_t *plan, tf_reason_t *why) {
    tf_shape_t shape;
    tf_cpu_problem_shape(&shape, plan);
    tf_cpu_fold_t fold;
    tf_cpu_fold_for_reduction(&fold, plan);
    const int64_t runs = tf_nest_size(&shape.far);
    const int64_t bytes = shape.near.extent * runs * shape.element_bytes;
    const bool has_tail = runs == 1 && shape.near.extent % fold.unit;
    const int64_t limit = TF_CPU_UNMERGED_BYTES << ((fold.planes > 1) + has_tail);
    return bytes < limit ||
           tf_refuse(why, "%" PRId64 " bytes for each output pay for merging lanes", bytes);
}

const tf_strategy_t tf_cpu_short_rows = {"short_rows", accepts, suits, tf_cpu_plan_columns};
