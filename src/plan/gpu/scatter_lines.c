/* What private_bins and local_bins share: one pass, with a bin for each target of a line. */
#include <inttypes.h>

#include "plan/gpu/scatter.h"

static void print_bins(const tf_phase_t *base, tf_text_t *text) {
    static const char *const forms[] = {"", "ordered ", "private "};
    const tf_bins_phase_t *phase = (const tf_bins_phase_t *)base;
    tf_text_printf(text,
                   "%sbins: %d of %d words in runs of %d, chunks of %" PRId64 ", %" PRId64
                   " lines a group",
                   forms[phase->form], phase->bins, phase->words, phase->run, phase->chunk,
                   phase->group_lines);
    if (phase->ranges > 1) tf_text_printf(text, ", %" PRId64 " ranges of targets", phase->ranges);
    tf_launch_print(&phase->launch, text);
}

bool tf_bins_lines_are_inner(const tf_scatter_t *problem) {
    return tf_scatter_slices_are_inner(problem) || (problem->batch_inner && problem->width == 1);
}

bool tf_bins_suit_lines(const tf_plan_t *plan, tf_reason_t *why) {
    const tf_scatter_t *problem = plan->scatter;
    const tf_tuning_t *tuning = tf_tuning(plan->caps);
    const int64_t bytes = tf_scatter_element_bytes(plan);
    if (problem->keys * problem->width > tuning->few_updates && !tf_scatter_repays_bins(plan, why))
        return false;
    if (tf_max(problem->entries, problem->keys) * problem->width <= tuning->few_updates)
        return true;
    if (problem->fetches && problem->width > tuning->partition_width &&
        !tf_scatter_slices_are_inner(problem))
        return tf_refuse(why, "%" PRId64 " lines would each find the same winners", problem->width);
    /* `update` needs no bins to stay in order, and reads a winner wherever it lies. */
    const int64_t run = problem->fetches
                            ? problem->width
                            : tf_address_run(&problem->operand[TFOLD_ARG_UPDATES].slice);
    const int64_t piece = bytes * tf_min(run, problem->width);
    if (tf_scatter_slices_are_inner(problem) && piece > tuning->wide_slice_bytes)
        return tf_refuse(why, "slices in pieces of %" PRId64 " bytes are gathered faster", piece);
    return true;
}

tfold_status_t tf_bins_add_lines(tf_plan_t *plan, tf_bins_phase_t *phase) {
    const tf_scatter_t *problem = plan->scatter;
    const int64_t chunks = tf_ceil_div(problem->length, phase->chunk);

    phase->settles = chunks == 1;
    phase->launch.groups = phase->line_blocks * chunks * phase->ranges;
    tf_bins_resize(phase, plan, phase->group_lines * phase->range);
    TF_TRY(tf_bins_start_outputs(plan, phase));
    if (!phase->settles)
        phase->cells =
            tf_cells_reserve(plan, chunks * problem->keys * problem->width, phase->has_tally);
    TF_TRY(tf_plan_launch(plan, TF_PHASE_BINS, &phase->launch, sizeof *phase, print_bins));
    if (!phase->settles) TF_TRY(tf_scatter_settle(plan, &phase->cells, chunks, phase->started));
    return tf_scatter_report(plan);
}
