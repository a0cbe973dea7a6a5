/* The constants of the scatter kernels. */
#include "jit/emit_scatter.h"

static void emit_addresses(tf_kernel_t *k, const char *name, const tf_operand_t *operand) {
    tf_emit_address(k, name, "_BATCH", &operand->batch);
    tf_emit_address(k, name, "_ALONG", &operand->along);
    tf_emit_address(k, name, "_SLICE", &operand->slice);
}

int64_t tf_emit_tensor(tf_kernel_t *k, const tf_plan_t *plan, const char *name, int arg) {
    if (!plan->desc->md[arg]) return 0;
    tf_emit_buffer(k, name, arg);
    emit_addresses(k, name, &plan->scatter->operand[arg]);
    return tf_md_element_bytes(plan->desc->md[arg]);
}

/* entries.cl. */
static void emit_entries(tf_kernel_t *k, const tf_scatter_t *problem) {
    tf_emit_constant(k, "RANK_BITS", (int64_t)8 * tf_scatter_rank_bytes(problem));
    tf_emit_constant(k, "BATCH_INNER", problem->batch_inner);
    tf_emit_constant(k, "SINGLE_BATCH", problem->batches == 1);
    tf_emit_extent(k, "BATCHES", problem->batches);
    tf_emit_divisor(k, "LENGTH", problem->length);
    tf_emit_divisor(k, "TARGETS", problem->targets);
    tf_emit_value(k, "ENTRIES", problem->entries);
}

/* indices.cl. With `reports` it notes bad indices, and with `tells` it reads that note. */
static void emit_indices(tf_kernel_t *k, const tf_plan_t *plan, bool reports, bool tells) {
    const tf_scatter_t *problem = plan->scatter;
    const tfold_memory_desc_t *indices = plan->desc->md[TFOLD_ARG_INDICES];
    const bool checks = plan->desc->settings.bounds == TFOLD_BOUNDS_ERROR;
    tf_emit_tensor(k, plan, "INDICES", TFOLD_ARG_INDICES);
    tf_emit_type(k, "INDEX", indices->layout.data_type);
    tf_emit_constant(k, "TUPLE", problem->tuple);
    tf_emit_constant(k, "WRAPS", checks);
    tf_emit_constant(k, "REPORTS", checks && reports);
    tf_put(k, "\n#define BOUND(j) (");
    for (int j = 0; j < problem->tuple; j++) {
        tf_put_choice(k, "j", j);
        tf_put_word(k, problem->bound[j]);
        tf_put(k, " : ");
    }
    tf_put(k, "0)");
    if (!checks || !(reports || tells)) return;
    if (reports) emit_addresses(k, "POSITION", &problem->position);
    tf_emit_constant(k, "POSITION_SHIFT", tf_max(tf_ceil_log2(indices->elements) - 31, 0));
    tf_emit_region(k, "FIRST_BAD",
                   (tf_region_t){TF_ARG_STREAM, offsetof(tf_stream_state_t, first_bad)});
}

static void emit_lanes(tf_kernel_t *k, tf_lanes_t lanes) {
    tf_emit_constant(k, "VECTOR", lanes.vector);
    tf_emit_constant(k, "SPREAD", lanes.spread);
    tf_emit_extent(k, "VECTORS", lanes.count);
}

/* slices.cl, less the lanes. */
static void emit_slices(tf_kernel_t *k, const tf_plan_t *plan) {
    tf_emit_tensor(k, plan, "UPDATES", TFOLD_ARG_UPDATES);
    tf_emit_tensor(k, plan, "DST", TFOLD_ARG_DST);
    tf_emit_type(k, "DST", plan->desc->md[TFOLD_ARG_DST]->layout.data_type);
    tf_emit_extent(k, "SLICE", plan->scatter->width);
}

void tf_emit_updates(tf_kernel_t *k, const tf_plan_t *plan, bool started) {
    const tf_scatter_t *problem = plan->scatter;
    tf_emit_operator_begin(k, plan->desc, &problem->op, 1);
    tf_emit_part(k, plan->desc, 0, &problem->op, 0, 0);
    tf_emit_operator_end(k);
    emit_slices(k, plan);
    tf_emit_constant(k, "DST_EXACT", problem->op.exact);
    tf_emit_constant(k, "FETCHES", problem->fetches);
    tf_emit_constant(k, "WITH_OLD", problem->with_old);
    (k->general ? tf_emit_value : tf_emit_constant)(k, "STARTED", started);
    tf_emit_bits(k, "BLANK", problem->blank);
    tf_emit_constant(k, "HAS_SRC", tf_emit_tensor(k, plan, "SRC", TFOLD_ARG_SRC) > 0);
    tf_emit_constant(k, "COUNT_BYTES", tf_emit_tensor(k, plan, "DST_COUNT", TFOLD_ARG_DST_COUNT));
    tf_emit_constant(k, "WINNER_BYTES",
                     tf_emit_tensor(k, plan, "DST_WINNER", TFOLD_ARG_DST_WINNER));
}

