/* The OpenCL engine, as the API sees it. */
#ifndef TF_GPU_ENGINE_H
#define TF_GPU_ENGINE_H

#include "common/engine.h"

size_t tf_gpu_engine_count(tfold_engine_kind_t kind);
/* Gives an engine with one reference. */
tfold_status_t tf_gpu_engine_create(tfold_engine_t **engine, tfold_engine_kind_t kind,
                                    size_t index);

#endif
