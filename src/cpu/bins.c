/* Runs the phases of the strategy `bins`. */
#include "cpu/settle.h"

/* Where a task settles its own bins, each tile of entries prefetches its share of the keys. */
static void expect_keys(tf_upcoming_t *upcoming, const tf_job_t *job, const tf_patch_t *keys,
                        int64_t done, int64_t count, int64_t entries) {
    const int64_t cells = tf_patch_cells(keys),
                  share = tf_ceil_div(cells, tf_ceil_div(entries, count));
    const int64_t first = done / count * share;
    if (upcoming->count == 0 || job->plan->scatter->batches == 1 || first >= cells) return;
    const tf_patch_t patch = tf_patch_from(job->plan->scatter, keys, first, share);
    tf_expect(upcoming, job, TFOLD_ARG_DST, &patch, count);
    if (!job->call->in_place) tf_expect(upcoming, job, TFOLD_ARG_SRC, &patch, count);
}

static void fill_bins(const tf_job_t *job, char *bins, const tf_patch_t *entries,
                      const tf_patch_t *keys) {
    TF_ALIGNED int64_t slot[TF_CPU_SCATTER_TILE], values[TF_CPU_SCATTER_TILE],
        along[TF_CPU_SCATTER_TILE];
    const tf_scatter_t *problem = job->plan->scatter;
    const tf_folder_t *folder = job->folder;
    const tf_op_t *op = &folder->fold->op;
    const int64_t most = tf_min(tf_entries_per_tile(problem), TF_CPU_SCATTER_TILE / problem->width);
    tf_updates_t updates = {.slot = slot, .position = along, .width = problem->width};
    folder->kernels->clear_bins(bins, (tf_patch_cells(keys) + 1) * problem->width,
                                &folder->options);
    for (int64_t done = 0; done < tf_patch_cells(entries); done += updates.count) {
        const tf_patch_t tile = tf_patch_from(problem, entries, done, most);
        const tf_view_t view = tf_patch_view(job, TFOLD_ARG_UPDATES, &tile);
        tf_read_keys(job, &tile, keys, slot);
        updates.count = tf_patch_cells(&tile);
        updates.values = tf_view_read_as(job->isa, &view, op->element, op->value, values, along);
        if (op->fold == TF_FOLD_ARG) tf_list_coordinates(problem, &tile, along);
        if (!problem->batch_inner || keys->batch.count == problem->batches) {
            updates.upcoming = tf_expect_entries(job, &tile, true);
            expect_keys(&updates.upcoming, job, keys, done, updates.count, tf_patch_cells(entries));
        } else if (done + updates.count < tf_patch_cells(entries)) {
            const tf_patch_t next = tf_patch_from(problem, entries, done + updates.count, most);
            tf_prefetch_rows(job, &next);
        }
        folder->kernels->fill_bins(bins, &updates, &folder->options);
    }
}

static void fill_tasks(const void *context, int64_t first, int64_t end, int worker) {
    const tf_job_t *job = context;
    const tf_cpu_bins_phase_t *phase = job->phase;
    const tf_scatter_t *problem = job->plan->scatter;
    for (int64_t task = first; task < end; task++) {
        const int64_t block = task / phase->chunks,
                      start = task % phase->chunks * phase->chunk_length;
        const tf_patch_t keys = tf_block_of(tf_all_keys(problem), block, phase->block_batches);
        const tf_patch_t entries = {
            keys.batch, {start, tf_min(phase->chunk_length, problem->length - start)}, keys.slice};
        char *bins = tf_job_slot(job, &phase->bins, phase->chunks == 1 ? worker : task);
        fill_bins(job, bins, &entries, &keys);
        if (phase->chunks == 1)
            tf_settle_bins(job, (tf_bin_sets_t){bins, 1, 0}, &keys, 0, tf_patch_cells(&keys));
    }
}

void tf_run_fill_bins(const tf_job_t *job) {
    const tf_cpu_bins_phase_t *phase = job->phase;
    tf_job_spread(job, (tf_work_t){.tasks = phase->blocks * phase->chunks,
                                   .bytes = tf_scatter_bytes(job),
                                   .max_workers = (int)phase->bins.count,
                                   .run = fill_tasks});
}

static int64_t tiles_per_block(const tf_job_t *job) {
    const tf_cpu_bins_phase_t *phase = job->phase;
    return tf_ceil_div(phase->block_batches * job->plan->scatter->targets, TF_CPU_SCATTER_TILE);
}

static void settle_tasks(const void *context, int64_t first, int64_t end, int worker) {
    (void)worker;
    const tf_job_t *job = context;
    const tf_cpu_bins_phase_t *phase = job->phase;
    const tf_scatter_t *problem = job->plan->scatter;
    for (int64_t task = first; task < end; task++) {
        const int64_t block = task / tiles_per_block(job),
                      start = task % tiles_per_block(job) * TF_CPU_SCATTER_TILE;
        const tf_patch_t keys = tf_block_of(tf_all_keys(problem), block, phase->block_batches);
        const char *bins = tf_job_slot(job, &phase->bins, block * phase->chunks) +
                           start * problem->width * tf_cpu_bin_bytes(job->folder->fold);
        tf_settle_bins(job, (tf_bin_sets_t){bins, phase->chunks, phase->bins.bytes}, &keys, start,
                       tf_min(TF_CPU_SCATTER_TILE, tf_patch_cells(&keys) - start));
    }
}

void tf_run_settle_bins(const tf_job_t *job) {
    const tf_cpu_bins_phase_t *phase = job->phase;
    tf_job_spread(job, (tf_work_t){.tasks = phase->blocks * tiles_per_block(job),
                                   .bytes = phase->bins.count * phase->bins.bytes,
                                   .run = settle_tasks});
}
