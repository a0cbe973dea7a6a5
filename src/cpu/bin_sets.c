#include "cpu/bin_sets.h"

#include "cpu/settle.h"

tf_bin_set_t tf_bin_set(const tf_job_t *job, const tf_cpu_bins_t *bins, int64_t slot) {
    const tf_cpu_fold_t *fold = job->folder->fold;
    const tf_planes_t acc = {tf_job_slot(job, &bins->slots, slot), bins->lanes * fold->word_bytes};
    int64_t *const counts = (int64_t *)(acc.data + fold->planes * acc.pitch);
    return (tf_bin_set_t){bins, acc, bins->counted ? counts : NULL};
}

void tf_clear_bins(const tf_job_t *job, const tf_bin_set_t *set, int64_t keys) {
    const tf_folder_t *folder = job->folder;
    for (int k = 0; k < folder->fold->planes; k++)
        job->isa->fill(set->acc.data + k * set->acc.pitch,
                       k || set->counts ? folder->empty[k] : folder->unreached,
                       tf_whole_units(folder, keys * set->shape->pitch), folder->fold->word_bytes);
    if (set->counts) memset(set->counts, 0, (size_t)keys * sizeof *set->counts);
}

tf_slices_t tf_slices_for_bins(const tf_job_t *job, const tf_bin_set_t *set, const int64_t *slot,
                               const int64_t *position, int64_t count) {
    return (tf_slices_t){set->acc,
                         set->shape->pitch,
                         slot,
                         set->counts,
                         position,
                         count,
                         {0, job->plan->scatter->width}};
}

void tf_merge_bins(const tf_job_t *job, const tf_bin_set_t *set, int64_t sets, tf_span_t keys) {
    const tf_folder_t *folder = job->folder;
    const int64_t pitch = set->shape->pitch, set_bytes = set->shape->slots.bytes;
    tf_merge_runs(folder, tf_planes_at(folder, set->acc, keys.first * pitch),
                  tf_whole_units(folder, keys.count * pitch), sets,
                  set_bytes / folder->fold->word_bytes);
    for (int64_t other = 1; set->counts && other < sets; other++) {
        const int64_t *counts = set->counts + other * set_bytes / (int64_t)sizeof *counts;
        for (int64_t key = keys.first; key < keys.first + keys.count; key++)
            set->counts[key] += counts[key];
    }
}

void tf_settle_bins(const tf_job_t *job, const tf_bin_set_t *set, int64_t bin,
                    const tf_patch_t *whole, int64_t first, int64_t count) {
    const tf_scatter_t *problem = job->plan->scatter;
    const int64_t most = tf_slices_per_tile(problem->width), pitch = set->shape->pitch;
    for (int64_t done = 0; done < count;) {
        const tf_keys_t keys = {
            .patch = tf_patch_from(problem, whole, first + done, tf_min(most, count - done))};
        tf_settle(job, &keys, tf_planes_at(job->folder, set->acc, (bin + done) * pitch), pitch,
                  set->counts ? set->counts + bin + done : NULL);
        done += tf_patch_cells(&keys.patch);
    }
}
