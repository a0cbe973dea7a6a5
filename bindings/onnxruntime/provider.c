/* The provider of one session: it claims nodes, and owns the streams that their kernels use. */
#include "provider.h"

#include <stdlib.h>

static const char *get_name(const OrtEp *ep) {
    (void)ep;
    return PROVIDER_NAME;
}

static OrtStatus *claim_nodes(const OrtGraph *graph, const OrtNode **nodes, size_t count,
                              OrtEpGraphSupportInfo *claims) {
    TRY(ort->Graph_GetNodes(graph, nodes, count));
    for (size_t i = 0; i < count; i++) {
        const char *owner;
        bool is_ours;
        TRY(ort->Node_GetEpName(nodes[i], &owner));
        TRY(can_run(nodes[i], &is_ours));
        if (is_ours && !(owner && *owner))
            TRY(ort_ep->EpGraphSupportInfo_AddSingleNode(claims, nodes[i]));
    }
    return NULL;
}

static OrtStatus *get_capability(OrtEp *ep, const OrtGraph *graph, OrtEpGraphSupportInfo *claims) {
    (void)ep;
    size_t count;
    TRY(ort->Graph_GetNumNodes(graph, &count));
    if (count == 0) return NULL;
    const OrtNode **nodes = calloc(count, sizeof(const OrtNode *));
    if (!nodes) return out_of_memory();
    OrtStatus *failure = claim_nodes(graph, nodes, count, claims);
    free(nodes);
    return failure;
}

static OrtStatus *get_kernel_registry(OrtEp *ep, const OrtKernelRegistry **registry) {
    *registry = ((provider_t *)ep)->registry;
    return NULL;
}

OrtStatus *provider_create(const OrtKernelRegistry *registry, OrtEp **ep) {
    provider_t *provider = malloc(sizeof *provider);
    if (!provider) return out_of_memory();
    *provider = (provider_t){.base = {.ort_version_supported = OLDEST_API_VERSION,
                                      .GetName = get_name,
                                      .GetCapability = get_capability,
                                      .GetKernelRegistry = get_kernel_registry},
                             .registry = registry};
    OrtStatus *failure = streams_create(&provider->streams);
    if (failure)
        free(provider);
    else
        *ep = &provider->base;
    return failure;
}

void provider_destroy(OrtEp *ep) {
    streams_destroy(&((provider_t *)ep)->streams);
    free(ep);
}
