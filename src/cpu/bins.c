/* Runs the phases of the strategy `bins`. */
#include "cpu/bin_sets.h"

static int64_t fill_tile(const tf_job_t *job, const tf_bin_set_t *set, const tf_patch_t *tile,
                         const tf_patch_t *keys, tf_upcoming_t *upcoming) {
    TF_ALIGNED int64_t slot[TF_CPU_SCATTER_TILE], along[TF_CPU_SCATTER_TILE],
        copy[TF_CPU_SCATTER_TILE + TF_CPU_VECTOR_BYTES];
    const tf_elements_t updates = tf_read_entries(job, TFOLD_ARG_UPDATES, tile, copy, upcoming);
    tf_read_keys(job, tile, keys, slot, upcoming);
    if (job->folder->fold->op.fold == TF_FOLD_ARG)
        tf_list_coordinates(job->plan->scatter, tile, along);
    const tf_slices_t slices = tf_slices_for_bins(job, set, slot, along, tf_patch_cells(tile));
    tf_fold_dense_slices(job, &slices, updates, upcoming);
    return slices.count;
}

static void fill_bins(const tf_job_t *job, const tf_bin_set_t *set, const tf_patch_t *entries,
                      const tf_patch_t *keys, bool settles) {
    const tf_scatter_t *problem = job->plan->scatter;
    const char *updates = tf_patch_dense(job, TFOLD_ARG_UPDATES, entries);
    const bool has_plain_keys = problem->width == 1 && problem->tuple == 1 &&
                                (!problem->batch_inner || keys->batch.count == 1) &&
                                entries->along.count >= TF_STEP_ENTRIES / 2 &&
                                job->folder->fold->op.fold != TF_FOLD_ARG;
    const char *indices =
        updates && has_plain_keys ? tf_patch_dense(job, TFOLD_ARG_INDICES, entries) : NULL;
    const bool is_buffered = set->shape->pitch < job->folder->fold->unit || !updates;
    const int64_t most =
        tf_min(tf_entries_per_tile(problem), tf_slices_per_tile(is_buffered ? problem->width : 1));
    const int64_t cells = tf_patch_cells(entries), length = entries->along.count;
    tf_upcoming_t upcoming = {0};
    /* Larger bins than these would push the keys out of the cache again. */
    if (settles && set->shape->slots.bytes <= TF_CPU_BUCKET_BYTES) {
        const int64_t steps = indices
                                  ? keys->batch.count * tf_ceil_div(length, TF_DIRECT_STEP_ENTRIES)
                                  : tf_steps_for_tiles(cells, most);
        tf_expect_keys(&upcoming, job, keys, steps, !job->streams);
    }
    tf_clear_bins(job, set, tf_patch_cells(keys) + 1);
    for (int64_t done = 0; done < cells;) {
        if (indices) {
            const int64_t batch = done / length, first_key = batch * problem->targets;
            tf_slices_t bins =
                tf_slices_for_bins(job, set, NULL, NULL, (batch + 1) * length - done);
            bins.acc = tf_planes_at(job->folder, bins.acc, first_key);
            bins.counts = bins.counts ? bins.counts + first_key : NULL;
            const int64_t index_bytes = tf_job_element_bytes(job, TFOLD_ARG_INDICES);
            const int64_t taken =
                tf_fold_by_indices(job, &bins, indices + done * index_bytes,
                                   updates + done * job->folder->element_bytes, &upcoming);
            done += taken;
            if (taken == bins.count) continue;
        }
        const tf_patch_t tile = tf_patch_from(problem, entries, done, most);
        done += fill_tile(job, set, &tile, keys, &upcoming);
    }
}

static void fill_tasks(const void *context, int64_t first, int64_t end, int worker) {
    const tf_job_t *job = context;
    const tf_cpu_bins_phase_t *phase = job->phase;
    const tf_scatter_t *problem = job->plan->scatter;
    const bool settles = phase->chunks == 1;
    for (int64_t task = first; task < end; task++) {
        const int64_t block = task / phase->chunks,
                      start = task % phase->chunks * phase->chunk_length;
        const tf_patch_t keys = tf_block_of(tf_all_keys(problem), block, phase->block_batches);
        const tf_patch_t entries = {
            keys.batch, {start, tf_min(phase->chunk_length, problem->length - start)}, keys.slice};
        const tf_bin_set_t set = tf_bin_set(job, &phase->bins, settles ? worker : task);
        fill_bins(job, &set, &entries, &keys, settles);
        if (settles) tf_settle_bins(job, &set, 0, &keys, 0, tf_patch_cells(&keys));
    }
}

void tf_run_fill_bins(const tf_job_t *job) {
    const tf_cpu_bins_phase_t *phase = job->phase;
    tf_job_spread(job, (tf_work_t){.tasks = phase->blocks * phase->chunks,
                                   .bytes = tf_scatter_bytes(job),
                                   .max_workers = (int)phase->bins.slots.count,
                                   .run = fill_tasks});
}

/* Their lanes are whole units, so that no two tasks merge into the same one. */
static int64_t keys_per_task(const tf_job_t *job) {
    return tf_whole_units(job->folder, tf_slices_per_tile(job->plan->scatter->width));
}

static int64_t tasks_per_block(const tf_job_t *job) {
    const tf_cpu_bins_phase_t *phase = job->phase;
    return tf_ceil_div(phase->block_batches * job->plan->scatter->targets, keys_per_task(job));
}

static void settle_tasks(const void *context, int64_t first, int64_t end, int worker) {
    (void)worker;
    const tf_job_t *job = context;
    const tf_cpu_bins_phase_t *phase = job->phase;
    const int64_t most = keys_per_task(job), per_block = tasks_per_block(job);
    for (int64_t task = first; task < end; task++) {
        const int64_t block = task / per_block, start = task % per_block * most;
        const tf_patch_t keys =
            tf_block_of(tf_all_keys(job->plan->scatter), block, phase->block_batches);
        const tf_span_t span = {start, tf_min(most, tf_patch_cells(&keys) - start)};
        if (span.count <= 0) continue;
        const tf_bin_set_t set = tf_bin_set(job, &phase->bins, block * phase->chunks);
        tf_merge_bins(job, &set, phase->chunks, span);
        tf_settle_bins(job, &set, start, &keys, start, span.count);
    }
}

void tf_run_settle_bins(const tf_job_t *job) {
    const tf_cpu_bins_phase_t *phase = job->phase;
    tf_job_spread(job, (tf_work_t){.tasks = phase->blocks * tasks_per_block(job),
                                   .bytes = phase->bins.slots.count * phase->bins.slots.bytes,
                                   .run = settle_tasks});
}