void tf_emit_carried(tf_kernel_t *k, bool carries, tf_region_t pairs, int payload_bytes) {
    tf_emit_constant(k, "CARRIES_VALUES", carries);
    tf_emit_region(k, "CARRIED", pairs);
    tf_emit_constant(k, "PAYLOAD_BYTES", payload_bytes);
}

static void emit_sorted(tf_kernel_t *k, const tf_plan_t *plan, const tf_sorted_t *sorted) {
    tf_emit_region(k, "SORTED_COUNT", sorted->count);
    tf_emit_region(k, "SORTED", sorted->pairs);
    tf_emit_carried(k, sorted->carries_values, sorted->pairs, tf_scatter_rank_bytes(plan->scatter));
    tf_emit_region(k, "RANGES", sorted->ranges);
}

void tf_emit_cells(tf_kernel_t *k, const tf_cells_t *cells) {
    tf_emit_region(k, "ACCS", cells->accs);
    tf_emit_region(k, "TALLIES", cells->tallies);
}

static bool checks_indices(const tf_phase_t *phase) {
    const tf_sort_phase_t *sort = (const tf_sort_phase_t *)phase;
    switch (phase->kind) {
    case TF_PHASE_SORT: return sort->first_pass && sort->step == TF_SORT_COUNT;
    case TF_PHASE_PARTITION:
        return ((const tf_partition_phase_t *)phase)->step == TF_PARTITION_SPLIT;
    case TF_PHASE_LAST_WRITE: {
        const tf_write_step_t step = ((const tf_last_write_phase_t *)phase)->step;
        return step == TF_WRITE_CLEAR || step == TF_WRITE_WALK;
    }
    default: return phase->kind == TF_PHASE_ATOMICS || phase->kind == TF_PHASE_BINS;
    }
}

static void emit_sort_move(tf_kernel_t *k, const tf_plan_t *plan, const tf_sort_phase_t *phase) {
    const bool makes_values = phase->first_pass && phase->sorted.carries_values;
    tf_emit_value(k, "SCANNED", phase->scanned);
    tf_emit_value(k, "WRITES_RANGES", phase->only_pass);
    tf_emit_value(k, "RANGE_COUNT", phase->sorted.range_count);
    tf_emit_constant(k, "CARRIES_VALUES", makes_values);
    if (makes_values)
        tf_emit_constant(k, "UPDATE_BYTES", tf_emit_tensor(k, plan, "UPDATES", TFOLD_ARG_UPDATES));
}

static void emit_sort(tf_kernel_t *k, const tf_plan_t *plan, const tf_sort_phase_t *phase) {
    static const char *const names[] = {"sort_count", "sort_scan", "sort_move", "sort_ranges"};
    k->name = names[phase->step];
    /* Only what reads the user's tensors depends on their shape, so the other builds are shared. */
    const bool reads_indices = checks_indices(&phase->launch.phase);
    const bool reads_updates =
        phase->first_pass && phase->step == TF_SORT_MOVE && phase->sorted.carries_values;
    tf_scatter_t *shape = plan->scatter;
    if (reads_indices || reads_updates) {
        emit_entries(k, shape);
    } else {
        tf_emit_constant(k, "RANK_BITS", (int64_t)8 * tf_scatter_rank_bytes(shape));
        tf_emit_value(k, "ENTRIES", shape->entries);
    }
    tf_emit_region(k, "TABLE", phase->table);
    tf_emit_value(k, "GROUPS", phase->spans);
    if (phase->step == TF_SORT_SCAN) {
        const int64_t columns = tf_min(TF_SCAN_COLUMNS, k->group_size);
        tf_emit_value(k, "DIGITS", phase->digits);
        tf_emit_constant(k, "COLUMNS", columns);
        tf_emit_constant(k, "MAX_SHARE", TF_SCAN_SHARE);
        tf_emit_value(k, "SHARE", tf_ceil_div(phase->spans, k->group_size / columns));
        return;
    }
    tf_emit_constant(k, "ITEMS", phase->items);
    tf_emit_value(k, "SHIFT", phase->shift);
    tf_emit_region(k, "SORTED_COUNT", phase->sorted.count);
    tf_emit_region(k, "RANGES", phase->sorted.ranges);
    tf_emit_region(k, "UNSORTED", phase->from);
    tf_emit_region(k, "SORTED", phase->to);
    if (phase->step == TF_SORT_RANGES) return;
    tf_emit_constant(k, "DIGITS", phase->digits);
    tf_emit_constant(k, "FIRST_PASS", phase->first_pass);

    tf_emit_value(k, "DIGIT_MASK", (1 << phase->bits) - 1);
    tf_emit_constant(k, "DIGIT_BITS", tf_ceil_log2(phase->digits));
    tf_emit_divisor(k, "SPAN_TILES", phase->span_tiles);
    tf_emit_region(k, "TILE_TABLE", phase->tile_table);
    if (phase->step == TF_SORT_MOVE) emit_sort_move(k, plan, phase);
    if (reads_indices)
        tf_emit_value(k, "RANGE_WORDS", phase->only_pass ? 0 : 2 * phase->sorted.range_count);
}

