#ifndef TF_GPU_RUNTIME_BUFFER_H
#define TF_GPU_RUNTIME_BUFFER_H

#include "gpu/runtime/loader.h"

/* What the `buffer` of a tf_place_t points to. One of `mem` and `shared` is set. */
typedef struct {
    tf_window_t window;
    cl_mem mem;
    char *shared;
} tf_buffer_t;

#endif
