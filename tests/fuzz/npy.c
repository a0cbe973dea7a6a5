/* The header of a .npy file. */
#include "data/npy.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    bd_npy_header_t header;
    bd_text_t error = {0};
    if (!bd_npy_parse_header(data, size, &header, &error)) {
        REQUIRE(error.length > 0);
        return 0;
    }
    REQUIRE(header.data_start <= size && header.shape.ndims <= TFOLD_MAX_NDIMS);
    tfold_memory_desc_t *md;
    if (tfold_memory_desc_create_with_strides(&md, header.shape.ndims, header.shape.dims,
                                              header.type, NULL) == TFOLD_SUCCESS)
        REQUIRE(tfold_memory_desc_get_size(md) == header.data_size);
    tfold_memory_desc_destroy(md);
    return 0;
}
