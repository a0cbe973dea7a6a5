/* The constants of the scatter kernels with bins in local memory, and of a partition. */
#include "jit/emit_scatter.h"

/* bin_results.cl and bin_tile.cl. */
static void emit_bins(tf_kernel_t *k, const tf_plan_t *plan, const tf_bins_phase_t *phase) {
    tf_emit_updates(k, plan, phase->started);
    tf_emit_constant(k, "SPARE_BINS", tf_min(TF_SPARE_BINS, k->group_size));
    tf_emit_constant(k, "PER_TILE", phase->per_tile);
    tf_emit_constant(k, "SETTLES", phase->settles);
    tf_emit_constant(k, "COUNTS", phase->counts);
    tf_emit_constant(k, "LAST_WINS", phase->last_wins);
    tf_emit_constant(k, "HOLDS_UPDATES", phase->last_wins && tf_scatter_element_bytes(plan) <= 4);
    tf_emit_constant(k, "WORDS", phase->words);
    tf_emit_constant(k, "BINS", phase->bins);
    tf_emit_constant(k, "RUN", phase->run);
    tf_emit_constant(k, "BATCH", phase->batch);
    tf_emit_constant(k, "HAS_TALLY", phase->has_tally);
    tf_emit_constant(k, "ITEMS", phase->items);
    if (phase->use == TF_BINS_OF_BUCKETS || !phase->settles) tf_emit_cells(k, &phase->cells);
}

void tf_emit_lines(tf_kernel_t *k, const tf_plan_t *plan, const tf_bins_phase_t *phase) {
    static const char *const names[] = {"bins", "bins_ordered", "bins_private"};
    k->name = names[phase->form];
    emit_bins(k, plan, phase);
    tf_emit_constant(k, "BIN_BITS", tf_ceil_log2(phase->bins));
    tf_emit_divisor(k, "CHUNK", phase->chunk);
    /* For a single line, the inner form has the less arithmetic. */
    tf_emit_constant(k, "LINES_INNER", phase->lines_inner || phase->group_lines == 1);
    tf_emit_extent(k, "GROUP_LINES", phase->group_lines);
    tf_emit_extent(k, "RANGES", phase->ranges);
    tf_emit_divisor(k, "RANGE", phase->range);
    tf_emit_extent(k, "LINE_BLOCKS", phase->line_blocks);
    if (phase->form == TF_BINS_PRIVATE) tf_emit_extent(k, "TEAM", phase->team);
}

static void emit_split(tf_kernel_t *k, const tf_plan_t *plan, const tf_partition_phase_t *phase) {
    if (phase->joins) {
        tf_emit_updates(k, plan, false);
    } else {
        tf_emit_tensor(k, plan, "UPDATES", TFOLD_ARG_UPDATES);
        tf_emit_extent(k, "SLICE", plan->scatter->width);
        tf_emit_constant(k, "FETCHES", plan->scatter->fetches);
    }
    tf_emit_constant(k, "JOINS", phase->joins);
    tf_emit_constant(k, "UPDATE_BYTES", tf_scatter_element_bytes(plan));
    tf_emit_constant(k, "PAIR_ROOM", phase->pair_room);
    /* Shares of an odd length meet in no bank. */
    tf_emit_value(k, "PAIR_SHARE", tf_ceil_div(phase->pairs, k->group_size) | 1);
}

void tf_emit_partition(tf_kernel_t *k, const tf_plan_t *plan, const tf_partition_phase_t *phase) {
    static const char *const names[] = {"partition_split", "partition_columns", "partition_jobs",
                                        "partition_bins", "partition_merge"};
    k->name = names[phase->step];
    tf_emit_value(k, "TILES", phase->tiles);
    tf_emit_value(k, "PAIRS", phase->pairs);
    tf_emit_value(k, "BUCKETS", phase->buckets);
    tf_emit_value(k, "COLUMN_LENGTH", phase->column_length);
    tf_emit_region(k, "STARTS", phase->starts);
    tf_emit_region(k, "COLUMNS", phase->columns);
    tf_emit_region(k, "COLUMN_SUMS", phase->column_sums);
    if (phase->step == TF_PARTITION_COLUMNS) {
        tf_emit_constant(k, "SPAN", phase->span);

        tf_emit_divisor(k, "PAIR_BLOCKS", 2 * phase->pairs / phase->span);
        return;
    }
    tf_emit_constant(k, "TILE", phase->tile);
    tf_emit_constant(k, "EACH", phase->tile / k->group_size);
    tf_emit_constant(k, "WIDTH", phase->width);
    tf_emit_region(k, "RECORDS", phase->records);
    tf_emit_carried(k, true, phase->records, phase->payload_bytes);
    tf_emit_divisor(k, "BUCKET_CELLS", phase->bucket_cells);
    if (phase->step == TF_PARTITION_SPLIT) {
        emit_split(k, plan, phase);
        return;
    }
    tf_emit_region(k, "JOBS", phase->jobs);
    tf_emit_value(k, "CROWDED", phase->crowded);
    tf_emit_divisor(k, "CHUNK", phase->chunk);
    if (phase->step == TF_PARTITION_JOBS) {
        tf_emit_constant(k, "HELPERS", TF_JOB_HELPERS);
        tf_emit_constant(k, "SPARE_BINS", TF_SPARE_BINS);
        tf_emit_value(k, "FIRST_SPARE", phase->bins.bins);
        return;
    }
    emit_bins(k, plan, &phase->bins);
    tf_emit_constant(k, "RUNS", phase->runs);
    tf_emit_constant(k, "SHARES", TF_MERGE_SHARES);
    tf_emit_constant(k, "MAX_TEAM", TF_MERGE_TEAM);
}
