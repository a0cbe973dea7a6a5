/* Streams that compute on ONNX Runtime's thread pool. A second pool would spin against it. */
#include "provider.h"

#include <stdlib.h>

/* The pool is reached through a kernel's context, which changes from call to call. */
struct lane {
    tfold_stream_t *stream;
    const OrtKernelContext *context;
    OrtStatus *failure;
    lane_t *next;
};

typedef struct {
    void (*task)(void *argument, int i);
    void *argument;
} job_t;

static void run_task(void *job, size_t i) {
    ((job_t *)job)->task(((job_t *)job)->argument, (int)i);
}

static void parallel_for(void *context, int count, void (*task)(void *argument, int i),
                         void *argument) {
    lane_t *lane = context;
    job_t job = {task, argument};
    OrtStatus *failure =
        ort->KernelContext_ParallelFor(lane->context, run_task, (size_t)count, 0, &job);
    if (!failure) return;
    ort->ReleaseStatus(lane->failure);
    lane->failure = failure;
}

OrtStatus *streams_create(streams_t *streams) {
    *streams = (streams_t){.lock = PTHREAD_MUTEX_INITIALIZER};
    return from_status(tfold_engine_create(&streams->engine, TFOLD_ENGINE_CPU, 0));
}

void streams_destroy(streams_t *streams) {
    while (streams->idle) {
        lane_t *lane = streams->idle;
        streams->idle = lane->next;
        tfold_stream_destroy(lane->stream);
        free(lane);
    }
    pthread_mutex_destroy(&streams->lock);
    tfold_engine_destroy(streams->engine);
}

/* NULL when out of memory. */
static lane_t *take_lane(streams_t *streams) {
    pthread_mutex_lock(&streams->lock);
    lane_t *lane = streams->idle;
    if (lane) streams->idle = lane->next;
    pthread_mutex_unlock(&streams->lock);
    if (lane) return lane;
    lane = calloc(1, sizeof *lane);
    if (!lane) return NULL;
    const tfold_threadpool_t pool = {parallel_for, lane,
                                     tfold_engine_get_thread_count(streams->engine)};
    if (tfold_stream_create_with_threadpool(&lane->stream, streams->engine, &pool) == TFOLD_SUCCESS)
        return lane;
    free(lane);
    return NULL;
}

static void return_lane(streams_t *streams, lane_t *lane) {
    pthread_mutex_lock(&streams->lock);
    lane->next = streams->idle;
    streams->idle = lane;
    pthread_mutex_unlock(&streams->lock);
}

OrtStatus *streams_run(streams_t *streams, const OrtKernelContext *context, call_t *call) {
    lane_t *lane = take_lane(streams);
    if (!lane) return out_of_memory();
    lane->context = context;
    lane->failure = NULL;
    call_run(call, lane->stream);
    OrtStatus *failure = lane->failure;
    return_lane(streams, lane);
    return failure;
}
