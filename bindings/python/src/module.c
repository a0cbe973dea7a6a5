/* The module's table of functions. */
#include "core.h"

static PyObject *core_version(PyObject *module, PyObject *unused) {
    (void)module, (void)unused;
    return PyUnicode_FromString(tfold_version());
}

static PyMethodDef functions[] = {
    {"version", core_version, METH_NOARGS, NULL},
    {"count_devices", core_count_devices, METH_VARARGS, NULL},
    {"create_engine", core_create_engine, METH_VARARGS, NULL},
    {"create_queue", core_create_queue, METH_O, NULL},
    {"allocate", core_allocate, METH_VARARGS, NULL},
    {"write", core_write, METH_VARARGS, NULL},
    {"read", core_read, METH_VARARGS, NULL},
    {"create_reduction", core_create_reduction, METH_VARARGS, NULL},
    {"reduce", (PyCFunction)(void (*)(void))core_reduce, METH_FASTCALL, NULL},
    {"scatter", core_scatter, METH_VARARGS, NULL},
    {"prepare", core_prepare, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "tfold._core",
                                 .m_methods = functions};

PyMODINIT_FUNC PyInit__core(void) { return PyModuleDef_Init(&definition); }
