#include "timing/timing.h"

#include "data/fill.h"
#include "timing/clock.h"

static const double seconds_a_problem = 0.1;

static bool execute(void *context, int64_t calls) {
    bd_case_t *run = context;
    return bd_succeeded(run->report, bd_case_execute(run, calls));
}

bool bd_time_problem(const bd_problem_t *problem, tfold_engine_t *engine, tfold_stream_t *stream,
                     double *microseconds, bd_report_t *report) {
    bd_case_t run = {.problem = problem, .engine = engine, .stream = stream, .report = report};
    bool timed = bd_case_start(&run, BD_FILL_TO_TIME) &&
                 bd_measure(execute, &run, seconds_a_problem, microseconds);
    bd_case_close(&run);
    return timed;
}

bool bd_measure_floor(tfold_engine_t *engine, tfold_stream_t *stream, bd_floor_t *floor,
                      bd_report_t *report) {
#ifdef BD_WITH_OPENCL
    if (tfold_engine_get_thread_count(engine) == 0)
        return bd_measure_ocl_floor(engine, stream, floor, report);
#endif
    return bd_measure_cpu_floor(engine, stream, floor, report);
}
