/* tfold_ocl.h. */
#include "api/handles.h"
#include "gpu/objects.h"

static tfold_status_t require_opencl(const tfold_engine_t *engine) {
    return engine->caps.native ? tf_invalid("the CPU engine has no OpenCL objects") : TFOLD_SUCCESS;
}

static const tf_device_t *device_of(const tfold_engine_t *engine) {
    return &((const tf_gpu_engine_t *)engine)->device;
}

tfold_status_t tfold_ocl_engine_create(tfold_engine_t **engine, cl_device_id device,
                                       cl_context context) {
    TF_REQUIRE(engine);
    *engine = NULL;
    TF_REQUIRE(device);
    TF_REQUIRE(context);
    return tf_gpu_engine_open(engine, device, context);
}

tfold_status_t tfold_ocl_engine_get_device(const tfold_engine_t *engine, cl_device_id *device) {
    TF_REQUIRE(engine);
    TF_REQUIRE(device);
    TF_TRY(require_opencl(engine));
    *device = device_of(engine)->id;
    return TFOLD_SUCCESS;
}

tfold_status_t tfold_ocl_engine_get_context(const tfold_engine_t *engine, cl_context *context) {
    TF_REQUIRE(engine);
    TF_REQUIRE(context);
    TF_TRY(require_opencl(engine));
    *context = device_of(engine)->context;
    return TFOLD_SUCCESS;
}

tfold_status_t tfold_ocl_stream_create(tfold_stream_t **stream, tfold_engine_t *engine,
                                       cl_command_queue queue) {
    TF_REQUIRE(stream);
    *stream = NULL;
    TF_REQUIRE(engine);
    TF_REQUIRE(queue);
    TF_TRY(require_opencl(engine));
    TF_TRY(tf_gpu_stream_open(engine, queue, stream));
    tf_stream_attach(*stream, engine);
    return TFOLD_SUCCESS;
}

tfold_status_t tfold_ocl_stream_get_queue(const tfold_stream_t *stream, cl_command_queue *queue) {
    TF_REQUIRE(stream);
    TF_REQUIRE(queue);
    TF_TRY(require_opencl(stream->engine));
    *queue = ((const tf_gpu_stream_t *)stream)->queue.queue;
    return TFOLD_SUCCESS;
}

tfold_status_t tfold_ocl_memory_create(tfold_memory_t **memory, const tfold_memory_desc_t *md,
                                       tfold_engine_t *engine, cl_mem buffer, size_t offset) {
    TF_REQUIRE(memory);
    *memory = NULL;
    TF_REQUIRE(md);
    TF_REQUIRE(engine);
    TF_TRY(require_opencl(engine));
    /* OpenCL has no empty buffers. */
    if (!buffer && md->size == 0)
        return tfold_memory_create(memory, md, engine,
                                   TFOLD_MEMORY_ALLOCATE); // NOLINT(performance-no-int-to-ptr)
    TF_REQUIRE(buffer);
    size_t size;
    TF_TRY(tf_buffer_adopt(device_of(engine), buffer, &size));
    const tfold_status_t status = tf_memory_check_fit(md, offset, size);
    if (status == TFOLD_SUCCESS)
        return tf_memory_wrap(memory, md, engine, (tf_place_t){buffer, offset}, tf_buffer_release);
    tf_buffer_release(buffer);
    return status;
}

tfold_status_t tfold_ocl_memory_get_buffer(const tfold_memory_t *memory, cl_mem *buffer,
                                           size_t *offset) {
    TF_REQUIRE(memory);
    TF_REQUIRE(buffer);
    TF_REQUIRE(offset);
    TF_TRY(require_opencl(memory->engine));
    *buffer = memory->place.buffer;
    *offset = memory->place.offset;
    return TFOLD_SUCCESS;
}

tfold_status_t tfold_ocl_primitive_execute(const tfold_primitive_t *primitive,
                                           tfold_stream_t *stream, int nargs,
                                           const tfold_exec_arg_t *args, int wait_count,
                                           const cl_event *wait_list, cl_event *done) {
    if (done) *done = NULL;
    TF_REQUIRE(primitive);
    TF_REQUIRE(stream);
    TF_TRY(require_opencl(stream->engine));
    if (wait_count < 0 || (wait_count > 0 && !wait_list))
        return tf_invalid("cannot read %d events from %s", wait_count,
                          wait_list ? "a list" : "NULL");
    tf_call_t call = {.wait_count = wait_count, .wait_list = wait_list, .done = done};
    return tf_execute((const tf_recipe_t *)primitive, stream, nargs, args, &call);
}
