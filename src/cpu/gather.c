/* Runs the phase that folds, or fetches from, the segments of sorted records. */
#include "cpu/segments.h"
#include "cpu/settle.h"

typedef struct {
    const tf_job_t *job;
    const tf_cpu_gather_phase_t *phase;
    /* Every key, with the task's band of its slice, and the first that has not been written. */
    tf_patch_t keys;
    int64_t next_key;
    /* Where src and dst start, if they are worth prefetching and dense in the order of the keys. */
    const char *src, *dst;
    tf_segments_t segments;
} reader_t;

static int64_t element_bytes(const reader_t *reader) {
    return tf_job_element_bytes(reader->job, TFOLD_ARG_DST);
}

static bool has_short_slices(const reader_t *reader) {
    return reader->keys.slice.count * element_bytes(reader) < TF_CPU_STREAMED_PIECE_BYTES;
}

/* Starts the keys that lie between the segments; with short slices, all at once. */
static void start_gaps(reader_t *reader, const int64_t *key, int64_t count) {
    const bool is_short = has_short_slices(reader);
    const bool has_gaps = key[count - 1] + 1 - reader->next_key > count;
    for (int64_t i = is_short ? count - 1 : 0; has_gaps && i < count;
         reader->next_key = key[i++] + 1)
        tf_start_keys(reader->job, &reader->keys, reader->next_key, key[i] - reader->next_key,
                      !is_short);
    reader->next_key = key[count - 1] + 1;
}

static void fetch_last(const reader_t *reader, tf_span_t step) {
    int64_t from[TF_LISTED_RECORDS], to[TF_LISTED_RECORDS];
    const tf_job_t *job = reader->job;
    const tf_scatter_t *problem = job->plan->scatter;
    for (int64_t i = 0; i < step.count; i++)
        from[i] = reader->segments.list.offset[reader->segments.start[step.first + i + 1] - 1];
    tf_list_offsets(problem, &problem->operand[TFOLD_ARG_DST], &reader->keys,
                    reader->segments.key + step.first, NULL, step.count, to);
    tf_copy_slices(job, reader->keys.slice, to, from, step.count);
}

static void fold_records(const reader_t *reader, int64_t first, int64_t end, tf_planes_t acc,
                         const int64_t *slot) {
    const tf_slices_t slices = {.acc = acc,
                                .pitch = reader->phase->pitch,
                                .slot = slot ? slot + first : NULL,
                                .position = reader->segments.list.along + first,
                                .count = end - first,
                                .slice = reader->keys.slice};
    if (end > first)
        tf_fold_listed_slices(reader->job, &slices, reader->segments.list.offset + first);
}

/* In blocks, which keeps the chain of additions short, and with its windows. */
static void fold_long_segment(const reader_t *reader, int64_t segment, tf_planes_t acc) {
    TF_ALIGNED char planes[TF_CPU_ACC_TILE_BYTES];
    const tf_folder_t *folder = reader->job->folder;
    const tf_planes_t part = {planes, acc.pitch};
    const tf_span_t slice = reader->keys.slice;
    tf_clear_lanes(folder, part, slice.count);
    fold_records(reader, reader->segments.start[segment], reader->segments.start[segment + 1], part,
                 NULL);
    folder->kernels->merge(acc, planes, slice.count, 1, 0, &folder->options);
    for (const tf_window_run_t *run = reader->segments.windows;
         run < reader->segments.windows + reader->segments.window_runs; run++) {
        if (run->segment != segment) continue;
        const tf_planes_t windows = tf_window_planes(reader->job, run->first, slice.first);
        tf_merge_runs(folder, windows, tf_whole_units(folder, slice.count), run->count,
                      reader->phase->windows.pitch * folder->fold->planes);
        tf_copy_planes(folder, part, windows, slice.count);
        folder->kernels->merge(acc, planes, slice.count, 1, 0, &folder->options);
    }
}

/* Short segments go record by record, with no branch between them. */
static void fold_step(const reader_t *reader, tf_span_t step, tf_planes_t acc) {
    const tf_folder_t *folder = reader->job->folder;
    int64_t first = reader->segments.start[step.first];
    tf_clear_lanes(folder, acc, step.count * reader->phase->pitch);
    for (int64_t i = 0, segment = step.first; i < step.count; i++, segment++) {
        if (reader->segments.length[segment] < TF_CPU_LONG_SEGMENT) continue;
        fold_records(reader, first, reader->segments.start[segment], acc, reader->segments.slot);
        fold_long_segment(reader, segment, tf_planes_at(folder, acc, i * reader->phase->pitch));
        first = reader->segments.start[segment + 1];
    }
    fold_records(reader, first, reader->segments.start[step.first + step.count], acc,
                 reader->segments.slot);
}

