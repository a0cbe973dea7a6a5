/* Runs the phase that folds, or fetches from, the segments of sorted records. A segment is the
 * records of one key. */
#include "cpu/settle.h"
#include "cpu/sorted.h"

#define LISTED TF_CPU_CHUNK_ROWS

/* Prefolded windows, the listed record that comes before them, and its segment. */
typedef struct {
    int64_t after, segment, first, count;
} windows_t;

typedef struct {
    const tf_job_t *job;
    const tf_cpu_gather_phase_t *phase;
    tf_sorted_t sorted;
    tf_patch_t keys;
    /* Where src and dst start, if they are worth prefetching and dense in the order of the keys. */
    const char *src, *dst;
    /* The records that are left, and the first key that has not been written. */
    int64_t next, limit, next_key;
    /* The records outside prefolded windows. */
    tf_record_list_t list;
    int64_t window_runs;
    windows_t windows[LISTED / TF_CPU_WINDOW_ROWS + 2];
    /* Segment i has the listed records from start[i] to start[i + 1]. */
    int64_t segments, key[LISTED + 1], start[LISTED + 1], length[LISTED];
    /* Each listed record's segment, counted from the start of its step. */
    int64_t slot[LISTED];
} reader_t;

/* Gives the record after the last that it has listed or passed. */
static int64_t list_records(reader_t *reader) {
    const tf_sorted_t *sorted = &reader->sorted;
    tf_record_list_t *list = &reader->list;
    int64_t first = reader->next, end = first;
    list->count = reader->window_runs = 0;
    while (end < reader->limit && list->count + end - first + TF_CPU_WINDOW_ROWS <= LISTED) {
        const int64_t window = end / TF_CPU_WINDOW_ROWS;
        if (!tf_is_prefolded(sorted, window, reader->limit)) {
            end = tf_min((window + 1) * TF_CPU_WINDOW_ROWS, reader->limit);
            continue;
        }
        tf_append_records(reader->job, sorted, list, first, end);
        const int64_t last = tf_find_key(sorted, tf_key_at(sorted, end) + 1, end, reader->limit) /
                             TF_CPU_WINDOW_ROWS;
        /* An `update` folds no windows, and wants their last record in place of the one before. */
        if (!reader->job->folder) {
            list->count--;
            tf_append_records(reader->job, sorted, list, last * TF_CPU_WINDOW_ROWS - 1,
                              last * TF_CPU_WINDOW_ROWS);
        }
        reader->windows[reader->window_runs++] =
            (windows_t){list->count - 1, 0, window, last - window};
        first = end = last * TF_CPU_WINDOW_ROWS;
    }
    tf_append_records(reader->job, sorted, list, first, end);
    tf_locate_records(reader->job, list, list->count + TF_CPU_MAX_ROWS_AHEAD);
    return end;
}

/* Without branches, since the lengths are unforeseeable. */
static void find_segments(reader_t *reader) {
    const int64_t count = reader->list.count, mask = reader->phase->step_keys - 1;
    int64_t segment = -1, previous = -1;
    for (int64_t i = 0; i < count; i++) {
        const int64_t key = reader->list.key[i];
        reader->start[segment + 1] = i;
        segment += key != previous;
        reader->key[segment] = previous = key;
        reader->slot[i] = segment & mask;
    }
    reader->segments = segment + 1;
    reader->start[reader->segments] = count;
}

/* The last segment may go on, so it is left for the next list, as are those that the kernel
 * prefetches. */
static void list_segments(reader_t *reader) {
    const int64_t end = list_records(reader);
    find_segments(reader);
    if (end == reader->limit) {
        reader->next = end;
    } else {
        const int64_t spared = tf_rows_ahead(reader->job, reader->keys.slice.count);
        do reader->segments--;
        while (reader->start[reader->segments] > reader->list.count - spared);
        reader->next =
            tf_find_key(&reader->sorted, reader->key[reader->segments], reader->next, end);
    }
    for (int64_t i = 0; i < reader->segments; i++)
        reader->length[i] = reader->start[i + 1] - reader->start[i];
    for (int64_t run = 0, segment = 0; run < reader->window_runs; run++) {
        windows_t *windows = &reader->windows[run];
        while (segment < reader->segments && reader->start[segment + 1] <= windows->after)
            segment++;
        windows->segment = segment;
        if (segment < reader->segments)
            reader->length[segment] += windows->count * TF_CPU_WINDOW_ROWS;
    }
}

