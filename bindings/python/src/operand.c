/* Operands. The caller names the element type, because NumPy has no buffer format for bfloat16. */
#include "core.h"

#include <limits.h>
#include <string.h>

#include <dlpack/dlpack.h>

static bool set_rank(operand_t *operand, Py_ssize_t ndims) {
    if (ndims > TFOLD_MAX_NDIMS) {
        PyErr_Format(PyExc_ValueError, "a tensor can have at most %d axes, not %zd",
                     TFOLD_MAX_NDIMS, ndims);
        return false;
    }
    operand->ndims = (int)ndims;
    return true;
}

static bool check_element_size(const operand_t *operand, Py_ssize_t bytes) {
    if ((size_t)bytes == tfold_data_type_size(operand->type)) return true;
    PyErr_Format(PyExc_TypeError, "elements of %zd bytes cannot be %s", bytes,
                 tfold_data_type_name(operand->type));
    return false;
}

static bool open_buffer(operand_t *operand, bool writable) {
    Py_buffer *buffer = &operand->buffer;
    if (PyObject_GetBuffer(operand->handle, buffer, writable ? PyBUF_STRIDED : PyBUF_STRIDED_RO) ||
        !set_rank(operand, buffer->ndim) || !check_element_size(operand, buffer->itemsize))
        return false;
    for (int axis = 0; axis < buffer->ndim; axis++) {
        if (buffer->len && buffer->shape[axis] > 1 && buffer->strides[axis] % buffer->itemsize) {
            PyErr_Format(PyExc_ValueError, "a stride of %zd bytes is no multiple of %zd",
                         buffer->strides[axis], buffer->itemsize);
            return false;
        }
        operand->dims[axis] = buffer->shape[axis];
        operand->strides[axis] = buffer->strides[axis] / buffer->itemsize;
    }
    operand->data = buffer->buf;
    return true;
}

/* The capsule is borrowed and not consumed, so its own destructor releases the tensor. */
static bool open_dlpack(operand_t *operand) {
    const DLManagedTensor *managed = PyCapsule_GetPointer(operand->handle, "dltensor");
    if (!managed) return false;
    const DLTensor *tensor = &managed->dl_tensor;
    if (!set_rank(operand, tensor->ndim) ||
        !check_element_size(operand, tensor->dtype.bits / CHAR_BIT))
        return false;
    operand->is_row_major = !tensor->strides;
    for (int axis = 0; axis < tensor->ndim; axis++) {
        operand->dims[axis] = tensor->shape[axis];
        if (tensor->strides) operand->strides[axis] = tensor->strides[axis];
    }
    operand->data = tensor->data ? (char *)tensor->data + tensor->byte_offset : NULL;
    return true;
}

static bool open_memory(operand_t *operand) {
    const tfold_layout_t *layout =
        tfold_memory_desc_get_layout(tfold_memory_get_memory_desc(operand->memory));
    operand->is_row_major = true;
    operand->ndims = layout->ndims;
    memcpy(operand->dims, layout->dims, sizeof operand->dims);
    return true;
}

static bool open_shape(operand_t *operand) {
    if (!set_rank(operand, PyTuple_Size(operand->handle))) return false;
    operand->is_row_major = true;
    for (int axis = 0; axis < operand->ndims; axis++) {
        operand->dims[axis] = PyLong_AsLongLong(PyTuple_GetItem(operand->handle, axis));
        if (PyErr_Occurred()) return false;
    }
    return true;
}

bool operand_open(operand_t *operand, bool writable) {
    if (PyObject_CheckBuffer(operand->handle)) return open_buffer(operand, writable);
    if (PyTuple_Check(operand->handle)) return open_shape(operand);
    operand->memory = memory_in(operand->handle);
    return operand->memory ? open_memory(operand) : open_dlpack(operand);
}

void operand_close(operand_t *operand) { PyBuffer_Release(&operand->buffer); }

bool operand_restore_axes(operand_t *operand, unsigned axes) {
    int from = operand->ndims;
    if (!set_rank(operand, from + __builtin_popcount(axes))) return false;
    for (int axis = operand->ndims - 1; axis >= 0; axis--) {
        const bool is_kept = !(axes >> axis & 1U) && from > 0;
        from -= is_kept;
        operand->dims[axis] = is_kept ? operand->dims[from] : 1;
        operand->strides[axis] = is_kept ? operand->strides[from] : 1;
    }
    return true;
}

void operand_describe(const operand_t *operand, call_t *call, int arg) {
    call_describe(call, arg, operand->type, operand->ndims, operand->dims,
                  operand->is_row_major ? NULL : operand->strides);
}

void operand_pass(const operand_t *operand, call_t *call, int arg) {
    operand_describe(operand, call, arg);
    if (operand->memory)
        call_bind_view(call, arg, operand->memory);
    else
        call_bind(call, arg, operand->data);
}
