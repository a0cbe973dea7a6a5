/* A row sum or row scatter on data of its own, whose result is exact and known. These functions
 * assert nothing, so that threads and fault sweeps can use them. */
#ifndef TESTS_JOB_H
#define TESTS_JOB_H

#include "embedding/sizes.h"

typedef struct {
    rows_t problem;
    tfold_alg_t alg;
    int rows, width, update_count;
} job_t;

/* `alg` is sum or max. A scatter has two updates for each row. */
tfold_status_t describe_job(job_t *job, tfold_primitive_kind_t kind, tfold_alg_t alg, int rows,
                            int width);
/* Makes memories, fills them according to `seed`, executes and reads back. A wrong result gives
 * TFOLD_RUNTIME_ERROR with WRONG_RESULT as its message. */
tfold_status_t run_job(const job_t *job, const tfold_primitive_t *primitive, tfold_engine_t *engine,
                       tfold_stream_t *stream, int seed);
/* The same with a primitive that is created for the one call. */
tfold_status_t create_and_run_job(const job_t *job, tfold_engine_t *engine, tfold_stream_t *stream,
                                  int seed);

#define WRONG_RESULT "the job's result is wrong"

#endif
