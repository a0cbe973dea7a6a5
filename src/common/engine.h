/* The interface between the API and the engines. An engine's own structs begin with these. */
#ifndef TF_COMMON_ENGINE_H
#define TF_COMMON_ENGINE_H

#include <pthread.h>
#include <stdatomic.h>

#include "common/caps.h"
#include "common/text.h"

struct tf_plan;

/* A place in an engine's memory: a host pointer or an OpenCL engine's buffer, and a byte offset. */
typedef struct {
    void *buffer;
    size_t offset;
} tf_place_t;

/* The first member of an OpenCL engine's buffer. Buffers of one `space` may overlap: sub-buffers
 * with their parent, and shared virtual memory, whose space is NULL as the host's is. */
typedef struct {
    const void *space;
    uintptr_t start;
} tf_window_t;

/* One execution. */
typedef struct {
    /* Each argument's element zero, by TFOLD_ARG_ value; the buffer is NULL for one that is absent
     * or empty. The scratchpad is here too, whoever owns it, aligned to TF_SCRATCH_ALIGNMENT. */
    tf_place_t arg[TFOLD_ARG_COUNT];
    /* A scatter's src is its dst. */
    bool in_place;
    /* OpenCL only: events to wait for, and where to put one for the call. */
    int wait_count;
    const void *wait_list;
    void *done;
} tf_call_t;

#define TF_SCRATCH_ALIGNMENT 64

/* The API holds the stream's lock around write, read, run, drain and wait. */
typedef struct {
    void (*destroy)(tfold_engine_t *engine);
    /* A buffer of `size` > 0 bytes, aligned to TF_SCRATCH_ALIGNMENT. */
    tfold_status_t (*allocate)(tfold_engine_t *engine, size_t size, void **buffer);
    /* Work that is already enqueued may go on using the buffer. */
    void (*deallocate)(void *buffer);

    /* Allocates the stream, zeroed; the API fills the common part. */
    tfold_status_t (*create_stream)(tfold_engine_t *engine, tfold_stream_t **stream);
    void (*destroy_stream)(tfold_stream_t *stream);
    tfold_status_t (*wait)(tfold_stream_t *stream);
    tfold_status_t (*write)(tfold_stream_t *stream, tf_place_t to, size_t size, const void *data);
    tfold_status_t (*read)(tfold_stream_t *stream, tf_place_t from, size_t size, void *data);

    /* Whatever the engine needs to run the plan, which outlives it. */
    tfold_status_t (*build)(tfold_engine_t *engine, const struct tf_plan *plan, void **executable);
    void (*release)(void *executable);
    tfold_status_t (*run)(tfold_stream_t *stream, const struct tf_plan *plan,
                          const void *executable, const tf_call_t *call);

    /* These two are NULL for an engine that compiles nothing. `load` is `build`, but takes what it
     * can from the pairs of a cache blob, which `save` adds. */
    tfold_status_t (*load)(tfold_engine_t *engine, const struct tf_plan *plan, tf_bytes_t saved,
                           void **executable);
    tfold_status_t (*save)(tfold_engine_t *engine, const struct tf_plan *plan,
                           const void *executable, tf_text_t *blob);
    /* For timing; NULL where calls finish before they return. Waits for the stream's work, and
     * gives whether it is done. Before a `next` call, whose events count too, it soon gives up:
     * the work may hang on an event that the host has yet to set. */
    bool (*drain)(tfold_stream_t *stream, const tf_call_t *next);
} tf_engine_ops_t;

struct tfold_engine {
    const tf_engine_ops_t *ops;
    /* One for the user's handle, and one for each stream, memory and primitive. */
    atomic_long references;
    tf_caps_t caps;
    int thread_count;
    /* TFOLD_VERBOSE, when the engine was made. */
    int verbosity;
    char name[128];
};

struct tfold_stream {
    tfold_engine_t *engine;
    pthread_mutex_t lock;
    /* The library's scratchpad. It only grows. */
    void *scratch;
    size_t scratch_bytes;
    /* CPU only: the host's threads, if `parallel_for` is set. */
    tfold_threadpool_t pool;
};

#endif
