/* Registers a kernel for each operator, and makes one from a node's attributes. */
#include "provider.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static bool is_scatter(const operator_t *op) {
    return op->form == FORM_SCATTER_ELEMENTS || op->form == FORM_SCATTER_ND;
}

OrtStatus *resolve_axis(int64_t axis, int ndims, int *resolved) {
    *resolved = 0;
    if (axis < -ndims || axis >= ndims)
        return invalid("axis %" PRId64 " is outside a tensor of rank %d", axis, ndims);
    *resolved = (int)(axis < 0 ? axis + ndims : axis);
    return NULL;
}

/* Reading an attribute fails if the node or its opset does not have it. */
static bool was_found(OrtStatus *failure) {
    const bool found = !failure;
    ort->ReleaseStatus(failure);
    return found;
}

static int64_t read_integer(const OrtKernelInfo *info, const char *name, int64_t absent) {
    int64_t value;
    return was_found(ort->KernelInfoGetAttribute_int64(info, name, &value)) ? value : absent;
}

static OrtStatus *read_reduction(const OrtKernelInfo *info, tfold_alg_t *alg) {
    static const struct {
        const char *name;
        tfold_alg_t alg;
    } reductions[] = {{"none", TFOLD_ALG_UPDATE}, {"add", TFOLD_ALG_SUM}, {"mul", TFOLD_ALG_MUL},
                      {"min", TFOLD_ALG_MIN},     {"max", TFOLD_ALG_MAX}, {"mean", TFOLD_ALG_MEAN}};
    char name[32];
    size_t size;
    if (!was_found(ort->KernelInfoGetAttribute_string(info, "reduction", NULL, &size))) return NULL;
    size = sizeof name;
    TRY(ort->KernelInfoGetAttribute_string(info, "reduction", name, &size));
    for (size_t i = 0; i < sizeof reductions / sizeof *reductions; i++) {
        if (strcmp(name, reductions[i].name) != 0) continue;
        *alg = reductions[i].alg;
        return NULL;
    }
    return invalid("a scatter has no reduction \"%s\"", name);
}

static void release_kernel(OrtKernelImpl *kernel) {
    call_end(&((kernel_t *)kernel)->slot.call);
    free(kernel);
}

static OrtStatus *create_kernel(void *state, const OrtKernelInfo *info, OrtKernelImpl **result) {
    const operator_t *op = state;
    const OrtEp *ep;
    tfold_alg_t alg = op->alg;
    size_t axis_count;
    TRY(ort_ep->KernelInfo_GetEp(info, &ep));
    TRY(read_reduction(info, &alg));
    if (!was_found(ort->KernelInfoGetAttributeArray_int64(info, "axes", NULL, &axis_count)))
        axis_count = 0;
    kernel_t *kernel = malloc(sizeof *kernel + axis_count * sizeof *kernel->axes);
    if (!kernel) return out_of_memory();
    *kernel = (kernel_t){.base = {.ort_version_supported = OLDEST_API_VERSION,
                                  .Compute = is_scatter(op) ? compute_scatter : compute_reduction,
                                  .Release = release_kernel},
                         .op = op,
                         .streams = &((provider_t *)ep)->streams,
                         .alg = alg,
                         .axis = read_integer(info, "axis", 0),
                         .keepdims = read_integer(info, "keepdims", 1),
                         .noop_with_empty_axes = read_integer(info, "noop_with_empty_axes", 0),
                         .select_last_index = read_integer(info, "select_last_index", 0),
                         .axis_count = axis_count};
    OrtStatus *failure =
        axis_count ? ort->KernelInfoGetAttributeArray_int64(info, "axes", kernel->axes, &axis_count)
                   : NULL;
    if (failure)
        free(kernel);
    else
        *result = &kernel->base;
    return failure;
}

/* It names no types, because can_run() decides on those. */
static OrtStatus *define_kernel(OrtKernelDefBuilder *builder, const operator_t *op,
                                OrtKernelDef **definition) {
    TRY(ort_ep->KernelDefBuilder_SetOperatorType(builder, op->name));
    TRY(ort_ep->KernelDefBuilder_SetDomain(builder, ""));
    TRY(ort_ep->KernelDefBuilder_SetSinceVersion(builder, 1, NEWEST_OPSET));
    TRY(ort_ep->KernelDefBuilder_SetExecutionProvider(builder, PROVIDER_NAME));
    /* Where nothing else needs a scatter's data, it may be updated in place. */
    const int first = 0;
    if (is_scatter(op))
        TRY(ort_ep->KernelDefBuilder_AddInputOutputMutableAliases(builder, &first, &first, 1));
    return ort_ep->KernelDefBuilder_Build(builder, definition);
}

static OrtStatus *register_kernel(OrtKernelRegistry *registry, const operator_t *op) {
    OrtKernelDefBuilder *builder;
    OrtKernelDef *definition = NULL;
    TRY(ort_ep->CreateKernelDefBuilder(&builder));
    OrtStatus *failure = define_kernel(builder, op, &definition);
    if (!failure)
        failure = ort_ep->KernelRegistry_AddKernel(registry, definition, create_kernel, (void *)op);
    ort_ep->ReleaseKernelDef(definition);
    ort_ep->ReleaseKernelDefBuilder(builder);
    return failure;
}

OrtStatus *register_kernels(OrtKernelRegistry *registry) {
    for (size_t i = 0; i < operator_count; i++) TRY(register_kernel(registry, &operators[i]));
    return NULL;
}
