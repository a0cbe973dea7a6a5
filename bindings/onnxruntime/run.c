/* Runs a kernel, through its previous call if the shapes are the same. */
#include "provider.h"

static bool rebind(call_t *call, const tensor_t *tensors, int count) {
    for (int arg = 0; arg < count; arg++)
        if (!call_rebind(call, arg, tensors[arg].ndims, tensors[arg].dims, NULL, tensors[arg].data))
            return false;
    return true;
}

OrtStatus *run_kernel(kernel_t *kernel, const OrtKernelContext *context, const tensor_t *tensors,
                      int count, void (*plan)(const kernel_t *kernel, call_t *call)) {
    call_t spare, *call = call_take(&kernel->slot, &spare);
    if (!rebind(call, tensors, count)) {
        call_end(call);
        call_begin(call, kernel->streams->engine);
        for (int arg = 0; arg < count; arg++) {
            call_describe(call, arg, tensors[arg].type, tensors[arg].ndims, tensors[arg].dims,
                          NULL);
            call_bind(call, arg, tensors[arg].data);
        }
        plan(kernel, call);
    }
    OrtStatus *failure = streams_run(kernel->streams, context, call);
    const tfold_status_t status = call_put(&kernel->slot, call);
    return failure ? failure : from_status(status);
}
