/* A problem's line, through the driver's parser, the library's checks and both engines' planners.
 * Nothing runs, so the tensors may have any size. */
#include <stdlib.h>
#include <string.h>

#include "api/handles.h"
#include "fuzz.h"
#include "harness/describe.h"

static const tf_caps_t gpu = {.f64 = true,
                              .ptx = true,
                              .atomics32 = true,
                              .atomics64 = true,
                              .exact_division = true,
                              .compute_units = 132,
                              .max_group_size = 1024,
                              .local_bytes = 49152,
                              .max_argument_bytes = 4096};

static void plan_for_gpu(const tfold_primitive_desc_t *pd) {
    tf_plan_t plan;
    tf_text_t text = {0};
    if (tf_plan_init(&plan, &((const tf_recipe_t *)pd)->desc, &gpu) == TFOLD_SUCCESS) {
        REQUIRE(plan.scratch_bytes >= 0);
        tf_plan_print(&plan, &text);
    }
    tf_text_free(&text);
    tf_plan_free(&plan);
}

static void describe(const bd_problem_t *problem) {
    static tfold_engine_t *engine;
    if (!engine) REQUIRE(tfold_engine_create(&engine, TFOLD_ENGINE_CPU, 0) == TFOLD_SUCCESS);
    bd_descriptors_t descriptors;
    bd_report_t report = {.outcome = BD_PASSED};
    if (bd_describe(&descriptors, problem, engine, false, &report)) {
        REQUIRE(tfold_primitive_desc_print_plan(descriptors.pd, NULL, 0) > 0);
        plan_for_gpu(descriptors.pd);
    } else {
        REQUIRE(report.message.length > 0);
    }
    bd_release_descriptors(&descriptors);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    /* Files are the batch target's part. */
    if (fuzz_leaves_folder(data, size) || memchr(data, '\\', size)) return 0;
    char *text = fuzz_text(data, size);
    bd_problem_t problem;
    bd_text_t error = {0};
    if (!strcasestr(text, "--batch")) {
        if (bd_parse_problem(text, &problem, &error))
            describe(&problem);
        else
            REQUIRE(error.length > 0);
    }
    free(text);
    return 0;
}
