/* Attributes. */
#include "api/attr.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const tfold_primitive_attr_t defaults = {.settings = {.deterministic = 1}};

void tf_attr_apply(const tfold_primitive_attr_t *attr, tf_descriptor_t *request) {
    if (!attr) attr = &defaults;
    request->settings = attr->settings;
    request->own = attr->own;
    if (attr->settings.partial) request->shard = attr->shard;
    for (int arg = 0; arg < TFOLD_ARG_COUNT; arg++) request->md[arg] = attr->md[arg];
}

tfold_status_t tfold_primitive_attr_create(tfold_primitive_attr_t **attr) {
    TF_REQUIRE(attr);
    *attr = malloc(sizeof **attr);
    if (!*attr) return tf_no_memory("attributes");
    **attr = defaults;
    return TFOLD_SUCCESS;
}

void tfold_primitive_attr_destroy(tfold_primitive_attr_t *attr) {
    if (!attr) return;
    for (int arg = 0; arg < TFOLD_ARG_COUNT; arg++) free(attr->md[arg]);
    tfold_operator_destroy(attr->own);
    free(attr);
}

static tfold_status_t check_choice(const tfold_primitive_attr_t *attr, const char *option,
                                   int value, int last) {
    if (!attr) return tf_invalid("`attr` is NULL where %s is set", option);
    if (value < 0 || value > last) return tf_invalid("unknown value %d of %s", value, option);
    return TFOLD_SUCCESS;
}

tfold_status_t tfold_primitive_attr_set_deterministic(tfold_primitive_attr_t *attr,
                                                      int deterministic) {
    TF_REQUIRE(attr);
    attr->settings.deterministic = deterministic != 0;
    return TFOLD_SUCCESS;
}

tfold_status_t tfold_primitive_attr_set_prepared(tfold_primitive_attr_t *attr, int prepared) {
    TF_REQUIRE(attr);
    attr->settings.prepared = prepared != 0;
    return TFOLD_SUCCESS;
}

tfold_status_t tfold_primitive_attr_set_nan(tfold_primitive_attr_t *attr, tfold_nan_t nan) {
    TF_TRY(check_choice(attr, "nan", (int)nan, TFOLD_NAN_IGNORE));
    attr->settings.nan = nan;
    return TFOLD_SUCCESS;
}

tfold_status_t tfold_primitive_attr_set_ties(tfold_primitive_attr_t *attr, tfold_ties_t ties) {
    TF_TRY(check_choice(attr, "ties", (int)ties, TFOLD_TIES_LAST));
    attr->settings.ties = ties;
    return TFOLD_SUCCESS;
}

tfold_status_t tfold_primitive_attr_set_overflow(tfold_primitive_attr_t *attr,
                                                 tfold_overflow_t overflow) {
    TF_TRY(check_choice(attr, "overflow", (int)overflow, TFOLD_OVERFLOW_WRAP));
    attr->settings.overflow = overflow;
    return TFOLD_SUCCESS;
}

tfold_status_t tfold_primitive_attr_set_init(tfold_primitive_attr_t *attr, tfold_init_t init) {
    TF_TRY(check_choice(attr, "init", (int)init, TFOLD_INIT_NONE));
    attr->settings.init = init;
    return TFOLD_SUCCESS;
}

tfold_status_t tfold_primitive_attr_set_bounds(tfold_primitive_attr_t *attr,
                                               tfold_bounds_t bounds) {
    TF_TRY(check_choice(attr, "bounds", (int)bounds, TFOLD_BOUNDS_SKIP));
    attr->settings.bounds = bounds;
    return TFOLD_SUCCESS;
}

tfold_status_t tfold_primitive_attr_set_scratchpad_mode(tfold_primitive_attr_t *attr,
                                                        tfold_scratchpad_mode_t mode) {
    TF_TRY(check_choice(attr, "the scratchpad mode", (int)mode, TFOLD_SCRATCHPAD_USER));
    attr->settings.scratchpad = mode;
    return TFOLD_SUCCESS;
}

tfold_status_t tfold_primitive_attr_set_correction(tfold_primitive_attr_t *attr,
                                                   double correction) {
    TF_REQUIRE(attr);
    if (!isfinite(correction)) return tf_invalid("correction %g is not finite", correction);
    attr->settings.correction = correction;
    return TFOLD_SUCCESS;
}

