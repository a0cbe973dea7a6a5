/* Runs a Reduce, Arg or global pooling node. */
#include "provider.h"

#define ALL_AXES (~0U)
#define SPATIAL_AXES (ALL_AXES << 2)

static OrtStatus *mask_of(const int64_t *axes, size_t count, int ndims, unsigned *mask) {
    *mask = 0;
    for (size_t i = 0; i < count; i++) {
        int axis;
        TRY(resolve_axis(axes[i], ndims, &axis));
        *mask |= 1U << axis;
    }
    return NULL;
}

static OrtStatus *listed_axes(const kernel_t *kernel, const OrtKernelContext *context, int ndims,
                              unsigned *mask) {
    tensor_t input;
    TRY(get_input(context, 1, &input));
    if (input.ndims > 1) return invalid("the axes must be a list, not of rank %d", input.ndims);
    if (input.type == TFOLD_S64)
        TRY(mask_of(input.data, input.ndims ? (size_t)input.dims[0] : 1, ndims, mask));
    else
        TRY(mask_of(kernel->axes, kernel->axis_count, ndims, mask));
    if (*mask == 0 && !kernel->noop_with_empty_axes) *mask = ALL_AXES;
    return NULL;
}

static OrtStatus *reduced_axes(const kernel_t *kernel, const OrtKernelContext *context,
                               const tensor_t *src, unsigned *mask) {
    *mask = SPATIAL_AXES;
    if (kernel->op->form == FORM_POOL) return NULL;
    if (kernel->op->form == FORM_REDUCE) return listed_axes(kernel, context, src->ndims, mask);
    int axis;
    TRY(resolve_axis(kernel->axis, src->ndims, &axis));
    *mask = 1U << axis;
    return src->dims[axis] ? NULL : invalid("there is no %s of zero elements", kernel->op->name);
}

static void plan(const kernel_t *kernel, call_t *call) {
    if (kernel->select_last_index)
        call_note(call, tfold_primitive_attr_set_ties(call->attr, TFOLD_TIES_LAST));
    if (kernel->op->takes_log)
        call_note(call, tfold_primitive_attr_append_eltwise(call->attr, TFOLD_ELTWISE_LOG, 0, 0));
    call_plan_reduction(call, kernel->alg, kernel->op->p);
}

OrtStatus *compute_reduction(OrtKernelImpl *self, OrtKernelContext *context) {
    kernel_t *kernel = (kernel_t *)self;
    tensor_t src;
    unsigned mask;
    TRY(get_input(context, 0, &src));
    TRY(reduced_axes(kernel, context, &src, &mask));

    int64_t dst_dims[TFOLD_MAX_NDIMS], output_dims[TFOLD_MAX_NDIMS];
    int output_ndims = 0;
    for (int axis = 0; axis < src.ndims; axis++) {
        const bool is_reduced = mask >> axis & 1U;
        dst_dims[axis] = is_reduced ? 1 : src.dims[axis];
        if (kernel->keepdims || !is_reduced) output_dims[output_ndims++] = dst_dims[axis];
    }
    tensor_t dst = {.type = kernel->op->form == FORM_ARG ? TFOLD_S64 : src.type,
                    .ndims = src.ndims,
                    .dims = dst_dims};
    TRY(create_output(context, output_ndims, output_dims, &dst.data));
    const tensor_t tensors[] = {[TFOLD_ARG_SRC] = src, [TFOLD_ARG_DST] = dst};
    return run_kernel(kernel, context, tensors, sizeof tensors / sizeof *tensors, plan);
}
