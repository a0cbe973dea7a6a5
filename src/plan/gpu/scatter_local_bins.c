/* local_bins: one pass, where a line's targets, or a large part of them, fit in local memory. */
#include <inttypes.h>

#include "plan/gpu/scatter.h"

/* Groups of one warp that stand for one ordinary group. */
#define ORDERED_GROUPS 16
/* Ranges start where a run of bins may. */
#define RANGE_UNIT 8
/* A target outside its range must not wrap into it in 32 bits. */
#define MAX_RANGES 1024

/* Enough lines to fill a tile, and where they interleave, a cache line. */
static int64_t lines_wanted(const tf_bins_phase_t *phase, const tf_plan_t *plan) {
    const tf_scatter_t *problem = plan->scatter;
    const int64_t lines =
        tf_max((int64_t)phase->launch.group_size * phase->items / problem->length, 1);
    return phase->lines_inner &&
                   problem->entries * problem->width > tf_tuning(plan->caps)->few_updates
               ? tf_max(lines, 128 / tf_scatter_element_bytes(plan))
               : lines;
}

/* Lines that fill a sector, where they interleave. */
static int64_t lines_needed(const tf_plan_t *plan) {
    const tf_scatter_t *problem = plan->scatter;
    const tf_tuning_t *tuning = tf_tuning(plan->caps);
    return tf_bins_lines_are_inner(problem) &&
                   problem->entries * problem->width > tuning->few_updates
               ? tf_min(tuning->wide_slice_bytes / tf_scatter_element_bytes(plan),
                        problem->batches * problem->width)
               : 1;
}

/* Ranges whose readings of the updates cost less than the targets do. */
static int64_t cheap_ranges(const tf_scatter_t *problem) {
    return tf_min(problem->targets / 2 / problem->length, MAX_RANGES);
}

/* Interleaved lines, and slices that share their indices, are partitioned faster. */
static int64_t most_ranges(const tf_bins_phase_t *phase, const tf_plan_t *plan) {
    const tf_scatter_t *problem = plan->scatter;
    const tf_tuning_t *tuning = tf_tuning(plan->caps);
    if (phase->form == TF_BINS_ORDERED || phase->lines_inner || problem->width > 1) return 1;
    const bool is_slow = phase->per_tile || problem->op.fold == TF_FOLD_PRODUCT;
    return (is_slow && problem->entries > tuning->few_updates ? 1 : tuning->bin_ranges) +
           cheap_ranges(problem);
}

/* Gives the most bins that a group can hold, and sets the ranges. A group has its compute unit to
 * itself only if it would otherwise need costly ranges, or use little of each sector. */
static int64_t start(tf_bins_phase_t *phase, const tf_plan_t *plan, bool last_wins,
                     int *groups_per_unit) {
    const tf_scatter_t *problem = plan->scatter;
    *groups_per_unit = tf_tuning(plan->caps)->bins_groups_per_unit;
    int64_t capacity = tf_bins_start(phase, plan, TF_BINS_OF_LINES,
                                     tf_bins_room(plan, *groups_per_unit, last_wins));
    const int64_t shared_by = tf_min(1 + cheap_ranges(problem), most_ranges(phase, plan));
    if (phase->form == TF_BINS_ORDERED) {
        *groups_per_unit *= ORDERED_GROUPS;
    } else if (plan->caps->large_local_bytes &&
               capacity * shared_by / lines_needed(plan) < problem->targets) {
        *groups_per_unit = 1;
        capacity = tf_bins_start(phase, plan, TF_BINS_OF_LINES, tf_bins_room(plan, 1, last_wins));
    }
    const int64_t ranges =
        tf_min(tf_ceil_div(problem->targets, capacity), most_ranges(phase, plan));
    phase->range =
        tf_min(tf_round_up(tf_ceil_div(problem->targets, ranges), RANGE_UNIT), problem->targets);
    phase->ranges = tf_ceil_div(problem->targets, phase->range);
    return capacity;
}

static int64_t most_tiles(const tf_bins_phase_t *phase, const tf_plan_t *plan, int64_t tiles) {
    /* An ordered group adds to a bin once a round, which only a sum minds. */
    if (phase->form == TF_BINS_ORDERED)
        return tf_bins_need_short_chains(plan) ? TF_BINS_MAX_TILES / phase->items : tiles;
    return plan->scatter->op.fold == TF_FOLD_PRODUCT
               ? TF_BINS_MAX_ITEMS / phase->launch.group_size / phase->items
               : TF_BINS_MAX_TILES;
}

