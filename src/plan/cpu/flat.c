/* flat: long and medium rows, and narrow columns. Consecutive steps of the innermost reduced loop
 * lie side by side until they fill a few vectors, so memory is read from start to end and each lane
 * stays on one column. */
#include <inttypes.h>

#include "common/numbers.h"
#include "plan/cpu/reduce.h"
#include "plan/cpu/tuning.h"

/* Wider tiles hide more latency, and narrower ones have fewer lanes to merge in the end. */
static int64_t fill_vectors(const tf_shape_t *shape, const tf_cpu_fold_t *fold) {
    const int64_t inner = shape->inner.extent, steps = shape->near.extent;
    const int64_t most = tf_min(steps, TF_CPU_MAX_FLAT_LANES / inner);
    int64_t copies = 1;
    for (; 2 * copies <= most; copies *= 2) {
        const int64_t lanes = copies * inner;
        const bool wide =
            lanes * shape->element_bytes >= TF_CPU_FLAT_BYTES && lanes % fold->unit == 0;
        const int64_t rows = steps / copies * tf_min(tf_nest_size(&shape->far), 2);
        const bool shallow = rows < TF_CPU_BLOCKS_PER_LANE * tf_cpu_block_rows(fold->op.fold) &&
                             2 * lanes > fold->unit;
        if (wide || shallow) break;
    }
    return copies;
}

static bool suits(const tf_plan_t *plan, tf_reason_t *why) {
    tf_shape_t shape;
    tf_cpu_problem_shape(&shape, plan);
    tf_cpu_fold_t fold;
    tf_cpu_fold_for_reduction(&fold, plan);
    const int64_t outputs = shape.inner.extent * tf_nest_size(&shape.groups);
    const int64_t stretch = shape.inner.extent * shape.near.extent;
    if (fill_vectors(&shape, &fold) == 1)
        return tf_refuse(why, "%" PRId64 " columns of %" PRId64 " steps gain nothing side by side",
                         shape.inner.extent, shape.near.extent);
    const bool is_long =
        stretch >= (tf_shape_is_flat(&shape) ? 4 * fold.unit : TF_CPU_MAX_FLAT_LANES);
    const bool is_outside = shape.groups.count && shape.groups.loop[0].stride < shape.near.stride;
    return outputs < fold.unit || (is_long && !is_outside) ||
           tf_refuse(why, "%" PRId64 " outputs fill the lanes at less cost", outputs);
}

static tfold_status_t build(tf_plan_t *plan) { return tf_cpu_plan_reduction(plan, fill_vectors); }

const tf_strategy_t tf_cpu_flat = {.name = "flat", .suits = suits, .build = build};
