/* A stable radix sort of the entries, from the least significant digit. */

#include "plan/gpu/scatter.h"

#define MAX_DIGIT_BITS 9
/* Up to this many groups, each sums the table itself and the scan's launch is saved. */
#define UNSCANNED_SPANS 24

static void print_sort(const tf_phase_t *base, tf_text_t *text) {
    static const char *const steps[] = {"count", "scan", "move", "ranges"};
    const tf_sort_phase_t *phase = (const tf_sort_phase_t *)base;
    tf_text_printf(text, "sort %s", steps[phase->step]);
    if (phase->step != TF_SORT_RANGES)
        tf_text_printf(text, ": %d bits from bit %d, %d entries a work-item", phase->bits,
                       phase->shift, phase->items);
    tf_launch_print(&phase->launch, text);
}

/* As sort_move.cl declares it. */
static int64_t move_local_bytes(int group_size, int digits, int items, int rank_bytes) {
    const int64_t pairs = (int64_t)group_size * tf_max(items, 2);
    return tf_ceil_div(group_size, 32) * digits * 2 + (digits + 2 * pairs) * rank_bytes + 64;
}

/* Sets group size, digits, items and spans, and gives the number of passes. */
static int shape(tf_sort_phase_t *phase, const tf_plan_t *plan, int key_bits) {
    const tf_tuning_t *tuning = tf_tuning(plan->caps);
    const int rank_bytes = tf_scatter_rank_bytes(plan->scatter);
    int group_size = tf_group_size(plan->caps, tuning->group_size);
    int bits = (int)tf_min(MAX_DIGIT_BITS, tf_ceil_log2(group_size) + 2),
        items = tuning->sort_items;
    while (group_size > 1 &&
           move_local_bytes(group_size, 1 << bits, 1, rank_bytes) > plan->caps->local_bytes) {
        bits--;
        group_size = (int)tf_min(group_size, 1 << bits);
    }
    /* Small tiles spread a small problem over the device. */
    const int64_t share = plan->scatter->entries / group_size / plan->caps->compute_units;
    while (items > 1 &&
           (move_local_bytes(group_size, 1 << bits, items, rank_bytes) > plan->caps->local_bytes ||
            (items > 4 && items > share)))
        items /= 2;

    const int passes = (int)tf_max(tf_ceil_div(key_bits, bits), 1);
    phase->bits = (int)tf_ceil_div(key_bits, passes);
    phase->digits = (int)tf_max(1 << phase->bits, group_size);
    phase->items = items;
    phase->launch.group_size = group_size;

    const int64_t tile = (int64_t)group_size * items,
                  tiles = tf_ceil_div(plan->scatter->entries, tile);
    const int64_t scannable = tf_max(group_size / TF_SCAN_COLUMNS, 1) * TF_SCAN_SHARE;
    const int64_t spans =
        tf_min((int64_t)plan->caps->compute_units * tuning->sort_groups_per_unit, scannable);
    phase->span_tiles = tf_ceil_div(tiles, spans);
    phase->spans = tf_ceil_div(tiles, phase->span_tiles);
    phase->scanned = phase->spans > UNSCANNED_SPANS;
    return passes;
}

static tfold_status_t add_step(tf_plan_t *plan, tf_sort_phase_t *phase, tf_sort_step_t step,
                               int64_t groups) {
    phase->step = step;
    phase->launch.groups = groups;
    phase->launch.registers = step == TF_SORT_MOVE ? tf_tuning(plan->caps)->sort_registers : 0;
    return tf_plan_launch(plan, TF_PHASE_SORT, &phase->launch, sizeof *phase, print_sort);
}

void tf_sorted_reserve(tf_plan_t *plan, tf_sorted_t *sorted) {
    const int rank_bytes = tf_scatter_rank_bytes(plan->scatter);
    sorted->count = tf_plan_region(plan, 1, rank_bytes);
    sorted->keys = tf_plan_region(plan, plan->scatter->entries, rank_bytes);
    sorted->payloads = tf_plan_region(plan, plan->scatter->entries, rank_bytes);
    sorted->ranges = tf_plan_region(plan, sorted->range_count, (int64_t)2 * rank_bytes);
}

tfold_status_t tf_scatter_sort(tf_plan_t *plan, const tf_sorted_t *sorted) {
    const tf_scatter_t *problem = plan->scatter;
    const int rank_bytes = tf_scatter_rank_bytes(problem);
    tf_sort_phase_t phase = {.sorted = *sorted, .shift = sorted->shift};
    const int passes =
        shape(&phase, plan, (int)tf_max(tf_ceil_log2(problem->keys) - sorted->shift, 0));
    const int64_t group_size = phase.launch.group_size;
    phase.only_pass = passes == 1;
    phase.table = tf_plan_region(plan, (phase.spans + 1) * phase.digits, rank_bytes);
    const int64_t tiles = tf_ceil_div(problem->entries, group_size * phase.items);
    phase.tile_table =
        tf_plan_region(plan, phase.span_tiles > 1 ? tiles * phase.digits : 0, rank_bytes);
    const tf_region_t keys[] = {sorted->keys, tf_plan_region(plan, problem->entries, rank_bytes)};
    const tf_region_t payloads[] = {
        sorted->payloads, tf_plan_region(plan, passes > 1 ? problem->entries : 0, rank_bytes)};
    for (int left = passes; left > 0; left--, phase.shift += phase.bits) {
        phase.first_pass = left == passes;
        phase.keys_in = keys[left % 2];
        phase.payloads_in = payloads[left % 2];
        phase.keys_out = keys[1 - left % 2];
        phase.payloads_out = payloads[1 - left % 2];
        TF_TRY(add_step(plan, &phase, TF_SORT_COUNT, phase.spans));
        if (phase.scanned)
            TF_TRY(add_step(plan, &phase, TF_SORT_SCAN,
                            phase.digits / tf_min(TF_SCAN_COLUMNS, group_size)));
        TF_TRY(add_step(plan, &phase, TF_SORT_MOVE, tiles));
    }
    if (phase.only_pass || sorted->range_count == 0) return TFOLD_SUCCESS;
    phase.keys_in = sorted->keys;
    phase.shift = sorted->shift;
    phase.items = 4;
    return add_step(plan, &phase, TF_SORT_RANGES,
                    tf_ceil_div(problem->entries + 1, group_size * phase.items));
}
