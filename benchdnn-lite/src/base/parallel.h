/* The driver's own threads, for filling and checking. */
#ifndef BD_PARALLEL_H
#define BD_PARALLEL_H

#include <stdint.h>

/* Elements that are worth a task of their own. */
enum { BD_GRAIN = 1 << 15 };

typedef void bd_range_task_t(void *context, int64_t begin, int64_t end);

/* Covers [0, count) with ranges of `grain`, in any order. A lone range runs on this thread. */
void bd_parallel_for(int64_t count, int64_t grain, bd_range_task_t *task, void *context);

/* The grain for items that each cover `elements`. */
static inline int64_t bd_grain_for(int64_t elements) { return 1 + BD_GRAIN / (elements + 1); }

static inline int64_t bd_min(int64_t a, int64_t b) { return a < b ? a : b; }
static inline int64_t bd_max(int64_t a, int64_t b) { return a > b ? a : b; }

#endif
