#include "base/parallel.h"

void bd_parallel_for(int64_t count, int64_t grain, bd_range_task_t *task, void *context) {
    if (count <= grain) {
        if (count > 0) task(context, 0, count);
        return;
    }
#ifdef _OPENMP
#pragma omp parallel for schedule(dynamic)
#endif
    for (int64_t begin = 0; begin < count; begin += grain)
        task(context, begin, bd_min(begin + grain, count));
}
