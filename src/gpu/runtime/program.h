#ifndef TF_GPU_RUNTIME_PROGRAM_H
#define TF_GPU_RUNTIME_PROGRAM_H

#include "gpu/runtime/loader.h"

struct tf_program {
    cl_program program;
    cl_kernel kernel;
    /* Held from setting the arguments until the launch has taken them. */
    pthread_mutex_t lock;
};

#endif
