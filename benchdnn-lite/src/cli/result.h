/* What the user sees of one problem besides its verdict: the plan, and the result itself. */
#ifndef BD_RESULT_H
#define BD_RESULT_H

#include "benchdnn.h"

bool bd_print_plan(const bd_problem_t *problem, tfold_engine_t *engine, bd_report_t *report);

/* Runs the problem once, and saves the destination or, with no path, prints its start. */
bool bd_deliver_result(const bd_problem_t *problem, tfold_engine_t *engine, tfold_stream_t *stream,
                       const char *path, bd_report_t *report);

#endif
