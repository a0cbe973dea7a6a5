/* private_bins: one pass, where a line has so few targets that each work-item can have its own. */
#include <inttypes.h>

#include "plan/gpu/scatter.h"

/* One work-item merges the copies of a bin. With its own chain of additions, and the merge of the
 * chunks, that stays within the accuracy rule. */
#define MAX_TEAM 32
#define SUM_CHAIN 128
/* The counts have 16 bits. */
#define MAX_CHAIN UINT16_MAX

static int64_t bin_bytes(const tf_plan_t *plan) {
    return tf_op_acc_bytes(&plan->scatter->op) + (tf_bins_have_tally(plan) ? 2 : 0);
}

/* Work-items for a line whose updates lie side by side: each should fold more than it merges. */
static int64_t team_for(const tf_plan_t *plan) {
    const tf_scatter_t *problem = plan->scatter;
    /* Where lines share their indices, an update brings few bytes to pay for the merge. */
    const int64_t updates =
        (int64_t)tf_tuning(plan->caps)->private_updates *
        (problem->width > 1 ? tf_max(8 / tf_scatter_element_bytes(plan), 1) : 1);
    const int64_t least = tf_max(2 * problem->targets, updates);
    return tf_min(tf_floor_pow2(problem->length / least), MAX_TEAM);
}

static void seat(tf_bins_phase_t *phase, const tf_plan_t *plan, int64_t fits) {
    const int64_t lines = plan->scatter->batches * plan->scatter->width;
    const int64_t team = team_for(plan);
    const int64_t wanted =
        tf_min(tf_tuning(plan->caps)->private_group_size, tf_ceil_pow2(lines * team));
    /* Half of the local memory, so that several groups share a compute unit. */
    const int64_t group_size =
        tf_group_size(plan->caps, (int)tf_min(tf_max(tf_min(wanted, fits / 2), 32), fits));
    phase->launch.group_size = (int)group_size;
    phase->lines_inner = tf_bins_lines_are_inner(plan->scatter);
    const int64_t side_by_side =
        phase->lines_inner ? tf_max(group_size / team, 32) : group_size / team;
    phase->group_lines = tf_clamp(side_by_side, 1, tf_min(lines, group_size));
    phase->team = (int)tf_min(group_size / phase->group_lines, team);
    phase->line_blocks = tf_ceil_div(lines, phase->group_lines);
}

static bool shape(tf_bins_phase_t *phase, const tf_plan_t *plan, tf_reason_t *why) {
    const tf_scatter_t *problem = plan->scatter;
    const tf_tuning_t *tuning = tf_tuning(plan->caps);
    *phase = (tf_bins_phase_t){.form = TF_BINS_PRIVATE,
                               .range = problem->targets,
                               .ranges = 1,
                               .counts = tf_bins_need_counts(plan),
                               .has_tally = tf_bins_have_tally(plan),
                               .words = tf_op_acc_bytes(&problem->op) / 4};
    if (!tf_scatter_reads_indices(plan, why)) return false;
    const int64_t room = tf_min(tf_ceil_pow2(problem->targets), tf_round_up(problem->targets, 16));
    const int64_t fits = (plan->caps->local_bytes - 64) / bin_bytes(plan) / room - 1;
    if (fits < tf_min(32, plan->caps->max_group_size))
        return tf_refuse(why, "local memory holds too few copies of %" PRId64 " bins",
                         problem->targets);
    seat(phase, plan, fits);

    phase->bins = (int)room * phase->launch.group_size;

    const int64_t rounds = tf_ceil_div(problem->length, phase->team);
    const int64_t busy =
        (int64_t)plan->caps->compute_units * tf_min(tuning->items_per_unit, 4 * fits);
    const int64_t useful = tf_max(rounds / tf_max(4 * problem->targets, 32), 1);
    const int64_t chain = tf_bins_need_short_chains(plan) ? SUM_CHAIN : MAX_CHAIN;
    const int64_t chunks =
        tf_max(tf_clamp(busy / (phase->line_blocks * phase->launch.group_size), 1, useful),
               tf_ceil_div(rounds, chain));
    phase->items =
        (int)tf_min(tf_ceil_pow2(rounds),
                    (int64_t)tuning->private_items * (4 * fits < tuning->items_per_unit ? 4 : 1));
    phase->chunk = tf_min(tf_ceil_div(rounds, chunks) * phase->team, problem->length);
    return (chunks <= tf_settle_max_chunks(plan) &&
            (chunks == 1 || chunks * problem->targets <= problem->length)) ||
           tf_refuse(why, "%" PRId64 " chunks are too many to merge accurately", chunks);
}

static bool private_bins_accept(const tf_plan_t *plan, tf_reason_t *why) {
    if (plan->desc->settings.group_size) return tf_refuse(why, "its group size follows the bins");
    tf_bins_phase_t phase;
    return shape(&phase, plan, why);
}

static bool private_bins_suit(const tf_plan_t *plan, tf_reason_t *why) {
    const tf_scatter_t *problem = plan->scatter;
    const tf_tuning_t *tuning = tf_tuning(plan->caps);
    if (plan->caps->few_builds || problem->entries * problem->width <= tuning->few_updates)
        return tf_refuse(why, "it would cost more builds than it saves time");
    const int64_t lines = problem->batches * problem->width;
    /* Shared bins cost about as much as an index takes to arrive, and half that for `update`. Over
     * interleaved lines, products take up to 1.8 times as long in them. */
    const bool has_few_targets =
        problem->length > 1 && problem->targets <= tuning->private_targets / (1 + problem->fetches);
    const bool gains = problem->width > 1 || has_few_targets ||
                       (tf_bins_lines_are_inner(problem) &&
                        (!tf_bins_can_be_shared(plan) || plan->desc->alg == TFOLD_ALG_MUL));
    if (lines < MAX_TEAM || !gains)
        return tf_refuse(
            why, "%" PRId64 " lines of %" PRId64 " targets are served as well by one set of bins",
            lines, problem->targets);
    return tf_bins_suit_lines(plan, why);
}

static tfold_status_t private_bins_build(tf_plan_t *plan) {
    tf_bins_phase_t phase;
    tf_reason_t why;
    shape(&phase, plan, &why);
    return tf_bins_add_lines(plan, &phase);
}

const tf_strategy_t tf_gpu_private_bins = {.name = "private_bins",
                                           .accepts = private_bins_accept,
                                           .suits = private_bins_suit,
                                           .build = private_bins_build};
