/* Folds the windows within very long segments beforehand, so that threads share even a single key.
 */
#include "cpu/sorted.h"

static void fold_window(const tf_job_t *job, const tf_sorted_t *sorted, int64_t window,
                        int64_t limit, tf_span_t slice) {
    const int64_t first = window * TF_CPU_WINDOW_ROWS,
                  ahead = TF_CPU_WINDOW_ROWS + TF_CPU_MAX_ROWS_AHEAD;
    tf_record_list_t list;
    list.count = 0;
    tf_append_records(
        job, sorted, &list, first,
        first + (tf_is_prefolded(sorted, window + 1, limit) ? ahead : TF_CPU_WINDOW_ROWS));
    tf_locate_records(job, &list, ahead);
    const tf_slices_t slices = {.acc = tf_window_planes(job, window, slice.first),
                                .position = list.along,
                                .count = TF_CPU_WINDOW_ROWS,
                                .slice = slice};
    tf_clear_lanes(job->folder, slices.acc, slice.count);
    tf_fold_listed_slices(job, &slices, list.offset);
}

static void window_tasks(const void *context, int64_t first, int64_t end, int worker) {
    (void)worker;
    const tf_job_t *job = context;
    const tf_scatter_t *problem = job->plan->scatter;
    const tf_sorted_t sorted = tf_sorted_of(job);
    /* Indices that are out of range come last. */
    const int64_t limit = tf_find_key(&sorted, problem->keys, 0, problem->entries);
    const int64_t windows = problem->entries / TF_CPU_WINDOW_ROWS;
    for (int64_t task = first; task < end; task++)
        if (tf_is_prefolded(&sorted, task % windows, limit))
            fold_window(job, &sorted, task % windows, limit, tf_band(job, task / windows));
}

void tf_run_fold_windows(const tf_job_t *job) {
    const tf_cpu_gather_phase_t *phase = job->phase;
    tf_job_spread(job, (tf_work_t){.tasks = phase->windows.chunks * phase->bands,
                                   .bytes = tf_scatter_bytes(job),
                                   .run = window_tasks});
}
