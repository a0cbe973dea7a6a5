/* Folds slices of a scatter's updates, each into the lanes that its slot names. */
#ifndef TF_CPU_SLICES_H
#define TF_CPU_SLICES_H

#include "cpu/entries.h"

typedef struct {
    /* Slot s has the lanes from s * pitch on. Without slots, all go to the first, in blocks. */
    tf_planes_t acc;
    int64_t pitch;
    const int64_t *slot;
    /* If it is set, it counts the slices that each slot gets. */
    int64_t *counts;
    /* Each one's coordinate along the axis, which only an arg fold and a user's fold read. */
    const int64_t *position;
    int64_t count;
    tf_span_t slice;
} tf_slices_t;

/* There are at most TF_CPU_SCATTER_TILE slices, and as many elements if the slices are narrow. */
void tf_fold_dense_slices(const tf_job_t *job, const tf_slices_t *slices, tf_elements_t elements,
                          tf_upcoming_t *upcoming);
#define TF_DIRECT_STEP_ENTRIES 256

/* The quick way for single elements of one batch, whose indices and updates lie side by side: the
 * indices serve as the slots. Gives how many it has taken before one that is negative or too large.
 */
int64_t tf_fold_by_indices(const tf_job_t *job, const tf_slices_t *bins, const char *indices,
                           const char *elements, tf_upcoming_t *upcoming);
/* They lie at these offsets of the updates. The list goes on for TF_CPU_MAX_ROWS_AHEAD more. */
void tf_fold_listed_slices(const tf_job_t *job, const tf_slices_t *slices, const int64_t *offsets);

/* How many listed slices ahead a kernel prefetches. */
static inline int64_t tf_rows_ahead(const tf_job_t *job, int64_t width) {
    const int64_t bytes = width * tf_job_element_bytes(job, TFOLD_ARG_UPDATES);
    return tf_min(TF_CPU_MAX_ROWS_AHEAD, TF_CPU_STREAM_AHEAD >> tf_ceil_log2(bytes));
}

/* How many slices pass through a buffer at once. */
static inline int64_t tf_slices_per_tile(int64_t width) {
    return tf_max(1, TF_CPU_SCATTER_TILE / width);
}

#endif
