/* A reduction's tile whose elements come from a user's map, or go to a user's fold. */
#ifndef TF_CPU_MAPPED_H
#define TF_CPU_MAPPED_H

#include "cpu/job.h"

/* Which of the phase's groups, inner steps and rows a tile has. */
typedef struct {
    int64_t first_group, first_inner, inner, first_row;
    const tf_cpu_rows_t *rows;
} tf_tile_place_t;

/* Of `tile` it reads the accumulators, the rows' positions and the counts. */
void tf_fold_mapped(const tf_job_t *job, const tf_tile_t *tile, const tf_tile_place_t *place);

#endif
