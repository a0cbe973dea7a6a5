/* The plugin's two entry points, and the factory that they make and release. */
#include "provider.h"

#include <stdlib.h>

#define EXPORT __attribute__((visibility("default")))

typedef struct {
    OrtEpFactory base;
    OrtKernelRegistry *registry;
} factory_t;

static const char *get_name(const OrtEpFactory *factory) {
    (void)factory;
    return PROVIDER_NAME;
}

static const char *get_vendor(const OrtEpFactory *factory) {
    (void)factory;
    return "tfold";
}

static uint32_t get_vendor_id(const OrtEpFactory *factory) {
    (void)factory;
    return 0;
}

static const char *get_version(const OrtEpFactory *factory) {
    (void)factory;
    return tfold_version();
}

static OrtStatus *get_supported_devices(OrtEpFactory *factory,
                                        const OrtHardwareDevice *const *devices, size_t count,
                                        OrtEpDevice **supported, size_t room, size_t *found) {
    *found = 0;
    for (size_t i = 0; i < count && room > 0 && *found == 0; i++) {
        if (ort->HardwareDevice_Type(devices[i]) != OrtHardwareDeviceType_CPU) continue;
        TRY(ort_ep->CreateEpDevice(factory, devices[i], NULL, NULL, supported));
        *found = 1;
    }
    return NULL;
}

static OrtStatus *create_ep(OrtEpFactory *factory, const OrtHardwareDevice *const *devices,
                            const OrtKeyValuePairs *const *metadata, size_t count,
                            const OrtSessionOptions *options, const OrtLogger *logger, OrtEp **ep) {
    (void)devices, (void)metadata, (void)count, (void)options, (void)logger;
    return provider_create(((factory_t *)factory)->registry, ep);
}

static void release_ep(OrtEpFactory *factory, OrtEp *ep) {
    (void)factory;
    provider_destroy(ep);
}

/* Tensors stay in ONNX Runtime's own CPU memory, but it calls this all the same. */
static OrtStatus *create_data_transfer(OrtEpFactory *factory, OrtDataTransferImpl **transfer) {
    (void)factory;
    *transfer = NULL;
    return NULL;
}

static bool is_stream_aware(const OrtEpFactory *factory) {
    (void)factory;
    return false;
}

EXPORT OrtStatus *ReleaseEpFactory(OrtEpFactory *factory) {
    ort_ep->ReleaseKernelRegistry(((factory_t *)factory)->registry);
    free(factory);
    return NULL;
}

EXPORT OrtStatus *CreateEpFactories(const char *registered_name, const OrtApiBase *api,
                                    const OrtLogger *logger, OrtEpFactory **factories, size_t room,
                                    size_t *count) {
    (void)registered_name, (void)logger;
    *count = 0;
    ort = api->GetApi(OLDEST_API_VERSION);
    if (!ort)
        return api->GetApi(1)->CreateStatus(ORT_FAIL, "tfold needs ONNX Runtime 1.24 or later");
    ort_ep = ort->GetEpApi();
    if (room == 0) return invalid("there is no room for a factory");
    factory_t *factory = malloc(sizeof *factory);
    if (!factory) return out_of_memory();
    *factory = (factory_t){.base = {.ort_version_supported = OLDEST_API_VERSION,
                                    .GetName = get_name,
                                    .GetVendor = get_vendor,
                                    .GetVendorId = get_vendor_id,
                                    .GetVersion = get_version,
                                    .GetSupportedDevices = get_supported_devices,
                                    .CreateEp = create_ep,
                                    .ReleaseEp = release_ep,
                                    .CreateDataTransfer = create_data_transfer,
                                    .IsStreamAware = is_stream_aware}};
    OrtStatus *failure = ort_ep->CreateKernelRegistry(&factory->registry);
    if (!failure) failure = register_kernels(factory->registry);
    if (failure)
        ReleaseEpFactory(&factory->base);
    else
        factories[(*count)++] = &factory->base;
    return failure;
}
