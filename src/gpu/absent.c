/* Stands for the OpenCL engine in a build without it. */
#include "gpu/engine.h"

size_t tf_gpu_engine_count(tfold_engine_kind_t kind) {
    (void)kind;
    return 0;
}

tfold_status_t tf_gpu_engine_create(tfold_engine_t **engine, tfold_engine_kind_t kind,
                                    size_t index) {
    (void)engine, (void)kind;
    return tf_fail(TFOLD_UNSUPPORTED_DEVICE,
                   "no OpenCL device %zu: tfold was built with TFOLD_WITH_OPENCL=OFF", index);
}