static int64_t element_bytes(const reader_t *reader) {
    return tf_type_bytes(tf_job_type(reader->job, TFOLD_ARG_DST));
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
    int64_t from[LISTED], to[LISTED];
    const tf_job_t *job = reader->job;
    const tf_scatter_t *problem = job->plan->scatter;
    for (int64_t i = 0; i < step.count; i++)
        from[i] = reader->list.offset[reader->start[step.first + i + 1] - 1];
    tf_list_offsets(problem, &problem->operand[TFOLD_ARG_DST], &reader->keys,
                    reader->key + step.first, NULL, step.count, to);
    tf_copy_slices(job, reader->keys.slice, to, from, step.count);
}

static void fold_records(const reader_t *reader, int64_t first, int64_t end, tf_planes_t acc,
                         const int64_t *slot) {
    const tf_slices_t slices = {.acc = acc,
                                .pitch = reader->phase->pitch,
                                .slot = slot ? slot + first : NULL,
                                .position = reader->list.along + first,
                                .count = end - first,
                                .slice = reader->keys.slice};
    if (end > first) tf_fold_listed_slices(reader->job, &slices, reader->list.offset + first);
}

/* In blocks, which keeps the chain of additions short, and with its windows. */
static void fold_long_segment(const reader_t *reader, int64_t segment, tf_planes_t acc) {
    TF_ALIGNED char planes[TF_CPU_ACC_TILE_BYTES];
    const tf_folder_t *folder = reader->job->folder;
    const tf_planes_t part = {planes, acc.pitch};
    const tf_span_t slice = reader->keys.slice;
    tf_clear_lanes(folder, part, slice.count);
    fold_records(reader, reader->start[segment], reader->start[segment + 1], part, NULL);
    folder->kernels->merge(acc, planes, slice.count, 1, 0, &folder->options);
    for (const windows_t *run = reader->windows; run < reader->windows + reader->window_runs;
         run++) {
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
    int64_t first = reader->start[step.first];
    tf_clear_lanes(folder, acc, step.count * reader->phase->pitch);
    for (int64_t i = 0, segment = step.first; i < step.count; i++, segment++) {
        if (reader->length[segment] < TF_CPU_LONG_SEGMENT) continue;
        fold_records(reader, first, reader->start[segment], acc, reader->slot);
        fold_long_segment(reader, segment, tf_planes_at(folder, acc, i * reader->phase->pitch));
        first = reader->start[segment + 1];
    }
    fold_records(reader, first, reader->start[step.first + step.count], acc, reader->slot);
}

/* Memory has been idle while the last step was written, so it has room for this many lines. */
static void prefetch_keys(const reader_t *reader, tf_span_t step) {
    const tf_span_t slice = reader->keys.slice;
    const int64_t bytes = element_bytes(reader), pitch = reader->job->plan->scatter->width * bytes;
    const int64_t *key = reader->key + step.first,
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
    const int64_t *key = reader->key + step.first;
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
            tf_write_counts(job, &keys, reader->length + step.first);
            continue;
        }

        tf_settle(job, &keys, tf_planes_at(job->folder, acc, lane), reader->phase->pitch,
                  reader->length + step.first);
    }
}

static void gather_keys(reader_t *reader, int64_t first_key, int64_t end_key) {
    TF_ALIGNED char planes[TF_CPU_ACC_TILE_BYTES];
    const tf_job_t *job = reader->job;
    const int64_t entries = job->plan->scatter->entries, most = reader->phase->step_keys;
    const tf_planes_t acc =
        tf_planes_in(planes, sizeof planes, job->folder ? job->folder->fold->planes : 1);
    reader->next_key = first_key;
    reader->next = tf_find_key(&reader->sorted, first_key, 0, entries);
    reader->limit = tf_find_key(&reader->sorted, end_key, reader->next, entries);
    while (reader->next < reader->limit) {
        list_segments(reader);
        for (int64_t first = 0; first < reader->segments; first += most) {
            const tf_span_t step = {first, tf_min(most, reader->segments - first)};
            prefetch_keys(reader, step);
            if (job->folder) fold_step(reader, step, acc);
            start_gaps(reader, reader->key + first, step.count);
            if (!job->folder) fetch_last(reader, step);
            write_step(reader, step, acc);
        }
    }
    tf_start_keys(job, &reader->keys, reader->next_key, end_key - reader->next_key, true);
}

static const char *dense_keys(const tf_job_t *job, int arg) {
    if (!job->is_large || !job->plan->desc->md[arg]) return NULL;
    const tf_patch_t keys = tf_all_keys(job->plan->scatter);
    const tf_view_t view = tf_patch_view(job, arg, &keys);
    return tf_view_dense(&view);
}

static void gather_tasks(const void *context, int64_t first, int64_t end, int worker) {
    (void)worker;
    const tf_job_t *job = context;
    const tf_cpu_gather_phase_t *phase = job->phase;
    reader_t reader;
    reader.job = job;
    reader.phase = phase;
    reader.sorted = tf_sorted_of(job);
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
