/* Reading what the partition phase has written. */
#ifndef TF_CPU_PARTITION_H
#define TF_CPU_PARTITION_H

#include "cpu/job.h"

/* The records that one chunk has for one bucket, and how many of its records come before them. */
typedef struct {
    const uint64_t *records;
    int64_t count, before;
} tf_run_t;

/* Also prefetches a later chunk's run, as the hardware cannot foresee the jump. */
tf_run_t tf_bucket_run(const tf_job_t *job, const tf_cpu_partition_t *partition, int64_t bucket,
                       int64_t chunk);

/* One step of a stable counting sort by (record >> shift & mask): each record goes to the place
 * that its digit's entry of `next` names, which then moves on. */
static inline void tf_distribute(uint64_t *to, const uint64_t *from, int64_t count, int shift,
                                 uint64_t mask, int64_t *next) {
    for (int64_t i = 0; i < count; i++) {
        const uint64_t record = from[i];
        to[next[record >> shift & mask]++] = record;
    }
}

/* Turns counts into the places where their digits start. */
static inline void tf_counts_to_starts(int64_t *counts, int64_t digits) {
    for (int64_t digit = 0, start = 0; digit < digits; digit++) {
        const int64_t count = counts[digit];
        counts[digit] = start;
        start += count;
    }
}

#endif
