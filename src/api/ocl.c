/* tfold_ocl.h. */
#include "api/handles.h"
#include "common/log.h"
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
    TF_TRY(tf_gpu_engine_open(engine, device, context));
    (*engine)->verbosity = tf_log_verbosity();
    return TFOLD_SUCCESS;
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

static tfold_status_t begin_memory(tfold_memory_t **memory, const tfold_memory_desc_t *md,
                                   const tfold_engine_t *engine) {
    if (memory) *memory = NULL;
    if (!memory || !md || !engine)
        return tf_invalid("`%s` is NULL where a memory is created", !memory ? "memory"
                                                                    : !md   ? "md"
                                                                            : "engine");
    TF_TRY(require_opencl(engine));
    return tf_memory_check_fit(md, md->origin, md->size);
}

/* OpenCL has no empty buffers, so an empty tensor needs none. */
static tfold_status_t create_without_data(tfold_memory_t **memory, const tfold_memory_desc_t *md,
                                          tfold_engine_t *engine, const char *missing) {
    if (md->size) return tf_invalid("`%s` is NULL for %s", missing, tf_md_label(md).text);
    return tf_memory_wrap(memory, md, engine, (tf_place_t){0}, NULL);
}

tfold_status_t tfold_ocl_memory_create(tfold_memory_t **memory, const tfold_memory_desc_t *md,
                                       tfold_engine_t *engine, cl_mem buffer, size_t offset) {
    TF_TRY(begin_memory(memory, md, engine));
    if (!buffer) return create_without_data(memory, md, engine, "buffer");
    size_t size;
    tf_place_t place = {.offset = offset};
    TF_TRY(tf_buffer_adopt(device_of(engine), buffer, &place, &size));
    const tfold_status_t status = tf_memory_check_fit(md, offset, size);
    if (status == TFOLD_SUCCESS)
        return tf_memory_wrap(memory, md, engine, place, tf_buffer_release);
    tf_buffer_release(place.buffer);
    return status;
}

tfold_status_t tfold_ocl_memory_create_svm(tfold_memory_t **memory, const tfold_memory_desc_t *md,
                                           tfold_engine_t *engine, void *pointer) {
    TF_TRY(begin_memory(memory, md, engine));
    if (!pointer) return create_without_data(memory, md, engine, "pointer");
    tf_place_t place = {.offset = md->origin};
    TF_TRY(tf_buffer_share(device_of(engine), (char *)pointer - md->origin, &place.buffer));
    return tf_memory_wrap(memory, md, engine, place, tf_buffer_release);
}

tfold_status_t tfold_ocl_memory_get_buffer(const tfold_memory_t *memory, cl_mem *buffer,
                                           size_t *offset) {
    TF_REQUIRE(memory);
    TF_REQUIRE(buffer);
    TF_REQUIRE(offset);
    TF_TRY(require_opencl(memory->engine));
    const tf_place_t place = memory->place;
    if (place.buffer && !tf_buffer_mem(place.buffer))
        return tf_invalid("the memory is shared virtual memory, which has no cl_mem");
    *buffer = place.buffer ? tf_buffer_mem(place.buffer) : NULL;
    *offset = place.offset;
    return TFOLD_SUCCESS;
}

tfold_status_t tfold_ocl_memory_get_svm_pointer(const tfold_memory_t *memory, void **pointer) {
    TF_REQUIRE(memory);
    TF_REQUIRE(pointer);
    TF_TRY(require_opencl(memory->engine));
    const tf_place_t place = memory->place;
    if (place.buffer && !tf_buffer_shared(place.buffer))
        return tf_invalid("the memory is a cl_mem, not shared virtual memory");
    *pointer = place.buffer ? tf_buffer_shared(place.buffer) + place.offset : NULL;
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
