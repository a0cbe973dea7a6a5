#include "embedding/sizes.h"

#include <math.h>
#include <stdbool.h>

#include "base/random.h"
#include "common/status.h"

static tfold_status_t matrix(tfold_memory_desc_t **md, tfold_dim_t rows, tfold_dim_t width,
                             tfold_data_type_t type) {
    return tfold_memory_desc_create_with_tag(md, 2, (tfold_dim_t[]){rows, width}, type, "ab");
}

tfold_status_t describe_rows(rows_t *problem, tfold_primitive_kind_t kind, tfold_dim_t rows,
                             tfold_dim_t width, tfold_dim_t updates) {
    const bool scatter = kind == TFOLD_PRIMITIVE_SCATTER;
    *problem = (rows_t){.kind = kind};
    TF_TRY(matrix(&problem->src, rows, width, TFOLD_F32));
    TF_TRY(matrix(&problem->dst, rows, scatter ? width : 1, TFOLD_F32));
    if (!scatter) return TFOLD_SUCCESS;
    TF_TRY(matrix(&problem->indices, updates, 1, TFOLD_S64));
    return matrix(&problem->updates, updates, width, TFOLD_F32);
}

static tfold_dim_t draw_extent(uint64_t lot, int which, int most_bits) {
    return (tfold_dim_t)exp2(most_bits * 0x1p-64 * (double)bd_hash(lot, (uint64_t)which));
}

tfold_status_t draw_rows(rows_t *problem, tfold_primitive_kind_t kind, uint64_t seed, int index) {
    const bool scatter = kind == TFOLD_PRIMITIVE_SCATTER;
    const uint64_t lot = bd_hash(seed, (uint64_t)index);
    return describe_rows(problem, kind, draw_extent(lot, 0, scatter ? 20 : 16),
                         draw_extent(lot, 1, scatter ? 10 : 16), draw_extent(lot, 2, 20));
}

tfold_status_t plan_rows(tfold_primitive_desc_t **pd, const rows_t *problem, tfold_engine_t *engine,
                         tfold_alg_t alg, const tfold_primitive_attr_t *attr) {
    if (problem->kind == TFOLD_PRIMITIVE_REDUCTION)
        return tfold_reduction_primitive_desc_create(pd, engine, alg, problem->src, problem->dst, 0,
                                                     0, attr);
    return tfold_scatter_primitive_desc_create(pd, engine, TFOLD_SCATTER_ELEMENTS, alg, 0,
                                               problem->src, problem->indices, problem->updates,
                                               problem->dst, attr);
}

tfold_status_t create_rows(tfold_primitive_t **primitive, const rows_t *problem,
                           tfold_engine_t *engine, tfold_alg_t alg) {
    tfold_primitive_desc_t *pd;
    *primitive = NULL;
    TF_TRY(plan_rows(&pd, problem, engine, alg, NULL));
    const tfold_status_t status = tfold_primitive_create(primitive, pd);
    tfold_primitive_desc_destroy(pd);
    return status;
}

void release_rows(rows_t *problem) {
    tfold_memory_desc_destroy(problem->src);
    tfold_memory_desc_destroy(problem->dst);
    tfold_memory_desc_destroy(problem->indices);
    tfold_memory_desc_destroy(problem->updates);
}
