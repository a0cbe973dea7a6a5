/* What the user asked for, once the API has checked it. Code below the API trusts it. */
#ifndef TF_COMMON_DESCRIPTOR_H
#define TF_COMMON_DESCRIPTOR_H

#include "common/memory_desc.h"
#include "common/operator.h"

typedef enum { TF_POST_SUM, TF_POST_ELTWISE, TF_POST_BINARY } tf_post_kind_t;

typedef struct {
    tf_post_kind_t kind;
    /* A tfold_eltwise_t or a tfold_binary_t. */
    int function;
    /* A sum's scale is alpha. */
    float alpha, beta;
} tf_post_op_t;

/* The attributes that are plain values. It has no padding, since its bytes go into cache keys. */
typedef struct {
    double correction;
    int deterministic, prepared, accumulate, partial;
    tfold_nan_t nan;
    tfold_ties_t ties;
    tfold_overflow_t overflow;
    tfold_init_t init;
    tfold_bounds_t bounds;
    tfold_scratchpad_mode_t scratchpad;
    int post_op_count;
    int group_size;
    char impl[32];
    tf_post_op_t post_ops[TFOLD_MAX_POST_OPS];
} tf_settings_t;

typedef struct {
    /* A tfold_alg_t, as wide as the rest so that there is no padding. */
    int64_t alg;
    tfold_operator_t *own;
    double p, eps;
} tf_part_t;

/* A fused reduction. With no parts, the request is a plain one. */
typedef struct {
    int input_count, part_count;
    tf_part_t part[TFOLD_MAX_PARTS];
    /* The extents that the inputs broadcast to, in the layout of the largest. */
    tfold_memory_desc_t domain;
} tf_fusion_t;

/* Where a partial reduction's source lies in the whole. Unless `ndims` is set, it is the whole. */
typedef struct {
    int64_t ndims, whole[TFOLD_MAX_NDIMS], origin[TFOLD_MAX_NDIMS];
} tf_shard_t;

typedef struct {
    tfold_primitive_kind_t kind;
    tfold_alg_t alg;
    tfold_scatter_kind_t scatter_kind;
    /* Not negative. */
    int axis;
    double p, eps;
    /* A scatter's operator. In a fused reduction this, `alg`, `p` and `eps` are the first part's.
     */
    tfold_operator_t *own;
    tf_settings_t settings;
    /* By TFOLD_ARG_ value; NULL for a tensor that the primitive does not have. */
    const tfold_memory_desc_t *md[TFOLD_ARG_COUNT];
    tf_fusion_t fusion;
    tf_shard_t shard;
} tf_descriptor_t;

/* What a reduction runs over. */
static inline const tfold_memory_desc_t *tf_desc_domain(const tf_descriptor_t *desc) {
    return desc->fusion.part_count ? &desc->fusion.domain : desc->md[TFOLD_ARG_SRC];
}

static inline int tf_desc_part_count(const tf_descriptor_t *desc) {
    return desc->fusion.part_count ? desc->fusion.part_count : 1;
}

/* May be NULL. */
static inline tfold_operator_t *tf_desc_operator(const tf_descriptor_t *desc, int part) {
    return part ? desc->fusion.part[part].own : desc->own;
}

/* The type of what a reduction's built-in fold takes. */
static inline tfold_data_type_t tf_desc_element(const tf_descriptor_t *desc) {
    return desc->own ? desc->own->desc.value_type : desc->md[TFOLD_ARG_SRC]->layout.data_type;
}

/* One part as a reduction of its own, with its dst and parameters as the first part's. */
void tf_desc_part(tf_descriptor_t *part, const tf_descriptor_t *desc, int number);
int64_t tf_desc_whole_extent(const tf_descriptor_t *desc, int axis);
bool tf_desc_reduces(const tf_descriptor_t *desc, int axis);
/* Positions within the reduced axes of the whole. */
int64_t tf_desc_positions(const tf_descriptor_t *desc);

static inline bool tf_arg_is_result(int arg) {
    return arg == TFOLD_ARG_DST || (arg >= TFOLD_ARG_DST_VALUE && arg <= TFOLD_ARG_DST_WINNER) ||
           (arg >= TFOLD_ARG_DST_1 && arg < TFOLD_ARG_PARAMS_0);
}

static inline bool tf_alg_is_norm(tfold_alg_t alg) {
    return alg >= TFOLD_ALG_NORM_LP_MAX && alg <= TFOLD_ALG_NORM_LP_POWER_P_SUM;
}

static inline bool tf_alg_is_arg(tfold_alg_t alg) {
    return alg == TFOLD_ALG_ARGMIN || alg == TFOLD_ALG_ARGMAX;
}

static inline bool tf_init_reads_src(tfold_init_t init) {
    return init == TFOLD_INIT_INCLUDE || init == TFOLD_INIT_EXCLUDE;
}

#endif
