/* The one place where a request is checked. */
#include <inttypes.h>

#include "algebra/integers.h"
#include "api/check.h"
#include "api/handles.h"
#include "common/names.h"

static tfold_data_type_t type_of(const tf_descriptor_t *desc, int arg) {
    return desc->md[arg]->layout.data_type;
}

static const char *type_name(const tf_descriptor_t *desc, int arg) {
    return tfold_data_type_name(type_of(desc, arg));
}

static tfold_status_t mismatch(const tf_descriptor_t *desc, int a, int b, const char *rule) {
    return tf_invalid("%s, %s, does not match %s, %s: %s", tf_arg_name(a),
                      tf_md_label(desc->md[a]).text, tf_arg_name(b), tf_md_label(desc->md[b]).text,
                      rule);
}

/* Whether each extent of `a` is that of `b`, or 1. */
static tfold_status_t check_broadcast(const tf_descriptor_t *desc, int a, int b) {
    const tfold_layout_t *x = &desc->md[a]->layout, *y = &desc->md[b]->layout;
    if (x->ndims != y->ndims) return mismatch(desc, a, b, "the ranks must be equal");
    for (int axis = 0; axis < x->ndims; axis++)
        if (x->dims[axis] != y->dims[axis] && x->dims[axis] != 1)
            return mismatch(desc, a, b, "each extent must be equal, or 1");
    return TFOLD_SUCCESS;
}

/* An output of s32 or s64 that holds numbers up to `largest`. */
static tfold_status_t check_counter(const tf_descriptor_t *desc, int arg, int64_t largest) {
    if (!desc->md[arg] || type_of(desc, arg) == TFOLD_S64) return TFOLD_SUCCESS;
    if (type_of(desc, arg) != TFOLD_S32)
        return tf_invalid("%s of %s must be s32 or s64, not %s", tf_arg_name(arg),
                          tfold_alg_name(desc->alg), type_name(desc, arg));
    if (largest > INT32_MAX)
        return tf_invalid("%s is s32, which cannot hold %" PRId64, tf_arg_name(arg), largest);
    return TFOLD_SUCCESS;
}

static bool has_output(const tf_descriptor_t *desc, int arg) {
    const bool scatter = desc->kind == TFOLD_PRIMITIVE_SCATTER;
    switch (arg) {
    case TFOLD_ARG_DST_VALUE: return tf_alg_is_arg(desc->alg);
    case TFOLD_ARG_DST_MEAN:
        return desc->alg == TFOLD_ALG_VARIANCE || desc->alg == TFOLD_ALG_STDDEV;
    case TFOLD_ARG_DST_COUNT: return scatter;
    case TFOLD_ARG_DST_WINNER:
        return scatter && (desc->alg == TFOLD_ALG_MIN || desc->alg == TFOLD_ALG_MAX);
    default: return true;
    }
}

/* Resolves "any": dst follows src, or is row-major without one, and the rest follow dst. */
static tfold_status_t check_layouts(tf_descriptor_t *desc) {
    for (int arg = 0; arg < TFOLD_ARG_COUNT; arg++) {
        tfold_memory_desc_t *md = (tfold_memory_desc_t *)desc->md[arg];
        if (!md) continue;
        if (!has_output(desc, arg))
            return tf_invalid("%s has no output %s here", tfold_alg_name(desc->alg),
                              tf_arg_name(arg));
        if (tf_arg_is_result(arg) && arg < TFOLD_ARG_DST_1 &&
            !tf_md_same_dims(md, desc->md[TFOLD_ARG_DST]))
            return mismatch(desc, arg, TFOLD_ARG_DST, "the extents must be equal");
        if (md->layout.is_any) {
            if (!tf_arg_is_result(arg) && arg < TFOLD_ARG_POST_OP_0)
                return tf_invalid("%s cannot have the layout \"any\"", tf_arg_name(arg));
            const bool follows_source =
                arg == TFOLD_ARG_DST || (tf_arg_is_result(arg) && arg >= TFOLD_ARG_DST_1);
            const tfold_memory_desc_t *model =
                follows_source ? tf_desc_domain(desc) : desc->md[TFOLD_ARG_DST];
            md->layout.is_any = 0;
            TF_TRY(model ? tf_md_follow(md, model) : tf_md_pack(md, NULL));
        }
        if (tf_arg_is_result(arg) && tf_md_overlaps_itself(md))
            return tf_invalid("%s, %s, overlaps itself", tf_arg_name(arg), tf_md_label(md).text);
    }
    return TFOLD_SUCCESS;
}

