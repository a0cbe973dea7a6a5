/* sort_gather: a stable sort of the entries by key, or an index plan that holds one, and then each
 * key's slices folded in vectors. It serves any problem, and in place its cost follows the updates.
 * Long segments are folded beforehand in windows, so that threads share even a single key. */
#include <inttypes.h>

#include "common/numbers.h"
#include "plan/cpu/scatter.h"
#include "plan/cpu/tuning.h"

#define MAX_RANGES 8192

/* The key `keys` must fit too. */
static int key_bits(const tf_scatter_t *problem) { return tf_ceil_log2(problem->keys + 1); }

static bool accepts(const tf_plan_t *plan, tf_reason_t *why) {
    const tf_scatter_t *problem = plan->scatter;
    return key_bits(problem) + tf_ceil_log2(problem->entries) < 64 ||
           tf_refuse(why, "%" PRId64 " keys and %" PRId64 " entries exceed a record's 63 bits",
                     problem->keys, problem->entries);
}

static tf_cpu_sorted_t place_sorted(tf_plan_t *plan) {
    const int64_t entries = plan->scatter->entries;
    tf_cpu_sorted_t sorted = {.arg = TFOLD_ARG_INDEX_PLAN, .payload_bits = tf_ceil_log2(entries)};
    if (plan->desc->settings.prepared) return sorted;
    sorted.arg = TFOLD_ARG_SCRATCHPAD;
    sorted.offset = tf_plan_reserve(plan, entries, sizeof(uint64_t));
    return sorted;
}

static void print_sort(const tf_phase_t *base, tf_text_t *text) {
    const tf_cpu_sort_phase_t *phase = (const tf_cpu_sort_phase_t *)base;
    tf_text_printf(text, "sort each bucket in %d passes of %d bits", phase->passes,
                   phase->digit_bits);
}

static tfold_status_t plan_sort(tf_plan_t *plan, tf_cpu_sorted_t sorted) {
    const tf_scatter_t *problem = plan->scatter;
    const int64_t buckets = tf_min(problem->entries / TF_CPU_SORTED_BUCKET, TF_CPU_MAX_BUCKETS / 2);
    const int bits = (int)tf_max(0, key_bits(problem) - tf_ceil_log2(buckets));
    tf_cpu_partition_t partition = {.payload_bits = sorted.payload_bits, .bucket_bits = bits};
    TF_TRY(tf_cpu_plan_partition(plan, &partition));
    tf_cpu_sort_phase_t *phase = tf_plan_add(plan, TF_CPU_SORT_BUCKETS, sizeof *phase, print_sort);
    if (!phase) return TFOLD_OUT_OF_MEMORY;
    const int64_t widest =
        tf_clamp(tf_ceil_log2(problem->entries / partition.buckets) + 1, 4, TF_CPU_MAX_DIGIT_BITS);
    phase->partition = partition;
    phase->sorted = sorted;
    phase->passes = (int)tf_max(1, tf_ceil_div(bits, widest));
    phase->digit_bits = (int)tf_ceil_div(bits, phase->passes);
    if (phase->passes > 1) phase->spare = tf_plan_reserve(plan, problem->entries, sizeof(uint64_t));
    return TFOLD_SUCCESS;
}

tfold_status_t tf_cpu_prepare_indices(tf_plan_t *plan) {
    tf_reason_t why;
    if (!accepts(plan, &why)) return tf_fail(TFOLD_UNIMPLEMENTED, "%s", why.text);
    TF_TRY(plan_sort(plan, place_sorted(plan)));
    plan->index_plan_bytes =
        tf_min(plan->scatter->entries, INT64_MAX / 8) * (int64_t)sizeof(uint64_t);
    return TFOLD_SUCCESS;
}

