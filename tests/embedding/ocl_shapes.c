/* Shapes that change with every request. */
#include <stdlib.h>
#include <string.h>

#include "api/handles.h"
#include "embedding/host.h"
#include "jit/kernel.h"
#include "suites/suites.h"
#include "support/problems.h"

enum { SIZES = 1000, MOST_BUILDS = 24 };

typedef struct {
    int count;
    tf_text_t key[MOST_BUILDS];
} kernels_t;

static void note_kernels(kernels_t *known, const tf_plan_t *plan) {
    for (const tf_phase_t *phase = plan->first; phase; phase = phase->next) {
        tf_kernel_t kernel;
        OK(tf_jit_phase(&kernel, plan, phase));
        int at = 0;
        while (at < known->count && strcmp(known->key[at].data, kernel.constants.data) != 0) at++;
        ck_assert_int_lt(at, MOST_BUILDS);
        if (at == known->count)
            known->key[known->count++] = kernel.constants;
        else
            tf_text_free(&kernel.constants);
    }
}

static tfold_engine_t *engine_of_few_builds(void) {
    setenv("TFOLD_OCL_FEW_BUILDS", "1", 1);
    tfold_engine_t *engine = another_engine("0");
    unsetenv("TFOLD_OCL_FEW_BUILDS");
    return engine;
}

/* Counts the keys of the kernel cache, since building them all would be slow. */
START_TEST(a_thousand_sizes_need_few_kernels) {
    kernels_t known = {0};
    tfold_engine_t *engine = engine_of_few_builds();
    for (int index = 0; index < SIZES; index++) {
        rows_t problem;
        tfold_primitive_desc_t *pd;
        OK(draw_rows(&problem, _i, test_seed(), index));
        OK(plan_rows(&pd, &problem, engine, TFOLD_ALG_SUM, NULL));
        note_kernels(&known, &((const tf_recipe_t *)pd)->plan);
        tfold_primitive_desc_destroy(pd);
        release_rows(&problem);
    }
    for (int i = 0; i < known.count; i++) tf_text_free(&known.key[i]);
    tfold_engine_destroy(engine);
}
END_TEST

/* The bins outgrow local memory and shrink again, and one stream's scratchpad serves them all. */
START_TEST(each_size_of_a_mean_is_planned_anew) {
    static const int sizes[][3] = {{1, 1, 1},      {50, 900, 3}, {20000, 30000, 1}, {7, 40000, 2},
                                   {6000, 300, 9}, {50, 1, 40},  {900000, 50, 1},   {51, 901, 3}};
    tfold_engine_t *engine = engine_of_few_builds();
    tfold_stream_t *stream;
    bd_report_t report, first;
    bool strategy_changed = false;
    OK(tfold_stream_create(&stream, engine));
    for (int i = 0; i < BD_LENGTH(sizes); i++) {
        const int rows = sizes[i][0], updates = sizes[i][1], width = sizes[i][2];
        const bd_problem_t problem =
            parse_problem("--alg=mean --attr-scratchpad=library %dx%d:%dx1:%dx%d", rows, width,
                          updates, updates, width);
        bd_check_problem(&problem, engine, stream, 0, &report);
        require_passed(&problem, &report);
        if (i == 0) first = report;
        strategy_changed |= strcmp(report.impl, first.impl) != 0;
    }
    ck_assert(strategy_changed);
    tfold_stream_destroy(stream);
    tfold_engine_destroy(engine);
}
END_TEST

void add_changing_shapes(TCase *tests) {
    tcase_add_loop_test(tests, a_thousand_sizes_need_few_kernels, TFOLD_PRIMITIVE_REDUCTION,
                        TFOLD_PRIMITIVE_SCATTER + 1);
    tcase_add_test(tests, each_size_of_a_mean_is_planned_anew);
}
