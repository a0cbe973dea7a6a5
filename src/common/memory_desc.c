#include "common/memory_desc.h"

#include <inttypes.h>
#include <stdio.h>

#include "common/numbers.h"

/* Leaves room for sums of offsets and for rounding up. */
#define MAX_BYTES ((int64_t)1 << 62)

static tfold_status_t too_large(const tfold_memory_desc_t *md) {
    return tf_invalid("the size of %s overflows 64 bits", tf_md_label(md).text);
}

static bool multiply(int64_t *product, int64_t factor) {
    return !__builtin_mul_overflow(*product, factor, product) && *product <= MAX_BYTES &&
           *product >= -MAX_BYTES;
}

tfold_status_t tf_md_begin(tfold_memory_desc_t *md, int ndims, const tfold_dim_t *dims,
                           tfold_data_type_t type) {
    if (ndims < 0 || ndims > TFOLD_MAX_NDIMS)
        return tf_invalid("rank %d is outside 0 to %d", ndims, TFOLD_MAX_NDIMS);
    if (ndims > 0 && !dims) return tf_invalid("`dims` is NULL for a tensor of rank %d", ndims);
    if (!tfold_data_type_name(type)) return tf_invalid("unknown data type %d", (int)type);
    *md = (tfold_memory_desc_t){.layout = {.data_type = type, .ndims = ndims}, .elements = 1};
    for (int axis = 0; axis < ndims; axis++) {
        if (dims[axis] < 0)
            return tf_invalid("extent %" PRId64 " of axis %d is negative", dims[axis], axis);
        md->layout.dims[axis] = md->layout.padded_dims[axis] = dims[axis];
    }
    /* Zero extents are passed over: planning multiplies any subset of the others. */
    int64_t bound = 1;
    for (int axis = 0; axis < ndims; axis++) {
        if (!multiply(&bound, tf_max(dims[axis], 1))) return too_large(md);
        md->elements *= dims[axis];
    }
    return TFOLD_SUCCESS;
}

int64_t tf_layout_block(const tfold_layout_t *layout, int axis) {
    int64_t block = 1;
    for (int i = 0; i < layout->inner_block_count; i++)
        if (layout->inner_block_axes[i] == axis) block *= layout->inner_blocks[i];
    return block;
}

static int64_t tile_elements(const tfold_layout_t *layout) {
    int64_t tile = 1;
    for (int i = 0; i < layout->inner_block_count; i++) tile *= layout->inner_blocks[i];
    return tile;
}

static int64_t tiles_along(const tfold_layout_t *layout, int axis) {
    if (layout->inner_block_count == 0) return layout->dims[axis];
    return layout->padded_dims[axis] / tf_layout_block(layout, axis);
}

int64_t tf_layout_offset(const tfold_layout_t *layout, int axis, int64_t coordinate) {
    int64_t offset = 0, stride = 1;
    for (int i = layout->inner_block_count - 1; i >= 0; i--) {
        if (layout->inner_block_axes[i] == axis) {
            offset += coordinate % layout->inner_blocks[i] * stride;
            coordinate /= layout->inner_blocks[i];
        }
        stride *= layout->inner_blocks[i];
    }
    return offset + coordinate * layout->strides[axis];
}

tfold_status_t tf_md_set_strides(tfold_memory_desc_t *md, const tfold_dim_t *strides) {
    tfold_layout_t *layout = &md->layout;
    for (int axis = 0; axis < layout->ndims; axis++) layout->strides[axis] = strides[axis];
    int64_t below = 0, span = tile_elements(layout);
    for (int axis = 0; axis < layout->ndims; axis++) {
        int64_t reach = strides[axis];
        if (!multiply(&reach, 1) || !multiply(&reach, tf_max(tiles_along(layout, axis) - 1, 0)) ||
            tf_abs(reach) > MAX_BYTES - span)
            return too_large(md);
        span += tf_abs(reach);
        below -= tf_min(reach, 0);
    }
    if (!multiply(&span, tf_md_element_bytes(md))) return too_large(md);
    md->size = md->elements ? (size_t)span : 0;
    md->origin = md->elements ? (size_t)(below * tf_md_element_bytes(md)) : 0;
    return TFOLD_SUCCESS;
}

tfold_status_t tf_md_pack(tfold_memory_desc_t *md, const int *order) {
    tfold_layout_t *layout = &md->layout;
    tfold_dim_t strides[TFOLD_MAX_NDIMS] = {0};
    int64_t stride = tile_elements(layout);
    for (int i = layout->ndims - 1; i >= 0; i--) {
        const int axis = order ? order[i] : i;
        layout->padded_dims[axis] = tf_round_up(layout->dims[axis], tf_layout_block(layout, axis));
        strides[axis] = stride;
        if (!multiply(&stride, tf_max(tiles_along(layout, axis), 1))) return too_large(md);
    }
    return tf_md_set_strides(md, strides);
}

tfold_status_t tf_md_vector(tfold_memory_desc_t *md, tfold_dim_t length, tfold_data_type_t type) {
    TF_TRY(tf_md_begin(md, 1, &length, type));
    return tf_md_pack(md, NULL);
}

