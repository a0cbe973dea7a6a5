/* Reading the records that a sort or an index plan holds. */
#ifndef TF_CPU_SORTED_H
#define TF_CPU_SORTED_H

#include "cpu/slices.h"

typedef struct {
    const uint64_t *records;
    int payload_bits;
} tf_sorted_t;

#define TF_LISTED_RECORDS TF_CPU_SCATTER_TILE

/* Some records' keys and coordinates, and the offsets of their slices in the updates. */
typedef struct {
    int64_t count;
    TF_ALIGNED int64_t key[TF_LISTED_RECORDS + TF_CPU_MAX_ROWS_AHEAD];
    TF_ALIGNED int64_t along[TF_LISTED_RECORDS + TF_CPU_MAX_ROWS_AHEAD];
    TF_ALIGNED int64_t offset[TF_LISTED_RECORDS + TF_CPU_MAX_ROWS_AHEAD];
} tf_record_list_t;

static inline tf_sorted_t tf_sorted_of(const tf_job_t *job) {
    const tf_cpu_sorted_t *sorted = &((const tf_cpu_gather_phase_t *)job->phase)->sorted;
    return (tf_sorted_t){(const uint64_t *)(tf_job_data(job, sorted->arg) + sorted->offset),
                         sorted->payload_bits};
}

static inline int64_t tf_key_at(const tf_sorted_t *sorted, int64_t i) {
    return (int64_t)(sorted->records[i] >> sorted->payload_bits);
}

/* The first record in [first, end) whose key is at least `key`, or `end`. */
static inline int64_t tf_find_key(const tf_sorted_t *sorted, int64_t key, int64_t first,
                                  int64_t end) {
    while (first < end) {
        const int64_t middle = first + (end - first) / 2;
        if (tf_key_at(sorted, middle) < key)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

/* Whether a window, of which `limit` records exist, only goes on with the key before it. */
static inline bool tf_is_prefolded(const tf_sorted_t *sorted, int64_t window, int64_t limit) {
    const int64_t start = window * TF_CPU_WINDOW_ROWS, end = start + TF_CPU_WINDOW_ROWS;
    return window > 0 && end <= limit && tf_key_at(sorted, start - 1) == tf_key_at(sorted, end - 1);
}

static inline void tf_append_records(const tf_job_t *job, const tf_sorted_t *sorted,
                                     tf_record_list_t *list, int64_t first, int64_t end) {
    job->isa->split_records(list->key + list->count, list->along + list->count,
                            sorted->records + first, end - first, sorted->payload_bits, 0);
    list->count += end - first;
}

/* Lists the offsets, and repeats the last up to number `length`. */
static inline void tf_locate_records(const tf_job_t *job, tf_record_list_t *list, int64_t length) {
    const tf_scatter_t *problem = job->plan->scatter;
    const tf_patch_t keys = tf_all_keys(problem);
    tf_list_offsets(problem, &problem->operand[TFOLD_ARG_UPDATES], &keys, list->key, list->along,
                    list->count, list->offset);
    for (int64_t i = list->count; i < length; i++) list->offset[i] = list->offset[list->count - 1];
}

static inline tf_planes_t tf_window_planes(const tf_job_t *job, int64_t window, int64_t lane) {
    const tf_cpu_gather_phase_t *phase = job->phase;
    char *const scratch = tf_job_data(job, TFOLD_ARG_SCRATCHPAD);
    return tf_planes_at(job->folder, tf_chunk_planes(job->folder, scratch, &phase->windows, window),
                        lane);
}

static inline tf_span_t tf_band(const tf_job_t *job, int64_t band) {
    const int64_t lanes = ((const tf_cpu_gather_phase_t *)job->phase)->band_lanes;
    return (tf_span_t){band * lanes, tf_min(lanes, job->plan->scatter->width - band * lanes)};
}

#endif
