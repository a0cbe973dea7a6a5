#include "support/problems.h"

#include <stdio.h>
#include <string.h>

#include "harness/describe.h"

bd_problem_t parse_problem(const char *format, ...) {
    bd_text_t line = {0}, error = {0};
    va_list arguments;
    va_start(arguments, format);
    bd_append_list(&line, format, arguments);
    va_end(arguments);
    bd_problem_t problem;
    ck_assert_msg(bd_parse_problem(line.chars, &problem, &error), "%s: %s", line.chars,
                  error.chars);
    return problem;
}

bd_problem_t with_strategy(const bd_problem_t *problem, const char *strategy) {
    bd_problem_t forced = *problem;
    (void)snprintf(forced.impl, sizeof forced.impl, "%s", strategy);
    return forced;
}

void require_passed(const bd_problem_t *problem, const bd_report_t *report) {
    bd_text_t line;
    ck_assert_msg(report->outcome == BD_PASSED, "%s\n  (%s) %s", report->message.chars,
                  report->impl, bd_print_problem(problem, &line));
}

bool is_accepted(const bd_problem_t *problem) {
    bd_descriptors_t descriptors;
    bd_report_t report = {.outcome = BD_PASSED};
    bd_describe(&descriptors, problem, test_engine, false, &report);
    bd_release_descriptors(&descriptors);
    if (report.outcome != BD_REFUSED) require_passed(problem, &report);
    return strcmp(report.impl, problem->impl) == 0;
}

uint64_t check_on(const bd_problem_t *problem, tfold_engine_t *engine, tfold_stream_t *stream) {
    bd_report_t report;
    bd_check_problem(problem, engine, stream, 0, &report);
    require_passed(problem, &report);
    return report.digest;
}

uint64_t check_problem(const bd_problem_t *problem) {
    return check_on(problem, test_engine, test_stream);
}

static bd_problem_t draw(tfold_primitive_kind_t kind, int index, uint64_t max_bytes, bool wide) {
    const bd_sweep_t sweep = {
        .primitive = kind, .seed = test_seed(), .wide = wide, .max_bytes = max_bytes};
    return bd_draw_problem(&sweep, (uint64_t)index);
}

bd_problem_t draw_wide(tfold_primitive_kind_t kind, int index, uint64_t max_bytes) {
    return draw(kind, index, max_bytes, true);
}

bd_problem_t draw_typical(tfold_primitive_kind_t kind, int index, uint64_t max_bytes) {
    return draw(kind, index, max_bytes, false);
}
