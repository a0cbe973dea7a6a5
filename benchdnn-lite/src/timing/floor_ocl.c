/* An OpenCL device's floor: an empty launch, and the best of several shapes of a read kernel. */
#include "timing/timing.h"

#include <math.h>

#include "base/report.h"
#include "tfold/tfold_ocl.h"
#include "timing/clock.h"

enum { GPU_BYTES = 1 << 30, OTHER_BYTES = 1 << 28, SIMULATOR_BYTES = 1 << 16, LOADS = 4 };

/* Each group reads `steps` consecutive tiles, with four aligned wide loads in flight an item.
 * The store never happens, but the compiler cannot know. `scramble` writes data that no memory
 * system can compress. */
static const char *const source =
    "__kernel void read_all(__global uint4 *data, uint steps) {\n"
    "    size_t size = get_local_size(0);\n"
    "    __global const uint4 *at = data + get_group_id(0) * size * 4 * steps + get_local_id(0);\n"
    "    uint4 bits = 0;\n"
    "    for (uint step = 0; step < steps; step++, at += 4 * size)\n"
    "        bits |= (at[0] | at[size]) | (at[2 * size] | at[3 * size]);\n"
    "    if ((bits.x | bits.y | bits.z | bits.w) == 0) data[0] = bits;\n"
    "}\n"
    "__kernel void scramble(__global uint4 *data, uint steps) {\n"
    "    uint4 odd = (uint4)(0x9e3779b9u, 0x85ebca6bu, 0xc2b2ae35u, 0x27d4eb2fu);\n"
    "    data[get_global_id(0)] = odd * (uint)get_global_id(0) | 1u;\n"
    "}\n"
    "__kernel void nothing(__global uint4 *data, uint steps) {}\n";

typedef struct {
    cl_device_id device;
    cl_command_queue queue;
    cl_program program;
    cl_mem buffer;
    size_t bytes;
    cl_kernel kernel;
    size_t items, group_size;
    /* The first error, after which every step does nothing. */
    cl_int error;
} probe_t;

static bool launch(void *context, int64_t calls) {
    probe_t *probe = context;
    const size_t *group_size = probe->group_size ? &probe->group_size : NULL;
    for (int64_t call = 0; call < calls && !probe->error; call++)
        probe->error = clEnqueueNDRangeKernel(probe->queue, probe->kernel, 1, NULL, &probe->items,
                                              group_size, 0, NULL, NULL);
    if (!probe->error) probe->error = clFinish(probe->queue);
    return !probe->error;
}

static void choose_kernel(probe_t *probe, const char *name, cl_uint steps) {
    if (probe->error) return;
    if (probe->kernel) clReleaseKernel(probe->kernel);
    probe->kernel = clCreateKernel(probe->program, name, &probe->error);
    if (!probe->error)
        probe->error = clSetKernelArg(probe->kernel, 0, sizeof(cl_mem), &probe->buffer);
    if (!probe->error) probe->error = clSetKernelArg(probe->kernel, 1, sizeof steps, &steps);
}

static void query(probe_t *probe, cl_device_info name, size_t size, void *value) {
    if (!probe->error) probe->error = clGetDeviceInfo(probe->device, name, size, value, NULL);
}

static void prepare(probe_t *probe, cl_context context) {
    cl_device_type type = 0;
    cl_ulong largest = 0;
    query(probe, CL_DEVICE_TYPE, sizeof type, &type);
    query(probe, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof largest, &largest);
    /* Only a simulator claims to be both. */
    bool gpu = type & CL_DEVICE_TYPE_GPU, cpu = type & CL_DEVICE_TYPE_CPU;
    probe->bytes = !gpu ? OTHER_BYTES : cpu ? SIMULATOR_BYTES : GPU_BYTES;
    while (probe->bytes > largest) probe->bytes /= 2;

    const char *text = source;
    if (!probe->error)
        probe->buffer =
            clCreateBuffer(context, CL_MEM_READ_WRITE, probe->bytes, NULL, &probe->error);
    if (!probe->error)
        probe->program = clCreateProgramWithSource(context, 1, &text, NULL, &probe->error);
    if (!probe->error)
        probe->error =
            clBuildProgram(probe->program, 1, &probe->device, "-cl-std=CL1.2", NULL, NULL);
    choose_kernel(probe, "scramble", 0);
    probe->items = probe->bytes / sizeof(cl_uint4);
    launch(probe, 1);
}

static double best_bandwidth(probe_t *probe, double empty_call_us) {
    static const struct {
        size_t group_size;
        cl_uint steps;
    } shapes[] = {{256, 1}, {256, 4}, {256, 16}, {512, 2}, {128, 8}, {64, 1}};
    double best = 0, microseconds;
    for (int i = 0; i < BD_LENGTH(shapes); i++) {
        size_t largest_group = 1;
        choose_kernel(probe, "read_all", shapes[i].steps);
        if (!probe->error)
            probe->error =
                clGetKernelWorkGroupInfo(probe->kernel, probe->device, CL_KERNEL_WORK_GROUP_SIZE,
                                         sizeof largest_group, &largest_group, NULL);
        probe->items = probe->bytes / sizeof(cl_uint4) / LOADS / shapes[i].steps;
        probe->group_size = shapes[i].group_size;
        while (probe->group_size > largest_group) probe->group_size /= 2;
        /* The floor adds a launch of its own, so this one's is taken out. */
        if (bd_measure(launch, probe, 0.03, &microseconds))
            best = fmax(best, (double)probe->bytes /
                                  fmax(microseconds - empty_call_us, microseconds / 2));
    }
    return best;
}

bool bd_measure_ocl_floor(tfold_engine_t *engine, tfold_stream_t *stream, bd_floor_t *floor,
                          bd_report_t *report) {
    probe_t probe = {0};
    cl_context context;
    if (!bd_succeeded(report, tfold_ocl_engine_get_device(engine, &probe.device)) ||
        !bd_succeeded(report, tfold_ocl_engine_get_context(engine, &context)) ||
        !bd_succeeded(report, tfold_ocl_stream_get_queue(stream, &probe.queue)))
        return false;
    prepare(&probe, context);
    choose_kernel(&probe, "nothing", 0);
    probe.items = probe.group_size = 1;
    if (bd_measure(launch, &probe, 0.05, &floor->empty_call_us))
        floor->bytes_per_us = best_bandwidth(&probe, floor->empty_call_us);

    if (probe.kernel) clReleaseKernel(probe.kernel);
    if (probe.program) clReleaseProgram(probe.program);
    if (probe.buffer) clReleaseMemObject(probe.buffer);
    return !probe.error ||
           bd_report_failure(report, "measuring the floor gave OpenCL error %d", probe.error);
}
