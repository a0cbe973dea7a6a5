/* Memory on a device, and copies to and from it. */
#include "core.h"

PyObject *core_allocate(PyObject *module, PyObject *args) {
    (void)module;
    const queue_t *queue;
    operand_t shape = {0};
    if (!PyArg_ParseTuple(args, "O&O!O&", to_queue, &queue, &PyTuple_Type, &shape.handle, to_type,
                          &shape.type) ||
        !operand_open(&shape, false))
        return NULL;
    call_t call;
    call_begin(&call, queue->engine);
    operand_describe(&shape, &call, TFOLD_ARG_DST);
    call_bind(&call, TFOLD_ARG_DST, TFOLD_MEMORY_ALLOCATE);
    tfold_memory_t *memory = call.memory[TFOLD_ARG_DST];
    call.memory[TFOLD_ARG_DST] = NULL;
    return wrap_memory(call_end(&call), memory);
}

static PyObject *transfer(PyObject *args, bool to_device) {
    const queue_t *queue;
    PyObject *capsule;
    Py_buffer host;
    if (!PyArg_ParseTuple(args, to_device ? "O&Oy*" : "O&Ow*", to_queue, &queue, &capsule, &host))
        return NULL;
    tfold_memory_t *memory = memory_in(capsule);
    PyThreadState *thread = PyEval_SaveThread();
    const tfold_status_t status =
        to_device ? tfold_memory_write(memory, queue->stream, 0, (size_t)host.len, host.buf)
                  : tfold_memory_read(memory, queue->stream, 0, (size_t)host.len, host.buf);
    PyObject *result = resume(thread, status);
    PyBuffer_Release(&host);
    return result;
}

PyObject *core_write(PyObject *module, PyObject *args) {
    (void)module;
    return transfer(args, true);
}

PyObject *core_read(PyObject *module, PyObject *args) {
    (void)module;
    return transfer(args, false);
}
