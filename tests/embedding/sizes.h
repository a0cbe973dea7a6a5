/* Row sums and row scatters of f32, in random sizes. */
#ifndef TESTS_SIZES_H
#define TESTS_SIZES_H

#include "tfold/tfold.h"

typedef struct {
    tfold_primitive_kind_t kind;
    /* A scatter's source is its destination. */
    tfold_memory_desc_t *src, *dst, *indices, *updates;
} rows_t;

/* A sum of `rows` x `width` along its rows, or a scatter of `updates` rows into such a tensor. */
tfold_status_t describe_rows(rows_t *problem, tfold_primitive_kind_t kind, tfold_dim_t rows,
                             tfold_dim_t width, tfold_dim_t updates);
/* Each extent is log-uniform: a sum has up to 2^16 rows of up to 2^16, and a scatter up to 2^20
 * rows, and as many updates, of up to 2^10. */
tfold_status_t draw_rows(rows_t *problem, tfold_primitive_kind_t kind, uint64_t seed, int index);
tfold_status_t plan_rows(tfold_primitive_desc_t **pd, const rows_t *problem, tfold_engine_t *engine,
                         tfold_alg_t alg, const tfold_primitive_attr_t *attr);
/* Plans, builds and lets the descriptor go. */
tfold_status_t create_rows(tfold_primitive_t **primitive, const rows_t *problem,
                           tfold_engine_t *engine, tfold_alg_t alg);
void release_rows(rows_t *problem);

#endif