tfold_status_t tfold_primitive_attr_set_impl(tfold_primitive_attr_t *attr, const char *name) {
    TF_REQUIRE(attr);
    const size_t length = name ? strlen(name) : 0;
    if (length >= sizeof attr->settings.impl) return tf_invalid("unknown strategy \"%.64s\"", name);
    memset(attr->settings.impl, 0, sizeof attr->settings.impl);
    if (name) memcpy(attr->settings.impl, name, length);
    return TFOLD_SUCCESS;
}

tfold_status_t tfold_primitive_attr_set_operator(tfold_primitive_attr_t *attr,
                                                 tfold_operator_t *op) {
    TF_REQUIRE(attr);
    tf_operator_retain(op);
    tfold_operator_destroy(attr->own);
    attr->own = op;
    return TFOLD_SUCCESS;
}

tfold_status_t tfold_primitive_attr_set_accumulate(tfold_primitive_attr_t *attr, int accumulate) {
    TF_REQUIRE(attr);
    attr->settings.accumulate = accumulate != 0;
    return TFOLD_SUCCESS;
}

tfold_status_t tfold_primitive_attr_set_group_size(tfold_primitive_attr_t *attr, int size) {
    TF_TRY(check_choice(attr, "the group size", size, INT32_MAX));
    attr->settings.group_size = size;
    return TFOLD_SUCCESS;
}

tfold_status_t tfold_primitive_attr_set_partial(tfold_primitive_attr_t *attr, int ndims,
                                                const tfold_dim_t *whole,
                                                const tfold_dim_t *origin) {
    TF_REQUIRE(attr);
    tfold_memory_desc_t checked;
    TF_TRY(tf_md_begin(&checked, ndims, whole, TFOLD_U8));
    if (ndims > 0) TF_REQUIRE(origin);
    attr->settings.partial = 1;
    attr->shard = (tf_shard_t){.ndims = ndims};
    for (int axis = 0; axis < ndims; axis++) {
        attr->shard.whole[axis] = whole[axis];
        attr->shard.origin[axis] = origin[axis];
    }
    return TFOLD_SUCCESS;
}

static tfold_status_t keep_md(tfold_primitive_attr_t *attr, int arg,
                              const tfold_memory_desc_t *md) {
    tfold_memory_desc_t *copy = md ? malloc(sizeof *copy) : NULL;
    if (md && !copy) return tf_no_memory("attributes");
    if (md) *copy = *md;
    free(attr->md[arg]);
    attr->md[arg] = copy;
    return TFOLD_SUCCESS;
}

tfold_status_t tfold_primitive_attr_set_output(tfold_primitive_attr_t *attr, int arg,
                                               const tfold_memory_desc_t *md) {
    TF_REQUIRE(attr);
    if (arg < TFOLD_ARG_DST_VALUE || arg > TFOLD_ARG_DST_WINNER)
        return tf_invalid("argument %d is no optional output", arg);
    return keep_md(attr, arg, md);
}

static tfold_status_t append(tfold_primitive_attr_t *attr, tf_post_op_t post_op,
                             const tfold_memory_desc_t *src1) {
    tf_settings_t *settings = &attr->settings;
    if (settings->post_op_count == TFOLD_MAX_POST_OPS)
        return tf_invalid("a primitive takes at most %d post-ops", TFOLD_MAX_POST_OPS);
    TF_TRY(keep_md(attr, TFOLD_ARG_POST_OP(settings->post_op_count), src1));
    settings->post_ops[settings->post_op_count++] = post_op;
    return TFOLD_SUCCESS;
}

tfold_status_t tfold_primitive_attr_append_sum(tfold_primitive_attr_t *attr, float scale) {
    TF_REQUIRE(attr);
    return append(attr, (tf_post_op_t){.kind = TF_POST_SUM, .alpha = scale}, NULL);
}

tfold_status_t tfold_primitive_attr_append_eltwise(tfold_primitive_attr_t *attr,
                                                   tfold_eltwise_t eltwise, float alpha,
                                                   float beta) {
    TF_TRY(check_choice(attr, "an eltwise post-op", (int)eltwise, TFOLD_ELTWISE_COUNT - 1));
    return append(attr, (tf_post_op_t){TF_POST_ELTWISE, (int)eltwise, alpha, beta}, NULL);
}

tfold_status_t tfold_primitive_attr_append_binary(tfold_primitive_attr_t *attr,
                                                  tfold_binary_t binary,
                                                  const tfold_memory_desc_t *src1) {
    TF_TRY(check_choice(attr, "a binary post-op", (int)binary, TFOLD_BINARY_COUNT - 1));
    TF_REQUIRE(src1);
    return append(attr, (tf_post_op_t){.kind = TF_POST_BINARY, .function = (int)binary}, src1);
}