void tf_layout_order(const tfold_layout_t *layout, int *order) {
    for (int axis = 0; axis < layout->ndims; axis++) {
        int at = axis;
        for (; at > 0; at--) {
            const int64_t before = tf_abs(layout->strides[order[at - 1]]);
            const int64_t stride = tf_abs(layout->strides[axis]);
            /* Between equal strides, an axis of one tile is the inner one. */
            if (before > stride || (before == stride && (tiles_along(layout, order[at - 1]) > 1 ||
                                                         tiles_along(layout, axis) <= 1)))
                break;
            order[at] = order[at - 1];
        }
        order[at] = axis;
    }
}

tfold_status_t tf_md_follow(tfold_memory_desc_t *md, const tfold_memory_desc_t *model) {
    int order[TFOLD_MAX_NDIMS];
    tf_layout_order(&model->layout, order);
    md->layout.is_any = 0;
    md->layout.inner_block_count = model->layout.inner_block_count;
    for (int i = 0; i < model->layout.inner_block_count; i++) {
        md->layout.inner_blocks[i] = model->layout.inner_blocks[i];
        md->layout.inner_block_axes[i] = model->layout.inner_block_axes[i];
    }
    return tf_md_pack(md, order);
}

bool tf_md_same_dims(const tfold_memory_desc_t *a, const tfold_memory_desc_t *b) {
    if (a->layout.ndims != b->layout.ndims) return false;
    for (int axis = 0; axis < a->layout.ndims; axis++)
        if (a->layout.dims[axis] != b->layout.dims[axis]) return false;
    return true;
}

bool tf_md_equal(const tfold_memory_desc_t *a, const tfold_memory_desc_t *b) {
    const tfold_layout_t *x = &a->layout, *y = &b->layout;
    if (x->data_type != y->data_type || !tf_md_same_dims(a, b)) return false;
    if (a->elements == 0) return true;
    if (x->inner_block_count != y->inner_block_count) return false;
    for (int i = 0; i < x->inner_block_count; i++)
        if (x->inner_blocks[i] != y->inner_blocks[i] ||
            x->inner_block_axes[i] != y->inner_block_axes[i])
            return false;
    for (int axis = 0; axis < x->ndims; axis++)
        if (x->strides[axis] != y->strides[axis] && tiles_along(x, axis) > 1) return false;
    return true;
}

bool tf_md_overlaps_itself(const tfold_memory_desc_t *md) {
    const tfold_layout_t *layout = &md->layout;
    int order[TFOLD_MAX_NDIMS] = {0};
    tf_layout_order(layout, order);
    int64_t span = tile_elements(layout);
    for (int i = layout->ndims - 1; i >= 0 && md->elements; i--) {
        const int64_t steps = tiles_along(layout, order[i]) - 1;
        if (steps > 0 && tf_abs(layout->strides[order[i]]) < span) return true;
        span += steps * tf_abs(layout->strides[order[i]]);
    }
    return false;
}

/* The bytes that a tensor covers once its addresses are taken modulo `period`. */
static int64_t width_modulo(const tfold_memory_desc_t *md, int64_t period) {
    int64_t width = tile_elements(&md->layout) * tf_md_element_bytes(md);
    for (int axis = 0; axis < md->layout.ndims; axis++) {
        const int64_t steps = tiles_along(&md->layout, axis) - 1;
        if (steps > 0)
            width += steps * (tf_abs(md->layout.strides[axis]) * tf_md_element_bytes(md) % period);
    }
    return width;
}

static bool interleaves(const tfold_memory_desc_t *a, const tfold_memory_desc_t *b,
                        int64_t distance) {
    for (int axis = 0; axis < a->layout.ndims; axis++) {
        if (tiles_along(&a->layout, axis) <= 1 || a->layout.strides[axis] == 0) continue;
        const int64_t period = tf_abs(a->layout.strides[axis]) * tf_md_element_bytes(a);
        const int64_t start = (distance % period + period) % period;
        if (width_modulo(a, period) <= start && start + width_modulo(b, period) <= period)
            return true;
    }
    return false;
}

bool tf_md_may_overlap(const tfold_memory_desc_t *a, const tfold_memory_desc_t *b,
                       int64_t distance) {
    if (!a->size || !b->size || distance >= (int64_t)a->size || -distance >= (int64_t)b->size)
        return false;
    return !interleaves(a, b, distance) && !interleaves(b, a, -distance);
}

static char *print_list(char *at, const tfold_dim_t *values, int count) {
    for (int i = 0; i < count; i++) at += sprintf(at, i ? "x%" PRId64 : "%" PRId64, values[i]);
    return at;
}

tf_md_label_t tf_md_label(const tfold_memory_desc_t *md) {
    const tfold_layout_t *layout = &md->layout;
    tf_md_label_t label;
    char *at = label.text + sprintf(label.text, "%s %s", tfold_data_type_name(layout->data_type),
                                    layout->ndims ? "" : "scalar");
    at = print_list(at, layout->dims, layout->ndims);
    if (layout->ndims == 0 || layout->is_any) return label;
    at = print_list(at + sprintf(at, " (strides "), layout->strides, layout->ndims);
    for (int i = 0; i < layout->inner_block_count; i++)
        at += sprintf(at, "%s%" PRId64 "%c", i ? "" : ", blocks ", layout->inner_blocks[i],
                      'a' + layout->inner_block_axes[i]);
    (void)sprintf(at, ")");
    return label;
}
