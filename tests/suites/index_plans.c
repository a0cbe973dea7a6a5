/* Indices that are prepared once, and serve many scatters. */
#include "suites/suites.h"
#include "support/examples.h"
#include "support/handles.h"

#define INDICES "indices: 2 0 2 0 -2; "

static tfold_status_t try_plan(tfold_memory_t **plan, const char *text, const char *given) {
    const bd_problem_t problem = parse_problem("%s", text);
    trial_t trial;
    open_trial(&trial, &problem, given);
    const tfold_status_t status = tfold_index_plan_create(
        plan, trial.run.descriptors.pd, test_stream, trial.run.tensors[TFOLD_ARG_INDICES].memory);
    bd_case_close(&trial.run);
    return status;
}

/* It outlives the indices and the descriptor that it came from. */
static tfold_memory_t *new_plan(void) {
    tfold_memory_t *plan;
    OK(try_plan(&plan, "--prepared=true 4x1:5x1:5x1", "src: 0; " INDICES "updates: 0"));
    return keep_memory(plan);
}

static tfold_status_t run_with(trial_t *trial, tfold_memory_t *plan, const example_t *example) {
    const bd_problem_t problem = parse_problem("--prepared=true %s", example->problem);
    bd_text_t given = {0};
    bd_append(&given, "indices: 1; %s", example->given);
    open_trial(trial, &problem, given.chars);
    const bd_tensor_t *tensors = trial->run.tensors;
    return execute(trial->run.primitive, tensors[TFOLD_ARG_SRC].memory,
                   tensors[TFOLD_ARG_DST].memory, plan, tensors[TFOLD_ARG_UPDATES].memory);
}

START_TEST(one_plan_serves_any_width_and_algorithm) {
    static const example_t uses[] = {
        {"4x1:5x1:5x1", "src: 10; updates: 1 2 4 8 16", "dst: 20 10 31 10"},
        {"4x1:5x1:5x1", "src: 0; updates: 5 4 3 2 1", "dst: 6 0 9 0"},
        {"--alg=max --dt=s8 4x2:5x1:5x2", "src: 3; updates: 1 9  2 8  7 7  4 6  5 5",
         "dst: 4 8  3 3  7 9  3 3"},
        {"--alg=mean --init=none --dt=f16 4x64:5x1:5x64", "updates: 64*1 64*2 64*3 64*7 64*5",
         "dst: 64*4.5 64*0 64*3 64*0"},
        {"--alg=update --utag=ba 4x3:5x1:5x3", "src: 0; updates: 3*1 3*2 3*3 4 5 6 7 8 9",
         "dst: 4 5 6  3*0  7 8 9  3*0"},
    };
    tfold_memory_t *plan = new_plan();
    for (int i = 0; i < BD_LENGTH(uses); i++) {
        trial_t trial;
        OK(run_with(&trial, plan, &uses[i]));
        finish_trial(&trial, uses[i].expected);
    }
}
END_TEST

static const example_t misuses[] = {
    {"3x1:5x1:5x1", "src: 0; updates: 0", "another extent of the destination"},
    {"4x1:6x1:6x1", "src: 0; updates: 0", "another indices descriptor"},
    {"--bounds=skip 4x1:5x1:5x1", "src: 0; updates: 0", "another bounds mode"},
    {"--kind=nd 4x1:5x1:5x1", "src: 0; updates: 0", "another kind of scatter"},
};

START_TEST(plan_refuses_other_scatters) {
    trial_t trial;
    INVALID(run_with(&trial, new_plan(), &misuses[_i]), misuses[_i].expected);
    bd_case_close(&trial.run);
}
END_TEST

START_TEST(only_a_plan_serves_as_one) {
    const example_t use = {.problem = "4x1:5x1:5x1", .given = "src: 0; updates: 0"};
    trial_t trial;
    INVALID(run_with(&trial, new_memory(dense("5x1", TFOLD_S64), NULL), &use),
            "does not come from tfold_index_plan_create()");
    bd_case_close(&trial.run);
    char byte;
    INVALID(tfold_memory_read(new_plan(), test_stream, 0, 1, &byte), "private");
}
END_TEST

START_TEST(preparing_checks_the_indices) {
    tfold_memory_t *plan;
    FAILS(try_plan(&plan, "--prepared=true 4x1:5x1:5x1", "src: 0; indices: 0 1 2 4 9; updates: 0"),
          TFOLD_INDEX_OUT_OF_BOUNDS, "index 4 at position 3");
    ck_assert_ptr_null(plan);
    OK(tfold_stream_wait(test_stream));
    INVALID(try_plan(&plan, "4x1:5x1:5x1", "src: 0; " INDICES "updates: 0"), "`prepared`");
}
END_TEST

START_TEST(long_and_skewed_plans_match_the_reference) {
    static const char *const distributions[] = {"uniform", "sorted", "same", "zipf"};
    const bd_problem_t problem =
        parse_problem("--prepared=true --indices=%s 3001x12:40009x1:40009x12", distributions[_i]);
    check_problem(&problem);
}
END_TEST

void add_index_plans(TCase *tests) {
    tcase_add_test(tests, one_plan_serves_any_width_and_algorithm);
    tcase_add_loop_test(tests, plan_refuses_other_scatters, 0, BD_LENGTH(misuses));
    tcase_add_test(tests, only_a_plan_serves_as_one);
    tcase_add_test(tests, preparing_checks_the_indices);
    tcase_add_loop_test(tests, long_and_skewed_plans_match_the_reference, 0, 4);
}
