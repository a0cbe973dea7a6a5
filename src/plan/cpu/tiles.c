/* How a fold phase is cut into tiles and chunks, and how their elements reach the kernel. */
#include "plan/cpu/reduce.h"

/* The groups that a transposing vector step takes. */
static int64_t transposed_unit(const tf_shape_t *shape) {
    return tf_max(16, TF_CPU_VECTOR_BYTES / shape->element_bytes);
}

/* How many groups in a row are evenly spaced. */
static int64_t even_groups(const tf_shape_t *shape) {
    tf_address_t address;
    tf_address_of_strides(&address, &shape->groups);
    return tf_min(tf_address_run(&address), tf_nest_size(&shape->groups));
}

bool tf_cpu_transposes(const tf_shape_t *shape) {
    return shape->inner.extent == 1 && shape->near.stride == 1 &&
           shape->near.extent * shape->element_bytes <= TF_CPU_SHORT_ROW_BYTES &&
           even_groups(shape) >= transposed_unit(shape);
}

static tf_cpu_access_t choose_access(const tf_cpu_fold_phase_t *phase, const tf_shape_t *shape) {
    const int64_t width = phase->copies * phase->inner, unit = phase->base.fold.unit;
    if (phase->base.fold.op.own) return TF_CPU_MAPPED;
    if (phase->copies == 1 && tf_cpu_transposes(shape)) return TF_CPU_TRANSPOSED;
    if (phase->inner_stride != 1 || (phase->copies > 1 && !tf_shape_is_flat(shape)))
        return TF_CPU_PACKED;
    const int64_t run = even_groups(shape) * width;
    const bool idles_less = tf_round_up(run, unit) < even_groups(shape) * tf_round_up(width, unit);
    const bool is_deep = run > width && phase->rows.count >= TF_CPU_MIN_CHUNK_ROWS;
    if (tf_address_stride(&phase->group) == width && phase->tails.count == 0 &&
        (idles_less || is_deep || run >= tf_min(4 * unit, phase->groups * width)))
        return TF_CPU_IN_ONE_RUN;
    const bool fills_vectors = 4 * width >= 3 * tf_round_up(width, unit);
    return fills_vectors || phase->copies > 1 || phase->groups == 1 ? TF_CPU_IN_GROUPS
                                                                    : TF_CPU_PACKED;
}

int64_t tf_cpu_most_lanes(const tf_cpu_fold_t *fold) {
    const int64_t room = TF_CPU_ACC_TILE_BYTES / tf_cpu_acc_bytes(fold);
    return tf_min(fold->op.own ? TF_CPU_PACKED_LANES : TF_CPU_MAX_LANES,
                  room - room % TF_CPU_VECTOR_BYTES);
}

static int64_t tile_lanes(const tf_cpu_fold_phase_t *phase, const tf_shape_t *shape) {
    const int64_t lanes = tf_cpu_most_lanes(&phase->base.fold);
    if (phase->access == TF_CPU_PACKED) return TF_CPU_PACKED_LANES;
    if (phase->access != TF_CPU_TRANSPOSED) return lanes;
    /* A run, or a block of several, fits the buffer. */
    const int64_t columns =
        tf_max(shape->near.extent, tf_clamp(phase->rows.count, 1, TF_CPU_LONG_BLOCK_ROWS));
    const int64_t rows = TF_CPU_TRANSPOSED_BYTES / columns / shape->element_bytes;
    return tf_clamp(rows - rows % transposed_unit(shape), TF_CPU_TRANSPOSED_LANES, lanes);
}

static void cut_tiles(tf_cpu_fold_phase_t *phase, const tf_shape_t *shape) {
    const int64_t unit = phase->base.fold.unit, lanes = tile_lanes(phase, shape);
    const int64_t even_slice = tf_ceil_div(phase->inner, tf_ceil_div(phase->inner, lanes));
    phase->tile_inner = tf_min(phase->inner, tf_round_up(even_slice, TF_CPU_VECTOR_BYTES));
    const int64_t width = phase->copies * phase->tile_inner;
    phase->pitch = phase->access == TF_CPU_IN_GROUPS ? tf_round_up(width, unit) : width;

    const int64_t task_bytes =
        tf_clamp(phase->bytes / TF_CPU_TASKS, TF_CPU_MIN_TASK_BYTES, TF_CPU_MAX_TASK_BYTES);
    const int64_t group_bytes = tf_max(1, phase->inner * shape->near.extent * shape->element_bytes);
    int64_t groups = lanes / phase->pitch;
    if (phase->copies > 1 || phase->access == TF_CPU_IN_GROUPS)
        groups = tf_clamp(task_bytes / group_bytes, 1, groups);

    /* The kernel takes the listed rows of all groups in turn, which must be the order of memory. */
    if (phase->access == TF_CPU_IN_GROUPS && shape->far.count == 0 &&
        phase->rows.count > TF_CPU_LISTED_ROWS)
        groups = 1;
    if (groups > unit) groups -= groups % unit;
    const bool alone =
        phase->tile_inner < phase->inner || (phase->access == TF_CPU_PACKED && phase->tails.count);
    const bool evenly = phase->access == TF_CPU_IN_ONE_RUN || phase->access == TF_CPU_TRANSPOSED;
    phase->group_run = evenly ? even_groups(shape) : phase->groups;
    phase->tile_groups = alone ? 1 : tf_min(groups, phase->group_run);
    phase->tiles = phase->groups / phase->group_run *
                   tf_ceil_div(phase->group_run, phase->tile_groups) *
                   tf_ceil_div(phase->inner, phase->tile_inner);
}

