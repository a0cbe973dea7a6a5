/* The OpenCL device under test, made to deny f64 and atomics so that the fallbacks really run. */
#include <string.h>

#include "common/cache.h"
#include "common/engine.h"
#include "suites/suites.h"
#include "support/problems.h"

static tf_caps_t real_caps;

static void deny_capabilities(void) {
    real_caps = test_engine->caps;
    tf_caps_t *caps = &test_engine->caps;
    caps->f64 = caps->ptx = caps->atomics32 = caps->atomics64 = false;
    tf_cache_forget(test_engine);
}

static void restore_capabilities(void) {
    test_engine->caps = real_caps;
    tf_cache_forget(test_engine);
}

START_TEST(all_but_f64_still_runs) {
    for (int i = 0, runs = 0; runs < problem_count(); i++) {
        const bd_problem_t problem = draw_wide(_i, i, 8 << 10);
        bd_report_t report;
        bd_check_problem(&problem, test_engine, test_stream, 0, &report);
        bd_text_t line;
        if (strstr(bd_print_problem(&problem, &line), "f64")) {
            ck_assert_msg(report.outcome == BD_SKIPPED && strstr(report.message.chars, "f64"),
                          "%s was not refused", line.chars);
            continue;
        }
        require_passed(&problem, &report);
        runs++;
    }
}
END_TEST

void add_lesser_device(TCase *tests) {
    tcase_add_checked_fixture(tests, deny_capabilities, restore_capabilities);
    tcase_add_loop_test(tests, all_but_f64_still_runs, TFOLD_PRIMITIVE_REDUCTION,
                        TFOLD_PRIMITIVE_SCATTER + 1);
}
