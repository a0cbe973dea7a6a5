/* A fold's kernels with their options, and the steps that reductions and scatters both take. */
#ifndef TF_CPU_FOLDER_H
#define TF_CPU_FOLDER_H

#include "cpu/kernels.h"
#include "plan/cpu/phases.h"

/* For a tile on the stack. */
#define TF_ALIGNED _Alignas(TF_CPU_VECTOR_BYTES)

#define TF_MAX_BIN_PLANES 3

typedef struct {
    const tf_cpu_fold_t *fold;
    const tf_isa_t *isa;
    const tf_fold_kernels_t *kernels;
    /* For elements as they are stored, if there is one, and for elements converted to values. */
    tf_tile_kernel_t *stored, *converted;
    int64_t element_bytes, value_bytes;
    tf_options_t options;
    /* The identity's words, and what takes the place of the first in bins that keep no count. */
    uint64_t empty[TF_MAX_BIN_PLANES], unreached;
} tf_folder_t;

/* `count` is the number of elements in each of a reduction's outputs. */
tfold_status_t tf_folder_init(tf_folder_t *folder, const tf_isa_t *isa, const tf_cpu_fold_t *fold,
                              int64_t count);

/* A tile of one group at offset 0. The caller sets the rest. */
static inline tf_tile_t tf_one_group(tf_planes_t acc, const void *source, const int64_t *row,
                                     int64_t lanes) {
    static const int64_t zero = 0;
    return (tf_tile_t){
        .acc = acc, .source = source, .row = row, .group = &zero, .groups = 1, .lanes = lanes};
}

static inline int64_t tf_whole_units(const tf_folder_t *folder, int64_t lanes) {
    return (lanes + folder->fold->unit - 1) & -folder->fold->unit;
}

/* Of at least one. */
static inline int64_t tf_largest(const int64_t *offsets, int64_t count) {
    int64_t most = offsets[count - 1];
    for (int64_t i = 0; i + 1 < count; i += 2)
        most = tf_max(most, tf_max(offsets[i], offsets[i + 1]));
    return most;
}

/* Gives whole units the identity. */
void tf_clear_lanes(const tf_folder_t *folder, tf_planes_t acc, int64_t lanes);
/* Orders the rows of each block by rising position. */
void tf_sort_blocks(int64_t *row, int64_t *position, int64_t rows);
/* Folds a tile of stored elements. It reads nothing at or after `end`, unless that is NULL. */
void tf_fold_tile(const tf_folder_t *folder, const tf_tile_t *tile, const char *end);
/* Merges `count` runs of `lanes` accumulators, `pitch` lanes apart, into the first, as a tree. */
void tf_merge_runs(const tf_folder_t *folder, tf_planes_t acc, int64_t lanes, int64_t count,
                   int64_t pitch);

static inline tf_planes_t tf_planes_at(const tf_folder_t *folder, tf_planes_t acc, int64_t lane) {
    return (tf_planes_t){acc.data + lane * folder->fold->word_bytes, acc.pitch};
}

/* Planes in a buffer, each a whole number of vectors. */
static inline tf_planes_t tf_planes_in(void *buffer, int64_t bytes, int planes) {
    return (tf_planes_t){buffer, bytes / planes & -TF_CPU_VECTOR_BYTES};
}

static inline tf_planes_t tf_chunk_planes(const tf_folder_t *folder, char *scratch,
                                          const tf_cpu_partials_t *partials, int64_t chunk) {
    const int64_t pitch = partials->pitch * folder->fold->word_bytes;
    return (tf_planes_t){scratch + partials->offset + chunk * folder->fold->planes * pitch, pitch};
}

void tf_copy_planes(const tf_folder_t *folder, tf_planes_t to, tf_planes_t from, int64_t lanes);

#endif
