/* Scatters. The library plans and computes without the GIL. */
#include "core.h"

/* What a scatter and the preparation of its indices have in common. */
typedef struct {
    const queue_t *queue;
    int kind, axis, bounds;
    operand_t indices, updates, dst;
} scatter_t;

static bool open_scatter(scatter_t *scatter) {
    return operand_open(&scatter->indices, false) && operand_open(&scatter->updates, false) &&
           operand_open(&scatter->dst, true);
}

static void close_scatter(scatter_t *scatter) {
    operand_close(&scatter->indices);
    operand_close(&scatter->updates);
    operand_close(&scatter->dst);
}

static void begin_scatter(call_t *call, const scatter_t *scatter, int init, bool prepared) {
    call_begin(call, scatter->queue->engine);
    call_note(call, tfold_primitive_attr_set_bounds(call->attr, scatter->bounds));
    call_note(call, tfold_primitive_attr_set_init(call->attr, init));
    call_note(call, tfold_primitive_attr_set_prepared(call->attr, prepared));
    operand_pass(&scatter->indices, call, TFOLD_ARG_INDICES);
}

static void pass_winners(call_t *call, const operand_t *winners) {
    operand_pass(winners, call, TFOLD_ARG_DST_WINNER);
    call_note(call, tfold_primitive_attr_set_output(call->attr, TFOLD_ARG_DST_WINNER,
                                                    call->md[TFOLD_ARG_DST_WINNER]));
}

PyObject *core_scatter(PyObject *module, PyObject *args) {
    (void)module;
    scatter_t scatter = {0};
    operand_t src = {0}, winners = {.type = TFOLD_S64};
    int alg, init, deterministic;
    PyObject *plan;
    if (!PyArg_ParseTuple(args, "O&O&iO&O&O&p(OO&)(OO&)(OO&)(OO&)OO", to_queue, &scatter.queue,
                          to_scatter_kind, &scatter.kind, &scatter.axis, to_bounds, &scatter.bounds,
                          to_scatter_reduce, &alg, to_init, &init, &deterministic, &src.handle,
                          to_type, &src.type, &scatter.indices.handle, to_type,
                          &scatter.indices.type, &scatter.updates.handle, to_type,
                          &scatter.updates.type, &scatter.dst.handle, to_type, &scatter.dst.type,
                          &plan, &winners.handle))
        return NULL;
    const bool has_winners = winners.handle != Py_None;
    tfold_memory_t *index_plan = memory_in(plan);
    PyObject *result = NULL;
    if (open_scatter(&scatter) && operand_open(&src, false) &&
        (!has_winners || operand_open(&winners, true))) {
        PyThreadState *thread = PyEval_SaveThread();
        call_t call;
        begin_scatter(&call, &scatter, init, index_plan != NULL);
        call.index_plan = index_plan;
        call_note(&call, tfold_primitive_attr_set_deterministic(call.attr, deterministic));
        operand_pass(&src, &call, TFOLD_ARG_SRC);
        operand_pass(&scatter.updates, &call, TFOLD_ARG_UPDATES);
        operand_pass(&scatter.dst, &call, TFOLD_ARG_DST);
        if (has_winners) pass_winners(&call, &winners);
        call_plan_scatter(&call, scatter.kind, alg, scatter.axis);
        queue_run(scatter.queue, &call);
        result = resume(thread, call_end(&call));
    }
    close_scatter(&scatter);
    operand_close(&src);
    operand_close(&winners);
    return result;
}

/* A plan serves every algorithm and type, so it is made for a float sum. */
PyObject *core_prepare(PyObject *module, PyObject *args) {
    (void)module;
    scatter_t scatter = {.updates.type = TFOLD_F32, .dst.type = TFOLD_F32};
    if (!PyArg_ParseTuple(args, "O&O&iO&(OO&)OO", to_queue, &scatter.queue, to_scatter_kind,
                          &scatter.kind, &scatter.axis, to_bounds, &scatter.bounds,
                          &scatter.indices.handle, to_type, &scatter.indices.type,
                          &scatter.updates.handle, &scatter.dst.handle))
        return NULL;
    PyObject *result = NULL;
    if (open_scatter(&scatter)) {
        PyThreadState *thread = PyEval_SaveThread();
        call_t call;
        begin_scatter(&call, &scatter, TFOLD_INIT_NONE, true);
        operand_describe(&scatter.updates, &call, TFOLD_ARG_UPDATES);
        operand_describe(&scatter.dst, &call, TFOLD_ARG_DST);
        call_plan_scatter(&call, scatter.kind, TFOLD_ALG_SUM, scatter.axis);
        tfold_memory_t *plan = NULL;
        if (call.status == TFOLD_SUCCESS)
            call.status = tfold_index_plan_create(&plan, call.pd, scatter.queue->stream,
                                                  call.memory[TFOLD_ARG_INDICES]);
        const tfold_status_t status = call_end(&call);
        PyEval_RestoreThread(thread);
        result = wrap_memory(status, plan);
    }
    close_scatter(&scatter);
    return result;
}
