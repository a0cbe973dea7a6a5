/* Runs the phase that orders each chunk of entries by bucket, and the one that folds buckets. */
#include "cpu/partition.h"

#include "cpu/settle.h"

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

/* An update's bits pass through a record as an unsigned integer. */
static tfold_data_type_t bits_type(const tf_job_t *job) {
    const int64_t bytes = tf_type_bytes(tf_job_type(job, TFOLD_ARG_UPDATES));
    return bytes == 4 ? TFOLD_U32 : bytes == 2 ? TFOLD_U16 : TFOLD_U8;
}

static void make_records(const tf_job_t *job, const tf_patch_t *entries, uint64_t *records,
                         const uint64_t *final, int64_t *counts) {
    TF_ALIGNED int64_t key[TF_CPU_SCATTER_TILE], payload[TF_CPU_SCATTER_TILE];
    const tf_cpu_partition_t partition = ((const tf_cpu_partition_phase_t *)job->phase)->partition;
    const tf_patch_t keys = tf_all_keys(job->plan->scatter);
    if (partition.carries_values) {
        const tf_view_t view = tf_patch_view(job, TFOLD_ARG_UPDATES, entries);
        (void)tf_view_read_as(job->isa, &view, bits_type(job), TFOLD_S64, payload, key);
    } else {
        tf_list_coordinates(job->plan->scatter, entries, payload);
    }
    tf_read_keys(job, entries, &keys, key);
    const int64_t count = tf_patch_cells(entries);
    const tf_upcoming_t upcoming = tf_expect_entries(job, entries, partition.carries_values);
    for (int64_t i = 0; i < count; i++)
        records[i] = (uint64_t)key[i] << partition.payload_bits | (uint64_t)payload[i];
    for (int64_t block = 0; block < count; block += TF_CPU_BLOCK_ROWS) {
        /* The chunk's records are written in no order that the hardware could follow. */
        __builtin_prefetch(final + block, 1);
        tf_prefetch_upcoming(&upcoming, block);
        TF_UNROLL for (int64_t i = block; i < block + TF_CPU_BLOCK_ROWS; i++) {
            if (i < count) counts[key[i] >> partition.bucket_bits]++;
        }
    }
}

static void partition_tasks(const void *context, int64_t first, int64_t end, int worker) {
    const tf_job_t *job = context;
    const tf_cpu_partition_phase_t *phase = job->phase;
    const tf_cpu_partition_t *partition = &phase->partition;
    const tf_scatter_t *problem = job->plan->scatter;
    const tf_patch_t all = tf_all_entries(problem);
    int64_t next[TF_CPU_MAX_BUCKETS + 1];
    for (int64_t chunk = first; chunk < end; chunk++) {
        const int64_t start = chunk * TF_CPU_PARTITION_CHUNK;
        const int64_t count = tf_min(TF_CPU_PARTITION_CHUNK, problem->entries - start);
        uint64_t *const records = records_of(job, partition, chunk);
        uint64_t *const unsorted = partition->buckets == 1
                                       ? records
                                       : (uint64_t *)tf_job_slot(job, &phase->unsorted, worker);
        memset(next, 0, (size_t)(partition->buckets + 1) * sizeof *next);
        for (int64_t done = 0; done < count;) {
            const tf_patch_t tile = tf_patch_from(
                problem, &all, start + done, tf_min(tf_entries_per_tile(problem), count - done));
            make_records(job, &tile, unsorted + done, records + done, next);
            done += tf_patch_cells(&tile);
        }
        tf_counts_to_starts(next, partition->buckets + 1);
        job->isa->convert(offsets_of(job, partition, chunk), TFOLD_U32, next, TFOLD_S64,
                          partition->buckets + 1, true);
        if (unsorted != records)
            tf_distribute(records, unsorted, count,
                          partition->payload_bits + partition->bucket_bits, UINT64_MAX, next);
    }
}

void tf_run_partition(const tf_job_t *job) {
    const tf_cpu_partition_phase_t *phase = job->phase;
    tf_job_spread(job, (tf_work_t){.tasks = phase->partition.chunks,
                                   .bytes = job->plan->scatter->entries * 16,
                                   .max_workers = (int)phase->unsorted.count,
                                   .run = partition_tasks});
}

