/* What the user asked for, once the API has checked it. Code below the API trusts it. */
#ifndef TF_COMMON_DESCRIPTOR_H
#define TF_COMMON_DESCRIPTOR_H

#include "common/memory_desc.h"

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
    int deterministic, prepared;
    tfold_nan_t nan;
    tfold_ties_t ties;
    tfold_overflow_t overflow;
    tfold_init_t init;
    tfold_bounds_t bounds;
    tfold_scratchpad_mode_t scratchpad;
    int post_op_count;
    char impl[28];
    tf_post_op_t post_ops[TFOLD_MAX_POST_OPS];
} tf_settings_t;

typedef struct {
    tfold_primitive_kind_t kind;
    tfold_alg_t alg;
    tfold_scatter_kind_t scatter_kind;
    /* Not negative. */
    int axis;
    double p, eps;
    tf_settings_t settings;
    /* By TFOLD_ARG_ value; NULL for a tensor that the primitive does not have. */
    const tfold_memory_desc_t *md[TFOLD_ARG_COUNT];
} tf_descriptor_t;

static inline bool tf_arg_is_result(int arg) {
    return arg == TFOLD_ARG_DST || (arg >= TFOLD_ARG_DST_VALUE && arg <= TFOLD_ARG_DST_WINNER);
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
