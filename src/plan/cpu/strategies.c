/* The CPU engine's strategies, in the order in which they are tried. */
#include "plan/plan.h"

const tf_strategy_t *const tf_cpu_reduction_strategies[] = {NULL};
const tf_strategy_t *const tf_cpu_scatter_strategies[] = {NULL};

tfold_status_t tf_cpu_prepare_indices(tf_plan_t *plan) {
    (void)plan;
    return tf_fail(TFOLD_UNIMPLEMENTED, "the CPU engine has no index plans");
}
