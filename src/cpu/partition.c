/* Runs the phase that orders each chunk of entries by bucket. */
#include "cpu/partition.h"

#include "cpu/entries.h"

#define CHUNKS_AHEAD 3
#define PREFETCHED_RECORDS 512

static uint64_t *records_of(const tf_job_t *job, const tf_cpu_partition_t *partition,
                            int64_t chunk) {
    return (uint64_t *)(tf_job_data(job, TFOLD_ARG_SCRATCHPAD) + partition->records) +
           chunk * TF_CPU_PARTITION_CHUNK;
}

static uint32_t *offsets_of(const tf_job_t *job, const tf_cpu_partition_t *partition,
                            int64_t chunk) {
    return (uint32_t *)(tf_job_data(job, TFOLD_ARG_SCRATCHPAD) + partition->offsets) +
           chunk * (partition->buckets + 1);
}

tf_run_t tf_bucket_run(const tf_job_t *job, const tf_cpu_partition_t *partition, int64_t bucket,
                       int64_t chunk) {
    if (chunk + CHUNKS_AHEAD < partition->chunks) {
        const uint32_t *ahead = offsets_of(job, partition, chunk + CHUNKS_AHEAD) + bucket;
        const uint64_t *records = records_of(job, partition, chunk + CHUNKS_AHEAD);
        for (int64_t i = ahead[0] & -8; i < tf_min(ahead[1], ahead[0] + PREFETCHED_RECORDS); i += 8)
            __builtin_prefetch(records + i);
    }
    const uint32_t *offset = offsets_of(job, partition, chunk) + bucket;
    return (tf_run_t){records_of(job, partition, chunk) + offset[0], offset[1] - offset[0],
                      offset[0]};
}

_Static_assert(TF_CPU_PARTITION_CHUNK <= UINT16_MAX + 1, "a rank has 16 bits");

static void make_records(const tf_job_t *job, const tf_patch_t *entries, tf_ranked_t to,
                         const uint64_t *final, int64_t *counts, tf_upcoming_t *upcoming) {
    TF_ALIGNED int64_t key[TF_CPU_SCATTER_TILE], payload[TF_CPU_SCATTER_TILE];
    const tf_cpu_partition_t partition = ((const tf_cpu_partition_phase_t *)job->phase)->partition;
    const tf_patch_t keys = tf_all_keys(job->plan->scatter);
    const int64_t count = tf_patch_cells(entries), bytes = count * (int64_t)sizeof *final;
    if (partition.carries_values)
        job->isa->convert(payload, TFOLD_S64,
                          tf_read_entries(job, TFOLD_ARG_UPDATES, entries, key, upcoming).data,
                          tf_payload_type(job), count, true);
    else
        tf_list_coordinates(job->plan->scatter, entries, payload);
    /* Their final place will be written in no order that the hardware could follow. */
    if (job->is_large)
        tf_expect(upcoming, TF_UPCOMING_DST, (tf_stretches_t){(uintptr_t) final, bytes, bytes, 1},
                  tf_steps_for(count));
    tf_read_keys(job, entries, &keys, key, upcoming);
    for (int64_t first = 0; first < count; first += TF_STEP_ENTRIES) {
        tf_prefetch_step(upcoming);
        job->isa->rank_records((tf_ranked_t){to.records + first, to.rank + first}, key + first,
                               payload + first, tf_min(TF_STEP_ENTRIES, count - first),
                               partition.payload_bits, partition.bucket_bits, counts);
    }
}

static void partition_tasks(const void *context, int64_t first, int64_t end, int worker) {
    const tf_job_t *job = context;
    const tf_cpu_partition_phase_t *phase = job->phase;
    const tf_cpu_partition_t *partition = &phase->partition;
    const tf_scatter_t *problem = job->plan->scatter;
    const tf_patch_t all = tf_all_entries(problem);
    int64_t next[TF_CPU_MAX_BUCKETS + 1];
    uint64_t *const room = (uint64_t *)tf_job_slot(job, &phase->unsorted, worker);
    tf_upcoming_t upcoming = {0};
    for (int64_t chunk = first; chunk < end; chunk++) {
        const int64_t start = chunk * TF_CPU_PARTITION_CHUNK;
        const int64_t count = tf_min(TF_CPU_PARTITION_CHUNK, problem->entries - start);
        uint64_t *const records = records_of(job, partition, chunk);
        uint16_t *const rank =
            (uint16_t *)(room + tf_min(problem->entries, TF_CPU_PARTITION_CHUNK));
        uint64_t *const unsorted = partition->buckets == 1 ? records : room;
        memset(next, 0, (size_t)(partition->buckets + 1) * sizeof *next);
        for (int64_t done = 0; done < count;) {
            const tf_patch_t tile = tf_patch_from(
                problem, &all, start + done, tf_min(tf_entries_per_tile(problem), count - done));
            make_records(job, &tile, (tf_ranked_t){unsorted + done, rank + done}, records + done,
                         next, &upcoming);
            done += tf_patch_cells(&tile);
        }
        tf_counts_to_starts(next, partition->buckets + 1);
        job->isa->convert(offsets_of(job, partition, chunk), TFOLD_U32, next, TFOLD_S64,
                          partition->buckets + 1, true);
        if (unsorted != records)
            job->isa->order_records(records, (tf_ranked_t){unsorted, rank}, count,
                                    partition->payload_bits + partition->bucket_bits, next);
    }
}

void tf_run_partition(const tf_job_t *job) {
    const tf_cpu_partition_phase_t *phase = job->phase;
    tf_job_spread(job, (tf_work_t){.tasks = phase->partition.chunks,
                                   .bytes = job->plan->scatter->entries * 16,
                                   .max_workers = (int)phase->unsorted.count,
                                   .run = partition_tasks});
}
