/* NVIDIA's driver reports 48 KiB of local memory, but on Hopper builds and runs kernels that
 * declare 227. OpenCL does not promise that, so each device is tried. */
#include "gpu/runtime/large_local.h"

#include "common/status.h"

/* Less what the compiler adds. */
#define LARGE_BYTES ((227 << 10) - 64)

/* A refusal answers the question. Any other failure must not change the plans, and with them the
 * bits. */
static tfold_status_t unless_refused(tfold_status_t status) {
    return status == TFOLD_RUNTIME_ERROR ? TFOLD_SUCCESS : status;
}

static tfold_status_t run_once(const tf_device_t *device, tf_program_t *program, tf_caps_t *caps) {
    const cl_uint word = 0;
    const tf_dispatch_t dispatch = {.program = program,
                                    .groups = 1,
                                    .group_size = 1,
                                    .values = &word,
                                    .values_bytes = sizeof word,
                                    .buffers = &(void *){NULL},
                                    .buffer_count = 1};
    tf_queue_t queue;
    TF_TRY(tf_queue_open(&queue, device, NULL));
    const tfold_status_t launched = tf_queue_launch(&queue, &dispatch);
    const tfold_status_t status =
        launched == TFOLD_SUCCESS ? tf_queue_finish(&queue) : unless_refused(launched);
    tf_queue_close(&queue);
    if (launched == TFOLD_SUCCESS) caps->large_local_bytes = LARGE_BYTES;
    return status;
}

tfold_status_t tf_try_large_local(const tf_device_t *device, tf_caps_t *caps) {
    tf_text_t earlier_error = {0};
    tf_text_puts(&earlier_error, tfold_last_error());
    tf_source_t source;
    tf_source_begin(&source, device, caps, "try_large_local", 0);
    tf_text_printf(&source.text,
                   "__kernel void try_large_local(uint word, __global uint *out) {\n"
                   "    volatile __local uint words[%d];\n"
                   "    words[word] = word;\n"
                   "    if (out) *out = words[word];\n"
                   "}\n",
                   LARGE_BYTES / 4);
    tf_program_t *program = NULL;
    tfold_status_t status = source.text.failed || earlier_error.failed
                                ? tf_no_memory("a kernel's source")
                                : unless_refused(tf_program_build(device, &source, &program));
    if (program) {
        status = run_once(device, program, caps);
        tf_program_destroy(program);
    }
    if (status == TFOLD_SUCCESS) tf_set_error("%s", tf_text_str(&earlier_error));
    tf_text_free(&source.text);
    tf_text_free(&earlier_error);
    return status;
}
