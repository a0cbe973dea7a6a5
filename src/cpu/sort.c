/* Runs the phase that sorts each bucket of a partition by key, least significant digit first. */
#include "cpu/partition.h"

static void count_digits(const uint64_t *records, int64_t count, int shift, uint64_t mask,
                         int64_t *counts) {
    for (int64_t i = 0; i < count; i++) counts[records[i] >> shift & mask]++;
}

/* One step of a stable counting sort: each record goes to the place that its digit's entry of
 * `next` names, which then moves on. The hardware cannot follow such writes, so as much is
 * prefetched from `later` bytes after `to` on. */
static void distribute(uint64_t *to, const uint64_t *from, int64_t count, int shift, uint64_t mask,
                       int64_t *next, uintptr_t later) {
    for (int64_t i = 0; i < count; i++) {
        if (i % TF_CPU_BLOCK_ROWS == 0) tf_prefetch(to, later + (uintptr_t)i * sizeof *to);
        to[next[from[i] >> shift & mask]++] = from[i];
    }
}

static void sort_bucket(const tf_job_t *job, int64_t bucket) {
    const tf_cpu_sort_phase_t *phase = job->phase;
    const tf_cpu_partition_t *partition = &phase->partition;
    const int64_t digits = (int64_t)1 << phase->digit_bits;
    const uint64_t mask = (uint64_t)digits - 1;
    int64_t next[1 << TF_CPU_MAX_DIGIT_BITS], start = 0, count = 0;
    int shift = partition->payload_bits;
    memset(next, 0, (size_t)digits * sizeof *next);
    for (int64_t chunk = 0; chunk < partition->chunks; chunk++) {
        const tf_run_t run = tf_bucket_run(job, partition, bucket, chunk);
        count_digits(run.records, run.count, shift, mask, next);
        start += run.before;
        count += run.count;
    }
    if (count == 0) return;

    /* The passes alternate between two places, and the last one ends in the first place. */
    uint64_t *places[2] = {
        (uint64_t *)(tf_job_data(job, phase->sorted.arg) + phase->sorted.offset) + start};
    if (phase->passes > 1)
        places[1] = (uint64_t *)(tf_job_data(job, TFOLD_ARG_SCRATCHPAD) + phase->spare) + start;
    int place = (phase->passes - 1) % 2;
    tf_counts_to_starts(next, digits);
    /* The next bucket will follow this one. */
    const uintptr_t bytes = (uintptr_t)count * sizeof **places;
    for (int64_t chunk = 0, done = 0; chunk < partition->chunks; chunk++) {
        const tf_run_t run = tf_bucket_run(job, partition, bucket, chunk);
        distribute(places[place], run.records, run.count, shift, mask, next,
                   bytes + (uintptr_t)done * sizeof **places);
        done += run.count;
    }
    for (int pass = 1; pass < phase->passes; pass++, place ^= 1) {
        shift += phase->digit_bits;
        memset(next, 0, (size_t)digits * sizeof *next);
        count_digits(places[place], count, shift, mask, next);
        tf_counts_to_starts(next, digits);
        distribute(places[place ^ 1], places[place], count, shift, mask, next, bytes);
    }
}

static void sort_tasks(const void *context, int64_t first, int64_t end, int worker) {
    (void)worker;
    for (int64_t bucket = first; bucket < end; bucket++) sort_bucket(context, bucket);
}

void tf_run_sort_buckets(const tf_job_t *job) {
    const tf_cpu_sort_phase_t *phase = job->phase;
    tf_job_spread(job, (tf_work_t){.tasks = phase->partition.buckets,
                                   .bytes = job->plan->scatter->entries * 16,
                                   .run = sort_tasks});
}