static tfold_status_t check_norm(const tf_descriptor_t *desc) {
    const bool has_root = desc->alg <= TFOLD_ALG_NORM_LP_SUM;
    if (!(desc->p >= 1) || (isinf(desc->p) && !has_root))
        return tf_invalid("%s needs a%s p of at least 1, not %g", tfold_alg_name(desc->alg),
                          has_root ? "" : " finite", desc->p);
    if (!(desc->eps >= 0) || isinf(desc->eps))
        return tf_invalid("eps must be finite and not negative, not %g", desc->eps);
    return TFOLD_SUCCESS;
}

static tfold_status_t check_post_ops(const tf_descriptor_t *desc) {
    if (desc->settings.post_op_count == 0) return TFOLD_SUCCESS;
    if (tf_alg_is_arg(desc->alg) || desc->alg == TFOLD_ALG_ANY || desc->alg == TFOLD_ALG_ALL)
        return tf_invalid("%s takes no post-ops", tfold_alg_name(desc->alg));
    if (type_of(desc, TFOLD_ARG_DST) == TFOLD_BOOLEAN)
        return tf_invalid("a boolean result takes no post-ops");
    for (int arg = TFOLD_ARG_POST_OP_0; arg < TFOLD_ARG_COUNT; arg++)
        if (desc->md[arg]) TF_TRY(check_broadcast(desc, arg, TFOLD_ARG_DST));
    return TFOLD_SUCCESS;
}

tfold_status_t tf_check_algorithm(const tf_descriptor_t *desc) {
    const tfold_alg_t alg = desc->alg;
    const tfold_data_type_t element = tf_desc_element(desc);
    if (!tfold_alg_name(alg)) return tf_invalid("unknown algorithm %d", (int)alg);
    if (alg >= TFOLD_ALG_UPDATE) return tf_invalid("%s is no reduction", tfold_alg_name(alg));
    if (tf_alg_is_norm(alg)) TF_TRY(check_norm(desc));
    if (alg >= TFOLD_ALG_BIT_AND && alg <= TFOLD_ALG_BIT_XOR && tf_type_is_float(element))
        return tf_invalid("%s takes integers, not %s", tfold_alg_name(alg),
                          tfold_data_type_name(element));
    if (tf_alg_is_arg(alg)) TF_TRY(check_counter(desc, TFOLD_ARG_DST, tf_desc_positions(desc) - 1));
    if (desc->md[TFOLD_ARG_DST_VALUE] && type_of(desc, TFOLD_ARG_DST_VALUE) != element)
        return tf_invalid("dst_value is %s, and the elements are %s: the types must be equal",
                          type_name(desc, TFOLD_ARG_DST_VALUE), tfold_data_type_name(element));
    return check_post_ops(desc);
}

static tfold_status_t check_reduction(tf_descriptor_t *desc) {
    if (desc->settings.prepared) return tf_invalid("only a scatter can be prepared");
    if (desc->fusion.part_count) {
        TF_TRY(tf_check_fused(desc));
    } else {
        if (desc->own || desc->settings.accumulate)
            return tf_invalid(
                "own operators reduce through tfold_fused_reduction_primitive_desc_create()");
        TF_TRY(check_broadcast(desc, TFOLD_ARG_DST, TFOLD_ARG_SRC));
        TF_TRY(tf_check_algorithm(desc));
    }
    return desc->settings.partial ? tf_check_partial(desc) : TFOLD_SUCCESS;
}

/* Gives the most updates that can land on one element. */
static tfold_status_t check_elements(tf_descriptor_t *desc, int64_t *length) {
    const tfold_layout_t *updates = &desc->md[TFOLD_ARG_UPDATES]->layout;
    const tfold_layout_t *dst = &desc->md[TFOLD_ARG_DST]->layout;
    if (desc->axis < -dst->ndims || desc->axis >= dst->ndims)
        return tf_invalid("axis %d is outside a tensor of rank %d", desc->axis, dst->ndims);
    if (desc->axis < 0) desc->axis += dst->ndims;
    if (updates->ndims != dst->ndims)
        return mismatch(desc, TFOLD_ARG_UPDATES, TFOLD_ARG_DST, "the ranks must be equal");
    for (int axis = 0; axis < dst->ndims; axis++)
        if (axis != desc->axis && updates->dims[axis] > dst->dims[axis])
            return mismatch(desc, TFOLD_ARG_UPDATES, TFOLD_ARG_DST,
                            "off the axis, the updates cannot be larger");
    *length = updates->dims[desc->axis];
    return check_broadcast(desc, TFOLD_ARG_INDICES, TFOLD_ARG_UPDATES);
}

