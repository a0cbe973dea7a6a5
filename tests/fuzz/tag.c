/* Layout tags. The input is a shape, a space and a tag, such as "2x17x3 aBx16b". */
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "common/memory_desc.h"
#include "fuzz.h"

static void check_dense(const tfold_memory_desc_t *md) {
    const tfold_layout_t *layout = &md->layout;
    uint64_t bytes = tfold_data_type_size(layout->data_type);
    for (int axis = 0; axis < layout->ndims; axis++) {
        const int64_t padding = layout->padded_dims[axis] - layout->dims[axis];
        REQUIRE(padding >= 0 && padding < tf_layout_block(layout, axis));
        bytes *= (uint64_t)layout->padded_dims[axis];
    }
    REQUIRE(md->size == bytes && md->origin == 0 && !tf_md_overlaps_itself(md));
    REQUIRE(strlen(tf_md_label(md).text) < sizeof(tf_md_label_t));
    tfold_memory_desc_t follower = *md;
    REQUIRE(tf_md_follow(&follower, md) != TFOLD_SUCCESS || tf_md_equal(&follower, md));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = fuzz_text(data, size), *space = strchr(text, ' ');
    if (space) *space = '\0';
    bd_shape_t shape;
    bd_text_t error;
    tfold_memory_desc_t *md = NULL;
    if (space && bd_parse_shape(text, INT64_MIN, &shape, &error)) {
        const tfold_status_t status = tfold_memory_desc_create_with_tag(
            &md, shape.ndims, shape.dims, (tfold_data_type_t)(size % TFOLD_DATA_TYPE_COUNT),
            space + 1);
        REQUIRE(status == (md ? TFOLD_SUCCESS : TFOLD_INVALID_ARGUMENTS));
    }
    if (md && !md->layout.is_any) check_dense(md);
    tfold_memory_desc_destroy(md);
    free(text);
    return 0;
}
