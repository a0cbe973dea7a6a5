/* Statuses as exceptions, and the library's objects as capsules. */
#include "core.h"

static const char engine_name[] = "tfold.engine";
static const char queue_name[] = "tfold.queue";
static const char memory_name[] = "tfold.memory";

static PyObject *exception_for(tfold_status_t status) {
    switch (status) {
    case TFOLD_OUT_OF_MEMORY: return PyExc_MemoryError;
    case TFOLD_INVALID_ARGUMENTS: return PyExc_ValueError;
    case TFOLD_UNIMPLEMENTED: return PyExc_NotImplementedError;
    case TFOLD_INDEX_OUT_OF_BOUNDS: return PyExc_IndexError;
    default: return PyExc_RuntimeError;
    }
}

PyObject *raise_status(tfold_status_t status) {
    return PyErr_Format(exception_for(status), "%s", tfold_last_error());
}

PyObject *resume(PyThreadState *thread, tfold_status_t status) {
    PyEval_RestoreThread(thread);
    return status == TFOLD_SUCCESS ? Py_NewRef(Py_None) : raise_status(status);
}

static void destroy_memory(PyObject *capsule) { tfold_memory_destroy(memory_in(capsule)); }

PyObject *wrap_memory(tfold_status_t status, tfold_memory_t *memory) {
    if (status != TFOLD_SUCCESS) return raise_status(status);
    PyObject *capsule = PyCapsule_New(memory, memory_name, destroy_memory);
    if (!capsule) tfold_memory_destroy(memory);
    return capsule;
}

tfold_memory_t *memory_in(PyObject *object) {
    return PyCapsule_IsValid(object, memory_name) ? PyCapsule_GetPointer(object, memory_name)
                                                  : NULL;
}

PyObject *core_count_devices(PyObject *module, PyObject *args) {
    (void)module;
    int kind;
    if (!PyArg_ParseTuple(args, "O&", to_engine_kind, &kind)) return NULL;
    return PyLong_FromSize_t(tfold_engine_get_count(kind));
}

static void destroy_engine(PyObject *capsule) {
    tfold_engine_destroy(PyCapsule_GetPointer(capsule, engine_name));
}

PyObject *core_create_engine(PyObject *module, PyObject *args) {
    (void)module;
    int kind;
    Py_ssize_t index;
    if (!PyArg_ParseTuple(args, "O&n", to_engine_kind, &kind, &index)) return NULL;
    tfold_engine_t *engine;
    PyThreadState *thread = PyEval_SaveThread();
    const tfold_status_t status = tfold_engine_create(&engine, kind, (size_t)index);
    PyEval_RestoreThread(thread);
    if (status != TFOLD_SUCCESS) return raise_status(status);
    PyObject *capsule = PyCapsule_New(engine, engine_name, destroy_engine);
    if (capsule) return Py_BuildValue("Ns", capsule, tfold_engine_get_name(engine));
    tfold_engine_destroy(engine);
    return NULL;
}

static void free_queue(queue_t *queue) {
    tfold_stream_destroy(queue->stream);
    PyMem_Free(queue);
}

static void destroy_queue(PyObject *capsule) {
    free_queue(PyCapsule_GetPointer(capsule, queue_name));
}

/* The stream keeps the engine alive. */
PyObject *core_create_queue(PyObject *module, PyObject *engine) {
    (void)module;
    tfold_engine_t *handle = PyCapsule_GetPointer(engine, engine_name);
    if (!handle) return NULL;
    queue_t *queue = PyMem_Malloc(sizeof *queue);
    if (!queue) return PyErr_NoMemory();
    queue->engine = handle;
    const tfold_status_t status = tfold_stream_create(&queue->stream, handle);
    PyObject *capsule = status == TFOLD_SUCCESS ? PyCapsule_New(queue, queue_name, destroy_queue)
                                                : raise_status(status);
    if (!capsule) free_queue(queue);
    return capsule;
}

int to_queue(PyObject *capsule, void *queue) {
    const queue_t **result = queue;
    *result = PyCapsule_GetPointer(capsule, queue_name);
    return *result != NULL;
}

void queue_run(const queue_t *queue, call_t *call) {
    call_run(call, queue->stream);
    if (call->status == TFOLD_SUCCESS) call->status = tfold_stream_wait(queue->stream);
}
