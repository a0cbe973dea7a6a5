#include "call.h"

#include <stdbool.h>

static bool has_failed(const call_t *call) { return call->status != TFOLD_SUCCESS; }

void call_note(call_t *call, tfold_status_t status) {
    if (!has_failed(call)) call->status = status;
}

void call_begin(call_t *call, tfold_engine_t *engine) {
    *call = (call_t){.engine = engine};
    call->status = tfold_primitive_attr_create(&call->attr);
    if (has_failed(call)) return;
    call->status = tfold_primitive_attr_set_overflow(call->attr, TFOLD_OVERFLOW_WRAP);
}

void call_describe(call_t *call, int arg, tfold_data_type_t type, int ndims,
                   const tfold_dim_t *dims, const tfold_dim_t *strides) {
    if (has_failed(call)) return;
    call->status =
        tfold_memory_desc_create_with_strides(&call->md[arg], ndims, dims, type, strides);
}

void call_bind(call_t *call, int arg, const void *handle) {
    if (has_failed(call)) return;
    call->status =
        tfold_memory_create(&call->memory[arg], call->md[arg], call->engine, (void *)handle);
}

void call_bind_view(call_t *call, int arg, const tfold_memory_t *parent) {
    if (has_failed(call)) return;
    call->status = tfold_memory_create_view(&call->memory[arg], call->md[arg], parent, 0);
}

void call_plan_reduction(call_t *call, tfold_alg_t alg, double p) {
    if (has_failed(call)) return;
    call->status =
        tfold_reduction_primitive_desc_create(&call->pd, call->engine, alg, call->md[TFOLD_ARG_SRC],
                                              call->md[TFOLD_ARG_DST], p, 0, call->attr);
}

void call_plan_scatter(call_t *call, tfold_scatter_kind_t kind, tfold_alg_t alg, int axis) {
    if (has_failed(call)) return;
    call->status = tfold_scatter_primitive_desc_create(
        &call->pd, call->engine, kind, alg, axis, call->md[TFOLD_ARG_SRC],
        call->md[TFOLD_ARG_INDICES], call->md[TFOLD_ARG_UPDATES], call->md[TFOLD_ARG_DST],
        call->attr);
}

void call_run(call_t *call, tfold_stream_t *stream) {
    if (has_failed(call)) return;
    tfold_exec_arg_t args[TFOLD_ARG_POST_OP_0 + 1];
    int count = 0;
    if (call->index_plan)
        args[count++] = (tfold_exec_arg_t){TFOLD_ARG_INDEX_PLAN, call->index_plan};
    for (int arg = 0; arg < TFOLD_ARG_POST_OP_0; arg++)
        if (call->memory[arg]) args[count++] = (tfold_exec_arg_t){arg, call->memory[arg]};
    tfold_primitive_t *primitive;
    call->status = tfold_primitive_create(&primitive, call->pd);
    if (!has_failed(call)) call->status = tfold_primitive_execute(primitive, stream, count, args);
    if (!has_failed(call)) call->status = tfold_stream_wait(stream);
    tfold_primitive_destroy(primitive);
}

tfold_status_t call_end(call_t *call) {
    for (int arg = 0; arg < TFOLD_ARG_POST_OP_0; arg++) {
        if (!call->md[arg]) continue;
        tfold_memory_destroy(call->memory[arg]);
        tfold_memory_desc_destroy(call->md[arg]);
    }
    tfold_primitive_desc_destroy(call->pd);
    tfold_primitive_attr_destroy(call->attr);
    return call->status;
}
