/* A scatter mean just below, at and above the most bins that a strategy can hold. */
#include <inttypes.h>

#include "suites/suites.h"
#include "support/problems.h"

static const char *const types[] = {"f32", "s32"};

static bd_problem_t mean_into(int64_t bins, const char *type, const char *strategy) {
    return parse_problem("--alg=mean --dt=%s --impl=%s --outputs=count %" PRId64 ":20011:20011",
                         type, strategy, bins);
}

/* 0 for a strategy that refuses one bin, or has no limit in reach. */
static int64_t find_limit(const char *type, const char *strategy) {
    int64_t fits = 0, too_many = (int64_t)1 << 22;
    const bd_problem_t largest = mean_into(too_many, type, strategy);
    if (is_accepted(&largest)) return 0;
    while (too_many - fits > 1) {
        const int64_t middle = (fits + too_many) / 2;
        const bd_problem_t problem = mean_into(middle, type, strategy);
        *(is_accepted(&problem) ? &fits : &too_many) = middle;
    }
    return fits;
}

START_TEST(mean_holds_around_each_limit) {
    int limits = 0;
    for (int i = 0; strategy_name(TFOLD_PRIMITIVE_SCATTER, i); i++) {
        const char *strategy = strategy_name(TFOLD_PRIMITIVE_SCATTER, i);
        const int64_t limit = find_limit(types[_i], strategy);
        if (limit == 0) continue;
        limits++;
        for (int64_t bins = limit - 1; bins <= limit + 1; bins++) {
            const bd_problem_t planned = mean_into(bins, types[_i], "");
            const bd_problem_t forced = with_strategy(&planned, strategy);
            check_problem(&planned);
            if (bins <= limit) check_problem(&forced);
        }
    }
    ck_assert_int_gt(limits, 0);
}
END_TEST

void add_bin_limits(TCase *tests) {
    tcase_add_loop_test(tests, mean_holds_around_each_limit, 0, BD_LENGTH(types));
}
