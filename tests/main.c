/* tfold-tests [SUITE...]: runs the named suites, or all that suit the engine.
 * TFOLD_TEST_ENGINE names the engine: cpu (the default), gpu[:N] or ocl[:N]. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "suites/suites.h"
#include "support/handles.h"

enum { WRONG_CALL = 2, SKIPPED = 77 };
enum { CPU = 1, OPENCL = 2 };

static const struct {
    const char *name;
    void (*add)(TCase *tests);
    int engines;
} suites[] = {
    {"layouts", add_layouts, CPU | OPENCL},
    {"bad_requests", add_bad_requests, CPU | OPENCL},
    {"bad_calls", add_bad_calls, CPU | OPENCL},
    {"caches", add_caches, CPU | OPENCL},
    {"reduction_rules", add_reduction_rules, CPU | OPENCL},
    {"post_ops", add_post_ops, CPU | OPENCL},
    {"positions", add_positions, CPU | OPENCL},
    {"scatter_rules", add_scatter_rules, CPU | OPENCL},
    {"index_plans", add_index_plans, CPU | OPENCL},
    {"random_reductions", add_random_reductions, CPU | OPENCL},
    {"random_scatters", add_random_scatters, CPU | OPENCL},
    {"same_bits", add_same_bits, CPU | OPENCL},
    {"long_folds", add_long_folds, CPU | OPENCL},
    {"huge_tensors", add_huge_tensors, CPU | OPENCL},
    {"own_reductions", add_own_reductions, CPU | OPENCL},
    {"own_scatters", add_own_scatters, CPU | OPENCL},
    {"operator_texts", add_operator_texts, OPENCL},
    {"bad_operators", add_bad_operators, CPU | OPENCL},
    {"fused_passes", add_fused_passes, CPU | OPENCL},
    {"partial_results", add_partial_results, CPU | OPENCL},
    {"cpu_setups", add_cpu_setups, CPU},
    {"cpu_paths", add_cpu_paths, CPU},
    {"host_calls", add_host_calls, CPU},
    {"stress", add_stress, CPU | OPENCL},
    {"fault_sweeps", add_fault_sweeps, CPU | OPENCL},
    {"blobs", add_blobs, CPU | OPENCL},
    {"verbose", add_verbose, CPU | OPENCL},
    {"host_state", add_host_state, CPU | OPENCL},
#if TESTS_HAVE_OPENCL
    {"blob_processes", add_blob_processes, OPENCL},
    {"interop", add_interop, OPENCL},
    {"in_place", add_in_place, OPENCL},
    {"changing_shapes", add_changing_shapes, OPENCL},
    {"bin_limits", add_bin_limits, OPENCL},
    {"kernel_paths", add_kernel_paths, OPENCL},
    {"lesser_device", add_lesser_device, OPENCL},
    {"imagined_devices", add_imagined_devices, CPU},
#endif
};

static void add_suite(SRunner *runner, int index) {
    Suite *suite = suite_create(suites[index].name);
    TCase *tests = tcase_create(suites[index].name);
    tcase_add_checked_fixture(tests, NULL, release_handles);
    suites[index].add(tests);
    suite_add_tcase(suite, tests);
    srunner_add_suite(runner, suite);
}

static bool add_suites(SRunner *runner, int count, char **names) {
    int added = 0;
    for (int index = 0; index < BD_LENGTH(suites); index++) {
        bool wanted = count == 0;
        for (int i = 0; i < count; i++) wanted |= strcmp(names[i], suites[index].name) == 0;
        if (!wanted || !(suites[index].engines & (engine_is_cpu() ? CPU : OPENCL))) continue;
        add_suite(runner, index);
        added++;
    }
    return added >= count;
}

static int run_suites(int count, char **names) {
    SRunner *runner = srunner_create(NULL);
    /* A child that is forked after OpenCL has started hangs. */
    srunner_set_fork_status(runner, CK_NOFORK);
    check_set_max_msg_size(4 * (size_t)BD_TEXT_SIZE);
    int status = WRONG_CALL;
    if (add_suites(runner, count, names)) {
        printf("engine: %s\n", tfold_engine_get_name(test_engine));
        srunner_run_all(runner, CK_ENV);
        status = srunner_ntests_failed(runner) ? EXIT_FAILURE : EXIT_SUCCESS;
    } else {
        (void)fputs("a suite is unknown, or does not suit the engine\n", stderr);
    }
    srunner_free(runner);
    return status;
}

int main(int argc, char **argv) {
    const char *engine = getenv("TFOLD_TEST_ENGINE"), *ci = getenv("CI");
    const tfold_status_t opened = open_test_engine(engine ? engine : "cpu");
    if (opened != TFOLD_SUCCESS) {
        (void)fprintf(stderr, "TFOLD_TEST_ENGINE: %s\n", tfold_last_error());
        const bool required = ci && strcmp(ci, "true") == 0;
        return opened == TFOLD_UNSUPPORTED_DEVICE && !required ? SKIPPED : EXIT_FAILURE;
    }
    const int status = run_suites(argc - 1, argv + 1);
    close_test_engine();
    return status;
}
