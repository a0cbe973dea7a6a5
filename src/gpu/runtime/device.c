/* Devices and their buffers. */
#include <stdlib.h>
#include <string.h>

#include "common/numbers.h"
#include "gpu/runtime/loader.h"

#define MAX_PLATFORMS 32
#define MAX_DEVICES 256
/* cl_nv_device_attribute_query. */
#define COMPUTE_CAPABILITY_MAJOR_NV 0x4000

/* Some drivers' first enumeration is not thread-safe. */
static pthread_mutex_t enumeration = PTHREAD_MUTEX_INITIALIZER;

tfold_status_t tf_device_find(tfold_engine_kind_t kind, size_t index, cl_device_id *id,
                              size_t *count) {
    *count = 0;
    TF_TRY(tf_cl_load());
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint platform_count;
    pthread_mutex_lock(&enumeration);
    /* Having no platform, or no device of a type, is an error in OpenCL. */
    if (tf_cl.GetPlatformIDs(MAX_PLATFORMS, platforms, &platform_count) != CL_SUCCESS)
        platform_count = 0;
    for (cl_uint i = 0; i < platform_count && i < MAX_PLATFORMS; i++) {
        cl_device_id devices[MAX_DEVICES];
        cl_uint found;
        const cl_device_type type =
            kind == TFOLD_ENGINE_GPU ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_ALL;
        if (tf_cl.GetDeviceIDs(platforms[i], type, MAX_DEVICES, devices, &found) != CL_SUCCESS)
            continue;
        for (cl_uint device = 0; device < found && device < MAX_DEVICES; device++)
            if ((*count)++ == index && id) *id = devices[device];
    }
    pthread_mutex_unlock(&enumeration);
    return TFOLD_SUCCESS;
}

static tfold_status_t query(cl_device_id id, cl_device_info what, size_t size, void *value) {
    return tf_cl_check(tf_cl.GetDeviceInfo(id, what, size, value, NULL), "query the device");
}

/* The caller frees `*text`. */
static tfold_status_t query_text(cl_device_id id, cl_device_info what, char **text) {
    size_t size;
    TF_TRY(tf_cl_check(tf_cl.GetDeviceInfo(id, what, 0, NULL, &size), "query the device"));
    *text = calloc(size + 1, 1);
    return *text ? query(id, what, size, *text) : tf_no_memory("the device's description");
}

static tfold_status_t read_extensions(cl_device_id id, const char *extensions, tf_caps_t *caps) {
    caps->f64 = strstr(extensions, "cl_khr_fp64") != NULL;
    caps->atomics32 = true;
    caps->atomics64 = strstr(extensions, "cl_khr_int64_base_atomics") &&
                      strstr(extensions, "cl_khr_int64_extended_atomics");
    const char *portable = getenv("TFOLD_OCL_PORTABLE");
    if ((portable && strcmp(portable, "1") == 0) || !strstr(extensions, "cl_nv_compiler_options"))
        return TFOLD_SUCCESS;
    cl_uint major;
    TF_TRY(query(id, COMPUTE_CAPABILITY_MAJOR_NV, sizeof major, &major));
    caps->ptx = major >= 7;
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

static tfold_status_t describe(tf_device_t *device, tfold_engine_t *engine) {
    char *name = NULL, *extensions = NULL;
    tfold_status_t status = read_limits(device, &engine->caps);
    if (status == TFOLD_SUCCESS) status = query_text(device->id, CL_DEVICE_NAME, &name);
    if (status == TFOLD_SUCCESS) status = query_text(device->id, CL_DEVICE_EXTENSIONS, &extensions);
    if (status == TFOLD_SUCCESS) status = read_extensions(device->id, extensions, &engine->caps);
    if (status == TFOLD_SUCCESS) strncat(engine->name, name, sizeof engine->name - 1);
    free(name);
    free(extensions);
    return status;
}

static tfold_status_t adopt_context(cl_context context, cl_device_id id) {
    cl_device_id devices[MAX_DEVICES];
    size_t bytes;
    TF_TRY(tf_cl_check(
        tf_cl.GetContextInfo(context, CL_CONTEXT_DEVICES, sizeof devices, devices, &bytes),
        "query the context"));
    for (size_t i = 0; i < bytes / sizeof(cl_device_id); i++)
        if (devices[i] == id)
            return tf_cl_check(tf_cl.RetainContext(context), "retain the context");
    return tf_invalid("the device does not belong to the context");
}

tfold_status_t tf_device_open(tf_device_t *device, cl_device_id id, cl_context context,
                              tfold_engine_t *engine) {
    TF_TRY(tf_cl_load());
    *device = (tf_device_t){.id = id, .context = context};
    TF_TRY(describe(device, engine));
    if (context) return adopt_context(context, id);
    cl_platform_id platform;
    TF_TRY(query(id, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform));
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)platform, 0};
    cl_int error;
    device->context = tf_cl.CreateContext(properties, 1, &id, NULL, NULL, &error);
    return tf_cl_check(error, "create a context");
}

void tf_device_close(tf_device_t *device) { tf_cl.ReleaseContext(device->context); }

tfold_status_t tf_buffer_create(const tf_device_t *device, size_t size, const void *contents,
                                void **buffer) {
    if (size > device->max_buffer_bytes)
        return tf_fail(TFOLD_OUT_OF_MEMORY,
                       "a buffer of %zu bytes exceeds the device's limit of %zu", size,
                       device->max_buffer_bytes);
    cl_int error;
    const cl_mem_flags flags = CL_MEM_READ_WRITE | (contents ? CL_MEM_COPY_HOST_PTR : 0);
    *buffer = tf_cl.CreateBuffer(device->context, flags, size, (void *)contents, &error);
    return tf_cl_check(error, "allocate a buffer");
}

tfold_status_t tf_buffer_adopt(const tf_device_t *device, cl_mem buffer, size_t *size) {
    cl_context context;
    TF_TRY(tf_cl_check(
        tf_cl.GetMemObjectInfo(buffer, CL_MEM_CONTEXT, sizeof(cl_context), &context, NULL),
        "query the buffer"));
    if (context != device->context) return tf_invalid("the buffer belongs to another context");
    TF_TRY(tf_cl_check(tf_cl.GetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof *size, size, NULL),
                       "query the buffer"));
    return tf_cl_check(tf_cl.RetainMemObject(buffer), "retain the buffer");
}

void tf_buffer_release(void *buffer) { tf_cl.ReleaseMemObject(buffer); }
