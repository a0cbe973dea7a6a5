/* A plan as launches: builds their kernels through the kernel cache, and enqueues them. */
#include <stdlib.h>
#include <string.h>

#include "gpu/objects.h"

/* The head of a kernel's values_t. */
typedef struct {
    uint32_t in_place, has_index_status;
    uint64_t rest[TF_JIT_MAX_WIDE + TF_JIT_MAX_WORDS];
} values_t;

typedef struct launch {
    struct launch *next;
    tf_cache_entry_t *program;
    size_t groups, group_size, values_bytes;
    bool skipped_in_place;
    int buffer_count, wide_count;
    unsigned char buffer[TF_JIT_MAX_BUFFERS];
    /* The buffer whose offset each wide value lacks, or -1. */
    signed char wide_buffer[TF_JIT_MAX_WIDE];
    /* values_t.rest. */
    uint64_t values[];
} launch_t;

static void copy_values(launch_t *launch, const tf_kernel_t *kernel) {
    for (int i = 0; i < kernel->buffer_count; i++)
        launch->buffer[i] = (unsigned char)kernel->buffer[i];
    for (int i = 0; i < kernel->wide_count; i++) {
        launch->wide_buffer[i] = (signed char)kernel->wide[i].buffer;
        launch->values[i] = kernel->wide[i].value;
    }
    /* Little-endian, as the device is. */
    char *words = (char *)&launch->values[kernel->wide_count];
    for (int i = 0; i < kernel->word_count; i++)
        memcpy(words + (ptrdiff_t)i * kernel->index_bytes, &kernel->word[i],
               (size_t)kernel->index_bytes);
}

static tfold_status_t make_launch(launch_t **launch, tfold_engine_t *engine,
                                  const tf_kernel_t *kernel, tf_bytes_t saved) {
    const size_t values_bytes = tf_jit_values_bytes(kernel);
    *launch = calloc(1, sizeof **launch + values_bytes);
    if (!*launch) return tf_no_memory("a primitive");
    **launch = (launch_t){.groups = (size_t)kernel->groups,
                          .group_size = (size_t)kernel->group_size,
                          .values_bytes = values_bytes,
                          .skipped_in_place = kernel->skipped_in_place,
                          .buffer_count = kernel->buffer_count,
                          .wide_count = kernel->wide_count};
    copy_values(*launch, kernel);
    return tf_gpu_get_program(engine, kernel, saved, &(*launch)->program);
}

void tf_gpu_release(void *executable) {
    for (launch_t *launch = executable, *next; launch; launch = next) {
        next = launch->next;
        tf_cache_release(launch->program);
        free(launch);
    }
}

tfold_status_t tf_gpu_load(tfold_engine_t *engine, const tf_plan_t *plan, tf_bytes_t saved,
                           void **executable) {
    launch_t *first = NULL, **end = &first;
    tfold_status_t status = TFOLD_SUCCESS;
    for (const tf_phase_t *phase = plan->first; phase && status == TFOLD_SUCCESS;
         phase = phase->next) {
        tf_kernel_t kernel;
        status = tf_jit_phase(&kernel, plan, phase);
        if (status == TFOLD_SUCCESS) status = make_launch(end, engine, &kernel, saved);
        if (status == TFOLD_SUCCESS) end = &(*end)->next;
        tf_text_free(&kernel.constants);
    }
    if (status == TFOLD_SUCCESS)
        *executable = first;
    else
        tf_gpu_release(first);
    return status;
}

tfold_status_t tf_gpu_build(tfold_engine_t *engine, const tf_plan_t *plan, void **executable) {
    return tf_gpu_load(engine, plan, (tf_bytes_t){0}, executable);
}

static bool repeats_a_program(const launch_t *first, const launch_t *launch) {
    while (first->program != launch->program) first = first->next;
    return first != launch;
}

tfold_status_t tf_gpu_save(tfold_engine_t *engine, const tf_plan_t *plan, const void *executable,
                           tf_text_t *blob) {
    const tf_phase_t *phase = plan->first;
    for (const launch_t *launch = executable; launch; launch = launch->next, phase = phase->next) {
        if (repeats_a_program(executable, launch)) continue;
        tf_kernel_t kernel;
        tfold_status_t status = tf_jit_phase(&kernel, plan, phase);
        if (status == TFOLD_SUCCESS)
            status = tf_gpu_save_program(engine, &kernel, launch->program, blob);
        tf_text_free(&kernel.constants);
        TF_TRY(status);
    }
    return TFOLD_SUCCESS;
}

static tfold_status_t enqueue(tf_gpu_stream_t *stream, const launch_t *launch,
                              const tf_call_t *call) {
    void *buffers[TF_JIT_MAX_BUFFERS];
    size_t offsets[TF_JIT_MAX_BUFFERS];
    for (int i = 0; i < launch->buffer_count; i++) {
        const tf_place_t place = launch->buffer[i] == TF_ARG_STREAM ? (tf_place_t){stream->state, 0}
                                                                    : call->arg[launch->buffer[i]];
        buffers[i] = place.buffer;
        offsets[i] = place.offset;
    }
    values_t values;
    values.in_place = call->in_place;
    values.has_index_status = call->arg[TFOLD_ARG_INDEX_STATUS].buffer != NULL;
    memcpy(values.rest, launch->values, launch->values_bytes - offsetof(values_t, rest));
    for (int i = 0; i < launch->wide_count; i++)
        if (launch->wide_buffer[i] >= 0) values.rest[i] += offsets[launch->wide_buffer[i]];
    const tf_dispatch_t dispatch = {.program = tf_cache_value(launch->program),
                                    .groups = launch->groups,
                                    .group_size = launch->group_size,
                                    .values = &values,
                                    .values_bytes = launch->values_bytes,
                                    .buffers = buffers,
                                    .buffer_count = launch->buffer_count};
    return tf_queue_launch(&stream->queue, &dispatch);
}

tfold_status_t tf_gpu_run(tfold_stream_t *base, const tf_plan_t *plan, const void *executable,
                          const tf_call_t *call) {
    tf_gpu_stream_t *stream = (tf_gpu_stream_t *)base;
    const tf_place_t own_status = call->arg[TFOLD_ARG_INDEX_STATUS];
    if (call->wait_count > 0)
        TF_TRY(tf_queue_await(&stream->queue, call->wait_count, call->wait_list));
    if (stream->state_is_dirty) {
        const tf_place_t zeros = {stream->state, offsetof(tf_stream_state_t, first_bad)};
        TF_TRY(tf_queue_fill(&stream->queue, zeros, sizeof(tf_stream_state_t) - zeros.offset, 0));
    }
    stream->state_is_dirty = true;
    if (!plan->reports && own_status.buffer)
        TF_TRY(tf_queue_fill(&stream->queue, own_status, sizeof(tfold_index_status_t), 0xff));
    stream->may_have_report |= plan->reports && !own_status.buffer;
    for (const launch_t *launch = executable; launch; launch = launch->next)
        if (!launch->skipped_in_place || !call->in_place) TF_TRY(enqueue(stream, launch, call));
    stream->state_is_dirty = false;
    return call->done ? tf_queue_mark(&stream->queue, call->done) : TFOLD_SUCCESS;
}
