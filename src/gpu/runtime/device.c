/* Devices: finding them, and what they can do. */
#include <stdlib.h>
#include <string.h>

#include "common/numbers.h"
#include "gpu/runtime/large_local.h"
#include "gpu/runtime/loader.h"
#include "common/float_mode.h"
#include "gpu/runtime/signals.h"

#define MAX_PLATFORMS 32
/* cl_nv_device_attribute_query. */
#define COMPUTE_CAPABILITY_MAJOR_NV 0x4000

/* Some drivers' first enumeration is not thread-safe. */
static pthread_mutex_t enumeration = PTHREAD_MUTEX_INITIALIZER;

/* Other errors mean that there is no platform or device, or that a driver is broken, which should
 * not hide the others. */
static tfold_status_t check_listing(cl_int error, cl_uint *found) {
    if (error != CL_SUCCESS) *found = 0;
    return error == CL_OUT_OF_HOST_MEMORY ? tf_cl_check(error, "list the devices") : TFOLD_SUCCESS;
}

static tfold_status_t enumerate(cl_device_type type, size_t index, cl_device_id *id,
                                size_t *count) {
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint platform_count;
    TF_TRY(check_listing(tf_cl.GetPlatformIDs(MAX_PLATFORMS, platforms, &platform_count),
                         &platform_count));
    for (cl_uint i = 0; i < platform_count && i < MAX_PLATFORMS; i++) {
        cl_device_id devices[TF_MAX_DEVICES];
        cl_uint found;
        TF_TRY(check_listing(
            tf_cl.GetDeviceIDs(platforms[i], type, TF_MAX_DEVICES, devices, &found), &found));
        for (cl_uint device = 0; device < found && device < TF_MAX_DEVICES; device++)
            if ((*count)++ == index && id) *id = devices[device];
    }
    return TFOLD_SUCCESS;
}

tfold_status_t tf_device_find(tfold_engine_kind_t kind, size_t index, cl_device_id *id,
                              size_t *count) {
    *count = 0;
    TF_TRY(tf_cl_load());
    tf_signals_t host;
    pthread_mutex_lock(&enumeration);
    tf_signals_save(&host);
    const tfold_status_t status = enumerate(
        kind == TFOLD_ENGINE_GPU ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_ALL, index, id, count);
    tf_signals_restore(&host);
    pthread_mutex_unlock(&enumeration);
    return status;
}

static tfold_status_t query(cl_device_id id, cl_device_info what, size_t size, void *value) {
    return tf_cl_check(tf_cl.GetDeviceInfo(id, what, size, value, NULL), "query the device");
}

static tfold_status_t append_text(cl_device_id id, cl_device_info what, tf_text_t *text) {
    size_t size;
    TF_TRY(tf_cl_check(tf_cl.GetDeviceInfo(id, what, 0, NULL, &size), "query the device"));
    char *room = tf_text_extend(text, size);
    if (text->failed) return tf_no_memory("the device's description");
    TF_TRY(query(id, what, size, room));
    text->length = strlen(text->data);
    return TFOLD_SUCCESS;
}

static tfold_status_t read_extensions(tf_device_t *device, const char *extensions,
                                      tf_caps_t *caps) {
    caps->f64 = strstr(extensions, "cl_khr_fp64") != NULL;
    caps->atomics32 = true;
    caps->atomics64 = strstr(extensions, "cl_khr_int64_base_atomics") &&
                      strstr(extensions, "cl_khr_int64_extended_atomics");
    const char *portable = getenv("TFOLD_OCL_PORTABLE");
    if ((portable && strcmp(portable, "1") == 0) || !strstr(extensions, "cl_nv_compiler_options"))
        return TFOLD_SUCCESS;
    cl_uint major;
    TF_TRY(query(device->id, COMPUTE_CAPABILITY_MAJOR_NV, sizeof major, &major));
    caps->ptx = major >= 8;
    device->is_hopper = major == 9;
    return TFOLD_SUCCESS;
}