static bool shape_as(tf_bins_phase_t *phase, const tf_plan_t *plan, bool last_wins,
                     tf_reason_t *why) {
    const tf_scatter_t *problem = plan->scatter;
    int groups_per_unit;
    const int64_t capacity = start(phase, plan, last_wins, &groups_per_unit);
    if (phase->range > capacity)
        return tf_refuse(
            why, "%" PRId64 " bins of %d bytes exceed the %" PRId64 " that a group can hold",
            phase->range, 4 * phase->words, capacity);
    const int64_t lines = problem->batches * problem->width;
    const int64_t tile = (int64_t)phase->launch.group_size * phase->items;
    const int64_t wanted = (int64_t)plan->caps->compute_units * groups_per_unit;
    const int64_t group_lines =
        phase->ranges > 1 ? 1 : tf_min(lines_wanted(phase, plan), capacity / phase->range);
    phase->group_lines = group_lines >= lines ? lines
                         : phase->lines_inner ? tf_floor_pow2(group_lines)
                                              : group_lines;
    phase->line_blocks = tf_ceil_div(lines, phase->group_lines);

    /* A chunk should have more updates than it writes partial results, and be worth a launch. */
    const int64_t tile_length = tf_max(tile / phase->group_lines, 1);
    const int64_t tiles = tf_ceil_div(problem->length, tile_length);
    const int64_t useful = tf_min(tiles, tf_ceil_div(problem->length, problem->targets));
    const int64_t wave = tf_clamp(wanted / phase->line_blocks / phase->ranges, 1, useful);
    const int64_t chunks = tf_round_up(tf_ceil_div(tiles, most_tiles(phase, plan, tiles)), wave);
    phase->chunk = tf_min(tf_ceil_div(tiles, chunks) * tile_length, problem->length);
    return (chunks <= tf_settle_max_chunks(plan) && chunks <= 4 * useful) ||
           tf_refuse(why, "%" PRId64 " chunks are too many to merge accurately", chunks);
}

/* Where most updates win, it is faster to keep them in the bins than to fetch the winners. */
static bool shape(tf_bins_phase_t *phase, const tf_plan_t *plan, tf_reason_t *why) {
    const tf_scatter_t *problem = plan->scatter;
    return (problem->fetches && tf_scatter_element_bytes(plan) <= 4 &&
            problem->length <= tf_tuning(plan->caps)->held_updates * problem->targets &&
            shape_as(phase, plan, true, why) && phase->chunk == problem->length) ||
           shape_as(phase, plan, false, why);
}

static bool local_bins_accept(const tf_plan_t *plan, tf_reason_t *why) {
    if (plan->desc->settings.group_size) return tf_refuse(why, "its group size follows the bins");
    tf_bins_phase_t phase;
    return tf_scatter_reads_indices(plan, why) && shape(&phase, plan, why);
}

static bool local_bins_suit(const tf_plan_t *plan, tf_reason_t *why) {
    const tf_scatter_t *problem = plan->scatter;
    const tf_tuning_t *tuning = tf_tuning(plan->caps);
    tf_bins_phase_t phase;
    shape(&phase, plan, why);
    const int64_t bytes = phase.group_lines * tf_scatter_element_bytes(plan);
    const bool is_cut =
        phase.lines_inner && problem->batches * problem->width >= 4 * phase.group_lines;
    if (is_cut && bytes < tuning->least_line_bytes &&
        problem->entries * problem->width > tuning->few_updates)
        return tf_refuse(why, "a group would use only %" PRId64 " bytes of each sector", bytes);
    return tf_bins_suit_lines(plan, why);
}

static tfold_status_t local_bins_build(tf_plan_t *plan) {
    tf_bins_phase_t phase;
    tf_reason_t why;
    shape(&phase, plan, &why);
    /* An empty part of a tile costs as much as a full one. */
    const int64_t items = tf_ceil_div(phase.chunk * phase.group_lines, phase.launch.group_size);
    if (!plan->caps->few_builds) phase.items = (int)tf_min(phase.items, tf_ceil_pow2(items));
    if (phase.form == TF_BINS_SHARED)
        phase.launch.registers = tf_tuning(plan->caps)->bins_registers;
    return tf_bins_add_lines(plan, &phase);
}

const tf_strategy_t tf_gpu_local_bins = {.name = "local_bins",
                                         .accepts = local_bins_accept,
                                         .suits = local_bins_suit,
                                         .build = local_bins_build};
