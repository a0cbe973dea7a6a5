/* Seeded random problems against the reference. */
#include <string.h>

#include "common/engine.h"
#include "suites/suites.h"
#include "support/problems.h"

enum { MAX_DRAWS_FOR_ONE = 2000 };

START_TEST(wide_problems_match) {
    for (int i = 0; i < problem_count(); i++) {
        const bd_problem_t problem = draw_wide(_i, i, test_max_bytes() / 4);
        check_problem(&problem);
    }
}
END_TEST

START_TEST(typical_problems_match) {
    for (int i = 0; i < problem_count() / 4; i++) {
        bd_problem_t problem = draw_typical(_i, i, 4 * test_max_bytes());
        problem.data = (bd_data_t)(i % 3);
        check_problem(&problem);
    }
}
END_TEST

/* Each strategy goes on in the sweep where the last one stopped, so that all see new problems. */
START_TEST(forced_strategies_match) {
    int index = problem_count();
    ck_assert_ptr_nonnull(strategy_name(_i, 0));
    for (int number = 0; strategy_name(_i, number); number++) {
        const char *strategy = strategy_name(_i, number);
        /* Its groups are whole warps. */
        if (!strcmp(strategy, "partition") && test_engine->caps.max_group_size < 32) continue;
        for (int runs = 0, refusals = 0; runs < (problem_count() + 3) / 4; index++) {
            const bd_problem_t drawn = draw_wide(_i, index, test_max_bytes() / 4);
            const bd_problem_t problem = with_strategy(&drawn, strategy);
            if (is_accepted(&problem)) {
                check_problem(&problem);
                runs++;
                refusals = 0;
            }
            ck_assert_msg(++refusals < MAX_DRAWS_FOR_ONE, "%s accepts no problem", strategy);
        }
    }
}
END_TEST

static void add_properties(TCase *tests, int kind) {
    tcase_add_loop_test(tests, wide_problems_match, kind, kind + 1);
    tcase_add_loop_test(tests, typical_problems_match, kind, kind + 1);
    tcase_add_loop_test(tests, forced_strategies_match, kind, kind + 1);
}

void add_random_reductions(TCase *tests) { add_properties(tests, TFOLD_PRIMITIVE_REDUCTION); }

void add_random_scatters(TCase *tests) { add_properties(tests, TFOLD_PRIMITIVE_SCATTER); }
