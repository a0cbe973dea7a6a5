/* Memory descriptors: layouts, their sizes, and how two of them relate. */
#ifndef TF_COMMON_MEMORY_DESC_H
#define TF_COMMON_MEMORY_DESC_H

#include <stdbool.h>

#include "common/text.h"

struct tfold_memory_desc {
    tfold_layout_t layout;
    /* As tfold_memory_desc_get_size() and _get_origin(). */
    size_t size, origin;
    /* The product of the extents. */
    int64_t elements;
};

/* Starts a descriptor: checks and sets type and extents. Blocks and strides are still to come. */
tfold_status_t tf_md_begin(tfold_memory_desc_t *md, int ndims, const tfold_dim_t *dims,
                           tfold_data_type_t type);
/* Completes it with dense strides, the axes in `order` from the outermost; NULL is row-major. */
tfold_status_t tf_md_pack(tfold_memory_desc_t *md, const int *order);
/* Completes it with these strides. */
tfold_status_t tf_md_set_strides(tfold_memory_desc_t *md, const tfold_dim_t *strides);
/* Completes it from one of oneDNN's tags. */
tfold_status_t tf_md_set_tag(tfold_memory_desc_t *md, const char *tag);
/* A whole descriptor, of one dense axis. */
tfold_status_t tf_md_vector(tfold_memory_desc_t *md, tfold_dim_t length, tfold_data_type_t type);
/* Resolves "any" to the axis order and blocks of `model`, which has the same rank. */
tfold_status_t tf_md_follow(tfold_memory_desc_t *md, const tfold_memory_desc_t *model);

static inline int64_t tf_md_element_bytes(const tfold_memory_desc_t *md) {
    return (int64_t)tfold_data_type_size(md->layout.data_type);
}

/* Elements from the lowest address to the end of the highest. */
static inline int64_t tf_md_span(const tfold_memory_desc_t *md) {
    return (int64_t)md->size / tf_md_element_bytes(md);
}

/* Of an unblocked layout. */
static inline int64_t tf_layout_broadcast_stride(const tfold_layout_t *layout, int axis) {
    return layout->dims[axis] == 1 ? 0 : layout->strides[axis];
}

/* The product of the inner blocks on an axis. */
int64_t tf_layout_block(const tfold_layout_t *layout, int axis);
/* What one coordinate adds to an element's offset. */
int64_t tf_layout_offset(const tfold_layout_t *layout, int axis, int64_t coordinate);
/* The axes by falling |stride|. */
void tf_layout_order(const tfold_layout_t *layout, int *order);

bool tf_md_same_dims(const tfold_memory_desc_t *a, const tfold_memory_desc_t *b);
/* Whether both put every element at the same offset, with the same type. */
bool tf_md_equal(const tfold_memory_desc_t *a, const tfold_memory_desc_t *b);
bool tf_md_overlaps_itself(const tfold_memory_desc_t *md);
/* Whether two tensors, their lowest addresses `distance` bytes apart (b's minus a's), may share a
 * byte. Slices that interleave with a common stride do not. */
bool tf_md_may_overlap(const tfold_memory_desc_t *a, const tfold_memory_desc_t *b,
                       int64_t distance);

/* For messages, as "f32 8x16 (strides 16x1)". */
typedef struct {
    char text[640];
} tf_md_label_t;
tf_md_label_t tf_md_label(const tfold_memory_desc_t *md);

#endif
