/* A scatter's entries and keys, a tile at a time. */
#ifndef TF_CPU_ENTRIES_H
#define TF_CPU_ENTRIES_H

#include "cpu/job.h"
#include "cpu/upcoming.h"

/* `count` numbers from `first` on. */
typedef struct {
    int64_t first, count;
} tf_span_t;

/* A rectangle of entries or of keys, with a part of each one's slice. Its cells are numbered as
 * the problem numbers them: the batches are inner or outer. */
typedef struct {
    tf_span_t batch, along, slice;
} tf_patch_t;

tf_patch_t tf_all_entries(const tf_scatter_t *problem);
tf_patch_t tf_all_keys(const tf_scatter_t *problem);
/* The largest rectangle that starts at cell `first` of `whole` and has at most `most` cells. */
tf_patch_t tf_patch_from(const tf_scatter_t *problem, const tf_patch_t *whole, int64_t first,
                         int64_t most);

static inline int64_t tf_patch_cells(const tf_patch_t *patch) {
    return patch->batch.count * patch->along.count;
}

/* The patch of `whole` that a block of batches has. */
static inline tf_patch_t tf_block_of(tf_patch_t whole, int64_t block, int64_t block_batches) {
    const int64_t first = block * block_batches;
    whole.batch = (tf_span_t){first, tf_min(block_batches, whole.batch.count - first)};
    return whole;
}

tf_view_t tf_patch_view(const tf_job_t *job, int arg, const tf_patch_t *patch);

/* Where a patch starts if it is dense in the order of its cells, else NULL. */
static inline char *tf_patch_dense(const tf_job_t *job, int arg, const tf_patch_t *patch) {
    const tf_view_t view = tf_patch_view(job, arg, patch);
    return tf_view_dense(&view);
}

/* A part of each of the slices at these offsets. */
tf_view_t tf_listed_view(const tf_job_t *job, int arg, tf_span_t slice, const int64_t *offsets,
                         int64_t count);
/* Copies a part of slices from the updates to dst, in order. */
void tf_copy_slices(const tf_job_t *job, tf_span_t slice, const int64_t *to, const int64_t *from,
                    int64_t count);

/* The prefetching steps in a tile of entries: two while it is read, and the rest while it is used.
 */
static inline int64_t tf_steps_for(int64_t entries) {
    return 2 + tf_ceil_div(entries, TF_STEP_ENTRIES);
}

/* The same for entries that are taken in tiles of at most `most`. */
static inline int64_t tf_steps_for_tiles(int64_t entries, int64_t most) {
    return tf_ceil_div(entries, most) * tf_steps_for(tf_min(most, entries));
}

/* Expects the part of src, and `with_dst` of dst, that a patch of keys has. */
void tf_expect_keys(tf_upcoming_t *upcoming, const tf_job_t *job, const tf_patch_t *keys,
                    int64_t steps, bool with_dst);

/* Elements side by side. Nothing at or after `end` may be read, unless that is NULL. */
typedef struct {
    const char *data, *end;
} tf_elements_t;

/* Gives the indices or updates of a tile, where they lie or else in `copy`, and expects the next.
 */
tf_elements_t tf_read_entries(const tf_job_t *job, int arg, const tf_patch_t *tile, void *copy,
                              tf_upcoming_t *upcoming);

/* The most entries that tf_read_keys() takes. */
static inline int64_t tf_entries_per_tile(const tf_scatter_t *problem) {
    return TF_CPU_SCATTER_TILE / tf_max(1, problem->tuple);
}

/* Gives each entry the number of its key among the cells of `keys`, which has every target, or
 * their count for an index that is out of range. Notes the first such index in the job. */
void tf_read_keys(const tf_job_t *job, const tf_patch_t *entries, const tf_patch_t *keys,
                  int64_t *numbers, tf_upcoming_t *upcoming);
/* Each entry's coordinate along the axis. */
void tf_list_coordinates(const tf_scatter_t *problem, const tf_patch_t *entries, int64_t *along);
/* The offset of each cell's slice in an operand. */
void tf_list_cells(const tf_scatter_t *problem, const tf_operand_t *operand,
                   const tf_patch_t *patch, int64_t *offsets);
/* The same for cells of `keys`, by their numbers; `along`, if given, replaces their targets. */
void tf_list_offsets(const tf_scatter_t *problem, const tf_operand_t *operand,
                     const tf_patch_t *keys, const int64_t *numbers, const int64_t *along,
                     int64_t count, int64_t *offsets);

/* Roughly what a scatter reads and writes. */
int64_t tf_scatter_bytes(const tf_job_t *job);
/* Ends a call: writes the status argument or, without one, gives the error. */
tfold_status_t tf_report_bad_index(const tf_job_t *job);

#endif
