/* The checks of a request that has own operators, several parts or partial results. */
#include <inttypes.h>

#include "algebra/integers.h"
#include "api/check.h"
#include "common/names.h"
#include "common/numbers.h"

static tfold_status_t check_inputs_of(const tfold_operator_t *own, const tf_descriptor_t *desc,
                                      int first_arg) {
    for (int i = 0; i < own->desc.input_count; i++) {
        const tfold_memory_desc_t *md = desc->md[i ? TFOLD_ARG_INPUT(i) : first_arg];
        if (!md)
            return tf_invalid("%s takes %d inputs, and has %d", own->desc.name,
                              own->desc.input_count, i);
        if (tf_type_is_float(md->layout.data_type) && !tf_type_is_float(own->desc.input_types[i]))
            return tf_invalid("input %d of %s is an integer, and cannot take %s", i, own->desc.name,
                              tfold_data_type_name(md->layout.data_type));
    }
    return TFOLD_SUCCESS;
}

tfold_status_t tf_check_own_scatter(const tf_descriptor_t *desc) {
    const tfold_operator_t *own = desc->own;
    if (!own->desc.has_fold || own->desc.input_count != 1)
        return tf_invalid("a scatter needs an operator with a fold and one input, unlike %s",
                          own->desc.name);
    if (tf_operator_result_bytes(own) != (size_t)tf_md_element_bytes(desc->md[TFOLD_ARG_DST]))
        return tf_invalid("the result of %s has %zu bytes, which is not one element of %s",
                          own->desc.name, tf_operator_result_bytes(own),
                          tf_md_label(desc->md[TFOLD_ARG_DST]).text);
    return check_inputs_of(own, desc, TFOLD_ARG_UPDATES);
}

/* Widens the domain's extents to those of a tensor. */
static tfold_status_t broadcast_with(tfold_layout_t *domain, const tfold_memory_desc_t *md,
                                     int arg) {
    bool fits = md->layout.ndims == domain->ndims && !md->layout.is_any;
    for (int axis = 0; fits && axis < domain->ndims; axis++) {
        const tfold_dim_t extent = md->layout.dims[axis];
        if (domain->dims[axis] == 1) domain->dims[axis] = extent;
        fits = extent == 1 || extent == domain->dims[axis];
    }
    return fits ? TFOLD_SUCCESS
                : tf_invalid("%s, %s, has no layout or does not broadcast with the other inputs",
                             tf_arg_name(arg), tf_md_label(md).text);
}

/* The domain has the layout of the largest input, which so decides the order of reading. */
static tfold_status_t resolve_domain(tf_descriptor_t *desc) {
    tfold_memory_desc_t *domain = &desc->fusion.domain;
    const tfold_memory_desc_t *largest = NULL;
    tfold_layout_t extents = domain->layout;
    for (int i = 0; i < desc->fusion.input_count; i++) {
        const tfold_memory_desc_t *md = desc->md[TFOLD_ARG_INPUT(i)];
        TF_TRY(broadcast_with(&extents, md, TFOLD_ARG_INPUT(i)));
        if (!largest || md->size > largest->size) largest = md;
    }
    for (int i = 0; i < desc->fusion.input_count; i++) {
        const tfold_memory_desc_t *md = desc->md[TFOLD_ARG_INPUT(i)];
        if (md->layout.inner_block_count == 0) continue;
        bool alone = desc->fusion.input_count == 1;
        for (int axis = 0; axis < extents.ndims; axis++)
            alone &= md->layout.dims[axis] == extents.dims[axis];
        if (!alone)
            return tf_fail(TFOLD_UNIMPLEMENTED,
                           "a blocked input cannot be broadcast or have others beside it");
        *domain = *md;
        return TFOLD_SUCCESS;
    }
    TF_TRY(tf_md_begin(domain, extents.ndims, extents.dims,
                       largest ? largest->layout.data_type : TFOLD_F32));
    if (!largest) return tf_md_pack(domain, NULL);
    tfold_dim_t strides[TFOLD_MAX_NDIMS];
    for (int axis = 0; axis < extents.ndims; axis++)
        strides[axis] = tf_layout_broadcast_stride(&largest->layout, axis);
    return tf_md_set_strides(domain, strides);
}

