/* Examples: problems whose inputs and results are written out, and owe nothing to the reference. */
#ifndef TESTS_EXAMPLES_H
#define TESTS_EXAMPLES_H

#include "harness/case.h"
#include "support/problems.h"

typedef struct {
    /* In the driver's syntax. */
    const char *problem;
    /* As values.h describes. Every input and every output has a list. A given `dst` is what a
     * `sum` post-op finds there, and an expected "error: WORDS" is the report of a bad index. */
    const char *given, *expected;
} example_t;

/* Runs the example with each strategy that accepts it. */
void check_example(const example_t *example);
/* Requires that check_example() gives each of the engine's strategies some of the examples. */
void require_every_strategy(const example_t *examples, int count);

/* The steps of one run, for tests that do something between them. `run` points to `problem` and
 * `report`, so a trial is never copied. */
typedef struct {
    bd_problem_t problem;
    bd_report_t report;
    bd_case_t run;
} trial_t;

void open_trial(trial_t *trial, const bd_problem_t *problem, const char *given);
/* Lists the arguments, executes and waits. */
tfold_status_t run_trial(trial_t *trial);
/* Compares the outputs, their padding and the guards around them, then closes the trial. */
void finish_trial(trial_t *trial, const char *expected);

#endif
