/**
 * tfold on the host's own OpenCL objects.
 *
 * The library retains each object that it is given and releases it when done, so the host may
 * release its own reference at once. Getters return borrowed objects.
 */
#ifndef TFOLD_OCL_H
#define TFOLD_OCL_H

#include "tfold/tfold.h"

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <CL/cl.h>

#ifdef __cplusplus
extern "C" {
#endif

TFOLD_API tfold_status_t tfold_ocl_engine_create(tfold_engine_t **engine, cl_device_id device,
                                                 cl_context context);
TFOLD_API tfold_status_t tfold_ocl_engine_get_device(const tfold_engine_t *engine,
                                                     cl_device_id *device);
TFOLD_API tfold_status_t tfold_ocl_engine_get_context(const tfold_engine_t *engine,
                                                      cl_context *context);

/** `queue` belongs to the engine's device and context. If it runs out of order, the stream still
 *  orders its own calls, by events. */
TFOLD_API tfold_status_t tfold_ocl_stream_create(tfold_stream_t **stream, tfold_engine_t *engine,
                                                 cl_command_queue queue);
TFOLD_API tfold_status_t tfold_ocl_stream_get_queue(const tfold_stream_t *stream,
                                                    cl_command_queue *queue);

/** A tensor whose element zero lies `offset` bytes into `buffer`. */
TFOLD_API tfold_status_t tfold_ocl_memory_create(tfold_memory_t **memory,
                                                 const tfold_memory_desc_t *md,
                                                 tfold_engine_t *engine, cl_mem buffer,
                                                 size_t offset);
/** The buffer, or a sub-buffer's parent, and the offset of element zero in it. */
TFOLD_API tfold_status_t tfold_ocl_memory_get_buffer(const tfold_memory_t *memory, cl_mem *buffer,
                                                     size_t *offset);

/** A tensor whose element zero is at `pointer`, in shared virtual memory of the engine's context.
 *  The host keeps that allocated, and unmapped if it is coarse-grained, while calls use it.
 *  Gives TFOLD_UNSUPPORTED_DEVICE where the device has none. */
TFOLD_API tfold_status_t tfold_ocl_memory_create_svm(tfold_memory_t **memory,
                                                     const tfold_memory_desc_t *md,
                                                     tfold_engine_t *engine, void *pointer);
/** The pointer to element zero, for such a memory or a view of one. */
TFOLD_API tfold_status_t tfold_ocl_memory_get_svm_pointer(const tfold_memory_t *memory,
                                                          void **pointer);

/** tfold_primitive_execute(), after the `wait_count` events of `wait_list`. Unless `done` is NULL
 *  it receives an event for the whole call, which the host releases. It does not flush. */
TFOLD_API tfold_status_t tfold_ocl_primitive_execute(const tfold_primitive_t *primitive,
                                                     tfold_stream_t *stream, int nargs,
                                                     const tfold_exec_arg_t *args, int wait_count,
                                                     const cl_event *wait_list, cl_event *done);

#ifdef __cplusplus
}
#endif

#endif
