#include "support/examples.h"

#include "common/names.h"
#include "support/values.h"

void open_trial(trial_t *trial, const bd_problem_t *problem, const char *given) {
    *trial = (trial_t){.problem = *problem,
                       .report.outcome = BD_PASSED,
                       .run = {.problem = &trial->problem,
                               .engine = test_engine,
                               .stream = test_stream,
                               .report = &trial->report}};
    bd_case_t *run = &trial->run;
    bd_case_open(run, true);
    require_passed(problem, &trial->report);
    for (int arg = 0; arg < TFOLD_ARG_COUNT; arg++) {
        bd_tensor_t *tensor = arg == TFOLD_ARG_DST ? &run->old_dst : &run->tensors[arg];
        if (!tensor->size || (arg != TFOLD_ARG_DST && !bd_is_input(arg))) continue;
        const char *list = find_values(given, tf_arg_name(arg));
        ck_assert_msg(list, "\"%s\" lacks %s", given, tf_arg_name(arg));
        write_values(tensor, list);
    }
    bd_case_upload(run);
    require_passed(problem, &trial->report);
}

tfold_status_t run_trial(trial_t *trial) {
    const tfold_status_t status = bd_case_bind(&trial->run);
    return status ? status : bd_case_execute(&trial->run, 1);
}

static bool compare_output(bd_case_t *run, int arg, const char *expected) {
    bd_tensor_t *tensor = &run->tensors[arg];
    const char *name = tf_arg_name(arg), *list = find_values(expected, name);
    ck_assert_msg(list, "\"%s\" lacks %s", expected, name);
    return bd_tensor_download(tensor, run->stream, run->report) &&
           compare_values(tensor, name, list, run->report) &&
           bd_tensor_check_guards(tensor, name, run->report) &&
           bd_tensor_check_padding(tensor, name, run->report);
}

void finish_trial(trial_t *trial, const char *expected) {
    for (int arg = 0; arg < TFOLD_ARG_COUNT && trial->report.outcome == BD_PASSED; arg++)
        if (trial->run.tensors[arg].block && bd_is_output(arg))
            compare_output(&trial->run, arg, expected);
    bd_case_close(&trial->run);
    require_passed(&trial->problem, &trial->report);
}

static void check_forced(const example_t *example, const bd_problem_t *problem) {
    trial_t trial;
    open_trial(&trial, problem, example->given);
    const tfold_status_t status = run_trial(&trial);
    const char *error = find_values(example->expected, "error");
    if (!error)
        bd_succeeded(&trial.report, status);
    else if (status != TFOLD_INDEX_OUT_OF_BOUNDS || !strstr(tfold_last_error(), error + 1))
        bd_report_failure(&trial.report, "expected%s; got %s", error,
                          status ? tfold_last_error() : "success");
    finish_trial(&trial, example->expected);
}

void check_example(const example_t *example) {
    const bd_problem_t problem = parse_problem("%s", example->problem);
    int runs = 0;
    for (int i = 0; strategy_name(problem.primitive, i); i++) {
        const bd_problem_t forced = with_strategy(&problem, strategy_name(problem.primitive, i));
        if (!is_accepted(&forced)) continue;
        check_forced(example, &forced);
        runs++;
    }
    /* A problem with nothing to fold needs no strategy. */
    if (runs == 0) check_forced(example, &problem);
}

void require_every_strategy(const example_t *examples, int count) {
    const tfold_primitive_kind_t kind = parse_problem("%s", examples->problem).primitive;
    ck_assert_ptr_nonnull(strategy_name(kind, 0));
    for (int i = 0; strategy_name(kind, i); i++) {
        bool accepted = false;
        for (int at = 0; at < count && !accepted; at++) {
            const bd_problem_t problem =
                parse_problem("--impl=%s %s", strategy_name(kind, i), examples[at].problem);
            accepted = is_accepted(&problem);
        }
        ck_assert_msg(accepted, "%s accepts none of the examples", strategy_name(kind, i));
    }
}