/* Records on their way into one bucket's bins. */
typedef struct {
    const tf_job_t *job;
    char *bins;
    int64_t first_key, count;
    TF_ALIGNED int64_t slot[TF_CPU_SCATTER_TILE], payload[TF_CPU_SCATTER_TILE];
} batch_t;

static const void *fetch_values(const batch_t *batch, void *values, int64_t *spare) {
    const tf_job_t *job = batch->job;
    const tf_scatter_t *problem = job->plan->scatter;
    const tf_op_t *op = &job->folder->fold->op;
    const tf_patch_t keys = tf_all_keys(problem);
    int64_t offsets[TF_CPU_SCATTER_TILE];
    /* An index that is out of range has no batch. Its bin is never read, so any batch will do. */
    for (int64_t i = 0; problem->batches > 1 && i < batch->count; i++)
        spare[i] = tf_min(batch->first_key + batch->slot[i], problem->keys - 1);
    tf_list_offsets(problem, &problem->operand[TFOLD_ARG_UPDATES], &keys,
                    problem->batches > 1 ? spare : batch->slot, batch->payload, batch->count,
                    offsets);
    const tf_view_t view =
        tf_listed_view(job, TFOLD_ARG_UPDATES, keys.slice, offsets, batch->count);
    return tf_view_read_as(job->isa, &view, op->element, op->value, values, spare);
}

static void flush(batch_t *batch) {
    TF_ALIGNED int64_t values[TF_CPU_SCATTER_TILE], spare[TF_CPU_SCATTER_TILE];
    const tf_job_t *job = batch->job;
    const tf_op_t *op = &job->folder->fold->op;
    tf_updates_t updates = {
        batch->slot, batch->payload, values, batch->count, job->plan->scatter->width, {0}};
    if (batch->count == 0) return;
    if (((const tf_cpu_buckets_phase_t *)job->phase)->partition.carries_values) {
        job->isa->convert(spare, bits_type(job), batch->payload, TFOLD_S64, batch->count, true);
        job->isa->convert(values, op->value, spare, op->element, batch->count, true);
    } else {
        updates.values = fetch_values(batch, values, spare);
    }
    job->folder->kernels->fill_bins(batch->bins, &updates, &job->folder->options);
    batch->count = 0;
}

static void bucket_tasks(const void *context, int64_t first, int64_t end, int worker) {
    const tf_job_t *job = context;
    const tf_cpu_buckets_phase_t *phase = job->phase;
    const tf_cpu_partition_t *partition = &phase->partition;
    const tf_scatter_t *problem = job->plan->scatter;
    const tf_patch_t keys = tf_all_keys(problem);
    const int64_t most = TF_CPU_SCATTER_TILE / problem->width;
    batch_t batch;
    batch.job = job;
    batch.bins = tf_job_slot(job, &phase->bins, worker);
    batch.count = 0;
    for (int64_t bucket = first; bucket < end; bucket++) {
        batch.first_key = bucket << partition->bucket_bits;
        const int64_t bins =
            tf_min((int64_t)1 << partition->bucket_bits, problem->keys + 1 - batch.first_key);
        job->folder->kernels->clear_bins(batch.bins, bins * problem->width, &job->folder->options);
        for (int64_t chunk = 0; chunk < partition->chunks; chunk++) {
            const tf_run_t run = tf_bucket_run(job, partition, bucket, chunk);
            for (int64_t done = 0, count; done < run.count; done += count) {
                count = tf_min(run.count - done, most - batch.count);
                job->isa->split_records(batch.slot + batch.count, batch.payload + batch.count,
                                        run.records + done, count, partition->payload_bits,
                                        batch.first_key);
                if ((batch.count += count) == most) flush(&batch);
            }
        }
        flush(&batch);
        tf_settle_bins(job, (tf_bin_sets_t){batch.bins, 1, 0}, &keys, batch.first_key,
                       tf_min(bins, problem->keys - batch.first_key));
    }
}

void tf_run_fold_buckets(const tf_job_t *job) {
    const tf_cpu_buckets_phase_t *phase = job->phase;
    const int64_t keys = job->plan->scatter->keys;
    tf_job_spread(
        job, (tf_work_t){.tasks = tf_ceil_div(keys, (int64_t)1 << phase->partition.bucket_bits),
                         .bytes = tf_scatter_bytes(job),
                         .max_workers = (int)phase->bins.count,
                         .run = bucket_tasks});
}
