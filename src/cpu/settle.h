/* A scatter's outputs. A task first starts its keys, giving them what they hold where no update
 * lands, and then overwrites those that updates have reached, while they are still in the cache. */
#ifndef TF_CPU_SETTLE_H
#define TF_CPU_SETTLE_H

#include "cpu/entries.h"

/* Keys with a part of each one's slice: a patch or, if `list` is set, `listed` keys by number. */
typedef struct {
    tf_patch_t patch;
    const int64_t *list;
    int64_t listed;
} tf_keys_t;

/* For `count` cells of `whole` from number `first` on. */
void tf_start_keys(const tf_job_t *job, const tf_patch_t *whole, int64_t first, int64_t count);

/* Writes a tile of elements, converted from `type`: all, or those whose `counts`, if given, is not
 * 0. An output that the scatter lacks is skipped. */
void tf_write_keys(const tf_job_t *job, int arg, const tf_keys_t *keys, const void *values,
                   tfold_data_type_t type, const void *counts);
/* Writes every output for a tile of accumulators. `counts` are words, which a mean and the count
 * output need. Listed keys have all been reached; in a patch, the counts tell. */
void tf_settle(const tf_job_t *job, const tf_keys_t *keys, tf_planes_t acc, const void *counts);

/* `sets` sets of bins, `set_bytes` apart, that hold `count` cells of `whole` from `first` on. */
typedef struct {
    const char *data;
    int64_t sets, set_bytes;
} tf_bin_sets_t;

void tf_settle_bins(const tf_job_t *job, tf_bin_sets_t bins, const tf_patch_t *whole, int64_t first,
                    int64_t count);

#endif
