#include "gpu/runtime/loader.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

tf_cl_functions_t tf_cl;

static pthread_once_t once = PTHREAD_ONCE_INIT;
static char failure[256];

#define TF_CL_ROW(name) {"cl" #name, &tf_cl.name},

typedef struct {
    const char *name;
    void *slot;
} row_t;

static bool find_all(void *loader, const row_t *rows, int count) {
    for (int i = 0; i < count; i++) {
        void *function = dlsym(loader, rows[i].name);
        if (!function) return false;
        memcpy(rows[i].slot, &function, sizeof function);
    }
    return true;
}

static void load(void) {
    static const row_t needed[] = {TF_CL_FUNCTIONS(TF_CL_ROW)};
    static const row_t optional[] = {TF_CL_SVM_FUNCTIONS(TF_CL_ROW)};
    void *loader = dlopen("libOpenCL.so.1", RTLD_NOW | RTLD_LOCAL);
    if (loader && find_all(loader, needed, TF_COUNT_OF(needed)))
        (void)find_all(loader, optional, TF_COUNT_OF(optional));
    else
        (void)snprintf(failure, sizeof failure, "%s", dlerror());
}

tfold_status_t tf_cl_load(void) {
    pthread_once(&once, load);
    return *failure ? tf_fail(TFOLD_UNSUPPORTED_DEVICE, "OpenCL is not installed: %s", failure)
                    : TFOLD_SUCCESS;
}

#define TF_CL_ERROR(code)                                                                          \
    { code, #code }

tfold_status_t tf_cl_check(cl_int error, const char *what) {
    static const struct {
        cl_int code;
        const char *name;
    } errors[] = {TF_CL_ERROR(CL_DEVICE_NOT_AVAILABLE),
                  TF_CL_ERROR(CL_COMPILER_NOT_AVAILABLE),
                  TF_CL_ERROR(CL_MEM_OBJECT_ALLOCATION_FAILURE),
                  TF_CL_ERROR(CL_OUT_OF_RESOURCES),
                  TF_CL_ERROR(CL_OUT_OF_HOST_MEMORY),
                  TF_CL_ERROR(CL_BUILD_PROGRAM_FAILURE),
                  TF_CL_ERROR(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
                  TF_CL_ERROR(CL_INVALID_VALUE),
                  TF_CL_ERROR(CL_INVALID_DEVICE),
                  TF_CL_ERROR(CL_INVALID_CONTEXT),
                  TF_CL_ERROR(CL_INVALID_COMMAND_QUEUE),
                  TF_CL_ERROR(CL_INVALID_MEM_OBJECT),
                  TF_CL_ERROR(CL_INVALID_WORK_GROUP_SIZE),
                  TF_CL_ERROR(CL_INVALID_EVENT_WAIT_LIST),
                  TF_CL_ERROR(CL_INVALID_BUFFER_SIZE)};
    if (error == CL_SUCCESS) return TFOLD_SUCCESS;
    const char *name = "OpenCL error";
    for (int i = 0; i < TF_COUNT_OF(errors); i++)
        if (errors[i].code == error) name = errors[i].name;
    const bool memory = error == CL_MEM_OBJECT_ALLOCATION_FAILURE ||
                        error == CL_OUT_OF_HOST_MEMORY || error == CL_INVALID_BUFFER_SIZE;
    return tf_fail(memory ? TFOLD_OUT_OF_MEMORY : TFOLD_RUNTIME_ERROR, "cannot %s: %s (%d)", what,
                   name, error);
}
