/* Wall time per call. */
#ifndef BD_CLOCK_H
#define BD_CLOCK_H

#include <stdbool.h>
#include <stdint.h>

/* Makes `calls` calls back to back and waits for them. Returns false to give up. */
typedef bool bd_workload_t(void *context, int64_t calls);

double bd_seconds(void);

/* After a warm-up, the median of several rounds that take about `budget` seconds in all. */
bool bd_measure(bd_workload_t *workload, void *context, double budget, double *microseconds);

#endif
