/* Runs a ScatterElements or ScatterND node. */
#include "provider.h"

/* tfold would broadcast an index extent of 1, which ONNX forbids. */
static OrtStatus *check_same_shape(const tensor_t *indices, const tensor_t *updates) {
    bool same = indices->ndims == updates->ndims;
    for (int axis = 0; same && axis < indices->ndims; axis++)
        same = indices->dims[axis] == updates->dims[axis];
    return same ? NULL : invalid("the indices and the updates must have the same shape");
}

static void plan(const kernel_t *kernel, call_t *call) {
    const bool is_nd = kernel->op->form == FORM_SCATTER_ND;
    call_plan_scatter(call, is_nd ? TFOLD_SCATTER_ND : TFOLD_SCATTER_ELEMENTS, kernel->alg,
                      (int)kernel->axis);
}

OrtStatus *compute_scatter(OrtKernelImpl *self, OrtKernelContext *context) {
    kernel_t *kernel = (kernel_t *)self;
    tensor_t src, indices, updates;
    TRY(get_input(context, 0, &src));
    TRY(get_input(context, 1, &indices));
    TRY(get_input(context, 2, &updates));
    if (kernel->op->form == FORM_SCATTER_ELEMENTS) {
        int axis;
        TRY(resolve_axis(kernel->axis, src.ndims, &axis));
        TRY(check_same_shape(&indices, &updates));
    }
    tensor_t dst = src;
    TRY(create_output(context, dst.ndims, dst.dims, &dst.data));
    const tensor_t tensors[] = {[TFOLD_ARG_SRC] = src,
                                [TFOLD_ARG_DST] = dst,
                                [TFOLD_ARG_INDICES] = indices,
                                [TFOLD_ARG_UPDATES] = updates};
    return run_kernel(kernel, context, tensors, sizeof tensors / sizeof *tensors, plan);
}
