/* A scatter's outputs. */
#ifndef TF_CPU_SETTLE_H
#define TF_CPU_SETTLE_H

#include "cpu/entries.h"

/* Keys with a part of each one's slice, at most a tile in all: a patch or, if `list` is set,
 * `listed` keys by number. */
typedef struct {
    tf_patch_t patch;
    const int64_t *list;
    int64_t listed;
    /* It must be set for a list. */
    bool all_reached;
} tf_keys_t;

/* Gives `count` cells of `whole`, from number `first` on, what they hold where no update lands.
 * Unless that is `final`, it stays in the cache. */
void tf_start_keys(const tf_job_t *job, const tf_patch_t *whole, int64_t first, int64_t count,
                   bool final);

/* Writes every output from accumulators, `pitch` lanes for each key, and the number of updates that
 * each key has. Without those numbers, a key is reached unless its bins are still empty. */
void tf_settle(const tf_job_t *job, const tf_keys_t *keys, tf_planes_t acc, int64_t pitch,
               const int64_t *counts);
/* Writes the count output alone, if there is one. */
void tf_write_counts(const tf_job_t *job, const tf_keys_t *keys, const int64_t *counts);

#endif
