/* tfold._core, the C half of the Python package. tfold/_core.pyi describes its functions. */
#ifndef TFOLD_PYTHON_CORE_H
#define TFOLD_PYTHON_CORE_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <stdbool.h>

#include "call.h"

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

/* ---- words.c: converters for "O&" from a name to an int ---- */

int to_type(PyObject *name, void *value);
int to_reduction(PyObject *name, void *value);
int to_scatter_reduce(PyObject *name, void *value);
int to_scatter_kind(PyObject *name, void *value);
int to_init(PyObject *name, void *value);
int to_bounds(PyObject *name, void *value);
int to_engine_kind(PyObject *name, void *value);

/* ---- handles.c: the library's objects, in capsules ---- */

typedef struct {
    tfold_engine_t *engine;
    tfold_stream_t *stream;
} queue_t;

/* Raises the library's latest error, and returns NULL. */
PyObject *raise_status(tfold_status_t status);
/* Takes the GIL back, and returns None or raises. */
PyObject *resume(PyThreadState *thread, tfold_status_t status);
/* Takes over `memory`, or raises for a failed `status`. */
PyObject *wrap_memory(tfold_status_t status, tfold_memory_t *memory);
/* NULL, with no exception, for anything but a capsule of wrap_memory(). */
tfold_memory_t *memory_in(PyObject *object);
/* A converter to a `const queue_t *`. */
int to_queue(PyObject *capsule, void *queue);
/* Runs a planned call and waits, so that a bad index is reported by the call that met it. */
void queue_run(const queue_t *queue, call_t *call);

PyObject *core_count_devices(PyObject *module, PyObject *args);
PyObject *core_create_engine(PyObject *module, PyObject *args);
PyObject *core_create_queue(PyObject *module, PyObject *engine);

/* ---- operand.c: a tensor's shape, strides and data, whoever holds them ---- */

typedef struct {
    /* From the caller. */
    PyObject *handle;
    int type;

    int ndims;
    tfold_dim_t dims[TFOLD_MAX_NDIMS], strides[TFOLD_MAX_NDIMS];
    bool is_row_major;
    void *data;
    const tfold_memory_t *memory;
    Py_buffer buffer;
} operand_t;

/* Reads `handle`: a buffer, a DLPack capsule, a memory capsule, or a tuple of extents, which has no
 * data. On false an exception is set. Either way, operand_close() must follow. */
bool operand_open(operand_t *operand, bool writable);
void operand_close(operand_t *operand);
/* Puts back, with extent 1, the axes in the bit mask `axes`. */
bool operand_restore_axes(operand_t *operand, unsigned axes);
void operand_describe(const operand_t *operand, call_t *call, int arg);
/* Describes the operand, and binds its data. */
void operand_pass(const operand_t *operand, call_t *call, int arg);

/* ---- transfer.c, reduce.c, scatter.c ---- */

PyObject *core_allocate(PyObject *module, PyObject *args);
PyObject *core_write(PyObject *module, PyObject *args);
PyObject *core_read(PyObject *module, PyObject *args);
PyObject *core_create_reduction(PyObject *module, PyObject *args);
PyObject *core_reduce(PyObject *module, PyObject *const *args, Py_ssize_t count);
PyObject *core_scatter(PyObject *module, PyObject *args);
PyObject *core_prepare(PyObject *module, PyObject *args);

#endif
