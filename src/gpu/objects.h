/* The OpenCL engine's own objects. */
#ifndef TF_GPU_OBJECTS_H
#define TF_GPU_OBJECTS_H

#include "common/cache.h"
#include "gpu/runtime/runtime.h"
#include "jit/kernel.h"

typedef struct {
    tfold_engine_t base;
    tf_device_t device;
} tf_gpu_engine_t;

typedef struct {
    tfold_stream_t base;
    tf_queue_t queue;
    /* A tf_stream_state_t. */
    void *state;
    /* A scatter may have left a bad index there since the last wait. */
    bool may_have_report;
    /* A call failed part-way, so what should be zero there may not be. */
    bool state_is_dirty;
} tf_gpu_stream_t;

/* A NULL context or queue is made. */
tfold_status_t tf_gpu_engine_open(tfold_engine_t **engine, cl_device_id device, cl_context context);
tfold_status_t tf_gpu_stream_open(tfold_engine_t *engine, cl_command_queue queue,
                                  tfold_stream_t **stream);

/* Gives a reference to a kernel's tf_program_t. `saved` is the pairs of a cache blob, or empty. */
tfold_status_t tf_gpu_get_program(const tfold_engine_t *engine, const tf_kernel_t *kernel,
                                  tf_bytes_t saved, tf_cache_entry_t **program);
tfold_status_t tf_gpu_save_program(const tfold_engine_t *engine, const tf_kernel_t *kernel,
                                   const tf_cache_entry_t *program, tf_text_t *blob);

/* The engine's operations on plans. */
tfold_status_t tf_gpu_load(tfold_engine_t *engine, const tf_plan_t *plan, tf_bytes_t saved,
                           void **executable);
tfold_status_t tf_gpu_save(tfold_engine_t *engine, const tf_plan_t *plan, const void *executable,
                           tf_text_t *blob);
tfold_status_t tf_gpu_build(tfold_engine_t *engine, const tf_plan_t *plan, void **executable);
void tf_gpu_release(void *executable);
tfold_status_t tf_gpu_run(tfold_stream_t *stream, const tf_plan_t *plan, const void *executable,
                          const tf_call_t *call);

#endif
