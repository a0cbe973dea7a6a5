/* Queues and their commands. */
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "gpu/runtime/buffer.h"
#include "common/float_mode.h"
#include "gpu/runtime/program.h"

#define POLLS 1000
#define POLL_NANOSECONDS 100000

static tfold_status_t query(cl_command_queue queue, cl_command_queue_info what, size_t size,
                            void *value) {
    return tf_cl_check(tf_cl.GetCommandQueueInfo(queue, what, size, value, NULL),
                       "query the queue");
}

tfold_status_t tf_queue_open(tf_queue_t *queue, const tf_device_t *device,
                             cl_command_queue host_queue) {
    TF_IN_DEFAULT_MODE;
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

static void set_last(tf_queue_t *queue, cl_event event) {
    if (queue->last) tf_cl.ReleaseEvent(queue->last);
    queue->last = event;
}

void tf_queue_close(tf_queue_t *queue) {
    TF_IN_DEFAULT_MODE;
    set_last(queue, NULL);
    tf_cl.ReleaseCommandQueue(queue->queue);
}

/* The last three arguments of each command. An in-order queue needs no events. */
#define CHAINED(queue, event)                                                                      \
    (queue)->last != NULL, (queue)->last ? &(queue)->last : NULL,                                  \
        (queue)->out_of_order ? (event) : NULL

static tfold_status_t chain(tf_queue_t *queue, cl_int error, const cl_event *event,
                            const char *what) {
    /* A command that failed would fail all that are chained to it, for ever. */
    if (error == CL_SUCCESS || error == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
        set_last(queue, *event);
    return tf_cl_check(error, what);
}

static cl_int set_buffer(cl_kernel kernel, cl_uint position, const tf_buffer_t *buffer) {
    if (buffer && buffer->shared)
        return tf_cl.SetKernelArgSVMPointer(kernel, position, buffer->shared);
    return tf_cl.SetKernelArg(kernel, position, sizeof(cl_mem),
                              &(cl_mem){buffer ? buffer->mem : NULL});
}

tfold_status_t tf_queue_launch(tf_queue_t *queue, const tf_dispatch_t *dispatch) {
    TF_IN_DEFAULT_MODE;
    cl_kernel kernel = dispatch->program->kernel;
    const size_t items = dispatch->groups * dispatch->group_size;
    cl_event event = NULL;
    pthread_mutex_lock(&dispatch->program->lock);
    cl_int error = tf_cl.SetKernelArg(kernel, 0, dispatch->values_bytes, dispatch->values);
    for (int i = 0; error == CL_SUCCESS && i < dispatch->buffer_count; i++)
        error = set_buffer(kernel, (cl_uint)i + 1, dispatch->buffers[i]);
    if (error == CL_SUCCESS)
        error = tf_cl.EnqueueNDRangeKernel(queue->queue, kernel, 1, NULL, &items,
                                           &dispatch->group_size, CHAINED(queue, &event));
    pthread_mutex_unlock(&dispatch->program->lock);
    return chain(queue, error, &event, "launch a kernel");
}

tfold_status_t tf_queue_fill(tf_queue_t *queue, tf_place_t to, size_t size, unsigned char byte) {
    TF_IN_DEFAULT_MODE;
    const tf_buffer_t *buffer = to.buffer;
    cl_event event = NULL;
    const cl_int error = buffer->shared
                             ? tf_cl.EnqueueSVMMemFill(queue->queue, buffer->shared + to.offset,
                                                       &byte, 1, size, CHAINED(queue, &event))
                             : tf_cl.EnqueueFillBuffer(queue->queue, buffer->mem, &byte, 1,
                                                       to.offset, size, CHAINED(queue, &event));
    return chain(queue, error, &event, "fill a buffer");
}

static tfold_status_t copy_shared(tf_queue_t *queue, void *to, const void *from, size_t size) {
    cl_event event = NULL;
    const cl_int error =
        tf_cl.EnqueueSVMMemcpy(queue->queue, CL_TRUE, to, from, size, CHAINED(queue, &event));
    return chain(queue, error, &event, "copy shared virtual memory");
}

tfold_status_t tf_queue_write(tf_queue_t *queue, tf_place_t to, size_t size, const void *data) {
    TF_IN_DEFAULT_MODE;
    const tf_buffer_t *buffer = to.buffer;
    if (buffer->shared) return copy_shared(queue, buffer->shared + to.offset, data, size);
    cl_event event = NULL;
    const cl_int error = tf_cl.EnqueueWriteBuffer(queue->queue, buffer->mem, CL_TRUE, to.offset,
                                                  size, data, CHAINED(queue, &event));
    return chain(queue, error, &event, "write a buffer");
}

tfold_status_t tf_queue_read(tf_queue_t *queue, tf_place_t from, size_t size, void *data) {
    TF_IN_DEFAULT_MODE;
    const tf_buffer_t *buffer = from.buffer;
    if (buffer->shared) return copy_shared(queue, data, buffer->shared + from.offset, size);
    cl_event event = NULL;
    const cl_int error = tf_cl.EnqueueReadBuffer(queue->queue, buffer->mem, CL_TRUE, from.offset,
                                                 size, data, CHAINED(queue, &event));
    return chain(queue, error, &event, "read a buffer");
}

tfold_status_t tf_queue_await(tf_queue_t *queue, int count, const cl_event *events) {
    TF_IN_DEFAULT_MODE;
    enum { FEW = 16 };
    cl_event few[FEW], *all = count < FEW ? few : malloc(((size_t)count + 1) * sizeof(cl_event));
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
    TF_IN_DEFAULT_MODE;
    if (!queue->last)
        return tf_cl_check(tf_cl.EnqueueMarkerWithWaitList(queue->queue, 0, NULL, event),
                           "enqueue a marker");
    TF_TRY(tf_cl_check(tf_cl.RetainEvent(queue->last), "retain an event"));
    *event = queue->last;
    return TFOLD_SUCCESS;
}

tfold_status_t tf_queue_finish(tf_queue_t *queue) {
    TF_IN_DEFAULT_MODE;
    const cl_int error = !queue->out_of_order ? tf_cl.Finish(queue->queue)
                         : queue->last        ? tf_cl.WaitForEvents(1, &queue->last)
                                              : CL_SUCCESS;
    return chain(queue, error, &(cl_event){NULL}, "wait for the queue");
}

bool tf_queue_finishes_soon(tf_queue_t *queue) {
    TF_IN_DEFAULT_MODE;
    cl_event event;
    if (tf_queue_mark(queue, &event) != TFOLD_SUCCESS) return false;
    cl_int state = CL_QUEUED, error = tf_cl.Flush(queue->queue);
    for (int poll = 0; poll < POLLS && error == CL_SUCCESS && state > CL_COMPLETE; poll++) {
        if (poll) nanosleep(&(struct timespec){.tv_nsec = POLL_NANOSECONDS}, NULL);
        error = tf_cl.GetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state,
                                   NULL);
    }
    tf_cl.ReleaseEvent(event);
    return state == CL_COMPLETE;
}
