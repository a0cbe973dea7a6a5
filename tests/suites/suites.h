/* Each function adds the tests of one suite. */
#ifndef TESTS_SUITES_H
#define TESTS_SUITES_H

#include <check.h>

void add_layouts(TCase *tests);
void add_bad_requests(TCase *tests);
void add_bad_calls(TCase *tests);
void add_caches(TCase *tests);
void add_reduction_rules(TCase *tests);
void add_post_ops(TCase *tests);
void add_positions(TCase *tests);
void add_scatter_rules(TCase *tests);
void add_index_plans(TCase *tests);
void add_random_reductions(TCase *tests);
void add_random_scatters(TCase *tests);
void add_same_bits(TCase *tests);
void add_long_folds(TCase *tests);
void add_huge_tensors(TCase *tests);
void add_cpu_setups(TCase *tests);
void add_cpu_paths(TCase *tests);
void add_host_calls(TCase *tests);
void add_bin_limits(TCase *tests);
void add_kernel_paths(TCase *tests);
void add_lesser_device(TCase *tests);
void add_imagined_devices(TCase *tests);

/* In tests/operators. */
void add_own_reductions(TCase *tests);
void add_own_scatters(TCase *tests);
void add_operator_texts(TCase *tests);
void add_bad_operators(TCase *tests);
void add_fused_passes(TCase *tests);
void add_partial_results(TCase *tests);

/* In tests/embedding. */
void add_stress(TCase *tests);
void add_fault_sweeps(TCase *tests);
void add_blobs(TCase *tests);
void add_blob_processes(TCase *tests);
void add_verbose(TCase *tests);
void add_host_state(TCase *tests);
void add_interop(TCase *tests);
void add_in_place(TCase *tests);
void add_changing_shapes(TCase *tests);

#endif
