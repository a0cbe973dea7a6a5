/* The CPU engine's strategies, in the order in which they are tried. */
#include "plan/cpu/reduce.h"
#include "plan/cpu/scatter.h"

const tf_strategy_t *const tf_cpu_reduction_strategies[] = {
    &tf_cpu_short_rows, &tf_cpu_stacked_rows, &tf_cpu_flat, &tf_cpu_columns, NULL};

const tf_strategy_t *const tf_cpu_scatter_strategies[] = {
    &tf_cpu_ordered, &tf_cpu_bins, &tf_cpu_partitioned, &tf_cpu_sort_gather, NULL};
