/* Runs a ScatterElements or ScatterND node. */
#include "provider.h"

/* tfold would broadcast an index extent of 1, which ONNX forbids. */
static OrtStatus *check_same_shape(const tensor_t *indices, const tensor_t *updates) {
    bool same = indices->ndims == updates->ndims;
    for (int axis = 0; same && axis < indices->ndims; axis++)
        same = indices->dims[axis] == updates->dims[axis];
    return same ? NULL : invalid("the indices and the updates must have the same shape");
}

OrtStatus *compute_scatter(OrtKernelImpl *self, OrtKernelContext *context) {
    const kernel_t *kernel = (const kernel_t *)self;
    const bool is_nd = kernel->op->form == FORM_SCATTER_ND;
    tensor_t src, indices, updates;
    int axis = 0;
    TRY(get_input(context, 0, &src));
    TRY(get_input(context, 1, &indices));
    TRY(get_input(context, 2, &updates));
    if (!is_nd) {
        TRY(resolve_axis(kernel->axis, src.ndims, &axis));
        TRY(check_same_shape(&indices, &updates));
    }
    tensor_t dst = src;
    TRY(create_output(context, dst.ndims, dst.dims, &dst.data));

    call_t call;
    call_begin(&call, kernel->streams->engine);
    pass_tensor(&call, TFOLD_ARG_SRC, &src);
    pass_tensor(&call, TFOLD_ARG_INDICES, &indices);
    pass_tensor(&call, TFOLD_ARG_UPDATES, &updates);
    pass_tensor(&call, TFOLD_ARG_DST, &dst);
    call_plan_scatter(&call, is_nd ? TFOLD_SCATTER_ND : TFOLD_SCATTER_ELEMENTS, kernel->alg, axis);
    return streams_run(kernel->streams, context, &call);
}
