/* Builds. */
#include "gpu/runtime/program.h"

#include <stdio.h>
#include <stdlib.h>

static tfold_status_t fail_with_log(const tf_device_t *device, cl_program program,
                                    const char *name) {
    size_t size = 0;
    tf_cl.GetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(size + 1, 1);
    if (log) tf_cl.GetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    tf_set_error("cannot build the kernel %s:\n%s", name, log ? log : "");
    free(log);
    return TFOLD_RUNTIME_ERROR;
}

static tfold_status_t build(tf_program_t *built, const tf_device_t *device, const tf_caps_t *caps,
                            const char *source, const char *name, int registers) {
    cl_int error;
    built->program = tf_cl.CreateProgramWithSource(device->context, 1, &source, NULL, &error);
    TF_TRY(tf_cl_check(error, "create a program"));
    /* Some drivers print their warnings unasked. */
    char options[128];
    const int length =
        sprintf(options, "-cl-std=CL1.2 -w%s",
                caps->exact_division ? " -cl-fp32-correctly-rounded-divide-sqrt" : "");
    if (caps->ptx && registers)
        (void)sprintf(options + length, " -cl-nv-maxrregcount=%d", registers);
    error = tf_cl.BuildProgram(built->program, 1, &device->id, options, NULL, NULL);
    if (error == CL_BUILD_PROGRAM_FAILURE) return fail_with_log(device, built->program, name);
    TF_TRY(tf_cl_check(error, "build a program"));
    built->kernel = tf_cl.CreateKernel(built->program, name, &error);
    return tf_cl_check(error, "create a kernel");
}

tfold_status_t tf_program_build(const tf_device_t *device, const tf_caps_t *caps,
                                const char *source, const char *name, int registers,
                                tf_program_t **program) {
    tf_program_t *built = calloc(1, sizeof *built);
    if (!built) return tf_no_memory("a program");
    pthread_mutex_init(&built->lock, NULL);
    const tfold_status_t status = build(built, device, caps, source, name, registers);
    if (status == TFOLD_SUCCESS)
        *program = built;
    else
        tf_program_destroy(built);
    return status;
}

void tf_program_destroy(tf_program_t *program) {
    if (program->kernel) tf_cl.ReleaseKernel(program->kernel);
    if (program->program) tf_cl.ReleaseProgram(program->program);
    pthread_mutex_destroy(&program->lock);
    free(program);
}
