/* What local_bins and partition share: accumulators as words of local memory. */
#include <inttypes.h>

#include "plan/gpu/scatter.h"

/* Bins in the registers of one work-item. */
#define MAX_OWNED 16
/* Items that the digits of bin_words.cl can take. */
#define FLOAT_ITEMS (1 << 13)
#define INTEGER_ITEMS (1 << 15)

static void print_bins(const tf_phase_t *base, tf_text_t *text) {
    static const char *const steps[] = {"lines", "chunks", "runs of chunks", "buckets"};
    const tf_bins_phase_t *phase = (const tf_bins_phase_t *)base;
    tf_text_printf(text, "%sbins for %s: %d bins of %d words, chunks of %" PRId64,
                   phase->ordered ? "ordered " : "", steps[phase->step], phase->bins, phase->words,
                   phase->chunk);
    if (phase->step == TF_BINS_LINES)
        tf_text_printf(text, ", %" PRId64 " lines a group", phase->group_lines);
    tf_launch_print(&phase->launch, text);
}

bool tf_bins_have_tally(const tf_plan_t *plan) {
    return plan->scatter->op.fold == TF_FOLD_SUM || tf_scatter_needs_counts(plan);
}

/* Sets words and stretch, or gives false for a fold that has no form in words. */
static bool choose_words(tf_bins_phase_t *phase, const tf_plan_t *plan) {
    const tf_op_t *op = &plan->scatter->op;
    const int tile = phase->launch.group_size * phase->items, acc_words = tf_op_acc_bytes(op) / 4;
    phase->words = acc_words + phase->counts;
    phase->stretch = TF_BINS_MAX_TILES;
    switch (op->fold) {
    case TF_FOLD_SUM:
        phase->words = 1 + 2 * acc_words;
        phase->stretch = 1;
        return !op->counted;
    case TF_FOLD_INTEGER_SUM:
        phase->words =
            (acc_words == 1 ? 1 : (tf_scatter_element_bytes(plan) + 1) / 2) + phase->counts;
        phase->stretch = (int)tf_min(INTEGER_ITEMS / tile, TF_BINS_MAX_TILES);
        return true;
    case TF_FOLD_EXTREME:
        if (acc_words == 2) phase->stretch = 1;
        return true;
    default: return op->fold == TF_FOLD_BITS;
    }
}

static int64_t start_ordered(tf_bins_phase_t *phase, const tf_plan_t *plan) {
    const int count_bytes = tf_bins_have_tally(plan) ? tf_scatter_rank_bytes(plan->scatter) : 0;
    phase->ordered = true;
    phase->words = (tf_op_acc_bytes(&plan->scatter->op) + count_bytes) / 4;
    phase->launch.group_size = tf_group_size(plan->caps, 32);
    phase->items = (int)tf_min(phase->items, tf_tuning(plan->caps)->chunk_unroll);
    return tf_floor_pow2((plan->caps->local_bytes - 256) / 4 / phase->words);
}

int64_t tf_bins_start(tf_bins_phase_t *phase, const tf_plan_t *plan, tf_reason_t *why) {
    const tf_tuning_t *tuning = tf_tuning(plan->caps);
    *phase =
        (tf_bins_phase_t){.launch.group_size = tf_group_size(plan->caps, tuning->bins_group_size)};
    if (!tf_scatter_reads_indices(plan, why)) return 0;
    phase->counts = plan->scatter->op.fold == TF_FOLD_SUM
                        ? plan->desc->md[TFOLD_ARG_DST_COUNT] || (plan->scatter->op.flags & TF_MEAN)
                        : tf_scatter_needs_counts(plan);
    phase->items = (int)tf_min(tuning->bins_items, FLOAT_ITEMS / phase->launch.group_size);
    if (!choose_words(phase, plan)) return start_ordered(phase, plan);

    const int64_t fits = plan->caps->local_bytes / 4 / phase->words;
    phase->launch.group_size = (int)tf_min(phase->launch.group_size, tf_floor_pow2(fits));
    const int64_t most_owned = MAX_OWNED / tf_max(tf_op_acc_bytes(&plan->scatter->op) / 8, 1);
    const int64_t capacity =
        tf_min(fits / phase->launch.group_size, most_owned) * phase->launch.group_size;
    if (plan->caps->few_builds) phase->bins = (int)capacity;
    return capacity;
}

void tf_bins_resize(tf_bins_phase_t *phase, int64_t bins) {
    if (phase->bins >= bins) return;
    phase->bins =
        (int)(phase->ordered ? tf_ceil_pow2(bins) : tf_round_up(bins, phase->launch.group_size));
}

tfold_status_t tf_bins_add(tf_plan_t *plan, tf_bins_phase_t *phase) {
    return tf_plan_launch(plan, TF_PHASE_BINS, &phase->launch, sizeof *phase, print_bins);
}
