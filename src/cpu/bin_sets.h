/* A set of bins in the scratchpad: accumulators for a range of keys, and perhaps their counts. */
#ifndef TF_CPU_BIN_SETS_H
#define TF_CPU_BIN_SETS_H

#include "cpu/slices.h"

typedef struct {
    const tf_cpu_bins_t *shape;
    tf_planes_t acc;
    int64_t *counts;
} tf_bin_set_t;

tf_bin_set_t tf_bin_set(const tf_job_t *job, const tf_cpu_bins_t *bins, int64_t slot);
void tf_clear_bins(const tf_job_t *job, const tf_bin_set_t *set, int64_t keys);

tf_slices_t tf_slices_for_bins(const tf_job_t *job, const tf_bin_set_t *set, const int64_t *slot,
                               const int64_t *position, int64_t count);
/* Merges the bins of some keys from `sets` consecutive sets into the first. */
void tf_merge_bins(const tf_job_t *job, const tf_bin_set_t *set, int64_t sets, tf_span_t keys);
/* Writes the outputs of `count` cells of `whole` from number `first` on, from key `bin` on. */
void tf_settle_bins(const tf_job_t *job, const tf_bin_set_t *set, int64_t bin,
                    const tf_patch_t *whole, int64_t first, int64_t count);

#endif
