/* A host that owns the context, an out-of-order queue and the buffers, and lets tfold add a
 * scatter between its own commands. It waits only on events, and one index is bad. */
#include <inttypes.h>

#include <tfold/tfold_ocl.h>

#include "check_status.h"

enum { BINS = 4, SAMPLES = 6 };

/* One buffer holds all tensors. */
typedef struct {
    tfold_index_status_t status;
    int32_t bin[SAMPLES];
    float weight[SAMPLES], total[BINS];
} arena_t;

static void check_cl(cl_int error) {
    if (error == CL_SUCCESS) return;
    (void)fprintf(stderr, "OpenCL error %d\n", error);
    exit(EXIT_FAILURE);
}

static tfold_memory_t *vector_at(tfold_engine_t *engine, cl_mem buffer, size_t offset,
                                 tfold_dim_t length, tfold_data_type_t type) {
    tfold_memory_desc_t *md;
    tfold_memory_t *memory;
    check(tfold_memory_desc_create_with_tag(&md, 1, &length, type, "a"));
    check(tfold_ocl_memory_create(&memory, md, engine, buffer, offset));
    tfold_memory_desc_destroy(md);
    return memory;
}

/* Enqueues total[bin[i]] += weight[i] after `ready`, and gives the event of its end. A real host
 * would keep these handles for its next call. */
static cl_event enqueue_histogram(cl_device_id device, cl_context context, cl_command_queue queue,
                                  cl_mem buffer, cl_event ready) {
    tfold_engine_t *engine;
    tfold_stream_t *stream;
    check(tfold_ocl_engine_create(&engine, device, context));
    check(tfold_ocl_stream_create(&stream, engine, queue));
    tfold_memory_t *total = vector_at(engine, buffer, offsetof(arena_t, total), BINS, TFOLD_F32);
    tfold_memory_t *bin = vector_at(engine, buffer, offsetof(arena_t, bin), SAMPLES, TFOLD_S32);
    tfold_memory_t *weight =
        vector_at(engine, buffer, offsetof(arena_t, weight), SAMPLES, TFOLD_F32);
    tfold_memory_t *status = vector_at(engine, buffer, offsetof(arena_t, status), 3, TFOLD_S64);

    tfold_primitive_desc_t *pd;
    tfold_primitive_t *scatter;
    check(tfold_scatter_primitive_desc_create(
        &pd, engine, TFOLD_SCATTER_ELEMENTS, TFOLD_ALG_SUM, 0, tfold_memory_get_memory_desc(total),
        tfold_memory_get_memory_desc(bin), tfold_memory_get_memory_desc(weight),
        tfold_memory_get_memory_desc(total), NULL));
    check(tfold_primitive_create(&scatter, pd));

    cl_event done;
    const tfold_exec_arg_t args[] = {{TFOLD_ARG_SRC, total},
                                     {TFOLD_ARG_DST, total},
                                     {TFOLD_ARG_INDICES, bin},
                                     {TFOLD_ARG_UPDATES, weight},
                                     {TFOLD_ARG_INDEX_STATUS, status}};
    check(tfold_ocl_primitive_execute(scatter, stream, 5, args, 1, &ready, &done));

    /* Handles may go in any order, while the work is still enqueued. */
    tfold_engine_destroy(engine);
    tfold_stream_destroy(stream);
    tfold_primitive_desc_destroy(pd);
    tfold_primitive_destroy(scatter);
    for (int i = 1; i < 5; i++) tfold_memory_destroy(args[i].memory);
    return done;
}

int main(void) {
    cl_platform_id platform;
    cl_device_id device;
    cl_int error;
    check_cl(clGetPlatformIDs(1, &platform, NULL));
    check_cl(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
    check_cl(error);
    cl_command_queue queue =
        clCreateCommandQueue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, &error);
    check_cl(error);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof(arena_t), NULL, &error);
    check_cl(error);

    /* The gate holds the upload back until everything is enqueued. */
    const arena_t input = {.bin = {0, 3, 9, 3, -1, 1}, .weight = {1, 2, 4, 8, 16, 32}};
    cl_event uploaded, gate = clCreateUserEvent(context, &error);
    check_cl(error);
    check_cl(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, sizeof input, &input, 1, &gate,
                                  &uploaded));
    cl_event done = enqueue_histogram(device, context, queue, buffer, uploaded);
    check_cl(clSetUserEventStatus(gate, CL_COMPLETE));

    arena_t output;
    check_cl(
        clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof output, &output, 1, &done, NULL));
    printf("totals: %g %g %g %g\n", output.total[0], output.total[1], output.total[2],
           output.total[3]);
    if (output.status.position >= 0)
        printf("bad index %" PRId64 " at position %" PRId64 "\n", output.status.index,
               output.status.position);

    clReleaseEvent(gate);
    clReleaseEvent(uploaded);
    clReleaseEvent(done);
    clReleaseMemObject(buffer);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return 0;
}
