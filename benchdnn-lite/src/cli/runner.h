/* Runs jobs, prints a line for each, and keeps the tally. */
#ifndef BD_RUNNER_H
#define BD_RUNNER_H

#include <stdio.h>

#include "cli/ranking.h"
#include "cli/script.h"
#include "timing/timing.h"

/* Zero it to start, then set `expected`. */
typedef struct {
    int expected, tests, passed, skipped, failed;
    /* Whether a failure was the caller's mistake. */
    bool wrong_call;

    bd_engine_id_t engine_id;
    tfold_engine_t *engine;
    tfold_stream_t *stream;
    /* Measured when an engine times its first problem. */
    bd_floor_t floor;

    const char *csv_path;
    FILE *csv;
    bd_ranking_t ranking;
} bd_runner_t;

/* The context is a bd_runner_t. */
bd_job_handler_t bd_run_job;
void bd_print_summary(const bd_runner_t *runner);
void bd_close_runner(bd_runner_t *runner);

#endif