static tfold_status_t read_limits(tf_device_t *device, tf_caps_t *caps) {
    cl_uint units;
    cl_bool little_endian;
    cl_ulong local_bytes, buffer_bytes;
    cl_device_fp_config single;
    size_t group_size, argument_bytes, item_sizes[16];
    TF_TRY(query(device->id, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units));
    TF_TRY(query(device->id, CL_DEVICE_ENDIAN_LITTLE, sizeof little_endian, &little_endian));
    TF_TRY(query(device->id, CL_DEVICE_LOCAL_MEM_SIZE, sizeof local_bytes, &local_bytes));
    TF_TRY(query(device->id, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof buffer_bytes, &buffer_bytes));
    TF_TRY(query(device->id, CL_DEVICE_SINGLE_FP_CONFIG, sizeof single, &single));
    TF_TRY(query(device->id, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof group_size, &group_size));
    TF_TRY(query(device->id, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof item_sizes, item_sizes));
    TF_TRY(query(device->id, CL_DEVICE_MAX_PARAMETER_SIZE, sizeof argument_bytes, &argument_bytes));
    if (!little_endian) return tf_fail(TFOLD_UNSUPPORTED_DEVICE, "the device is big-endian");
    device->max_buffer_bytes = buffer_bytes;
    caps->compute_units = (int)tf_max(units, 1);
    caps->local_bytes = (int64_t)local_bytes;
    caps->exact_division = (single & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
    caps->max_group_size = (int)tf_min(tf_min((int64_t)group_size, (int64_t)item_sizes[0]), 1024);
    caps->max_argument_bytes = (int64_t)argument_bytes;
    return TFOLD_SUCCESS;
}

/* A compiler for a CPU takes about a second for each kernel. */
static tfold_status_t read_few_builds(cl_device_id id, tf_caps_t *caps) {
    cl_device_type type;
    TF_TRY(query(id, CL_DEVICE_TYPE, sizeof type, &type));
    const char *asked = getenv("TFOLD_OCL_FEW_BUILDS");
    caps->few_builds = asked && *asked ? strcmp(asked, "1") == 0 : !(type & CL_DEVICE_TYPE_GPU);
    return TFOLD_SUCCESS;
}

static tfold_status_t read_svm(tf_device_t *device, const char *version) {
    if (!tf_cl.EnqueueSVMMemFill || strncmp(version, "OpenCL 1.", strlen("OpenCL 1.")) == 0)
        return TFOLD_SUCCESS;
    cl_device_svm_capabilities svm;
    TF_TRY(query(device->id, CL_DEVICE_SVM_CAPABILITIES, sizeof svm, &svm));
    device->has_svm = svm != 0;
    return TFOLD_SUCCESS;
}

static tfold_status_t read_identity(tf_device_t *device, tfold_engine_t *engine) {
    tf_text_t *identity = &device->identity;
    TF_TRY(append_text(device->id, CL_DEVICE_NAME, identity));
    strncat(engine->name, identity->data, sizeof engine->name - 1);
    tf_text_puts(identity, "; driver ");
    TF_TRY(append_text(device->id, CL_DRIVER_VERSION, identity));
    tf_text_puts(identity, "; ");
    const size_t version_at = identity->length;
    TF_TRY(append_text(device->id, CL_DEVICE_VERSION, identity));
    return read_svm(device, identity->data + version_at);
}

static tfold_status_t describe(tf_device_t *device, tfold_engine_t *engine) {
    TF_TRY(read_limits(device, &engine->caps));
    TF_TRY(read_few_builds(device->id, &engine->caps));
    TF_TRY(read_identity(device, engine));
    tf_text_t extensions = {0};
    tfold_status_t status = append_text(device->id, CL_DEVICE_EXTENSIONS, &extensions);
    if (status == TFOLD_SUCCESS)
        status = read_extensions(device, tf_text_str(&extensions), &engine->caps);
    tf_text_free(&extensions);
    return status;
}

static tfold_status_t adopt_context(cl_context context, cl_device_id id) {
    cl_device_id devices[TF_MAX_DEVICES];
    size_t bytes;
    TF_TRY(tf_cl_check(
        tf_cl.GetContextInfo(context, CL_CONTEXT_DEVICES, sizeof devices, devices, &bytes),
        "query the context"));
    for (size_t i = 0; i < bytes / sizeof(cl_device_id); i++)
        if (devices[i] == id)
            return tf_cl_check(tf_cl.RetainContext(context), "retain the context");
    return tf_invalid("the device does not belong to the context");
}

static tfold_status_t create_context(tf_device_t *device) {
    cl_platform_id platform;
    TF_TRY(query(device->id, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform));
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)platform, 0};
    cl_int error;
    device->context = tf_cl.CreateContext(properties, 1, &device->id, NULL, NULL, &error);
    return tf_cl_check(error, "create a context");
}

tfold_status_t tf_device_open(tf_device_t *device, cl_device_id id, cl_context context,
                              tfold_engine_t *engine) {
    TF_TRY(tf_cl_load());
    *device = (tf_device_t){.id = id, .context = context};
    tfold_status_t status = describe(device, engine);
    if (status == TFOLD_SUCCESS)
        status = context ? adopt_context(context, id) : create_context(device);
    if (status != TFOLD_SUCCESS) {
        tf_text_free(&device->identity);
        return status;
    }
    if (device->is_hopper) status = tf_try_large_local(device, &engine->caps);
    if (status != TFOLD_SUCCESS) tf_device_close(device);
    return status;
}

void tf_device_close(tf_device_t *device) {
    TF_IN_DEFAULT_MODE;
    tf_cl.ReleaseContext(device->context);
    tf_text_free(&device->identity);
}
