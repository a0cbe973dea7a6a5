/* The public face of memory descriptors. */
#include <stdlib.h>

#include "common/memory_desc.h"

static tfold_status_t publish(tfold_memory_desc_t **md, const tfold_memory_desc_t *value) {
    *md = malloc(sizeof **md);
    if (!*md) return tf_no_memory("a memory descriptor");
    **md = *value;
    return TFOLD_SUCCESS;
}

tfold_status_t tfold_memory_desc_create_with_strides(tfold_memory_desc_t **md, int ndims,
                                                     const tfold_dim_t *dims,
                                                     tfold_data_type_t type,
                                                     const tfold_dim_t *strides) {
    TF_REQUIRE(md);
    *md = NULL;
    tfold_memory_desc_t value;
    TF_TRY(tf_md_begin(&value, ndims, dims, type));
    TF_TRY(strides ? tf_md_set_strides(&value, strides) : tf_md_pack(&value, NULL));
    return publish(md, &value);
}

tfold_status_t tfold_memory_desc_create_with_tag(tfold_memory_desc_t **md, int ndims,
                                                 const tfold_dim_t *dims, tfold_data_type_t type,
                                                 const char *tag) {
    TF_REQUIRE(md);
    *md = NULL;
    TF_REQUIRE(tag);
    tfold_memory_desc_t value;
    TF_TRY(tf_md_begin(&value, ndims, dims, type));
    TF_TRY(tf_md_set_tag(&value, tag));
    return publish(md, &value);
}

const tfold_layout_t *tfold_memory_desc_get_layout(const tfold_memory_desc_t *md) {
    return md ? &md->layout : NULL;
}

size_t tfold_memory_desc_get_size(const tfold_memory_desc_t *md) { return md ? md->size : 0; }

size_t tfold_memory_desc_get_origin(const tfold_memory_desc_t *md) { return md ? md->origin : 0; }

void tfold_memory_desc_destroy(tfold_memory_desc_t *md) { free(md); }
