/* ordered: `update` by plain writes in the order of the entries, so that the last duplicate wins.
 * Threads share out the batches or, where those are few, ranges of the targets. */
#include <inttypes.h>

#include "common/numbers.h"
#include "plan/cpu/scatter.h"
#include "plan/cpu/tuning.h"

static bool accepts(const tf_plan_t *plan, tf_reason_t *why) {
    if (!plan->scatter->fetches) return tf_refuse(why, "only update can overwrite");
    if (plan->desc->md[TFOLD_ARG_DST_COUNT]) return tf_refuse(why, "plain writes keep no count");
    return tf_cpu_has_indices(plan, why);
}

static void print(const tf_phase_t *base, tf_text_t *text) {
    const tf_cpu_ordered_phase_t *phase = (const tf_cpu_ordered_phase_t *)base;
    tf_text_printf(text, "write in order: %" PRId64 " blocks of %" PRId64 " batches", phase->blocks,
                   phase->block_batches);
}

static tfold_status_t build(tf_plan_t *plan) {
    const tf_scatter_t *problem = plan->scatter;
    TF_TRY(tf_cpu_plan_uncovered(plan));
    tf_cpu_ordered_phase_t *phase = tf_plan_add(plan, TF_CPU_WRITE_IN_ORDER, sizeof *phase, print);
    if (!phase) return TFOLD_OUT_OF_MEMORY;
    /* A block's part of dst stays in the cache from its copy to its last write. */
    const int64_t bytes = tf_md_element_bytes(plan->desc->md[TFOLD_ARG_DST]);
    const int64_t cached =
        TF_CPU_BUCKET_BYTES / bytes / problem->width / tf_max(problem->targets, problem->length);
    phase->block_batches = tf_cpu_block_batches(problem, tf_max(TF_CPU_VECTOR_BYTES, cached));
    phase->blocks = tf_ceil_div(problem->batches, phase->block_batches);
    return TFOLD_SUCCESS;
}

const tf_strategy_t tf_cpu_ordered = {.name = "ordered", .accepts = accepts, .build = build};
