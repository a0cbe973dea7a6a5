/* atomics: native atomics on accumulators in the scratchpad. It needs few launches, but updates of
 * one hot cell queue up, so it suits only small problems. */
#include <inttypes.h>

#include "plan/fill.h"
#include "plan/gpu/scatter.h"

static void print_atomics(const tf_phase_t *phase, tf_text_t *text) {
    tf_text_puts(text, "merge updates with atomics");
    tf_launch_print((const tf_launch_t *)phase, text);
}

static bool atomics_accept(const tf_plan_t *plan, tf_reason_t *why) {
    if (!tf_scatter_reads_indices(plan, why) || !tf_op_takes_atomics(plan, &plan->scatter->op, why))
        return false;
    return (plan->caps->atomics32 && tf_scatter_rank_bytes(plan->scatter) == 4) ||
           tf_refuse(why, "counts need atomics of 32 bits, and must fit them");
}

static bool atomics_suit(const tf_plan_t *plan, tf_reason_t *why) {
    const tf_scatter_t *problem = plan->scatter;
    const int64_t few = tf_tuning(plan->caps)->few_updates;
    if (problem->entries > few || problem->entries * problem->width > 4 * few)
        return tf_refuse(why, "%" PRId64 " entries could queue on one cell", problem->entries);
    return problem->keys * problem->width <= 8 * few ||
           tf_refuse(why, "%" PRId64 " accumulators cost more than sorting",
                     problem->keys * problem->width);
}

static tfold_status_t atomics_build(tf_plan_t *plan) {
    const tf_scatter_t *problem = plan->scatter;
    const int64_t cells = problem->keys * problem->width;
    tf_atomics_phase_t phase = {.launch.group_size =
                                    tf_group_size(plan->caps, tf_tuning(plan->caps)->group_size),
                                .items = 4,
                                .cells = tf_cells_reserve(plan, cells, tf_bins_have_tally(plan))};
    phase.launch.groups = tf_ceil_div(problem->entries * problem->width,
                                      (int64_t)phase.items * phase.launch.group_size);
    bool started;
    TF_TRY(tf_scatter_start(plan, true, &started));
    const uint64_t start = tf_op_atomic_start(&problem->op);
    const int acc_bytes = tf_op_acc_bytes(&problem->op);
    const int64_t tallies = phase.cells.has_tally ? cells : 0;
    if (start == 0) {
        const int64_t words = (phase.cells.tallies.offset - phase.cells.accs.offset) / 4 + tallies;
        TF_TRY(tf_plan_fill_scratch(plan, phase.cells.accs.offset, words, 4, 0));
    } else {
        TF_TRY(tf_plan_fill_scratch(plan, phase.cells.accs.offset, cells, acc_bytes, start));
        TF_TRY(tf_plan_fill_scratch(plan, phase.cells.tallies.offset, tallies, 4, 0));
    }
    TF_TRY(tf_plan_launch(plan, TF_PHASE_ATOMICS, &phase.launch, sizeof phase, print_atomics));
    TF_TRY(tf_scatter_settle(plan, &phase.cells, 1, started));
    return tf_scatter_report(plan);
}

const tf_strategy_t tf_gpu_atomics = {
    .name = "atomics", .accepts = atomics_accept, .suits = atomics_suit, .build = atomics_build};
