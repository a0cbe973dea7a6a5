/* Runs the phases that fold, or fetch from, the segments of sorted records. */
#include "cpu/settle.h"

/* Records whose keys, coordinates and offsets are listed together. */
#define LISTED_RECORDS (2 * TF_CPU_WINDOW_ROWS)
/* Room for a tile of a built-in fold, which has at most two planes. */
#define PLANES_BYTES (2 * (TF_CPU_SCATTER_TILE * 8 + 2 * TF_CPU_VECTOR_BYTES))

typedef struct {
    const tf_job_t *job;
    const tf_cpu_gather_phase_t *phase;
    const uint64_t *records;
    tf_patch_t keys;
    /* The first element of the updates' slice at offset 0, if slices are dense, and their end. */
    const char *dense, *end;
    /* Those of src and dst that are dense in the order of the keys. */
    tf_upcoming_t dense_keys;
    bool prefetches;
    /* The lists describe records [listed, listed_end), none of them at or after `limit`. */
    int64_t listed, listed_end, limit, prefetched;
    int64_t key[LISTED_RECORDS], along[LISTED_RECORDS], offset[LISTED_RECORDS];
} reader_t;

static int64_t key_at(const reader_t *reader, int64_t i) {
    return (int64_t)(reader->records[i] >> reader->phase->sorted.payload_bits);
}

