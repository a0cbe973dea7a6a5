/* The OpenCL engine and its streams. */
#include "gpu/engine.h"

#include <stdlib.h>

#include "gpu/objects.h"
#include "plan/gpu/launch.h"

static tf_device_t *device_of(tfold_engine_t *engine) {
    return &((tf_gpu_engine_t *)engine)->device;
}
static tf_queue_t *queue_of(tfold_stream_t *stream) { return &((tf_gpu_stream_t *)stream)->queue; }

static void destroy_engine(tfold_engine_t *engine) {
    tf_device_close(device_of(engine));
    free(engine);
}

static tfold_status_t allocate(tfold_engine_t *engine, size_t size, void **buffer) {
    return tf_buffer_create(device_of(engine), size, NULL, buffer);
}

tfold_status_t tf_gpu_stream_open(tfold_engine_t *engine, cl_command_queue queue,
                                  tfold_stream_t **stream) {
    const tf_stream_state_t state = {.status.position = -1};
    tf_gpu_stream_t *opened = calloc(1, sizeof *opened);
    if (!opened) return tf_no_memory("a stream");
    tfold_status_t status =
        tf_buffer_create(device_of(engine), sizeof state, &state, &opened->state);
    if (status == TFOLD_SUCCESS) status = tf_queue_open(&opened->queue, device_of(engine), queue);
    if (status == TFOLD_SUCCESS) {
        *stream = &opened->base;
        return status;
    }
    if (opened->state) tf_buffer_release(opened->state);
    free(opened);
    return status;
}

static tfold_status_t create_stream(tfold_engine_t *engine, tfold_stream_t **stream) {
    return tf_gpu_stream_open(engine, NULL, stream);
}

static void destroy_stream(tfold_stream_t *stream) {
    tf_queue_close(queue_of(stream));
    tf_buffer_release(((tf_gpu_stream_t *)stream)->state);
    free(stream);
}

static tfold_status_t wait_for(tfold_stream_t *base) {
    tf_gpu_stream_t *stream = (tf_gpu_stream_t *)base;
    if (!stream->may_have_report) return tf_queue_finish(&stream->queue);
    const tf_place_t place = {stream->state, offsetof(tf_stream_state_t, status)};
    tfold_index_status_t status;
    TF_TRY(tf_queue_read(&stream->queue, place, sizeof status, &status));
    if (status.position >= 0)
        TF_TRY(tf_queue_fill(&stream->queue, place, sizeof status.position, 0xff));
    stream->may_have_report = false;
    return tf_report_index(&status);
}

static bool drain(tfold_stream_t *stream, const tf_call_t *next) {
    tf_queue_t *queue = queue_of(stream);
    if (!next) return tf_queue_finish(queue) == TFOLD_SUCCESS;
    if (next->wait_count > 0 &&
        tf_queue_await(queue, next->wait_count, next->wait_list) != TFOLD_SUCCESS)
        return false;
    return tf_queue_finishes_soon(queue);
}

static tfold_status_t write_bytes(tfold_stream_t *stream, tf_place_t to, size_t size,
                                  const void *data) {
    return tf_queue_write(queue_of(stream), to, size, data);
}

static tfold_status_t read_bytes(tfold_stream_t *stream, tf_place_t from, size_t size, void *data) {
    return tf_queue_read(queue_of(stream), from, size, data);
}

static const tf_engine_ops_t ops = {.destroy = destroy_engine,
                                    .allocate = allocate,
                                    .deallocate = tf_buffer_release,
                                    .create_stream = create_stream,
                                    .destroy_stream = destroy_stream,
                                    .wait = wait_for,
                                    .write = write_bytes,
                                    .read = read_bytes,
                                    .build = tf_gpu_build,
                                    .release = tf_gpu_release,
                                    .run = tf_gpu_run,
                                    .load = tf_gpu_load,
                                    .save = tf_gpu_save,
                                    .drain = drain};

tfold_status_t tf_gpu_engine_open(tfold_engine_t **engine, cl_device_id device,
                                  cl_context context) {
    tf_gpu_engine_t *opened = malloc(sizeof *opened);
    if (!opened) return tf_no_memory("an engine");
    *opened = (tf_gpu_engine_t){.base = {.ops = &ops, .references = 1}};
    const tfold_status_t status = tf_device_open(&opened->device, device, context, &opened->base);
    if (status == TFOLD_SUCCESS)
        *engine = &opened->base;
    else
        free(opened);
    return status;
}

size_t tf_gpu_engine_count(tfold_engine_kind_t kind) {
    size_t count;
    (void)tf_device_find(kind, 0, NULL, &count);
    return count;
}

tfold_status_t tf_gpu_engine_create(tfold_engine_t **engine, tfold_engine_kind_t kind,
                                    size_t index) {
    cl_device_id device = NULL;
    size_t count;
    TF_TRY(tf_device_find(kind, index, &device, &count));
    if (index >= count)
        return tf_fail(TFOLD_UNSUPPORTED_DEVICE,
                       "no OpenCL %s %zu: the installed drivers offer %zu",
                       kind == TFOLD_ENGINE_GPU ? "GPU" : "device", index, count);
    return tf_gpu_engine_open(engine, device, NULL);
}
