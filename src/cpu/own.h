/* A user's fold: its block loops behind the kernels' interface, and its results. */
#ifndef TF_CPU_OWN_H
#define TF_CPU_OWN_H

#include "cpu/settle.h"

/* Its tile kernel serves a scatter: one input, one group, and a position for each row. */
extern const tf_fold_kernels_t tf_own_kernels;

/* The best loops that the operator has for this instruction set. */
const tfold_operator_blocks_t *tf_own_blocks(const tfold_operator_t *own, const tf_isa_t *isa);

void tf_write_own_outputs(const tf_job_t *job, const tf_cpu_outputs_t *outputs, tf_planes_t acc,
                          int64_t first, int64_t count);
/* Gives a scatter's results. `old` is NULL, or a tile of the destination's elements. */
void tf_settle_own(const tf_job_t *job, void *results, tf_planes_t acc, int64_t lanes,
                   const void *old, const int64_t *counts);

#endif
