/* A problem's line, through the driver's parser, the library's checks and both engines' planners.
 * Nothing runs, so the tensors may have any size. */
#include <stdlib.h>
#include <string.h>

#include "common/engine.h"
#include "fuzz.h"
#include "harness/describe.h"

static void describe(const bd_problem_t *problem, tfold_engine_t *engine) {
    bd_descriptors_t descriptors;
    bd_report_t report = {.outcome = BD_PASSED};
    if (bd_describe(&descriptors, problem, engine, false, &report))
        REQUIRE(tfold_primitive_desc_print_plan(descriptors.pd, NULL, 0) > 0);
    else
        REQUIRE(report.message.length > 0);
    bd_release_descriptors(&descriptors);
}

static void describe_on_both(const bd_problem_t *problem) {
    /* Planning needs nothing of an engine but its capabilities. */
    static const tf_engine_ops_t no_ops;
    static tfold_engine_t cpu = {
        .ops = &no_ops, .references = 1, .caps = {.native = true, .f64 = true}};
    static tfold_engine_t gpu = {.ops = &no_ops,
                                 .references = 1,
                                 .caps = {.f64 = true,
                                          .ptx = true,
                                          .atomics32 = true,
                                          .atomics64 = true,
                                          .compute_units = 132,
                                          .max_group_size = 1024,
                                          .local_bytes = 49152}};
    describe(problem, &cpu);
    describe(problem, &gpu);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    /* Files are the batch target's part. */
    if (fuzz_leaves_folder(data, size) || memchr(data, '\\', size)) return 0;
    char *text = fuzz_text(data, size);
    bd_problem_t problem;
    bd_text_t error = {0};
    if (!strcasestr(text, "--batch")) {
        if (bd_parse_problem(text, &problem, &error))
            describe_on_both(&problem);
        else
            REQUIRE(error.length > 0);
    }
    free(text);
    return 0;
}
