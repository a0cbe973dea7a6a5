/* The engine's one way to run work, on however many threads are worth waking. */
#ifndef TF_CPU_THREADS_H
#define TF_CPU_THREADS_H

#include "common/engine.h"

typedef struct {
    int64_t tasks;
    /* Roughly the memory traffic of all tasks, which decides how many threads they deserve. */
    int64_t bytes;
    /* The most workers that may run at once, or 0 for any number. */
    int max_workers;
    /* Runs tasks [first, end). No two calls that overlap in time have the same `worker`. */
    void (*run)(const void *context, int64_t first, int64_t end, int worker);
    const void *context;
} tf_work_t;

/* One for each core that the process may use; 1 without OpenMP. */
int tf_default_thread_count(void);
/* How many workers tf_parallel_for() would use. */
int tf_worker_count(const tfold_stream_t *stream, const tf_work_t *work);
/* Tasks run with round-to-nearest, subnormals and masked exceptions, whatever the host's mode. */
void tf_parallel_for(const tfold_stream_t *stream, const tf_work_t *work);

#endif
