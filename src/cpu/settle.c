#include "cpu/settle.h"

#include "cpu/own.h"

static bool has(const tf_job_t *job, int arg) { return job->plan->desc->md[arg] != NULL; }

static void start_output(const tf_job_t *job, int arg, const tf_patch_t *patch, uint64_t bits) {
    if (!has(job, arg)) return;
    const tf_view_t to = tf_patch_view(job, arg, patch);
    const bool copies = arg == TFOLD_ARG_DST && has(job, TFOLD_ARG_SRC);
    const tf_view_t from = copies ? tf_patch_view(job, TFOLD_ARG_SRC, patch) : to;
    tf_view_assign(job->isa, &to, copies ? &from : NULL, bits);
}

void tf_start_keys(const tf_job_t *job, const tf_patch_t *whole, int64_t first, int64_t count) {
    const tf_scatter_t *problem = job->plan->scatter;
    /* Otherwise an earlier phase has started all of dst. */
    for (int64_t done = 0; problem->covers_dst && done < count;) {
        const tf_patch_t patch = tf_patch_from(problem, whole, first + done, count - done);
        if (!job->call->in_place) start_output(job, TFOLD_ARG_DST, &patch, problem->blank);
        start_output(job, TFOLD_ARG_DST_COUNT, &patch, 0);
        start_output(job, TFOLD_ARG_DST_WINNER, &patch, UINT64_MAX);
        done += tf_patch_cells(&patch);
    }
}

static int64_t elements_of(const tf_keys_t *keys) {
    return (keys->list ? keys->listed : tf_patch_cells(&keys->patch)) * keys->patch.slice.count;
}

/* `offsets` has room for the listed keys, and must outlive the view. */
static tf_view_t view_of(const tf_job_t *job, int arg, const tf_keys_t *keys, int64_t *offsets) {
    const tf_scatter_t *problem = job->plan->scatter;
    if (!keys->list) return tf_patch_view(job, arg, &keys->patch);
    tf_list_offsets(problem, &problem->operand[arg], &keys->patch, keys->list, NULL, keys->listed,
                    offsets);
    return tf_listed_view(job, arg, keys->patch.slice, offsets, keys->listed);
}

void tf_write_keys(const tf_job_t *job, int arg, const tf_keys_t *keys, const void *values,
                   tfold_data_type_t type, const void *counts) {
    if (!has(job, arg)) return;
    TF_ALIGNED int64_t converted[TF_CPU_SCATTER_TILE], room[TF_CPU_SCATTER_TILE];
    const tf_isa_t *isa = job->isa;
    const tf_view_t view = view_of(job, arg, keys, room);
    const tfold_data_type_t stored = tf_job_type(job, arg);
    const int64_t count = elements_of(keys);
    if (type != stored) {
        isa->convert(converted, stored, values, type, count,
                     !job->plan->scatter->fetches && job->folder->fold->truncates);
        values = converted;
    }
    if (counts) {
        void *const merged = (void *)tf_view_read(isa, &view, room);
        isa->copy_counted(merged, values, count, view.element_bytes, counts,
                          job->folder->fold->word_bytes);
        if (merged != room) return;
        values = merged;
    }
    tf_view_write(isa, &view, values);
}

/* Gives whole units of values, in `tile`, or NULL if the old values take no part. */
static const void *read_old(const tf_job_t *job, const tf_keys_t *keys, void *tile, void *spare) {
    const tf_cpu_fold_t *fold = job->folder->fold;
    const int64_t count = elements_of(keys);
    if (!job->plan->scatter->with_old) return NULL;
    if (!has(job, TFOLD_ARG_SRC)) return memset(tile, 0, (size_t)count * sizeof(uint64_t));
    int64_t offsets[TF_CPU_SCATTER_TILE];
    const tf_view_t view = view_of(job, TFOLD_ARG_SRC, keys, offsets);
    if (fold->op.fold == TF_FOLD_OWN) return tf_view_read(job->isa, &view, tile);
    const void *old =
        tf_view_read_as(job->isa, &view, fold->op.element, fold->op.value, tile, spare);
    const bool overruns = old != tile && (count & (fold->unit - 1));
    return overruns ? memcpy(tile, old, (size_t)(count * job->folder->value_bytes)) : old;
}

void tf_settle(const tf_job_t *job, const tf_keys_t *keys, tf_planes_t acc, const void *counts) {
    TF_ALIGNED int64_t old[TF_CPU_SCATTER_TILE], results[TF_CPU_SCATTER_TILE],
        winners[TF_CPU_SCATTER_TILE];
    const tf_cpu_fold_t *fold = job->folder->fold;
    const tf_finish_t finish = {.acc = acc,
                                .count = elements_of(keys),
                                .results = results,
                                .dst_type = tf_job_type(job, TFOLD_ARG_DST),
                                .counts = counts,
                                .old = read_old(job, keys, old, results),
                                .winners = winners};
    if (fold->op.fold == TF_FOLD_OWN)
        tf_settle_own(job, results, acc, finish.count, finish.old, counts);
    else
        job->folder->kernels->settle(&finish, &job->folder->options);
    const void *reached = keys->list ? NULL : counts;
    tf_write_keys(job, TFOLD_ARG_DST, keys, results, fold->result, reached);
    tf_write_keys(job, TFOLD_ARG_DST_COUNT, keys, counts, fold->op.position, NULL);
    tf_write_keys(job, TFOLD_ARG_DST_WINNER, keys, winners, fold->op.position, reached);
}

void tf_settle_bins(const tf_job_t *job, tf_bin_sets_t bins, const tf_patch_t *whole, int64_t first,
                    int64_t count) {
    enum { MOST_PLANES = 4 };
    TF_ALIGNED int64_t planes[MOST_PLANES][TF_CPU_SCATTER_TILE];
    const tf_scatter_t *problem = job->plan->scatter;
    const tf_folder_t *folder = job->folder;
    const tf_planes_t acc = {(char *)planes,
                             (int64_t)TF_CPU_SCATTER_TILE * folder->fold->word_bytes};
    const int64_t most = TF_CPU_SCATTER_TILE / problem->width;
    for (int64_t done = 0, cells; done < count; done += cells) {
        const tf_keys_t keys = {
            .patch = tf_patch_from(problem, whole, first + done, tf_min(most, count - done))};
        cells = tf_patch_cells(&keys.patch);
        folder->kernels->collect_bins(
            acc, bins.data + done * problem->width * tf_cpu_bin_bytes(folder->fold),
            cells * problem->width, bins.sets, bins.set_bytes, &folder->options);
        tf_start_keys(job, &keys.patch, 0, cells);
        tf_settle(job, &keys, acc, acc.data + folder->fold->planes * acc.pitch);
    }
}