static void print_gather(const tf_phase_t *base, tf_text_t *text) {
    const tf_cpu_gather_phase_t *phase = (const tf_cpu_gather_phase_t *)base;
    const char *name = base->kind == TF_CPU_FETCH_LAST ? "the last update"
                                                       : tf_fold_name(phase->base.fold.op.fold);
    if (base->kind == TF_CPU_FOLD_WINDOWS)
        tf_text_printf(text, "fold %s: those of %" PRId64 " windows that go on with one key", name,
                       phase->windows.chunks);
    else
        tf_text_printf(text, "gather %s: %" PRId64 " ranges of %" PRId64 " keys, %" PRId64 " bands",
                       name, phase->ranges, phase->range_keys, phase->bands);
}

static tfold_status_t add_gather(tf_plan_t *plan, int kind, tf_cpu_gather_phase_t model) {
    tf_cpu_gather_phase_t *phase = tf_plan_add(plan, kind, sizeof *phase, print_gather);
    if (!phase) return TFOLD_OUT_OF_MEMORY;
    model.base.phase = phase->base.phase;
    *phase = model;
    return TFOLD_SUCCESS;
}

static void cut_slices(tf_cpu_gather_phase_t *gather, const tf_scatter_t *problem) {
    const tf_cpu_fold_t *fold = &gather->base.fold;
    int64_t room = TF_CPU_FETCHED_LANES;
    if (!problem->fetches) {
        const int64_t lanes =
            (TF_CPU_ACC_TILE_BYTES / fold->planes & -TF_CPU_VECTOR_BYTES) / fold->word_bytes;
        room = tf_min(tf_floor_pow2(lanes), fold->op.own ? TF_CPU_SCATTER_TILE : TF_CPU_MAX_LANES);
    }
    const int64_t even = tf_ceil_div(problem->width, tf_ceil_div(problem->width, room));
    gather->band_lanes =
        tf_min(problem->width, tf_min(room, tf_round_up(even, TF_CPU_VECTOR_BYTES)));
    gather->bands = tf_ceil_div(problem->width, gather->band_lanes);
    gather->pitch =
        problem->fetches ? gather->band_lanes : tf_cpu_slice_pitch(fold, gather->band_lanes);
    gather->step_keys =
        tf_floor_pow2(tf_min(room / gather->pitch, TF_CPU_SCATTER_TILE / gather->band_lanes));
}

static tfold_status_t build(tf_plan_t *plan) {
    const tf_scatter_t *problem = plan->scatter;
    tf_cpu_gather_phase_t gather = {.sorted = place_sorted(plan),
                                    .range_keys =
                                        tf_max(1, tf_ceil_div(problem->keys, MAX_RANGES))};
    const tf_cpu_fold_t *fold = &gather.base.fold;
    gather.ranges = tf_ceil_div(problem->keys, gather.range_keys);
    if (!problem->fetches) tf_cpu_fold_for_scatter(&gather.base.fold, plan, false);
    /* Where a list of records starts depends on the threads. */
    gather.base.fold.keeps_order = true;
    cut_slices(&gather, problem);
    TF_TRY(tf_cpu_plan_uncovered(plan));
    if (!plan->desc->settings.prepared) TF_TRY(plan_sort(plan, gather.sorted));
    if (problem->fetches) return add_gather(plan, TF_CPU_FETCH_LAST, gather);

    if (problem->length > TF_CPU_WINDOW_ROWS) {
        gather.windows.chunks = problem->entries / TF_CPU_WINDOW_ROWS;
        gather.windows.pitch = tf_round_up(problem->width, fold->unit);
        gather.windows.offset = tf_plan_reserve(plan, gather.windows.chunks * gather.windows.pitch,
                                                tf_cpu_acc_bytes(fold));
        TF_TRY(add_gather(plan, TF_CPU_FOLD_WINDOWS, gather));
    }
    return add_gather(plan, TF_CPU_GATHER, gather);
}

const tf_strategy_t tf_cpu_sort_gather = {
    .name = "sort_gather", .accepts = accepts, .build = build};
