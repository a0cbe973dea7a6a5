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

static void write_slices(const tf_job_t *job, const tf_patch_t *entries, const tf_patch_t *keys,
                         tf_span_t owned, tf_upcoming_t *upcoming) {
    TF_ALIGNED int64_t to[TF_CPU_SCATTER_TILE], from[TF_CPU_SCATTER_TILE];
    const tf_scatter_t *problem = job->plan->scatter;
    const int64_t cells = tf_patch_cells(entries);
    tf_read_keys(job, entries, keys, to, upcoming);
    tf_list_cells(problem, &problem->operand[TFOLD_ARG_UPDATES], entries, from);
    /* An update that the very next one overwrites is dropped too. */
    int64_t count = 0;
    for (int64_t i = 0; i < cells; i++) {
        if (i % TF_STEP_ENTRIES == 0) tf_prefetch_step(upcoming);
        const int64_t key = to[i], next = i + 1 < cells ? to[i + 1] : -1;
        to[count] = key;
        from[count] = from[i];
        count += ((uint64_t)(key - owned.first) < (uint64_t)owned.count) & (key != next);
    }
    tf_list_offsets(problem, &problem->operand[TFOLD_ARG_DST], keys, to, NULL, count, to);
    tf_copy_slices(job, keys->slice, to, from, count);
}

/* `dst` is dense in the order of the keys. */
static void write_elements(const tf_job_t *job, const tf_patch_t *entries, const tf_patch_t *keys,
                           tf_span_t owned, tf_upcoming_t *upcoming, char *dst) {
    TF_ALIGNED int64_t key[TF_CPU_SCATTER_TILE], copy[TF_CPU_SCATTER_TILE];
    const int64_t cells = tf_patch_cells(entries), bytes = tf_job_element_bytes(job, TFOLD_ARG_DST);
    const char *updates = tf_read_entries(job, TFOLD_ARG_UPDATES, entries, copy, upcoming).data;
    tf_read_keys(job, entries, keys, key, upcoming);
    for (int64_t first = 0; first < cells; first += TF_STEP_ENTRIES) {
        tf_prefetch_step(upcoming);
        job->isa->place(dst, key + first, updates + first * bytes,
                        tf_min(TF_STEP_ENTRIES, cells - first), owned.first,
                        owned.first + owned.count, bytes);
    }
}

static void write_block(const tf_job_t *job, int64_t block, int64_t owner, int64_t owners) {
    const tf_cpu_ordered_phase_t *phase = job->phase;
    const tf_scatter_t *problem = job->plan->scatter;
    const tf_patch_t keys = tf_block_of(tf_all_keys(problem), block, phase->block_batches);
    const tf_patch_t entries = {keys.batch, {0, problem->length}, keys.slice};
    const int64_t cells = tf_patch_cells(&entries), most = tf_entries_per_tile(problem);
    const int64_t share = tf_ceil_div(tf_patch_cells(&keys), owners), start = owner * share;
    const tf_span_t owned = {start, tf_clamp(tf_patch_cells(&keys) - start, 0, share)};
    const tf_view_t view = tf_patch_view(job, TFOLD_ARG_DST, &keys);
    const bool moves_elements =
        problem->width == 1 && tf_job_type(job, TFOLD_ARG_DST) != TFOLD_BOOLEAN;
    char *const dense = moves_elements ? tf_view_dense(&view) : NULL;
    const bool is_cached = owned.count * problem->width * view.element_bytes <= TF_CPU_CACHED_BYTES;
    tf_start_keys(job, &keys, owned.first, owned.count,
                  !is_cached && problem->length < problem->targets);
    tf_upcoming_t upcoming = {0};
    if (is_cached && dense && block + 1 < phase->blocks) {
        const tf_patch_t next = tf_block_of(tf_all_keys(problem), block + 1, phase->block_batches);
        tf_expect_keys(&upcoming, job, &next, tf_steps_for_tiles(cells, most), true);
    }
    for (int64_t done = 0; done < cells;) {
        const tf_patch_t tile = tf_patch_from(problem, &entries, done, most);
        if (dense)
            write_elements(job, &tile, &keys, owned, &upcoming, dense);
        else
            write_slices(job, &tile, &keys, owned, &upcoming);
        done += tf_patch_cells(&tile);
    }
}

static void write_tasks(const void *context, int64_t first, int64_t end, int worker) {
    (void)worker;
    const int64_t owners = owners_per_block(context);
    for (int64_t task = first; task < end; task++)
        write_block(context, task / owners, task % owners, owners);
}

void tf_run_write_in_order(const tf_job_t *job) {
    const tf_cpu_ordered_phase_t *phase = job->phase;
    tf_work_t work = work_of(job, phase->blocks * owners_per_block(job));
    work.run = write_tasks;
    tf_job_spread(job, work);
}
