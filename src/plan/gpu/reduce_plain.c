/* The strategies that take the problem's loops as they are.
 *
 * rows     vectors lie along the reduced loops, and a team shares each output; for any problem.
 * columns  vectors lie along the kept loops, each lane with its own accumulator.
 * atomic   either shape, with the splits merged by atomics instead of a further phase.
 */
#include <inttypes.h>

#include "plan/gpu/reduce.h"

static tfold_status_t rows_build(tf_plan_t *plan) {
    tf_reduce_phase_t phase;
    tf_reduce_start(&phase, plan);
    tf_shape_rows(&phase, plan);
    return tf_reduce_finish(plan, &phase);
}

static bool columns_suit(const tf_plan_t *plan, tf_reason_t *why) {
    const tf_nest_t *nest = &plan->reduction->nest;
    return (nest->count > 0 && !nest->loop[0].reduced) ||
           tf_refuse(why, "the innermost loop is not a kept one");
}

static tfold_status_t columns_build(tf_plan_t *plan) {
    tf_reduce_phase_t phase;
    tf_reduce_start(&phase, plan);
    tf_shape_columns(&phase, plan, tf_reduce_column_vector(plan));
    return tf_reduce_finish(plan, &phase);
}

static bool atomic_accepts(const tf_plan_t *plan, tf_reason_t *why) {
    if (!tf_op_takes_atomics(plan, &plan->reduction->op, why)) return false;
    if (tf_op_is_order_free(&plan->reduction->op)) return true;
    /* Float atomics may reorder the sum, but must keep its accuracy. */
    tf_reduce_phase_t phase;
    tf_reduce_start(&phase, plan);
    tf_shape_naturally(&phase, plan);
    return phase.splits <= 128 ||
           tf_refuse(why, "%" PRId64 " atomic additions to one float would lose accuracy",
                     phase.splits);
}

/* The fill and the finalization are two more launches, against one for a tree: atomics win only
 * where the tree would need a third phase, or its partial results would leave the cache. */
static bool atomic_suits(const tf_plan_t *plan, tf_reason_t *why) {
    tf_reduce_phase_t phase;
    tf_reduce_start(&phase, plan);
    tf_shape_naturally(&phase, plan);
    const int64_t bytes =
        phase.splits * tf_nest_size(&phase.kept) * tf_op_acc_bytes(&plan->reduction->op);
    return (phase.splits > 1 && bytes > (16 << 20)) ||
           tf_refuse(why, "a tree over %" PRId64 " splits takes fewer launches", phase.splits);
}

static tfold_status_t atomic_build(tf_plan_t *plan) {
    tf_reduce_phase_t phase;
    tf_reduce_start(&phase, plan);
    tf_shape_naturally(&phase, plan);
    phase.combine = TF_COMBINE_ATOMIC;
    return tf_reduce_finish(plan, &phase);
}

const tf_strategy_t tf_gpu_rows = {.name = "rows", .build = rows_build};
const tf_strategy_t tf_gpu_columns = {
    .name = "columns", .suits = columns_suit, .build = columns_build};
const tf_strategy_t tf_gpu_atomic = {
    .name = "atomic", .accepts = atomic_accepts, .suits = atomic_suits, .build = atomic_build};
