/* Problems in the driver's syntax, and their check against its reference. */
#ifndef TESTS_PROBLEMS_H
#define TESTS_PROBLEMS_H

#include "support/fixture.h"

BD_PRINTF(1) bd_problem_t parse_problem(const char *format, ...);
bd_problem_t with_strategy(const bd_problem_t *problem, const char *strategy);
/* Whether the problem's forced strategy takes it. This only plans. */
bool is_accepted(const bd_problem_t *problem);

/* Fails the test with the report's message, and the line that replays the problem. */
void require_passed(const bd_problem_t *problem, const bd_report_t *report);
/* Requires the reference's results, and gives a hash of their bits. */
uint64_t check_on(const bd_problem_t *problem, tfold_engine_t *engine, tfold_stream_t *stream);
uint64_t check_problem(const bd_problem_t *problem);

/* Problem `index` of the run's seed, from every corner of the contract. */
bd_problem_t draw_wide(tfold_primitive_kind_t kind, int index, uint64_t max_bytes);
/* The same from the common types and layouts, which reach the tuned paths. */
bd_problem_t draw_typical(tfold_primitive_kind_t kind, int index, uint64_t max_bytes);

#endif
