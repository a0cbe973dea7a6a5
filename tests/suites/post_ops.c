/* Post-ops, with results worked out from oneDNN's formulas. */
#include "suites/suites.h"
#include "support/examples.h"

/* What each function makes of the sums -2, 0.5 and 3. */
static const struct {
    const char *post_ops, *expected;
} functions[] = {
    {"relu", "dst: 0 0.5 3"},
    {"relu:0.25", "dst: -0.5 0.5 3"},
    {"linear:2:1", "dst: -3 2 7"},
    {"clip:-1:2", "dst: -1 0.5 2"},
    {"round", "dst: -2 0 3"},
    {"pow:2:3", "dst: -16~16 0.25~16 54~16"},
    {"abs", "dst: 2 0.5 3"},
    {"sqrt", "dst: nan 0.70710678~16 1.7320508~16"},
    {"square", "dst: 4 0.25 9"},
    {"exp", "dst: 0.13533528~16 1.6487213~16 20.085537~16"},
    {"log", "dst: nan -0.69314718~16 1.0986123~16"},
    {"tanh", "dst: -0.96402758~16 0.46211716~16 0.99505475~16"},
    {"logistic", "dst: 0.11920292~16 0.62245933~16 0.95257413~16"},
    {"swish:2", "dst: -0.03597242~16 0.36552929~16 2.9925821~16"},
    {"hardswish:0.25:0.75", "dst: -0.5 0.4375 3"},
    {"hardsigmoid:0.5:0.5", "dst: 0 0.75 1"},
    {"gelu_erf", "dst: -0.045500264~16 0.34573123~16 2.9959503~16"},
    {"gelu_tanh", "dst: -0.045402306~16 0.34571401~16 2.9963626~16"},
    {"elu:2", "dst: -1.7293294~16 0.5 3"},
    {"soft_relu:2", "dst: 0.009074964~16 0.65663084~16 3.0012378~16"},
    {"mish", "dst: -0.25250148~16 0.37524521~16 2.986535~16"},
    /* The second input is 4, 0.5, -2. */
    {"add:f32:1", "dst: 2 1 1"},
    {"sub:f32:1", "dst: -6 0 5"},
    {"mul:f32:1", "dst: -8 0.25 -6"},
    {"div:f32:1", "dst: -0.5~20 1~20 -1.5~20"},
    {"min:f32:1", "dst: -2 0.5 -2"},
    {"max:f32:1", "dst: 4 0.5 3"},
    {"ge:f32:1", "dst: 0 1 1"},
    {"gt:f32:1", "dst: 0 0 1"},
    {"le:f32:1", "dst: 1 1 0"},
    {"lt:f32:1", "dst: 1 0 0"},
    {"eq:f32:1", "dst: 0 1 0"},
    {"ne:f32:1", "dst: 1 0 1"},
};

static const example_t chains[] = {
    {"--attr-post-ops=sum:0.5 2x2:2x1", "src: 1 2 3 4; dst: 10 -20", "dst: 8 -3"},
    /* In order. */
    {"--attr-post-ops=relu+linear:-1:1 2x2:2x1", "src: 1 2 -3 -4", "dst: -2 1"},
    {"--attr-post-ops=linear:-1:1+relu 2x2:2x1", "src: 1 2 -3 -4", "dst: 0 8"},
    /* On the unrounded result. */
    {"--alg=mean --sdt=s8 --ddt=s8 --attr-post-ops=linear:10 2:1", "src: 1 2", "dst: 15"},
    {"--sdt=f16 --ddt=f16 --attr-post-ops=linear:1:-2048 2:1", "src: 2048 1", "dst: 1"},
    /* In f64 if either side is. */
    {"--sdt=f64 --attr-post-ops=linear:1:-1 2:1", "src: 1 0x1p-40", "dst: 0x1p-40"},
    {"--ddt=f64 --attr-post-ops=linear:1:1 2:1", "src: 0x1p-41", "dst: 0x1.0000000001p0"},
    /* Else in f32, even where wide integers are folded in f64. */
    {"--alg=norm_lp_power_p_sum --p=2 --sdt=s64 --ddt=f32 --attr-post-ops=square+sqrt 2:1",
     "src: 4000000000000 0", "dst: inf"},
    /* Second inputs broadcast. */
    {"--attr-post-ops=add:s8:per_oc+mul:f32:common 2x3x2:2x3x1",
     "src: 1; post_op_0: 10 20 -30; post_op_1: 2", "dst: 24 44 -56"},
    /* Padding stays zero. */
    {"--stag=aBx16b --attr-post-ops=linear:1:5 2x3:1x3", "src: 1 2 3", "dst: 7 9 11"},
    /* Only the last phase applies them. */
    {"--attr-post-ops=linear:2:1 30000x3:1x3", "src: 1 2 3", "dst: 60001 120001 180001"},
};

START_TEST(function_follows_its_formula) {
    const bd_problem_t problem =
        parse_problem("--attr-post-ops=%s 3x2:3x1", functions[_i].post_ops);
    trial_t trial;
    open_trial(&trial, &problem, "src: -1 -1  0.25 0.25  1 2; post_op_0: 4 0.5 -2");
    OK(run_trial(&trial));
    finish_trial(&trial, functions[_i].expected);
}
END_TEST

START_TEST(chain_holds) { check_example(&chains[_i]); }
END_TEST

void add_post_ops(TCase *tests) {
    tcase_add_loop_test(tests, function_follows_its_formula, 0, BD_LENGTH(functions));
    tcase_add_loop_test(tests, chain_holds, 0, BD_LENGTH(chains));
}
