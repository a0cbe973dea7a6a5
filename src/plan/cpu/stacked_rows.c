/* stacked_rows: a short reduced loop with more reduced loops further out, as in the channel sums of
 * small images. Each of its steps has a lane, so the outer loops are folded as plain columns, and
 * the lanes merge only once. */
#include <inttypes.h>

#include "plan/cpu/reduce.h"
#include "plan/cpu/tuning.h"

static int64_t most_lanes(const tf_shape_t *shape, bool is_own) {
    return tf_shape_is_flat(shape) && !is_own ? TF_CPU_MAX_STACKED_LANES : TF_CPU_MAX_FLAT_LANES;
}

static bool fits(const tf_shape_t *shape, bool is_own) {
    return shape->near.extent > 1 &&
           shape->inner.extent * shape->near.extent <= most_lanes(shape, is_own);
}

static bool accepts(const tf_plan_t *plan, tf_reason_t *why) {
    tf_shape_t shape;
    tf_cpu_problem_shape(&shape, plan);
    const bool is_own = plan->reduction->op.own;
    return fits(&shape, is_own) ||
           tf_refuse(why,
                     "%" PRId64 " steps of %" PRId64 " elements are no stack of 2 to %" PRId64
                     " lanes",
                     shape.near.extent, shape.inner.extent, most_lanes(&shape, is_own));
}

static bool suits(const tf_plan_t *plan, tf_reason_t *why) {
    tf_shape_t shape;
    tf_cpu_problem_shape(&shape, plan);
    const int64_t inner_bytes = shape.inner.extent * shape.element_bytes;
    if (!tf_shape_is_flat(&shape) || inner_bytes >= TF_CPU_FLAT_BYTES)
        return tf_refuse(why, "the inner loops are wide enough alone, or not contiguous");
    const int64_t rows = tf_nest_size(&shape.far);
    const bool is_long = shape.inner.extent * shape.near.extent > TF_CPU_MAX_FLAT_LANES;
    return rows >= (is_long                   ? 2 * TF_CPU_LONG_BLOCK_ROWS
                    : shape.inner.extent == 1 ? 2
                                              : TF_CPU_BLOCK_ROWS) ||
           tf_refuse(why, "%" PRId64 " outer steps do not pay for merging lanes", rows);
}

static int64_t whole_loop(const tf_shape_t *shape, const tf_cpu_fold_t *fold) {
    return fits(shape, fold->op.own) ? shape->near.extent : 1;
}

static tfold_status_t build(tf_plan_t *plan) { return tf_cpu_plan_reduction(plan, whole_loop); }

const tf_strategy_t tf_cpu_stacked_rows = {"stacked_rows", accepts, suits, build};
