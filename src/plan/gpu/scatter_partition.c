/* partition: many narrow updates into a large destination. One pass orders each tile of them by
 * bucket, a range of cells whose bins fit in local memory, and a group for each bucket then
 * collects its run from every tile. Chunks of a crowded bucket get groups of their own, so skew
 * costs little. partition.cl has the tables. */
#include <inttypes.h>

#include "plan/gpu/scatter.h"

/* These limits keep each chain of additions within the accuracy rule. */
#define MERGE_CHAIN 256
#define MAX_WINDOWS 64
/* Runs that a work-item looks at, and the least that a group takes in partition_runs.cl. */
#define MAX_RUNS 4
#define LEAST_GROUP 32
#define LEAST_ITEMS 4
/* The widest slice that is one record, and the registers for a work-item's records. */
#define MAX_WIDTH 7
#define RECORD_REGISTERS 32
/* Cells that a packet holds. */
#define PACKET_CELLS 8
/* The side of a block of starts: a line of the cache, or what any local memory holds. */
#define MAX_SPAN 64
#define MIN_SPAN 16

static void print_partition(const tf_phase_t *base, tf_text_t *text) {
    static const char *const steps[] = {"split tiles", "turn the table", "list the jobs", "bins",
                                        "merge chunks"};
    const tf_partition_phase_t *phase = (const tf_partition_phase_t *)base;
    tf_text_printf(text, "%s: %" PRId64 " tiles of %d, %" PRId64 " buckets of %" PRId64 " cells",
                   steps[phase->step], phase->tiles, phase->tile, phase->buckets,
                   phase->bucket_cells);
    if (phase->step == TF_PARTITION_JOBS)
        tf_text_printf(text, ", chunks of %" PRId64, phase->chunk);
    tf_launch_print(&phase->bins.launch, text);
}

/* Local memory, less the room of group_sums.cl. */
static tf_bins_room_t room_of(const tf_partition_phase_t *phase, const tf_plan_t *plan) {
    const tf_tuning_t *tuning = tf_tuning(plan->caps);
    tf_bins_room_t room = tf_bins_room(plan, phase->groups_per_unit, plan->scatter->fetches);
    /* A work-item needs room for its records, and for about one more. */
    const int64_t record_bytes = 2 * tf_max(tf_scatter_element_bytes(plan), 4);
    room.group_size =
        (int)tf_min(room.group_size, tf_floor_pow2(room.bytes / record_bytes / (LEAST_ITEMS + 2)));
    const int64_t sums = plan->caps->ptx && tf_scatter_rank_bytes(plan->scatter) == 4
                             ? 32
                             : room.group_size + room.group_size / 16;
    room.items = tuning->partition_items;
    room.bytes -= 2 * sums * tf_scatter_rank_bytes(plan->scatter) + 96;
    return room;
}

/* A bucket holds whole packets and items. */
static int64_t cell_unit(const tf_partition_phase_t *phase) {
    return PACKET_CELLS * phase->width / tf_pow2_factor(phase->width);
}

static int record_words(const tf_partition_phase_t *phase) {
    return (int)tf_ceil_div((int64_t)(1 + phase->width) * phase->payload_bytes, 4);
}

/* Gives the most cells in a bucket, or 0. */
static int64_t shape_tiles_of(tf_partition_phase_t *phase, const tf_plan_t *plan, int width) {
    const tf_scatter_t *problem = plan->scatter;
    tf_bins_room_t room = room_of(phase, plan);
    phase->width = width;
    phase->payload_bytes = (int)tf_max(tf_scatter_element_bytes(plan), problem->fetches ? 4 : 2);
    const int64_t fits = tf_min(room.bytes / 4 / room.group_size, RECORD_REGISTERS) /
                         tf_max(record_words(phase), width);
    if (fits < LEAST_ITEMS || room.group_size < LEAST_GROUP) return 0;
    room.items = (int)tf_min(room.items, tf_floor_pow2(fits));
    /* The lists of partition_runs.cl. */
    room.bytes -= (int64_t)room.group_size * (4 * MAX_RUNS + room.items / 3 + 1);
    const int64_t capacity = tf_bins_start(&phase->bins, plan, TF_BINS_OF_BUCKETS, room);
    phase->span = plan->caps->local_bytes >= (int64_t)4 * MAX_SPAN * MAX_SPAN ? MAX_SPAN : MIN_SPAN;
    phase->tile = phase->bins.items * room.group_size;
    phase->bins.items *= width;
    phase->items = problem->entries * problem->width / width;
    phase->tiles = tf_ceil_div(phase->items, phase->tile);
    return phase->bins.launch.group_size == room.group_size
               ? capacity / cell_unit(phase) * cell_unit(phase)
               : 0;
}

