#include "cpu/segments.h"

_Static_assert(TF_LISTED_RECORDS >= 3 * TF_CPU_WINDOW_ROWS + TF_CPU_MAX_ROWS_AHEAD,
               "a list holds a whole segment before the records that it spares");

/* Gives the record after the last that it has listed or passed. */
static int64_t list_records(tf_segments_t *segments) {
    const tf_sorted_t *sorted = &segments->sorted;
    tf_record_list_t *list = &segments->list;
    int64_t first = segments->next, end = first;
    list->count = segments->window_runs = 0;
    while (end < segments->limit &&
           list->count + end - first + TF_CPU_WINDOW_ROWS <= TF_LISTED_RECORDS) {
        const int64_t window = end / TF_CPU_WINDOW_ROWS;
        if (!tf_is_prefolded(sorted, window, segments->limit)) {
            end = tf_min((window + 1) * TF_CPU_WINDOW_ROWS, segments->limit);
            continue;
        }
        tf_append_records(segments->job, sorted, list, first, end);
        const int64_t last = tf_find_key(sorted, tf_key_at(sorted, end) + 1, end, segments->limit) /
                             TF_CPU_WINDOW_ROWS;
        /* An `update` folds no windows, and wants their last record in place of the one before. */
        if (!segments->job->folder) {
            list->count--;
            tf_append_records(segments->job, sorted, list, last * TF_CPU_WINDOW_ROWS - 1,
                              last * TF_CPU_WINDOW_ROWS);
        }
        segments->windows[segments->window_runs++] =
            (tf_window_run_t){list->count - 1, 0, window, last - window};
        first = end = last * TF_CPU_WINDOW_ROWS;
    }
    tf_append_records(segments->job, sorted, list, first, end);
    tf_locate_records(segments->job, list, list->count + TF_CPU_MAX_ROWS_AHEAD);
    return end;
}

/* Without branches, since the lengths are unforeseeable. */
static void find_segments(tf_segments_t *segments) {
    const tf_cpu_gather_phase_t *phase = segments->job->phase;
    const int64_t count = segments->list.count, mask = phase->step_keys - 1;
    int64_t segment = -1, previous = -1;
    for (int64_t i = 0; i < count; i++) {
        const int64_t key = segments->list.key[i];
        segments->start[segment + 1] = i;
        segment += key != previous;
        segments->key[segment] = previous = key;
        segments->slot[i] = segment & mask;
    }
    segments->count = segment + 1;
    segments->start[segments->count] = count;
}

void tf_open_segments(tf_segments_t *segments, const tf_job_t *job, int64_t first_key,
                      int64_t end_key) {
    const int64_t entries = job->plan->scatter->entries;
    segments->job = job;
    segments->sorted = tf_sorted_of(job);
    segments->next = tf_find_key(&segments->sorted, first_key, 0, entries);
    segments->limit = tf_find_key(&segments->sorted, end_key, segments->next, entries);
}

bool tf_list_segments(tf_segments_t *segments, int64_t spared) {
    if (segments->next == segments->limit) return false;
    const int64_t end = list_records(segments);
    find_segments(segments);
    if (end == segments->limit) {
        segments->next = end;
    } else {
        /* The last segment may go on, so it is left for the next list too. */
        do segments->count--;
        while (segments->start[segments->count] > segments->list.count - spared);
        segments->next =
            tf_find_key(&segments->sorted, segments->key[segments->count], segments->next, end);
    }
    for (int64_t i = 0; i < segments->count; i++)
        segments->length[i] = segments->start[i + 1] - segments->start[i];
    for (int64_t run = 0, segment = 0; run < segments->window_runs; run++) {
        tf_window_run_t *windows = &segments->windows[run];
        while (segment < segments->count && segments->start[segment + 1] <= windows->after)
            segment++;
        windows->segment = segment;
        if (segment < segments->count)
            segments->length[segment] += windows->count * TF_CPU_WINDOW_ROWS;
    }
    return true;
}