/* Memory has been idle while the last step was written, so it has room for this many lines. */
static void prefetch_keys(const reader_t *reader, tf_span_t step) {
    const tf_span_t slice = reader->keys.slice;
    const int64_t bytes = element_bytes(reader), pitch = reader->job->plan->scatter->width * bytes;
    const int64_t *key = reader->segments.key + step.first,
                  span = key[step.count - 1] + 1 - reader->next_key;
    const bool whole_span = pitch == slice.count * bytes && span <= 4 * step.count &&
                            (span == step.count || !reader->job->call->in_place);
    const int64_t length = whole_span ? span * pitch : slice.count * bytes;
    for (int64_t i = 0; i < (whole_span ? 1 : step.count); i++) {
        const uintptr_t start =
            (uintptr_t)((whole_span ? reader->next_key : key[i]) * pitch + slice.first * bytes);
        if (reader->src) tf_prefetch_range(reader->src, start, length);
        if (reader->dst) tf_prefetch_range(reader->dst, start, length);
    }
}

static void write_step(const reader_t *reader, tf_span_t step, tf_planes_t acc) {
    const tf_job_t *job = reader->job;
    const tf_span_t band = reader->keys.slice;
    const int64_t *key = reader->segments.key + step.first;
    tf_keys_t keys = {
        .patch = reader->keys, .list = key, .listed = step.count, .all_reached = true};
    if (job->plan->scatter->batches == 1 && key[step.count - 1] - *key < step.count) {
        keys.patch.along = (tf_span_t){*key, step.count};
        keys.list = NULL;
    }
    for (int64_t lane = 0; lane < band.count; lane += TF_CPU_SCATTER_TILE) {
        keys.patch.slice =
            (tf_span_t){band.first + lane, tf_min(TF_CPU_SCATTER_TILE, band.count - lane)};
        if (!job->folder) {
            tf_write_counts(job, &keys, reader->segments.length + step.first);
            continue;
        }
        tf_settle(job, &keys, tf_planes_at(job->folder, acc, lane), reader->phase->pitch,
                  reader->segments.length + step.first);
    }
}

static void gather_keys(reader_t *reader, int64_t first_key, int64_t end_key) {
    TF_ALIGNED char planes[TF_CPU_ACC_TILE_BYTES];
    const tf_job_t *job = reader->job;
    const int64_t most = reader->phase->step_keys;
    const tf_planes_t acc =
        tf_planes_in(planes, sizeof planes, job->folder ? job->folder->fold->planes : 1);
    reader->next_key = first_key;
    tf_open_segments(&reader->segments, job, first_key, end_key);
    while (tf_list_segments(&reader->segments, tf_rows_ahead(job, reader->keys.slice.count))) {
        for (int64_t first = 0; first < reader->segments.count; first += most) {
            const tf_span_t step = {first, tf_min(most, reader->segments.count - first)};
            prefetch_keys(reader, step);
            if (job->folder) fold_step(reader, step, acc);
            start_gaps(reader, reader->segments.key + first, step.count);
            if (!job->folder) fetch_last(reader, step);
            write_step(reader, step, acc);
        }
    }
    tf_start_keys(job, &reader->keys, reader->next_key, end_key - reader->next_key, true);
}

static const char *dense_keys(const tf_job_t *job, int arg) {
    if (!job->is_large || !job->plan->desc->md[arg]) return NULL;
    const tf_patch_t keys = tf_all_keys(job->plan->scatter);
    return tf_patch_dense(job, arg, &keys);
}

static void gather_tasks(const void *context, int64_t first, int64_t end, int worker) {
    (void)worker;
    const tf_job_t *job = context;
    const tf_cpu_gather_phase_t *phase = job->phase;
    reader_t reader;
    reader.job = job;
    reader.phase = phase;
    reader.keys = tf_all_keys(job->plan->scatter);
    reader.src = dense_keys(job, TFOLD_ARG_SRC);
    reader.dst = job->call->in_place || job->streams ? NULL : dense_keys(job, TFOLD_ARG_DST);
    for (int64_t task = first, count; task < end; task += count) {
        const int64_t range = task % phase->ranges;
        count = tf_min(end - task, phase->ranges - range);
        reader.keys.slice = tf_band(job, task / phase->ranges);
        gather_keys(&reader, range * phase->range_keys,
                    tf_min((range + count) * phase->range_keys, job->plan->scatter->keys));
    }
}

void tf_run_gather(const tf_job_t *job) {
    const tf_cpu_gather_phase_t *phase = job->phase;
    tf_job_spread(job, (tf_work_t){.tasks = phase->ranges * phase->bands,
                                   .bytes = tf_scatter_bytes(job),
                                   .run = gather_tasks});
}
