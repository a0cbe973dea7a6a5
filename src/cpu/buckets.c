/* Runs the phase that folds each bucket of a partition into bins. */
#include "cpu/bin_sets.h"
#include "cpu/partition.h"

/* Records on their way into one bucket's bins. */
typedef struct {
    const tf_job_t *job;
    tf_bin_set_t bins;
    tf_upcoming_t upcoming;
    int64_t first_key, count;
    TF_ALIGNED int64_t slot[TF_CPU_SCATTER_TILE], payload[TF_CPU_SCATTER_TILE];
} batch_t;

static void locate_updates(const batch_t *batch, int64_t *offsets) {
    const tf_scatter_t *problem = batch->job->plan->scatter;
    const tf_patch_t keys = tf_all_keys(problem);
    /* An index that is out of range has no batch. Its bin is never read, so any batch will do. */
    for (int64_t i = 0; i < batch->count; i++)
        offsets[i] = tf_min(batch->first_key + batch->slot[i], problem->keys - 1);
    tf_list_offsets(problem, &problem->operand[TFOLD_ARG_UPDATES], &keys, offsets, batch->payload,
                    batch->count, offsets);
    for (int64_t i = 0; i < TF_CPU_MAX_ROWS_AHEAD; i++) offsets[batch->count + i] = 0;
}

static void flush(batch_t *batch) {
    TF_ALIGNED int64_t room[TF_CPU_SCATTER_TILE + TF_CPU_MAX_ROWS_AHEAD];
    const tf_job_t *job = batch->job;
    if (batch->count == 0) return;
    const tf_slices_t slices =
        tf_slices_for_bins(job, &batch->bins, batch->slot, batch->payload, batch->count);
    if (((const tf_cpu_buckets_phase_t *)job->phase)->partition.carries_values) {
        job->isa->convert(room, tf_payload_type(job), batch->payload, TFOLD_S64, batch->count,
                          true);
        tf_fold_dense_slices(job, &slices, (tf_elements_t){(char *)room, NULL}, &batch->upcoming);
    } else {
        locate_updates(batch, room);
        tf_fold_listed_slices(job, &slices, room);
    }
    batch->count = 0;
}

static void fold_runs(batch_t *batch, int64_t bucket, int64_t first_chunk, int64_t end_chunk) {
    const tf_job_t *job = batch->job;
    const tf_cpu_partition_t *partition = &((const tf_cpu_buckets_phase_t *)job->phase)->partition;
    for (int64_t chunk = first_chunk; chunk < tf_min(end_chunk, partition->chunks); chunk++) {
        const tf_run_t run = tf_bucket_run(job, partition, bucket, chunk);
        for (int64_t done = 0, count; done < run.count; done += count) {
            count = tf_min(run.count - done, TF_CPU_SCATTER_TILE - batch->count);
            job->isa->split_records(batch->slot + batch->count, batch->payload + batch->count,
                                    run.records + done, count, partition->payload_bits,
                                    batch->first_key);
            if ((batch->count += count) == TF_CPU_SCATTER_TILE) flush(batch);
        }
    }
    flush(batch);
}

static void bucket_tasks(const void *context, int64_t first, int64_t end, int worker) {
    const tf_job_t *job = context;
    const tf_cpu_buckets_phase_t *phase = job->phase;
    const tf_cpu_partition_t *partition = &phase->partition;
    const tf_scatter_t *problem = job->plan->scatter;
    const tf_patch_t keys = tf_all_keys(problem);
    const int64_t steps = 1 + problem->entries / partition->buckets / TF_STEP_ENTRIES;
    batch_t batch;
    batch.job = job;
    batch.upcoming = (tf_upcoming_t){0};
    batch.count = 0;
    for (int64_t bucket = first; bucket < end; bucket++) {
        batch.first_key = bucket << partition->bucket_bits;
        const int64_t bins =
            tf_min((int64_t)1 << partition->bucket_bits, problem->keys + 1 - batch.first_key);
        const int64_t cells = tf_min(bins, problem->keys - batch.first_key);
        const tf_patch_t patch = tf_patch_from(problem, &keys, batch.first_key, cells);
        tf_expect_keys(&batch.upcoming, job, &patch, steps, !job->streams);
        for (int64_t set = 0; set < phase->sets; set++) {
            batch.bins = tf_bin_set(job, &phase->bins, worker * phase->sets + set);
            tf_clear_bins(job, &batch.bins, bins);
            fold_runs(&batch, bucket, set * phase->set_chunks, (set + 1) * phase->set_chunks);
        }
        const tf_bin_set_t merged = tf_bin_set(job, &phase->bins, worker * phase->sets);
        tf_merge_bins(job, &merged, phase->sets, (tf_span_t){0, cells});
        tf_settle_bins(job, &merged, 0, &keys, batch.first_key, cells);
    }
}

void tf_run_fold_buckets(const tf_job_t *job) {
    const tf_cpu_buckets_phase_t *phase = job->phase;
    const int64_t keys = job->plan->scatter->keys;
    tf_job_spread(
        job, (tf_work_t){.tasks = tf_ceil_div(keys, (int64_t)1 << phase->partition.bucket_bits),
                         .bytes = tf_scatter_bytes(job),
                         .max_workers = (int)(phase->bins.slots.count / phase->sets),
                         .run = bucket_tasks});
}
