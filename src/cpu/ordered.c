/* Runs the strategy `ordered`. A task reads every index of its block and writes only the keys that
 * it owns, so the result is the same however many owners a block has. */
#include "cpu/settle.h"

static tf_work_t work_of(const tf_job_t *job, int64_t tasks) {
    return (tf_work_t){.tasks = tasks, .bytes = tf_scatter_bytes(job)};
}

static int64_t owners_per_block(const tf_job_t *job) {
    const int64_t blocks = ((const tf_cpu_ordered_phase_t *)job->phase)->blocks;
    const tf_work_t unlimited = work_of(job, INT64_MAX);
    return tf_ceil_div(tf_worker_count(job->stream, &unlimited), blocks);
}

static void write_tile(const tf_job_t *job, const tf_patch_t *entries, const tf_patch_t *keys,
                       tf_span_t owned) {
    TF_ALIGNED int64_t to[TF_CPU_SCATTER_TILE], from[TF_CPU_SCATTER_TILE];
    const tf_scatter_t *problem = job->plan->scatter;
    const int64_t cells = tf_patch_cells(entries);
    tf_read_keys(job, entries, keys, to);
    tf_list_cells(problem, &problem->operand[TFOLD_ARG_UPDATES], entries, from);
    /* An update that the very next one overwrites is dropped too. */
    int64_t count = 0;
    const tf_upcoming_t upcoming = tf_expect_entries(job, entries, problem->width == 1);
    for (int64_t i = 0; i < cells; i++) {
        if (i % TF_CPU_BLOCK_ROWS == 0) tf_prefetch_upcoming(&upcoming, i);
        const int64_t key = to[i], next = i + 1 < cells ? to[i + 1] : -1;
        to[count] = key;
        from[count] = from[i];
        count += ((uint64_t)(key - owned.first) < (uint64_t)owned.count) & (key != next);
    }
    tf_list_offsets(problem, &problem->operand[TFOLD_ARG_DST], keys, to, NULL, count, to);
    tf_copy_slices(job, keys->slice, to, from, count);
}

static void write_tasks(const void *context, int64_t first, int64_t end, int worker) {
    (void)worker;
    const tf_job_t *job = context;
    const tf_cpu_ordered_phase_t *phase = job->phase;
    const tf_scatter_t *problem = job->plan->scatter;
    const int64_t owners = owners_per_block(job);
    for (int64_t task = first; task < end; task++) {
        const tf_patch_t keys =
            tf_block_of(tf_all_keys(problem), task / owners, phase->block_batches);
        const tf_patch_t entries = {keys.batch, {0, problem->length}, keys.slice};
        const int64_t share = tf_ceil_div(tf_patch_cells(&keys), owners),
                      start = task % owners * share;
        const tf_span_t owned = {start, tf_clamp(tf_patch_cells(&keys) - start, 0, share)};
        tf_start_keys(job, &keys, owned.first, owned.count);
        for (int64_t done = 0; done < tf_patch_cells(&entries);) {
            const tf_patch_t tile =
                tf_patch_from(problem, &entries, done, tf_entries_per_tile(problem));
            write_tile(job, &tile, &keys, owned);
            done += tf_patch_cells(&tile);
        }
    }
}

void tf_run_write_in_order(const tf_job_t *job) {
    const tf_cpu_ordered_phase_t *phase = job->phase;
    tf_work_t work = work_of(job, phase->blocks * owners_per_block(job));
    work.run = write_tasks;
    tf_job_spread(job, work);
}