static tfold_status_t check_tuples(const tf_descriptor_t *desc, int64_t *length) {
    const tfold_layout_t *indices = &desc->md[TFOLD_ARG_INDICES]->layout;
    const tfold_layout_t *updates = &desc->md[TFOLD_ARG_UPDATES]->layout;
    const tfold_layout_t *dst = &desc->md[TFOLD_ARG_DST]->layout;
    const int last = indices->ndims - 1;
    if (last < 0 || indices->dims[last] > dst->ndims)
        return mismatch(desc, TFOLD_ARG_INDICES, TFOLD_ARG_DST,
                        "the last axis must hold at most one coordinate for each axis");
    const int tuple = (int)indices->dims[last];
    bool matches = updates->ndims == last + dst->ndims - tuple;
    for (int axis = 0; matches && axis < updates->ndims; axis++)
        matches = updates->dims[axis] ==
                  (axis < last ? indices->dims[axis] : dst->dims[axis - last + tuple]);
    if (!matches)
        return mismatch(desc, TFOLD_ARG_UPDATES, TFOLD_ARG_INDICES,
                        "the updates need the indices' leading axes, then dst's unindexed ones");
    for (int axis = 0; axis < last; axis++) *length *= indices->dims[axis];
    return TFOLD_SUCCESS;
}

static tfold_status_t check_scatter(tf_descriptor_t *desc) {
    const tfold_alg_t alg = desc->alg;
    const tfold_data_type_t type = type_of(desc, TFOLD_ARG_DST);
    const tfold_data_type_t index_type = type_of(desc, TFOLD_ARG_INDICES);
    const tfold_memory_desc_t *src = desc->md[TFOLD_ARG_SRC];
    if (alg > TFOLD_ALG_MAX && alg < TFOLD_ALG_UPDATE)
        return tf_invalid("%s is no scatter algorithm", tfold_alg_name(alg));
    if (desc->scatter_kind != TFOLD_SCATTER_ELEMENTS && desc->scatter_kind != TFOLD_SCATTER_ND)
        return tf_invalid("unknown scatter kind %d", (int)desc->scatter_kind);
    if (desc->settings.post_op_count) return tf_invalid("a scatter takes no post-ops");
    if (desc->settings.partial || desc->settings.accumulate)
        return tf_invalid("only a reduction can be partial or accumulate");
    if (desc->own) TF_TRY(tf_check_own_scatter(desc));
    if (alg == TFOLD_ALG_MEAN && type == TFOLD_BOOLEAN)
        return tf_invalid("a scatter has no mean of booleans");
    if (tf_type_is_float(index_type) || index_type == TFOLD_BOOLEAN)
        return tf_invalid("indices must be integers, not %s", tfold_data_type_name(index_type));
    if (!src && tf_init_reads_src(desc->settings.init))
        return tf_invalid("`src` is NULL, which needs the init mode zero or none");
    if (src && (src->layout.data_type != type || !tf_md_same_dims(src, desc->md[TFOLD_ARG_DST])))
        return mismatch(desc, TFOLD_ARG_SRC, TFOLD_ARG_DST, "type and extents must be equal");
    if (type_of(desc, TFOLD_ARG_UPDATES) != type)
        return mismatch(desc, TFOLD_ARG_UPDATES, TFOLD_ARG_DST, "the types must be equal");
    int64_t length = 1;
    TF_TRY(desc->scatter_kind == TFOLD_SCATTER_ND ? check_tuples(desc, &length)
                                                  : check_elements(desc, &length));
    TF_TRY(check_counter(desc, TFOLD_ARG_DST_COUNT, length));
    return check_counter(desc, TFOLD_ARG_DST_WINNER, length - 1);
}

tfold_status_t tf_check_descriptor(tf_descriptor_t *desc) {
    if (!tfold_alg_name(desc->alg)) return tf_invalid("unknown algorithm %d", (int)desc->alg);
    const bool scatter = desc->kind == TFOLD_PRIMITIVE_SCATTER;
    TF_TRY(scatter ? check_scatter(desc) : check_reduction(desc));
    TF_TRY(check_layouts(desc));
    if (scatter && !tf_init_reads_src(desc->settings.init)) desc->md[TFOLD_ARG_SRC] = NULL;
    return TFOLD_SUCCESS;
}
