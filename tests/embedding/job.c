#include "embedding/job.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "common/status.h"

enum { OPERANDS = TFOLD_ARG_UPDATES + 1 };

typedef struct {
    /* The destination's is what it must become. */
    float *src, *dst, *updates, *got;
    int64_t *indices;
    tfold_exec_arg_t args[OPERANDS];
} data_t;

tfold_status_t describe_job(job_t *job, tfold_primitive_kind_t kind, tfold_alg_t alg, int rows,
                            int width) {
    *job = (job_t){.alg = alg,
                   .rows = rows,
                   .width = width,
                   .update_count = kind == TFOLD_PRIMITIVE_SCATTER ? 2 * rows : 0};
    return describe_rows(&job->problem, kind, rows, width, job->update_count);
}

static void fold(const job_t *job, float *into, float value) {
    *into = job->alg == TFOLD_ALG_MAX ? fmaxf(*into, value) : *into + value;
}

static void fill(const job_t *job, data_t *data, int seed) {
    const int width = job->width;
    for (int i = 0; i < job->rows * width; i++) {
        data->src[i] = (float)((i + seed) % 251);
        fold(job, &data->dst[job->update_count ? i : i / width], data->src[i]);
    }
    for (int i = 0; i < job->update_count * width; i++) {
        const int64_t row = data->indices[i / width] = (i / width * 7 + seed) % job->rows;
        data->updates[i] = (float)((3 * i + seed) % 257);
        fold(job, &data->dst[row * width + i % width], data->updates[i]);
    }
}

static tfold_status_t run_on(const job_t *job, data_t *data, const tfold_primitive_t *primitive,
                             tfold_engine_t *engine, tfold_stream_t *stream) {
    const rows_t *problem = &job->problem;
    const tfold_memory_desc_t *mds[] = {problem->src, problem->dst, problem->indices,
                                        problem->updates};
    const void *contents[] = {data->src, data->got, data->indices, data->updates};
    for (int arg = 0; arg < OPERANDS && mds[arg]; arg++) {
        tfold_memory_t **memory = &data->args[arg].memory;
        data->args[arg].arg = arg;
        TF_TRY(tfold_memory_create(memory, mds[arg], engine, TFOLD_MEMORY_ALLOCATE));
        TF_TRY(tfold_memory_write(*memory, stream, 0, tfold_memory_desc_get_size(mds[arg]),
                                  contents[arg]));
    }
    const size_t size = tfold_memory_desc_get_size(problem->dst);
    TF_TRY(tfold_primitive_execute(primitive, stream, OPERANDS, data->args));
    TF_TRY(tfold_stream_wait(stream));
    TF_TRY(tfold_memory_read(data->args[TFOLD_ARG_DST].memory, stream, 0, size, data->got));
    return memcmp((char *)data->got, data->dst, size) == 0
               ? TFOLD_SUCCESS
               : tf_fail(TFOLD_RUNTIME_ERROR, WRONG_RESULT);
}

tfold_status_t run_job(const job_t *job, const tfold_primitive_t *primitive, tfold_engine_t *engine,
                       tfold_stream_t *stream, int seed) {
    const size_t elements = (size_t)job->rows * (size_t)job->width;
    int64_t *block =
        calloc(1, (size_t)job->update_count * sizeof(int64_t) + 5 * elements * sizeof(float));
    if (!block) return tf_no_memory("a job");
    float *floats = (float *)(block + job->update_count);
    data_t data = {.indices = block,
                   .src = floats,
                   .dst = floats + elements,
                   .got = floats + 2 * elements,
                   .updates = floats + 3 * elements};
    fill(job, &data, seed);
    const tfold_status_t status = run_on(job, &data, primitive, engine, stream);
    for (int arg = 0; arg < OPERANDS; arg++) tfold_memory_destroy(data.args[arg].memory);
    free(block);
    return status;
}

tfold_status_t create_and_run_job(const job_t *job, tfold_engine_t *engine, tfold_stream_t *stream,
                                  int seed) {
    tfold_primitive_t *primitive;
    TF_TRY(create_rows(&primitive, &job->problem, engine, job->alg));
    const tfold_status_t status = run_job(job, primitive, engine, stream, seed);
    tfold_primitive_destroy(primitive);
    return status;
}