/* The first record in [first, end) whose key is at least `key`, or `end`. */
static int64_t find_key(const reader_t *reader, int64_t key, int64_t first, int64_t end) {
    while (first < end) {
        const int64_t middle = first + (end - first) / 2;
        if (key_at(reader, middle) < key)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

static void open_reader(reader_t *reader, const tf_job_t *job) {
    const int64_t zero = 0;
    reader->job = job;
    reader->phase = job->phase;
    reader->records = (const uint64_t *)(tf_job_data(job, reader->phase->sorted.arg) +
                                         reader->phase->sorted.offset);
    reader->keys = tf_all_keys(job->plan->scatter);
    const tf_view_t slice = tf_listed_view(job, TFOLD_ARG_UPDATES, reader->keys.slice, &zero, 1);
    reader->dense = tf_view_dense(&slice);
    reader->end = tf_job_end(job, TFOLD_ARG_UPDATES);
    reader->listed = reader->listed_end = reader->dense_keys.count = 0;
    reader->prefetches = reader->dense && tf_scatter_bytes(job) >= 2 * TF_CPU_CACHED_BYTES;
    if (!reader->prefetches) return;
    tf_expect(&reader->dense_keys, job, TFOLD_ARG_DST, &reader->keys, 1);
    if (!job->call->in_place) tf_expect(&reader->dense_keys, job, TFOLD_ARG_SRC, &reader->keys, 1);
}

static void list_records(reader_t *reader, int64_t first) {
    const tf_scatter_t *problem = reader->job->plan->scatter;
    const int64_t count = tf_min(LISTED_RECORDS, reader->limit - first);
    reader->listed = first;
    reader->listed_end = first + count;
    reader->prefetched = 0;
    reader->job->isa->split_records(reader->key, reader->along, reader->records + first, count,
                                    reader->phase->sorted.payload_bits, 0);
    tf_list_offsets(problem, &problem->operand[TFOLD_ARG_UPDATES], &reader->keys, reader->key,
                    reader->along, count, reader->offset);
}

/* Gives the place in the lists of records [first, end). */
static int64_t ensure_listed(reader_t *reader, int64_t first, int64_t end) {
    if (first < reader->listed || end > reader->listed_end) list_records(reader, first);
    return first - reader->listed;
}

/* The end of the segment that starts at `first`. */
static int64_t segment_end(reader_t *reader, int64_t first) {
    const int64_t key = key_at(reader, first),
                  near = tf_min(first + TF_CPU_WINDOW_ROWS, reader->limit);
    int64_t end = first + 1;
    while (end < near && key_at(reader, end) == key) end++;
    return end < near ? end : find_key(reader, key + 1, end, reader->limit);
}

static void fold_strided(const reader_t *reader, tf_tile_t tile, tf_span_t slice) {
    TF_ALIGNED char copy[TF_CPU_PACK_TILE_BYTES + TF_CPU_VECTOR_BYTES * 2];
    int64_t row[TF_CPU_LISTED_ROWS];
    const tf_folder_t *folder = reader->job->folder;
    const int64_t room = TF_CPU_PACK_TILE_BYTES / folder->element_bytes / slice.count;
    const int64_t batch = tf_min(tf_min(room & -TF_CPU_BLOCK_ROWS, TF_CPU_LISTED_ROWS), tile.rows);
    for (int64_t r = 0; r < batch; r++) row[r] = r * slice.count;
    tf_tile_t part = tile;
    part.row = row;
    for (int64_t first = 0; first < tile.rows; first += batch, part.fresh = false) {
        part.rows = tf_min(batch, tile.rows - first);
        part.position = tile.position + first;
        const tf_view_t view =
            tf_listed_view(reader->job, TFOLD_ARG_UPDATES, slice, tile.row + first, part.rows);
        part.source = tf_view_read(reader->job->isa, &view, copy);
        tf_fold_tile(folder, &part, part.source == copy ? NULL : reader->end);
    }
}

/* The hardware follows a long slice by itself, once it has seen its start. */
static void prefetch_up_to(reader_t *reader, int64_t end, const char *source, int64_t bytes) {
    const int64_t element_bytes = reader->job->folder->element_bytes;
    end = tf_min(end, reader->listed_end - reader->listed);
    for (int64_t i = reader->prefetched; i < end; i++) {
        const char *row = source + reader->offset[i] * element_bytes;
        for (int64_t at = 0; at < bytes; at += TF_CPU_VECTOR_BYTES) __builtin_prefetch(row + at);
        __builtin_prefetch(row + bytes - 1);
    }
    reader->prefetched = tf_max(reader->prefetched, end);
}

/* Folds part of the slices of records [first, end), which fit the lists. */
static void fold_records(reader_t *reader, int64_t first, int64_t end, tf_span_t slice,
                         tf_planes_t acc, bool fresh) {
    static const int64_t one_group = 0;
    const tf_folder_t *folder = reader->job->folder;
    const int64_t at = ensure_listed(reader, first, end);
    tf_tile_t tile = {.acc = acc,
                      .fresh = fresh,
                      .row = reader->offset + at,
                      .position = reader->along + at,
                      .group = &one_group,
                      .rows = end - first,
                      .groups = 1,
                      .lanes = slice.count};
    if (!reader->dense && end > first) {
        fold_strided(reader, tile, slice);
        return;
    }
    tile.source = reader->dense ? reader->dense + slice.first * folder->element_bytes : reader->end;
    const int64_t bytes = tf_min(slice.count * folder->element_bytes, TF_CPU_PREFETCH_BYTES / 8);
    const int64_t ahead =
        tf_min(TF_CPU_PREFETCH_BYTES >> tf_ceil_log2(bytes), TF_CPU_PREFETCH_ROWS);
    const int64_t step = tf_max(TF_CPU_BLOCK_ROWS, ahead / 2);
    reader->prefetched = tf_max(reader->prefetched, at);
    int64_t done = 0;
    do {
        tile.rows = tf_min(step, end - first - done);
        if (reader->prefetches)
            prefetch_up_to(reader, at + done + tile.rows + ahead, tile.source, bytes);
        tf_fold_tile(folder, &tile, reader->end);
        tile.fresh = false;
        tile.row += tile.rows;
        tile.position += tile.rows;
    } while ((done += tile.rows) < end - first);
}

/* The lanes that a tile has room for. */
static int64_t tile_lanes(const tf_folder_t *folder) {
    if (!folder) return TF_CPU_SCATTER_TILE;
    const int64_t pitch = tf_planes_in(NULL, PLANES_BYTES, folder->fold->planes).pitch;
    return tf_min(TF_CPU_SCATTER_TILE, pitch / folder->fold->word_bytes);
}

/* The most of a slice that one step folds. */
static int64_t step_lanes(const reader_t *reader) {
    const tf_folder_t *folder = reader->job->folder;
    return tf_min(tile_lanes(folder), reader->dense || !folder ? INT64_MAX : TF_CPU_PACKED_LANES);
}

static tf_planes_t window_planes(const reader_t *reader, int64_t window, int64_t lane) {
    const tf_folder_t *folder = reader->job->folder;
    char *const scratch = tf_job_data(reader->job, TFOLD_ARG_SCRATCHPAD);
    return tf_planes_at(folder, tf_chunk_planes(folder, scratch, &reader->phase->windows, window),
                        lane);
}

static void window_tasks(const void *context, int64_t first, int64_t end, int worker) {
    (void)worker;
    reader_t reader;
    open_reader(&reader, context);
    const tf_scatter_t *problem = reader.job->plan->scatter;
    for (int64_t window = first; window < end; window++) {
        const int64_t start = window * TF_CPU_WINDOW_ROWS, key = key_at(&reader, start);
        reader.limit = start + TF_CPU_WINDOW_ROWS;
        if (key == problem->keys || key != key_at(&reader, reader.limit - 1)) continue;
        for (int64_t lane = 0; lane < problem->width; lane += step_lanes(&reader)) {
            const tf_span_t slice = {lane, tf_min(step_lanes(&reader), problem->width - lane)};
            fold_records(&reader, start, reader.limit, slice, window_planes(&reader, window, lane),
                         true);
        }
    }
}

void tf_run_fold_windows(const tf_job_t *job) {
    const tf_cpu_gather_phase_t *phase = job->phase;
    tf_job_spread(job, (tf_work_t){.tasks = phase->windows.chunks,
                                   .bytes = tf_scatter_bytes(job),
                                   .run = window_tasks});
}

/* It may write a unit of lanes too many, where the next segment then starts afresh. */
static void fold_segment(reader_t *reader, int64_t first, int64_t end, tf_span_t slice,
                         tf_planes_t acc) {
    const tf_folder_t *folder = reader->job->folder;
    const int64_t window = (first + TF_CPU_WINDOW_ROWS - 1) / TF_CPU_WINDOW_ROWS,
                  end_window = end / TF_CPU_WINDOW_ROWS;
    if (window >= end_window) {
        fold_records(reader, first, end, slice, acc, true);
        return;
    }
    const tf_planes_t windows = window_planes(reader, window, slice.first);
    tf_merge_runs(folder, windows, tf_round_up(slice.count, folder->fold->unit),
                  end_window - window, reader->phase->windows.pitch * folder->fold->planes);
    /* Each part has its own accumulators, since positions must rise within one. */
    TF_ALIGNED char other[PLANES_BYTES];
    const tf_planes_t before = {other, acc.pitch};
    tf_copy_planes(folder, acc, windows, slice.count);
    fold_records(reader, end_window * TF_CPU_WINDOW_ROWS, end, slice, acc, false);
    fold_records(reader, first, window * TF_CPU_WINDOW_ROWS, slice, before, true);
    folder->kernels->merge(acc, before.data, slice.count, 1, 0, &folder->options);
}

/* Keys that updates have reached, and their records: those of key i end where i + 1's start. */
typedef struct {
    int64_t count, key[TF_CPU_SCATTER_TILE / 4], start[TF_CPU_SCATTER_TILE / 4 + 1];
} segments_t;

/* Gives each lane of each segment the segment's length, as a word. */
static void spread_counts(const tf_job_t *job, const segments_t *segments, int64_t lanes,
                          char *counts, int64_t word) {
    for (int64_t i = 0; i < segments->count; i++)
        job->isa->fill(counts + i * lanes * word,
                       (uint64_t)(segments->start[i + 1] - segments->start[i]), lanes, word);
}

static void fetch_last(reader_t *reader, const segments_t *segments, const tf_keys_t *keys) {
    const tf_job_t *job = reader->job;
    const tf_scatter_t *problem = job->plan->scatter;
    for (int64_t i = 0; i < segments->count; i++)
        reader->along[i] = (int64_t)reader->records[segments->start[i + 1] - 1] -
                           (segments->key[i] << reader->phase->sorted.payload_bits);
    tf_list_offsets(problem, &problem->operand[TFOLD_ARG_UPDATES], &reader->keys, segments->key,
                    reader->along, segments->count, reader->offset);
    tf_list_offsets(problem, &problem->operand[TFOLD_ARG_DST], &reader->keys, segments->key, NULL,
                    segments->count, reader->key);
    tf_copy_slices(job, keys->patch.slice, reader->key, reader->offset, segments->count);
}

/* A key's old value and its place in dst arrive while its segment is folded. */
static void prefetch_key(const reader_t *reader, int64_t key, tf_span_t slice) {
    const int64_t bytes = reader->job->folder->element_bytes;
    const uintptr_t start = (uintptr_t)((key * reader->keys.slice.count + slice.first) * bytes);
    for (int i = 0; i < reader->dense_keys.count; i++)
        for (int64_t at = 0; at < slice.count * bytes; at += TF_CPU_VECTOR_BYTES)
            tf_prefetch(reader->dense_keys.stream[i].data, start + (uintptr_t)at);
}

static void write_segments(reader_t *reader, const segments_t *segments, tf_span_t slice) {
    TF_ALIGNED char planes[PLANES_BYTES];
    TF_ALIGNED char counts[TF_CPU_SCATTER_TILE * 8];
    const tf_job_t *job = reader->job;
    const tf_folder_t *folder = job->folder;
    const tf_keys_t keys = {
        {reader->keys.batch, reader->keys.along, slice}, segments->key, segments->count};
    const tf_descriptor_t *desc = job->plan->desc;
    if (desc->md[TFOLD_ARG_DST_COUNT] || desc->own || (job->plan->scatter->op.flags & TF_MEAN))
        spread_counts(job, segments, slice.count, counts,
                      folder ? tf_type_bytes(folder->fold->op.position) : 8);
    if (!folder) {
        fetch_last(reader, segments, &keys);
        tf_write_keys(job, TFOLD_ARG_DST_COUNT, &keys, counts, TFOLD_S64, NULL);
        return;
    }
    const tf_planes_t acc = tf_planes_in(planes, sizeof planes, folder->fold->planes);
    for (int64_t i = 0; i < segments->count; i++) {
        prefetch_key(reader, segments->key[i], slice);
        fold_segment(reader, segments->start[i], segments->start[i + 1], slice,
                     tf_planes_at(folder, acc, i * slice.count));
    }
    tf_settle(job, &keys, acc, counts);
}

/* Starts the keys from `first` on that lie between the segments; with short slices, all at once. */
static void start_gaps(const tf_job_t *job, const tf_patch_t *whole, const segments_t *segments,
                       int64_t first, int64_t lanes) {
    const bool is_short = lanes < TF_CPU_SCATTER_TILE / 16;
    for (int64_t i = is_short ? segments->count - 1 : 0; i < segments->count;
         first = segments->key[i++] + 1)
        if (segments->key[i] > first) tf_start_keys(job, whole, first, segments->key[i] - first);
}

static void gather_keys(reader_t *reader, int64_t first_key, int64_t end_key, tf_span_t band) {
    const tf_job_t *job = reader->job;
    const tf_patch_t whole = {reader->keys.batch, reader->keys.along, band};
    const int64_t entries = job->plan->scatter->entries,
                  lanes = tf_min(band.count, step_lanes(reader));
    segments_t segments;
    const int64_t most = tf_min(tile_lanes(job->folder) / lanes, TF_COUNT_OF(segments.key));
    int64_t next = find_key(reader, first_key, 0, entries);
    reader->limit = find_key(reader, end_key, next, entries);
    while (next < reader->limit) {
        for (segments.count = 0; segments.count < most && next < reader->limit; segments.count++) {
            segments.key[segments.count] = key_at(reader, next);
            segments.start[segments.count] = next;
            next = segment_end(reader, next);
        }
        segments.start[segments.count] = next;
        const int64_t span = segments.key[segments.count - 1] + 1 - first_key;
        if (span > segments.count) start_gaps(job, &whole, &segments, first_key, band.count);
        first_key += span;
        for (int64_t lane = 0; lane < band.count; lane += lanes)
            write_segments(reader, &segments,
                           (tf_span_t){band.first + lane, tf_min(lanes, band.count - lane)});
    }
    tf_start_keys(job, &whole, first_key, end_key - first_key);
}

static void gather_tasks(const void *context, int64_t first, int64_t end, int worker) {
    (void)worker;
    reader_t reader;
    open_reader(&reader, context);
    const tf_cpu_gather_phase_t *phase = reader.phase;
    const tf_scatter_t *problem = reader.job->plan->scatter;
    for (int64_t task = first, count; task < end; task += count) {
        const int64_t range = task % phase->ranges, lane = task / phase->ranges * TF_CPU_BAND_LANES;
        count = tf_min(end - task, phase->ranges - range);
        gather_keys(&reader, range * phase->range_keys,
                    tf_min((range + count) * phase->range_keys, problem->keys),
                    (tf_span_t){lane, tf_min(TF_CPU_BAND_LANES, problem->width - lane)});
    }
}

void tf_run_gather(const tf_job_t *job) {
    const tf_cpu_gather_phase_t *phase = job->phase;
    tf_job_spread(job, (tf_work_t){.tasks = phase->ranges * phase->bands,
                                   .bytes = tf_scatter_bytes(job),
                                   .run = gather_tasks});
}
