/* OpenCL's functions. The ICD loader is opened on first use, so that the library loads, and the CPU
 * engine works, on a machine without one. */
#ifndef TF_GPU_RUNTIME_LOADER_H
#define TF_GPU_RUNTIME_LOADER_H

#include "gpu/runtime/runtime.h"

// clang-format off
#define TF_CL_FUNCTIONS(X)                                                                         \
    X(GetPlatformIDs) X(GetDeviceIDs) X(GetDeviceInfo)                                             \
    X(CreateContext) X(GetContextInfo) X(RetainContext) X(ReleaseContext)                          \
    X(CreateCommandQueue) X(GetCommandQueueInfo) X(RetainCommandQueue) X(ReleaseCommandQueue)      \
    X(CreateBuffer) X(GetMemObjectInfo) X(RetainMemObject) X(ReleaseMemObject)                     \
    X(CreateProgramWithSource) X(CreateProgramWithBinary) X(BuildProgram)                          \
    X(GetProgramBuildInfo) X(GetProgramInfo) X(ReleaseProgram)                                     \
    X(CreateKernel) X(SetKernelArg) X(ReleaseKernel)                                               \
    X(EnqueueNDRangeKernel) X(EnqueueReadBuffer) X(EnqueueWriteBuffer) X(EnqueueFillBuffer)        \
    X(EnqueueMarkerWithWaitList) X(GetEventInfo) X(WaitForEvents) X(RetainEvent) X(ReleaseEvent)   \
    X(Flush) X(Finish)
/* NULL with a loader of OpenCL 1.2. */
#define TF_CL_SVM_FUNCTIONS(X) X(SetKernelArgSVMPointer) X(EnqueueSVMMemcpy) X(EnqueueSVMMemFill)
// clang-format on

#define TF_MAX_DEVICES 256

#define TF_CL_FIELD(name) __typeof__(&cl##name) name; // NOLINT(bugprone-macro-parentheses)
typedef struct {
    TF_CL_FUNCTIONS(TF_CL_FIELD)
    TF_CL_SVM_FUNCTIONS(TF_CL_FIELD)
} tf_cl_functions_t;

/* Filled once tf_cl_load() has succeeded. */
extern tf_cl_functions_t tf_cl;

tfold_status_t tf_cl_load(void);
/* Success, or the status and message for an error of `what`. */
tfold_status_t tf_cl_check(cl_int error, const char *what);

#endif