static void cut_chunks(tf_cpu_fold_phase_t *phase) {
    const int64_t rows = tf_max(1, phase->rows.count);
    /* A power of two divides evenly among the usual numbers of threads. */
    const int64_t tasks = tf_floor_pow2(tf_min(phase->bytes / TF_CPU_MIN_TASK_BYTES, TF_CPU_TASKS));
    const int64_t least =
        phase->access == TF_CPU_TRANSPOSED ? TF_CPU_CHUNK_ROWS : TF_CPU_MIN_CHUNK_ROWS;
    /* Tiles that are half as many as wanted are not worth a second phase. */
    const int64_t wanted = 2 * phase->tiles >= tasks ? 1 : tf_ceil_div(tasks, phase->tiles);
    phase->rows.per_chunk = tf_round_up(
        tf_clamp(tf_ceil_div(rows, wanted), least, TF_CPU_CHUNK_ROWS), TF_CPU_LONG_BLOCK_ROWS);
    phase->chunks = tf_ceil_div(rows, phase->rows.per_chunk);
    phase->tails.per_chunk = tf_ceil_div(phase->tails.count, phase->chunks);
}

/* Whether a tile reads one stretch of memory for each step of the outer reduced loops. */
static bool is_dense(const tf_cpu_fold_phase_t *phase, const tf_shape_t *shape) {
    return tf_shape_is_flat(shape) && phase->tile_inner == phase->inner &&
           (phase->tile_groups == 1 ||
            tf_address_stride(&phase->group) == shape->near.extent * phase->inner);
}

static void plan_staging(tf_cpu_fold_phase_t *phase, const tf_shape_t *shape) {
    const int64_t lanes = phase->tile_groups * phase->copies * phase->tile_inner;
    const int64_t row_bytes = tf_round_up(lanes, phase->base.fold.unit) * shape->element_bytes;
    const int64_t room = TF_CPU_PACK_TILE_BYTES / row_bytes;
    const int64_t rows = tf_min(phase->rows.count, TF_CPU_LISTED_ROWS);

    /* A strip of the transposition has up to 16 columns. */
    const int64_t wanted = tf_max(16, TF_CPU_STAGED_BYTES / row_bytes & -16);
    phase->staged_rows = tf_max(
        1, rows <= tf_min(room, 2 * wanted) ? rows : tf_min(wanted, room & -TF_CPU_BLOCK_ROWS));
    if (phase->bytes >= TF_CPU_CACHED_BYTES && phase->copies == 1 && is_dense(phase, shape))
        phase->ahead = lanes * shape->near.extent * shape->element_bytes + TF_CPU_STREAM_AHEAD / 2;
}

static void plan_prefetching(tf_cpu_fold_phase_t *phase, const tf_shape_t *shape) {
    const int64_t lanes = phase->copies * phase->tile_inner *
                          (phase->access == TF_CPU_IN_ONE_RUN ? phase->tile_groups : 1);
    const int64_t row_bytes = lanes * shape->element_bytes;
    const int64_t block = tf_min(phase->rows.count, tf_cpu_block_rows(phase->base.fold.op.fold));
    if (phase->bytes < TF_CPU_CACHED_BYTES || block == 0) return;
    if (shape->far.count == 0 && is_dense(phase, shape)) {
        phase->ahead = tf_max(TF_CPU_STREAM_AHEAD, block * row_bytes + TF_CPU_STREAM_AHEAD / 4);
        return;
    }
    /* The hardware follows a few long rows better by itself, as long as the fold keeps up. */
    const bool is_light = tf_cpu_acc_bytes(&phase->base.fold) == shape->element_bytes;
    if (is_light && row_bytes >= TF_CPU_FOLLOWED_ROW_BYTES && 2 * block >= TF_CPU_BLOCK_ROWS)
        return;
    phase->rows_ahead = tf_clamp(TF_CPU_STREAM_AHEAD / row_bytes, block, TF_CPU_MAX_ROWS_AHEAD);
}

void tf_cpu_cut_phase(tf_cpu_fold_phase_t *phase, const tf_shape_t *shape) {
    phase->access = choose_access(phase, shape);
    cut_tiles(phase, shape);
    cut_chunks(phase);
    phase->chunks_first =
        phase->tile_groups == 1 && is_dense(phase, shape) && shape->far.count == 0;
    if (tf_cpu_reads_in_place(phase))
        plan_prefetching(phase, shape);
    else if (phase->access != TF_CPU_MAPPED)
        plan_staging(phase, shape);
}
