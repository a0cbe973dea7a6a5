/* Reductions: a request is read once, and then run on many operands without the GIL. */
#include "core.h"

static const char reduction_name[] = "tfold.reduction";

typedef struct {
    int alg, src_type, dst_type;
    unsigned dropped_axes;
    double p, correction;
    call_slot_t slot;
} reduction_t;

static void destroy_reduction(PyObject *capsule) {
    reduction_t *reduction = PyCapsule_GetPointer(capsule, reduction_name);
    call_end(&reduction->slot.call);
    PyMem_Free(reduction);
}

PyObject *core_create_reduction(PyObject *module, PyObject *args) {
    (void)module;
    reduction_t *reduction = PyMem_Calloc(1, sizeof *reduction);
    if (!reduction) return PyErr_NoMemory();
    PyObject *capsule = NULL;
    if (PyArg_ParseTuple(args, "O&O&O&Idd", to_reduction, &reduction->alg, to_type,
                         &reduction->src_type, to_type, &reduction->dst_type,
                         &reduction->dropped_axes, &reduction->p, &reduction->correction))
        capsule = PyCapsule_New(reduction, reduction_name, destroy_reduction);
    if (!capsule) PyMem_Free(reduction);
    return capsule;
}

static bool rebind(const operand_t *operand, call_t *call, int arg) {
    return call_rebind(call, arg, operand->ndims, operand->dims, operand->strides, operand->data);
}

static tfold_status_t run(const queue_t *queue, reduction_t *reduction, const operand_t *src,
                          const operand_t *dst) {
    /* A device's memory has no strides, and a kept call would keep it from being freed. */
    call_slot_t *slot = src->is_row_major || dst->is_row_major ? NULL : &reduction->slot;
    call_t spare, *call = call_take(slot, &spare);
    if (!rebind(src, call, TFOLD_ARG_SRC) || !rebind(dst, call, TFOLD_ARG_DST)) {
        call_end(call);
        call_begin(call, queue->engine);
        call_note(call, tfold_primitive_attr_set_correction(call->attr, reduction->correction));
        operand_pass(src, call, TFOLD_ARG_SRC);
        operand_pass(dst, call, TFOLD_ARG_DST);
        call_plan_reduction(call, reduction->alg, reduction->p);
    }
    queue_run(queue, call);
    return call_put(slot, call);
}

PyObject *core_reduce(PyObject *module, PyObject *const *args, Py_ssize_t count) {
    (void)module;
    if (count != 4) return PyErr_Format(PyExc_TypeError, "expected 4 arguments, got %zd", count);
    const queue_t *queue;
    reduction_t *reduction = PyCapsule_GetPointer(args[1], reduction_name);
    if (!reduction || !to_queue(args[0], &queue)) return NULL;
    operand_t src = {.handle = args[2], .type = reduction->src_type};
    operand_t dst = {.handle = args[3], .type = reduction->dst_type};
    PyObject *result = NULL;
    if (operand_open(&src, false) && operand_open(&dst, true) &&
        operand_restore_axes(&dst, reduction->dropped_axes)) {
        PyThreadState *thread = PyEval_SaveThread();
        result = resume(thread, run(queue, reduction, &src, &dst));
    }
    operand_close(&src);
    operand_close(&dst);
    return result;
}
