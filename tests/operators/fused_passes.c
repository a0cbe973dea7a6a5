/* Seeded passes of built-in parts, in every type and layout, against the driver's reference. */
#include <math.h>

#include "base/number.h"
#include "base/problem.h"
#include "base/random.h"
#include "suites/suites.h"
#include "support/problems.h"
#include "sweep/dice.h"

/* The parts share the problem's types. */
static bool can_join(const bd_problem_t *problem, tfold_alg_t alg) {
    if (bd_is_bitwise(alg))
        return !bd_types[problem->src_type].is_float && problem->src_type != TFOLD_BOOLEAN &&
               problem->dst_type == problem->src_type;
    return !bd_is_statistic(alg) || problem->src_type != TFOLD_BOOLEAN;
}

START_TEST(wide_passes_match) {
    for (int i = 0; i < (problem_count() + 3) / 4; i++) {
        bd_dice_t dice = {.key = bd_hash(test_seed(), (uint64_t)i)};
        bd_problem_t problem = draw_wide(TFOLD_PRIMITIVE_REDUCTION, i, test_max_bytes() / 4);
        problem.post_ops.count = 0;
        problem.outputs = 0;
        if (isinf(problem.p)) problem.p = 2;
        for (const int wanted = bd_roll(&dice, 1, TFOLD_MAX_PARTS - 1);
             problem.further_count < wanted;) {
            const tfold_alg_t alg = (tfold_alg_t)bd_roll(&dice, 0, TFOLD_ALG_LOGSUMEXP);
            if (can_join(&problem, alg)) problem.further_algs[problem.further_count++] = alg;
        }
        if (problem.dst_type == TFOLD_BOOLEAN) problem.dst_type = TFOLD_F32;
        check_problem(&problem);
    }
}
END_TEST

void add_fused_passes(TCase *tests) { tcase_add_test(tests, wide_passes_match); }
