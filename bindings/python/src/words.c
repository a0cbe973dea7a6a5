/* The names that Python uses for the library's enumerations. */
#include "core.h"

#include <stdio.h>
#include <string.h>

/* `names` is indexed by value, and may have gaps. */
static int look_up(const char *what, const char *const *names, int count, PyObject *name,
                   int *value) {
    const char *text = PyUnicode_Check(name) ? PyUnicode_AsUTF8AndSize(name, NULL) : "";
    if (!text) return 0;
    for (*value = 0; *value < count; ++*value)
        if (names[*value] && strcmp(names[*value], text) == 0) return 1;
    char choices[256] = "";
    for (int i = 0, length = 0; i < count; i++)
        if (names[i])
            length += snprintf(choices + length, sizeof choices - (size_t)length, "%s%s",
                               length ? ", " : "", names[i]);
    PyErr_Format(PyExc_ValueError, "%s must be one of %s, not %R", what, choices, name);
    return 0;
}

int to_type(PyObject *name, void *value) {
    static const char *const names[] = {
        [TFOLD_F64] = "float64",   [TFOLD_F32] = "float32", [TFOLD_F16] = "float16",
        [TFOLD_BF16] = "bfloat16", [TFOLD_S64] = "int64",   [TFOLD_S32] = "int32",
        [TFOLD_S16] = "int16",     [TFOLD_S8] = "int8",     [TFOLD_U64] = "uint64",
        [TFOLD_U32] = "uint32",    [TFOLD_U16] = "uint16",  [TFOLD_U8] = "uint8",
        [TFOLD_BOOLEAN] = "bool"};
    return look_up("the type", names, COUNT_OF(names), name, value);
}

int to_reduction(PyObject *name, void *value) {
    static const char *const names[] = {
        [TFOLD_ALG_SUM] = "sum",
        [TFOLD_ALG_MUL] = "prod",
        [TFOLD_ALG_MEAN] = "mean",
        [TFOLD_ALG_MIN] = "min",
        [TFOLD_ALG_MAX] = "max",
        [TFOLD_ALG_ARGMIN] = "argmin",
        [TFOLD_ALG_ARGMAX] = "argmax",
        [TFOLD_ALG_ANY] = "any",
        [TFOLD_ALG_ALL] = "all",
        [TFOLD_ALG_NORM_LP_SUM] = "vector_norm",
        [TFOLD_ALG_VARIANCE] = "var",
        [TFOLD_ALG_STDDEV] = "std",
        [TFOLD_ALG_LOGSUMEXP] = "logsumexp",
    };
    return look_up("the reduction", names, COUNT_OF(names), name, value);
}

int to_scatter_reduce(PyObject *name, void *value) {
    static const char *const names[] = {
        [TFOLD_ALG_SUM] = "sum", [TFOLD_ALG_MUL] = "mul", [TFOLD_ALG_MEAN] = "mean",
        [TFOLD_ALG_MIN] = "min", [TFOLD_ALG_MAX] = "max", [TFOLD_ALG_UPDATE] = "update",
        [TFOLD_ALG_SUB] = "sub"};
    return look_up("reduce", names, COUNT_OF(names), name, value);
}

int to_scatter_kind(PyObject *name, void *value) {
    static const char *const names[] = {
        [TFOLD_SCATTER_ELEMENTS] = "elements", [TFOLD_SCATTER_ND] = "nd"};
    return look_up("the kind of scatter", names, COUNT_OF(names), name, value);
}

int to_init(PyObject *name, void *value) {
    static const char *const names[] = {[TFOLD_INIT_INCLUDE] = "include",
                                        [TFOLD_INIT_EXCLUDE] = "exclude",
                                        [TFOLD_INIT_ZERO] = "zero",
                                        [TFOLD_INIT_NONE] = "none"};
    return look_up("init", names, COUNT_OF(names), name, value);
}

int to_bounds(PyObject *name, void *value) {
    static const char *const names[] = {
        [TFOLD_BOUNDS_ERROR] = "error", [TFOLD_BOUNDS_SKIP] = "skip"};
    return look_up("bounds", names, COUNT_OF(names), name, value);
}

int to_engine_kind(PyObject *name, void *value) {
    static const char *const names[] = {
        [TFOLD_ENGINE_CPU] = "cpu", [TFOLD_ENGINE_GPU] = "gpu", [TFOLD_ENGINE_OCL] = "ocl"};
    return look_up("the kind of engine", names, COUNT_OF(names), name, value);
}
