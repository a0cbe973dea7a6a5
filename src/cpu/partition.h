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

/* An update's bits pass through a record as an unsigned integer. */
static inline tfold_data_type_t tf_payload_type(const tf_job_t *job) {
    const int64_t bytes = tf_job_element_bytes(job, TFOLD_ARG_UPDATES);
    return bytes == 4 ? TFOLD_U32 : bytes == 2 ? TFOLD_U16 : TFOLD_U8;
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