static tfold_status_t check_own_result(const tf_descriptor_t *part, int arg) {
    const tfold_memory_desc_t *dst = part->md[TFOLD_ARG_DST];
    const int ndims = tf_desc_domain(part)->layout.ndims;
    const int64_t bytes = (int64_t)tf_operator_result_bytes(part->own),
                  element = tf_md_element_bytes(dst);
    const tfold_layout_t *layout = &dst->layout;
    const bool whole = layout->ndims == ndims
                           ? bytes == element
                           : layout->ndims == ndims + 1 && layout->dims[ndims] == bytes / element &&
                                 bytes % element == 0 && !layout->is_any &&
                                 layout->inner_block_count == 0 &&
                                 (layout->strides[ndims] == 1 || bytes == element);
    if (whole) return TFOLD_SUCCESS;
    return tf_invalid("%s, %s, does not hold results of %" PRId64
                      " bytes in one element or one more dense axis",
                      tf_arg_name(arg), tf_md_label(dst).text, bytes);
}

static tfold_status_t check_part(const tf_descriptor_t *desc, int number) {
    tf_descriptor_t part;
    tf_desc_part(&part, desc, number);
    const tfold_operator_t *own = part.own;
    const int arg = TFOLD_ARG_PART_DST(number);
    if (own) TF_TRY(check_inputs_of(own, desc, TFOLD_ARG_SRC));
    if (!own && desc->fusion.input_count == 0)
        return tf_invalid("part %d has neither an input nor a map", number);
    if (desc->settings.accumulate && (!tf_operator_folds(own) || own->desc.result.size))
        return tf_invalid("only an own fold without a finalize can accumulate");
    if (tf_operator_folds(own)) TF_TRY(check_own_result(&part, arg));

    const tfold_layout_t *domain = &desc->fusion.domain.layout, *dst = &desc->md[arg]->layout;
    const tfold_layout_t *first = &desc->md[TFOLD_ARG_DST]->layout;
    bool fits = tf_operator_folds(own) || dst->ndims == domain->ndims;
    for (int axis = 0; fits && axis < domain->ndims; axis++)
        fits = dst->dims[axis] == first->dims[axis] &&
               (dst->dims[axis] == 1 || dst->dims[axis] == domain->dims[axis]);
    if (!fits)
        return tf_invalid(
            "%s, %s, does not reduce the inputs, %s, over the axes that the other parts do",
            tf_arg_name(arg), tf_md_label(desc->md[arg]).text,
            tf_md_label(&desc->fusion.domain).text);
    if (tf_operator_folds(own)) return TFOLD_SUCCESS;
    if (own && part.alg == TFOLD_ALG_MEAN && !tf_type_is_float(own->desc.value_type))
        return tf_fail(TFOLD_UNIMPLEMENTED, "a mean after the map %s needs float values",
                       own->desc.name);
    return tf_check_algorithm(&part);
}

tfold_status_t tf_check_fused(tf_descriptor_t *desc) {
    TF_TRY(resolve_domain(desc));
    bool extras = desc->settings.post_op_count > 0 || desc->settings.partial;
    for (int arg = TFOLD_ARG_DST_VALUE; arg <= TFOLD_ARG_DST_WINNER; arg++)
        extras |= desc->md[arg] != NULL;
    if (extras && (desc->fusion.part_count > 1 || tf_operator_folds(desc->own)))
        return tf_fail(TFOLD_UNIMPLEMENTED, "post-ops, optional outputs and partial results need a "
                                            "single part with a built-in fold");
    for (int number = 0; number < desc->fusion.part_count; number++)
        TF_TRY(check_part(desc, number));
    return TFOLD_SUCCESS;
}

tfold_status_t tf_check_partial(const tf_descriptor_t *desc) {
    const tfold_layout_t *piece = &tf_desc_domain(desc)->layout;
    const tf_shard_t *shard = &desc->shard;
    if (desc->settings.post_op_count) return tf_invalid("a partial result takes no post-ops");
    if (shard->ndims == 0 && piece->ndims > 0 && tf_alg_is_arg(desc->alg))
        return tf_invalid("a partial %s needs its piece's place in the whole",
                          tfold_alg_name(desc->alg));
    if (shard->ndims != 0 && shard->ndims != piece->ndims)
        return tf_invalid("the whole has rank %" PRId64 ", and its piece %d", shard->ndims,
                          piece->ndims);
    for (int axis = 0; axis < shard->ndims; axis++)
        if (shard->origin[axis] < 0 || shard->origin[axis] > shard->whole[axis] - piece->dims[axis])
            return tf_invalid("along axis %d, %" PRId64 " elements from %" PRId64
                              " lie outside the whole, of %" PRId64,
                              axis, piece->dims[axis], shard->origin[axis], shard->whole[axis]);
    return TFOLD_SUCCESS;
}
