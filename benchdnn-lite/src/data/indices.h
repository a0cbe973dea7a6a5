/* The index distributions of a scatter. */
#ifndef BD_INDICES_H
#define BD_INDICES_H

#include "harness/case.h"

bool bd_fill_indices(bd_case_t *run, uint64_t key);

/* The number of updates that one destination gets on average, and that the busiest may get. */
double bd_mean_load(const bd_problem_t *problem);
double bd_peak_load(const bd_problem_t *problem);

#endif
