/* A fold's kernels with their options, and the steps that reductions and scatters both take. */
#ifndef TF_CPU_FOLDER_H
#define TF_CPU_FOLDER_H

#include "cpu/kernels.h"
#include "plan/cpu/phases.h"

/* For a tile on the stack. */
#define TF_ALIGNED _Alignas(TF_CPU_VECTOR_BYTES)

typedef struct {
    const tf_cpu_fold_t *fold;
    const tf_isa_t *isa;
    const tf_fold_kernels_t *kernels;
    /* For elements as they are stored, if there is one, and for elements converted to values. */
    tf_tile_kernel_t *stored, *converted;
    int64_t element_bytes, value_bytes;
    tf_options_t options;
} tf_folder_t;

/* `count` is the number of elements in each of a reduction's outputs. */
tfold_status_t tf_folder_init(tf_folder_t *folder, const tf_isa_t *isa, const tf_cpu_fold_t *fold,
                              int64_t count);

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
