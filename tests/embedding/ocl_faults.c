/* Stand-ins for OpenCL's functions. A release cannot fail; it is only counted. */

#include <string.h>

#include "gpu/runtime/loader.h"
#include "embedding/faults.h"

static tf_cl_functions_t real;
/* For the trial of large local memory, a failed build is an answer. */
static _Thread_local bool building_a_trial;

/* The call's result, or an error in its place. */
#define UNLESS_FAULT(name, ...)                                                                    \
    (fault_strikes("cl" #name) ? CL_OUT_OF_HOST_MEMORY : real.name(__VA_ARGS__))
/* The same for a call that makes an object, and whose last argument is `error`. */
#define MADE(name, ...)                                                                            \
    (fault_strikes("cl" #name) ? no_object(error) : held(real.name(__VA_ARGS__, error)))
/* The same for a command, whose last arguments are these. */
#define EVENTS cl_uint waits, const cl_event *wait_list, cl_event *event
#define ENQUEUED(name, ...)                                                                        \
    gained(UNLESS_FAULT(name, __VA_ARGS__, waits, wait_list, event), event != NULL)
/* The last arguments of a query. */
#define QUERY cl_uint what, size_t size, void *value, size_t *written
#define QUERIED(name, ...) UNLESS_FAULT(name, __VA_ARGS__, what, size, value, written)

static void *no_object(cl_int *error) {
    *error = CL_OUT_OF_HOST_MEMORY;
    return NULL;
}

static void *held(void *object) {
    count_resources(object != NULL);
    return object;
}

static cl_int gained(cl_int error, long references) {
    if (error == CL_SUCCESS) count_resources(references);
    return error;
}

static cl_int GetPlatformIDs(cl_uint room, cl_platform_id *ids, cl_uint *count) {
    return UNLESS_FAULT(GetPlatformIDs, room, ids, count);
}

static cl_int GetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint room,
                           cl_device_id *ids, cl_uint *count) {
    return UNLESS_FAULT(GetDeviceIDs, platform, type, room, ids, count);
}

static cl_int GetDeviceInfo(cl_device_id id, QUERY) { return QUERIED(GetDeviceInfo, id); }
static cl_int GetContextInfo(cl_context id, QUERY) { return QUERIED(GetContextInfo, id); }
static cl_int GetMemObjectInfo(cl_mem id, QUERY) { return QUERIED(GetMemObjectInfo, id); }
static cl_int GetProgramInfo(cl_program id, QUERY) { return QUERIED(GetProgramInfo, id); }
static cl_int GetEventInfo(cl_event id, QUERY) { return QUERIED(GetEventInfo, id); }

static cl_int GetCommandQueueInfo(cl_command_queue id, QUERY) {
    return QUERIED(GetCommandQueueInfo, id);
}

static cl_int GetProgramBuildInfo(cl_program program, cl_device_id device, QUERY) {
    return QUERIED(GetProgramBuildInfo, program, device);
}

static cl_context CreateContext(const cl_context_properties *properties, cl_uint count,
                                const cl_device_id *devices,
                                void (*notify)(const char *, const void *, size_t, void *),
                                void *data, cl_int *error) {
    return MADE(CreateContext, properties, count, devices, notify, data);
}

static cl_command_queue CreateCommandQueue(cl_context context, cl_device_id device,
                                           cl_command_queue_properties properties, cl_int *error) {
    return MADE(CreateCommandQueue, context, device, properties);
}

static cl_mem CreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *contents,
                           cl_int *error) {
    return MADE(CreateBuffer, context, flags, size, contents);
}

static cl_program CreateProgramWithSource(cl_context context, cl_uint count, const char **texts,
                                          const size_t *sizes, cl_int *error) {
    building_a_trial = strstr(texts[0], "try_large_local");
    return MADE(CreateProgramWithSource, context, count, texts, sizes);
}

static cl_program CreateProgramWithBinary(cl_context context, cl_uint count,
                                          const cl_device_id *devices, const size_t *sizes,
                                          const unsigned char **binaries, cl_int *statuses,
                                          cl_int *error) {
    return MADE(CreateProgramWithBinary, context, count, devices, sizes, binaries, statuses);
}

static cl_kernel CreateKernel(cl_program program, const char *kernel, cl_int *error) {
    return MADE(CreateKernel, program, kernel);
}

static cl_int BuildProgram(cl_program program, cl_uint count, const cl_device_id *devices,
                           const char *options, void (*notify)(cl_program, void *), void *data) {
    if (fault_strikes("clBuildProgram"))
        return building_a_trial ? CL_OUT_OF_HOST_MEMORY : CL_BUILD_PROGRAM_FAILURE;
    return real.BuildProgram(program, count, devices, options, notify, data);
}

static cl_int RetainContext(cl_context id) { return gained(UNLESS_FAULT(RetainContext, id), 1); }
static cl_int RetainMemObject(cl_mem id) { return gained(UNLESS_FAULT(RetainMemObject, id), 1); }
static cl_int RetainEvent(cl_event id) { return gained(UNLESS_FAULT(RetainEvent, id), 1); }

static cl_int RetainCommandQueue(cl_command_queue id) {
    return gained(UNLESS_FAULT(RetainCommandQueue, id), 1);
}

static cl_int ReleaseContext(cl_context id) { return gained(real.ReleaseContext(id), -1); }
static cl_int ReleaseMemObject(cl_mem id) { return gained(real.ReleaseMemObject(id), -1); }
static cl_int ReleaseProgram(cl_program id) { return gained(real.ReleaseProgram(id), -1); }
static cl_int ReleaseKernel(cl_kernel id) { return gained(real.ReleaseKernel(id), -1); }
static cl_int ReleaseEvent(cl_event id) { return gained(real.ReleaseEvent(id), -1); }

static cl_int ReleaseCommandQueue(cl_command_queue id) {
    return gained(real.ReleaseCommandQueue(id), -1);
}

static cl_int SetKernelArg(cl_kernel kernel, cl_uint position, size_t size, const void *value) {
    return UNLESS_FAULT(SetKernelArg, kernel, position, size, value);
}

static cl_int SetKernelArgSVMPointer(cl_kernel kernel, cl_uint position, const void *pointer) {
    return UNLESS_FAULT(SetKernelArgSVMPointer, kernel, position, pointer);
}

static cl_int EnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint axes,
                                   const size_t *first, const size_t *items, const size_t *group,
                                   EVENTS) {
    return ENQUEUED(EnqueueNDRangeKernel, queue, kernel, axes, first, items, group);
}

static cl_int EnqueueReadBuffer(cl_command_queue queue, cl_mem mem, cl_bool blocks, size_t offset,
                                size_t size, void *to, EVENTS) {
    return ENQUEUED(EnqueueReadBuffer, queue, mem, blocks, offset, size, to);
}

static cl_int EnqueueWriteBuffer(cl_command_queue queue, cl_mem mem, cl_bool blocks, size_t offset,
                                 size_t size, const void *from, EVENTS) {
    return ENQUEUED(EnqueueWriteBuffer, queue, mem, blocks, offset, size, from);
}

static cl_int EnqueueFillBuffer(cl_command_queue queue, cl_mem mem, const void *pattern,
                                size_t pattern_size, size_t offset, size_t size, EVENTS) {
    return ENQUEUED(EnqueueFillBuffer, queue, mem, pattern, pattern_size, offset, size);
}

static cl_int EnqueueSVMMemcpy(cl_command_queue queue, cl_bool blocks, void *to, const void *from,
                               size_t size, EVENTS) {
    return ENQUEUED(EnqueueSVMMemcpy, queue, blocks, to, from, size);
}

static cl_int EnqueueSVMMemFill(cl_command_queue queue, void *to, const void *pattern,
                                size_t pattern_size, size_t size, EVENTS) {
    return ENQUEUED(EnqueueSVMMemFill, queue, to, pattern, pattern_size, size);
}

static cl_int EnqueueMarkerWithWaitList(cl_command_queue queue, EVENTS) {
    return ENQUEUED(EnqueueMarkerWithWaitList, queue);
}

static cl_int WaitForEvents(cl_uint count, const cl_event *events) {
    return UNLESS_FAULT(WaitForEvents, count, events);
}

static cl_int Flush(cl_command_queue queue) { return UNLESS_FAULT(Flush, queue); }
static cl_int Finish(cl_command_queue queue) { return UNLESS_FAULT(Finish, queue); }

/* Built from the library's own lists, so that a new function cannot go without its stand-in. */
#define STAND_IN(name) .name = real.name ? (name) : NULL,

void intercept_opencl(void) {
    real = tf_cl;
    tf_cl = (tf_cl_functions_t){TF_CL_FUNCTIONS(STAND_IN) TF_CL_SVM_FUNCTIONS(STAND_IN)};
}

void restore_opencl(void) { tf_cl = real; }
