/* Queues and their commands. */
#include <stdlib.h>
#include <string.h>

#include "gpu/runtime/program.h"

static tfold_status_t query(cl_command_queue queue, cl_command_queue_info what, size_t size,
                            void *value) {
    return tf_cl_check(tf_cl.GetCommandQueueInfo(queue, what, size, value, NULL),
                       "query the queue");
}

tfold_status_t tf_queue_open(tf_queue_t *queue, const tf_device_t *device,
                             cl_command_queue host_queue) {
    *queue = (tf_queue_t){.queue = host_queue};
    if (!host_queue) {
        cl_int error;
        queue->queue = tf_cl.CreateCommandQueue(device->context, device->id, 0, &error);
        return tf_cl_check(error, "create a queue");
    }
    cl_context context;
    cl_device_id id;
    cl_command_queue_properties properties;
    TF_TRY(query(host_queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context));
    TF_TRY(query(host_queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &id));
    TF_TRY(query(host_queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties));
    if (context != device->context || id != device->id)
        return tf_invalid("the queue belongs to another context or device than the engine");
    queue->out_of_order = (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0;
    return tf_cl_check(tf_cl.RetainCommandQueue(host_queue), "retain the queue");
}

void tf_queue_close(tf_queue_t *queue) {
    if (queue->last) tf_cl.ReleaseEvent(queue->last);
    tf_cl.ReleaseCommandQueue(queue->queue);
}

/* The last three arguments of each command. An in-order queue needs no events. */
#define CHAINED(queue, event)                                                                      \
    (queue)->last != NULL, (queue)->last ? &(queue)->last : NULL,                                  \
        (queue)->out_of_order ? (event) : NULL

static tfold_status_t chain(tf_queue_t *queue, cl_int error, const cl_event *event,
                            const char *what) {
    TF_TRY(tf_cl_check(error, what));
    if (queue->last) tf_cl.ReleaseEvent(queue->last);
    queue->last = *event;
    return TFOLD_SUCCESS;
}

tfold_status_t tf_queue_launch(tf_queue_t *queue, const tf_dispatch_t *dispatch) {
    cl_kernel kernel = dispatch->program->kernel;
    const size_t items = dispatch->groups * dispatch->group_size;
    cl_event event = NULL;
    pthread_mutex_lock(&dispatch->program->lock);
    cl_int error = tf_cl.SetKernelArg(kernel, 0, dispatch->values_bytes, dispatch->values);
    for (int i = 0; error == CL_SUCCESS && i < dispatch->buffer_count; i++)
        error = tf_cl.SetKernelArg(kernel, (cl_uint)i + 1, sizeof(cl_mem), &dispatch->buffers[i]);
    if (error == CL_SUCCESS)
        error = tf_cl.EnqueueNDRangeKernel(queue->queue, kernel, 1, NULL, &items,
                                           &dispatch->group_size, CHAINED(queue, &event));
    pthread_mutex_unlock(&dispatch->program->lock);
    return chain(queue, error, &event, "launch a kernel");
}

tfold_status_t tf_queue_fill(tf_queue_t *queue, tf_place_t to, size_t size, unsigned char byte) {
    cl_event event = NULL;
    const cl_int error = tf_cl.EnqueueFillBuffer(queue->queue, to.buffer, &byte, 1, to.offset, size,
                                                 CHAINED(queue, &event));
    return chain(queue, error, &event, "fill a buffer");
}

tfold_status_t tf_queue_write(tf_queue_t *queue, tf_place_t to, size_t size, const void *data) {
    cl_event event = NULL;
    const cl_int error = tf_cl.EnqueueWriteBuffer(queue->queue, to.buffer, CL_TRUE, to.offset, size,
                                                  data, CHAINED(queue, &event));
    return chain(queue, error, &event, "write a buffer");
}

tfold_status_t tf_queue_read(tf_queue_t *queue, tf_place_t from, size_t size, void *data) {
    cl_event event = NULL;
    const cl_int error = tf_cl.EnqueueReadBuffer(queue->queue, from.buffer, CL_TRUE, from.offset,
                                                 size, data, CHAINED(queue, &event));
    return chain(queue, error, &event, "read a buffer");
}

tfold_status_t tf_queue_await(tf_queue_t *queue, int count, const cl_event *events) {
    cl_event few[16],
        *all = count < TF_COUNT_OF(few) ? few : malloc(((size_t)count + 1) * sizeof(cl_event));
    if (!all) return tf_no_memory("a wait list");
    memcpy(all, events, (size_t)count * sizeof(cl_event));
    all[count] = queue->last;
    cl_event event = NULL;
    const cl_int error = tf_cl.EnqueueMarkerWithWaitList(
        queue->queue, (cl_uint)count + (queue->last != NULL), all, &event);
    if (all != few) free(all);
    return chain(queue, error, &event, "wait for the host's events");
}

tfold_status_t tf_queue_mark(tf_queue_t *queue, cl_event *event) {
    if (!queue->last)
        return tf_cl_check(tf_cl.EnqueueMarkerWithWaitList(queue->queue, 0, NULL, event),
                           "enqueue a marker");
    TF_TRY(tf_cl_check(tf_cl.RetainEvent(queue->last), "retain an event"));
    *event = queue->last;
    return TFOLD_SUCCESS;
}

tfold_status_t tf_queue_finish(tf_queue_t *queue) {
    return tf_cl_check(tf_cl.Finish(queue->queue), "finish the queue");
}
