/* The time of a problem, and the least that an engine could take. */
#ifndef BD_TIMING_H
#define BD_TIMING_H

#include "benchdnn.h"

bool bd_time_problem(const bd_problem_t *problem, tfold_engine_t *engine, tfold_stream_t *stream,
                     double *microseconds, bd_report_t *report);

typedef struct {
    double empty_call_us, bytes_per_us;
} bd_floor_t;

static inline double bd_floor_us(const bd_floor_t *floor, double bytes) {
    return floor->empty_call_us + bytes / floor->bytes_per_us;
}

/* One of the next two, as suits the engine. */
bool bd_measure_floor(tfold_engine_t *engine, tfold_stream_t *stream, bd_floor_t *floor,
                      bd_report_t *report);
bool bd_measure_cpu_floor(tfold_engine_t *engine, tfold_stream_t *stream, bd_floor_t *floor,
                          bd_report_t *report);
/* Only in a build with OpenCL. */
bool bd_measure_ocl_floor(tfold_engine_t *engine, tfold_stream_t *stream, bd_floor_t *floor,
                          bd_report_t *report);

#endif