static int64_t shape_tiles(tf_partition_phase_t *phase, const tf_plan_t *plan) {
    const int64_t width = plan->scatter->width;
    const bool whole_slices =
        width <= MAX_WIDTH && tf_scatter_element_bytes(plan) <= 4 && !plan->caps->few_builds;
    const int64_t capacity = whole_slices ? shape_tiles_of(phase, plan, (int)width) : 0;
    return capacity ? capacity : shape_tiles_of(phase, plan, 1);
}

/* The groups with bins that run at once. */
static int64_t wave_of(const tf_partition_phase_t *phase, const tf_plan_t *plan) {
    return (int64_t)plan->caps->compute_units * phase->groups_per_unit;
}

static int64_t largest_job(const tf_partition_phase_t *phase) {
    return tf_min(TF_BINS_MAX_ITEMS, (int64_t)TF_BINS_MAX_TILES * phase->tile);
}

/* As many buckets as fill the device once, or a whole number of times. */
static bool shape_buckets(tf_partition_phase_t *phase, const tf_plan_t *plan, int64_t capacity,
                          tf_reason_t *why) {
    const int64_t cells = plan->scatter->keys * plan->scatter->width;
    const int64_t wave = wave_of(phase, plan);
    const int64_t least = tf_ceil_div(cells, capacity);
    const int64_t wanted = least < 4 * wave ? tf_round_up(least, wave) : least;
    phase->bucket_cells =
        tf_min(tf_round_up(tf_ceil_div(cells, wanted), cell_unit(phase)), capacity);
    phase->buckets = tf_ceil_div(cells, phase->bucket_cells);
    const int64_t unit = phase->span / 2;
    phase->pairs = tf_round_up(phase->buckets / 2 + 1, unit);

    const int group_size = phase->bins.launch.group_size;
    const int64_t most =
        tf_min(room_of(phase, plan).bytes / 4, (int64_t)3 * phase->tile + unit) / unit * unit;
    const int64_t free_room = (int64_t)phase->tile * record_words(phase);
    phase->pair_room =
        (int)(phase->pairs <= free_room && !plan->caps->few_builds ? free_room : most);
    /* A window should have enough runs to fill a tile. */
    const int64_t runs = tf_max(tf_min(phase->buckets, phase->tiles), phase->tiles / MAX_WINDOWS);
    phase->runs = plan->caps->few_builds
                      ? MAX_RUNS
                      : (int)tf_min(tf_ceil_pow2(tf_ceil_div(runs, group_size)), MAX_RUNS);
    return phase->pairs <= most ||
           tf_refuse(why, "local memory holds no count for each of %" PRId64 " buckets",
                     phase->buckets);
}

/* With more records of two words, a work-item of the split runs out of registers. */
static int split_group(const tf_partition_phase_t *phase, const tf_plan_t *plan) {
    const int most_items = record_words(phase) > 1 ? 8 : 16;
    return tf_group_size(plan->caps,
                         (int)tf_max(phase->bins.launch.group_size, phase->tile / most_items));
}

static bool shape_jobs(tf_partition_phase_t *phase, const tf_plan_t *plan, tf_reason_t *why) {
    const int64_t items = phase->items;
    const int64_t usual = items / phase->buckets;
    const int64_t share = items / wave_of(phase, plan) / tf_tuning(plan->caps)->chunk_waves;
    /* A chunk has from 3/4 to 5/4 of its size, and may run over by a tile. */
    phase->chunk = tf_clamp(share, (int64_t)2 * phase->tile, largest_job(phase) / 2) & ~1;
    phase->crowded =
        tf_clamp(usual + usual / 4, phase->chunk + phase->chunk / 2, largest_job(phase));
    phase->chunks =
        items > phase->crowded
            ? items / phase->chunk + tf_min(items / phase->crowded, phase->buckets) / 2 + 1
            : 0;
    return (phase->tiles <= (int64_t)MAX_WINDOWS * MAX_RUNS * phase->bins.launch.group_size &&
            phase->chunks < (int64_t)TF_MERGE_TEAM * MERGE_CHAIN) ||
           tf_refuse(why, "%" PRId64 " tiles are too many to merge accurately", phase->tiles);
}

