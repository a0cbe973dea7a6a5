/* What the reduction strategies share. They differ in one choice: how many steps of the innermost
 * reduced loop lie side by side in a tile, as copies of each output's lane. */
#ifndef TF_PLAN_CPU_REDUCE_H
#define TF_PLAN_CPU_REDUCE_H

#include "plan/cpu/box.h"
#include "plan/cpu/phases.h"

/* At least 1 and at most near.extent; above 1, within TF_CPU_MAX_FLAT_LANES lanes, or
 * TF_CPU_MAX_STACKED_LANES if they are read where they lie. */
typedef int64_t tf_cpu_copies_t(const tf_shape_t *shape, const tf_cpu_fold_t *fold);

/* The shape of the whole problem, for a strategy to judge. */
void tf_cpu_problem_shape(tf_shape_t *shape, const tf_plan_t *plan);
/* Whether a tile of this shape, with one copy, can be transposed. */
bool tf_cpu_transposes(const tf_shape_t *shape);
/* The lanes that a tile has room for. */
int64_t tf_cpu_most_lanes(const tf_cpu_fold_t *fold);
/* Completes a phase whose lanes and rows are set. */
void tf_cpu_cut_phase(tf_cpu_fold_phase_t *phase, const tf_shape_t *shape);
tfold_status_t tf_cpu_plan_reduction(tf_plan_t *plan, tf_cpu_copies_t *copies);
/* Plans with one copy. */
tfold_status_t tf_cpu_plan_columns(tf_plan_t *plan);

extern const tf_strategy_t tf_cpu_short_rows, tf_cpu_stacked_rows, tf_cpu_flat, tf_cpu_columns;

#endif
