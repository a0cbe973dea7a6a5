#include "call.h"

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
    if (!call->primitive) call->status = tfold_primitive_create(&call->primitive, call->pd);
    if (has_failed(call)) return;
    call->status = tfold_primitive_execute(call->primitive, stream, count, args);
}

tfold_status_t call_end(call_t *call) {
    for (int arg = 0; arg < TFOLD_ARG_POST_OP_0; arg++) {
        if (!call->md[arg]) continue;
        tfold_memory_destroy(call->memory[arg]);
        tfold_memory_desc_destroy(call->md[arg]);
    }
    tfold_primitive_destroy(call->primitive);
    tfold_primitive_desc_destroy(call->pd);
    tfold_primitive_attr_destroy(call->attr);
    const tfold_status_t status = call->status;
    *call = (call_t){0};
    return status;
}

call_t *call_take(call_slot_t *slot, call_t *spare) {
    if (slot && !atomic_exchange_explicit(&slot->is_taken, true, memory_order_acquire))
        return &slot->call;
    *spare = (call_t){0};
    return spare;
}

bool call_rebind(call_t *call, int arg, int ndims, const tfold_dim_t *dims,
                 const tfold_dim_t *strides, const void *data) {
    if (!call->memory[arg]) return false;
    const tfold_layout_t *layout = tfold_memory_desc_get_layout(call->md[arg]);
    bool same = layout->ndims == ndims;
    for (int axis = 0; same && axis < ndims; axis++)
        same = layout->dims[axis] == dims[axis] &&
               (!strides || dims[axis] == 1 || layout->strides[axis] == strides[axis]);
    return same && tfold_memory_set_data_handle(call->memory[arg], (void *)data) == TFOLD_SUCCESS;
}

tfold_status_t call_put(call_slot_t *slot, call_t *call) {
    if (!slot || call != &slot->call) return call_end(call);
    const tfold_status_t status = has_failed(call) ? call_end(call) : TFOLD_SUCCESS;
    atomic_store_explicit(&slot->is_taken, false, memory_order_release);
    return status;
}