static bool shape(tf_partition_phase_t *phase, const tf_plan_t *plan, tf_reason_t *why) {
    *phase = (tf_partition_phase_t){0};
    if (!tf_scatter_reads_indices(plan, why)) return false;
    if (!tf_bins_can_be_shared(plan))
        return tf_refuse(why, "the fold `%s` has no exact form in atomics",
                         tf_fold_name(plan->scatter->op.fold));
    if (!plan->caps->atomics32) return tf_refuse(why, "the device has no atomics of 32 bits");
    phase->groups_per_unit = tf_tuning(plan->caps)->bins_groups_per_unit;
    int64_t capacity = shape_tiles(phase, plan);
    /* Buckets of twice the size pay where the runs would be short. */
    const int64_t cells = plan->scatter->keys * plan->scatter->width;
    if (plan->caps->large_local_bytes &&
        cells > capacity * phase->tile / tf_tuning(plan->caps)->least_run) {
        phase->groups_per_unit = 1;
        capacity = shape_tiles(phase, plan);
    }
    if (capacity == 0) return tf_refuse(why, "a group holds no tile");
    return shape_buckets(phase, plan, capacity, why) && shape_jobs(phase, plan, why);
}

static bool partition_accepts(const tf_plan_t *plan, tf_reason_t *why) {
    tf_partition_phase_t phase;
    return shape(&phase, plan, why);
}

static bool partition_suits(const tf_plan_t *plan, tf_reason_t *why) {
    const tf_scatter_t *problem = plan->scatter;
    if (problem->width > tf_tuning(plan->caps)->partition_width)
        return tf_refuse(why, "slices of %" PRId64 " elements are gathered faster", problem->width);
    return tf_scatter_repays_bins(plan, why);
}

static void reserve_tables(tf_partition_phase_t *phase, tf_plan_t *plan) {
    phase->column_length = tf_round_up(phase->tiles, phase->span);
    phase->records = tf_plan_region(plan, phase->tiles * phase->tile + TF_SPARE_BINS,
                                    (int64_t)4 * record_words(phase));
    phase->starts = tf_plan_region(plan, phase->tiles * phase->pairs, 4);
    phase->columns = tf_plan_region(plan, phase->column_length * phase->pairs, 4);
    phase->column_sums = tf_plan_region(plan, 2 * phase->pairs + 1, 4);
    phase->jobs = tf_plan_region(plan, phase->chunks, TF_PACKET_BYTES);
    phase->bins.cells =
        tf_cells_reserve(plan, phase->chunks * phase->bucket_cells, phase->bins.has_tally);
}

static tfold_status_t add_step(tf_plan_t *plan, tf_partition_phase_t phase,
                               tf_partition_step_t step, int64_t groups, int group_size) {
    if (groups == 0) return TFOLD_SUCCESS;
    phase.step = step;
    phase.bins.launch = (tf_launch_t){.groups = groups, .group_size = group_size};
    if (step == TF_PARTITION_SPLIT || step == TF_PARTITION_BINS)
        phase.bins.launch.registers = tf_tuning(plan->caps)->bins_registers;
    return tf_plan_launch(plan, TF_PHASE_PARTITION, &phase.bins.launch, sizeof phase,
                          print_partition);
}

/* As partition_neighbours.cl needs. It costs a build for each fold. */
static bool can_join_updates(const tf_plan_t *plan) {
    const tf_op_t *op = &plan->scatter->op;
    const bool keeps_type = op->fold == TF_FOLD_EXTREME || op->element == op->real;
    return plan->caps->ptx && !plan->caps->few_builds && keeps_type &&
           !tf_scatter_results_use_counts(plan);
}

static tfold_status_t partition_build(tf_plan_t *plan) {
    tf_partition_phase_t phase;
    tf_reason_t why;
    shape(&phase, plan, &why);
    phase.bins.settles = true;
    phase.joins = phase.width == 1 && can_join_updates(plan);
    tf_bins_resize(&phase.bins, plan, phase.bucket_cells);
    reserve_tables(&phase, plan);

    const int large = phase.bins.launch.group_size;
    const int small = (int)tf_min(large, (int64_t)4 * phase.span);
    const int64_t blocks = phase.column_length / phase.span * (2 * phase.pairs / phase.span);
    TF_TRY(add_step(plan, phase, TF_PARTITION_SPLIT, phase.tiles, split_group(&phase, plan)));
    TF_TRY(add_step(plan, phase, TF_PARTITION_COLUMNS, blocks, small));
    TF_TRY(add_step(plan, phase, TF_PARTITION_JOBS,
                    tf_ceil_div(phase.buckets * TF_JOB_HELPERS, small), small));
    TF_TRY(tf_bins_start_outputs(plan, &phase.bins));
    TF_TRY(add_step(plan, phase, TF_PARTITION_BINS, phase.buckets + phase.chunks, large));
    TF_TRY(add_step(plan, phase, TF_PARTITION_MERGE, phase.chunks * TF_MERGE_SHARES, small));
    return tf_scatter_report(plan);
}

const tf_strategy_t tf_gpu_partition = {.name = "partition",
                                        .accepts = partition_accepts,
                                        .suits = partition_suits,
                                        .build = partition_build};
