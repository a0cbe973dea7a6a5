/* Buffers: the library's own, the host's, and the host's shared virtual memory. */
#include "common/float_mode.h"
#include "gpu/runtime/buffer.h"

#include <stdlib.h>

/* Takes over the reference to `value.mem`. */
static tfold_status_t publish(tf_buffer_t value, void **buffer) {
    tf_buffer_t *copy = malloc(sizeof *copy);
    if (!copy) {
        if (value.mem) tf_cl.ReleaseMemObject(value.mem);
        return tf_no_memory("a buffer");
    }
    *copy = value;
    *buffer = copy;
    return TFOLD_SUCCESS;
}

tfold_status_t tf_buffer_create(const tf_device_t *device, size_t size, const void *contents,
                                void **buffer) {
    TF_IN_DEFAULT_MODE;
    if (size > device->max_buffer_bytes)
        return tf_fail(TFOLD_OUT_OF_MEMORY,
                       "a buffer of %zu bytes exceeds the device's limit of %zu", size,
                       device->max_buffer_bytes);
    cl_int error;
    const cl_mem_flags flags = CL_MEM_READ_WRITE | (contents ? CL_MEM_COPY_HOST_PTR : 0);
    cl_mem mem = tf_cl.CreateBuffer(device->context, flags, size, (void *)contents, &error);
    TF_TRY(tf_cl_check(error, "allocate a buffer"));
    return publish((tf_buffer_t){.window.space = mem, .mem = mem}, buffer);
}

static tfold_status_t query(cl_mem mem, cl_mem_info what, size_t size, void *value) {
    return tf_cl_check(tf_cl.GetMemObjectInfo(mem, what, size, value, NULL), "query the buffer");
}

tfold_status_t tf_buffer_adopt(const tf_device_t *device, cl_mem mem, tf_place_t *place,
                               size_t *size) {
    TF_IN_DEFAULT_MODE;
    cl_context context;
    cl_mem parent;
    size_t start;
    TF_TRY(query(mem, CL_MEM_CONTEXT, sizeof(cl_context), &context));
    if (context != device->context) return tf_invalid("the buffer belongs to another context");
    TF_TRY(query(mem, CL_MEM_SIZE, sizeof *size, size));
    /* Sub-buffers do not nest. */
    TF_TRY(query(mem, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem), &parent));
    TF_TRY(query(mem, CL_MEM_OFFSET, sizeof start, &start));
    if (parent) mem = parent;
    place->offset += start;
    TF_TRY(tf_cl_check(tf_cl.RetainMemObject(mem), "retain the buffer"));
    return publish((tf_buffer_t){.window.space = mem, .mem = mem}, &place->buffer);
}

tfold_status_t tf_buffer_share(const tf_device_t *device, void *pointer, void **buffer) {
    if (!device->has_svm)
        return tf_fail(TFOLD_UNSUPPORTED_DEVICE, "the device has no shared virtual memory");
    return publish((tf_buffer_t){.window.start = (uintptr_t)pointer, .shared = pointer}, buffer);
}

cl_mem tf_buffer_mem(const void *buffer) { return ((const tf_buffer_t *)buffer)->mem; }

char *tf_buffer_shared(const void *buffer) { return ((const tf_buffer_t *)buffer)->shared; }

void tf_buffer_release(void *buffer) {
    TF_IN_DEFAULT_MODE;
    if (tf_buffer_mem(buffer)) tf_cl.ReleaseMemObject(tf_buffer_mem(buffer));
    free(buffer);
}
