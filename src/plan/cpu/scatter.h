/* What the scatter strategies share. */
#ifndef TF_PLAN_CPU_SCATTER_H
#define TF_PLAN_CPU_SCATTER_H

#include "plan/cpu/phases.h"

/* Refuses a prepared scatter, for the strategies that read the indices themselves. */
bool tf_cpu_has_indices(const tf_plan_t *plan, tf_reason_t *why);
/* The same, and refuses `update`, which is no fold. */
bool tf_cpu_folds_by_index(const tf_plan_t *plan, tf_reason_t *why);
/* Whether a bin for each element of the destination is worth its cost. */
bool tf_cpu_suits_bins(const tf_plan_t *plan, tf_reason_t *why);

/* Every strategy starts the keys that it visits, so only the rest of dst needs a phase. */
tfold_status_t tf_cpu_plan_uncovered(tf_plan_t *plan);
tf_cpu_slots_t tf_cpu_reserve_slots(tf_plan_t *plan, int64_t count, int64_t bytes);
/* Batches for one task, of which at most `most` should share the cache where they are inner. */
int64_t tf_cpu_block_batches(const tf_scatter_t *problem, int64_t most);
/* Large bins pay only for a few long chunks of entries, which few threads can share. A partition
 * serves many threads better, and gives the same bits by keeping those chunks apart. This is their
 * length, in whole chunks of a partition, or 0 for a problem that is not of this kind. */
int64_t tf_cpu_long_chunk(const tf_plan_t *plan, const tf_cpu_fold_t *fold);
/* The bytes that a set of bins has for each key. */
int64_t tf_cpu_bin_bytes(const tf_plan_t *plan, const tf_cpu_fold_t *fold);
tf_cpu_bins_t tf_cpu_reserve_bins(tf_plan_t *plan, const tf_cpu_fold_t *fold, int64_t sets,
                                  int64_t keys);
/* Adds the phase that writes a partition, whose first three fields are set, and sets the rest. */
tfold_status_t tf_cpu_plan_partition(tf_plan_t *plan, tf_cpu_partition_t *partition);

extern const tf_strategy_t tf_cpu_ordered, tf_cpu_bins, tf_cpu_partitioned, tf_cpu_sort_gather;

#endif