static void emit_gather(tf_kernel_t *k, const tf_plan_t *plan, const tf_gather_phase_t *phase) {
    static const char *const steps[] = {"CHUNKS", "LEVEL", "KEYS", "HEADS"};
    k->name = "gather";
    tf_emit_step(k, steps, TF_COUNT_OF(steps), (int)phase->step);
    tf_emit_updates(k, plan, phase->started);
    emit_sorted(k, plan, &phase->sorted);
    emit_lanes(k, phase->lanes);
    tf_emit_constant(k, "UNITS_INNER", phase->units_inner);
    tf_emit_constant(k, "UNROLL", phase->unroll);
    tf_emit_constant(k, "CHUNK_BITS", TF_GATHER_CHUNK_BITS);
    tf_emit_constant(k, "CROWDED_BITS", phase->crowded_groups ? TF_GATHER_CROWDED_BITS : 0);
    tf_emit_value(k, "CROWDED_GROUPS", phase->crowded_groups);
    tf_emit_divisor(k, "UNITS", phase->units);
    tf_emit_value(k, "LEVELS", phase->levels);
    tf_emit_value(k, "SPAN_BITS", (int64_t)phase->level * TF_GATHER_CHUNK_BITS);
    tf_emit_value(k, "ALIGNED", phase->aligned);
    tf_emit_region(k, "PARTIALS", phase->partials);
    tf_emit_region(k, "PARTIALS_OUT", phase->partials_out);
}

static void emit_atomics(tf_kernel_t *k, const tf_plan_t *plan, const tf_atomics_phase_t *phase) {
    k->name = "scatter_atomics";
    tf_emit_updates(k, plan, false);

    tf_emit_cells(k, &phase->cells);
    tf_emit_constant(k, "HAS_TALLY", phase->cells.has_tally);
    tf_emit_constant(k, "ITEMS", phase->items);
}

static void emit_settle(tf_kernel_t *k, const tf_plan_t *plan, const tf_settle_phase_t *phase) {
    k->name = "settle_cells";
    tf_emit_updates(k, plan, phase->started);
    tf_emit_cells(k, &phase->cells);
    tf_emit_team(k, &phase->team);
    tf_emit_constant(k, "HAS_TALLY", phase->cells.has_tally);
    tf_emit_value(k, "CHUNKS", phase->chunks);
}

static void emit_last_write(tf_kernel_t *k, const tf_plan_t *plan,
                            const tf_last_write_phase_t *phase) {
    static const char *const steps[] = {"CLEAR", "CLAIM", "WRITE", "WALK"};
    k->name = "last_write";
    tf_emit_step(k, steps, TF_COUNT_OF(steps), (int)phase->step);

    if (phase->step >= TF_WRITE_WRITE) emit_slices(k, plan);
    emit_lanes(k, phase->lanes);
    tf_emit_region(k, "LAST", phase->last);
}

/* bad_index.cl. */
static void emit_report(tf_kernel_t *k, const tf_plan_t *plan) {
    const tfold_memory_desc_t *indices = plan->desc->md[TFOLD_ARG_INDICES];
    tf_nest_t row_major = {0};
    tf_address_t address;
    for (int axis = indices->layout.ndims - 1; axis >= 0; axis--)
        tf_nest_add_axis(&row_major, axis, indices->layout.dims[axis]);
    tf_address_of_layout(&address, &row_major, &indices->layout, NULL);

    tf_emit_address(k, "INDEX", "_AT", &address);
    tf_emit_value(k, "POSITIONS", indices->elements);
    tf_emit_buffer(k, "CALL_STATUS", TFOLD_ARG_INDEX_STATUS);
    tf_emit_region(k, "STREAM_STATUS",
                   (tf_region_t){TF_ARG_STREAM, offsetof(tf_stream_state_t, status)});
}

void tf_emit_scatter(tf_kernel_t *k, const tf_plan_t *plan, const tf_phase_t *phase) {
    if (phase->kind != TF_PHASE_SORT) emit_entries(k, plan->scatter);
    switch (phase->kind) {
    case TF_PHASE_SORT: emit_sort(k, plan, (const tf_sort_phase_t *)phase); break;
    case TF_PHASE_GATHER: emit_gather(k, plan, (const tf_gather_phase_t *)phase); break;
    case TF_PHASE_BINS: tf_emit_lines(k, plan, (const tf_bins_phase_t *)phase); break;
    case TF_PHASE_PARTITION: tf_emit_partition(k, plan, (const tf_partition_phase_t *)phase); break;
    case TF_PHASE_ATOMICS: emit_atomics(k, plan, (const tf_atomics_phase_t *)phase); break;
    case TF_PHASE_SETTLE: emit_settle(k, plan, (const tf_settle_phase_t *)phase); break;
    case TF_PHASE_LAST_WRITE: emit_last_write(k, plan, (const tf_last_write_phase_t *)phase); break;
    default: k->name = "report"; break;
    }
    const bool tells = ((const tf_launch_t *)phase)->tells, checks = checks_indices(phase);
    if (tells || checks || phase->kind == TF_PHASE_LAST_WRITE) emit_indices(k, plan, checks, tells);
    tf_emit_constant(k, "TELLS", tells);
    if (tells) emit_report(k, plan);
}
