#include "support/handles.h"

enum { MAX_HANDLES = 256 };

typedef enum { MEMORY_DESC, ATTR, MEMORY, PRIMITIVE, OPERATOR } kind_t;

static struct {
    kind_t kind;
    void *handle;
} kept[MAX_HANDLES];
static int kept_count;

static void *keep(kind_t kind, void *handle) {
    ck_assert_int_lt(kept_count, MAX_HANDLES);
    kept[kept_count].kind = kind;
    return kept[kept_count++].handle = handle;
}

void release_handles(void) {
    for (int i = 0; i < kept_count; i++) {
        switch (kept[i].kind) {
        case MEMORY_DESC: tfold_memory_desc_destroy(kept[i].handle); break;
        case ATTR: tfold_primitive_attr_destroy(kept[i].handle); break;
        case MEMORY: tfold_memory_destroy(kept[i].handle); break;
        case PRIMITIVE: tfold_primitive_destroy(kept[i].handle); break;
        case OPERATOR: tfold_operator_destroy(kept[i].handle); break;
        }
    }
    kept_count = 0;
}

static bd_shape_t parse_shape(const char *text) {
    bd_shape_t shape;
    bd_text_t error = {0};
    ck_assert_msg(bd_parse_shape(text, -INT64_MAX, &shape, &error), "%s", error.chars);
    return shape;
}

tfold_memory_desc_t *tagged(const char *shape, tfold_data_type_t type, const char *tag) {
    const bd_shape_t extents = parse_shape(shape);
    tfold_memory_desc_t *md;
    OK(tfold_memory_desc_create_with_tag(&md, extents.ndims, extents.dims, type, tag));
    return keep(MEMORY_DESC, md);
}

tfold_memory_desc_t *strided(const char *shape, tfold_data_type_t type, const char *strides) {
    const bd_shape_t extents = parse_shape(shape), steps = parse_shape(strides);
    tfold_memory_desc_t *md;
    OK(tfold_memory_desc_create_with_strides(&md, extents.ndims, extents.dims, type, steps.dims));
    return keep(MEMORY_DESC, md);
}

tfold_memory_desc_t *dense(const char *shape, tfold_data_type_t type) {
    return tagged(shape, type, "abx");
}

tfold_primitive_attr_t *new_attr(void) {
    tfold_primitive_attr_t *attr;
    OK(tfold_primitive_attr_create(&attr));
    return keep(ATTR, attr);
}

tfold_operator_t *new_operator(const tfold_operator_desc_t *desc) {
    tfold_operator_t *op;
    OK(tfold_operator_create(&op, desc));
    return keep(OPERATOR, op);
}

tfold_memory_t *keep_memory(tfold_memory_t *memory) { return keep(MEMORY, memory); }

tfold_memory_t *new_memory(const tfold_memory_desc_t *md, const void *data) {
    tfold_memory_t *memory;
    OK(tfold_memory_create(&memory, md, test_engine, TFOLD_MEMORY_ALLOCATE));
    if (data) OK(tfold_memory_write(memory, test_stream, 0, tfold_memory_desc_get_size(md), data));
    return keep_memory(memory);
}

tfold_memory_t *new_view(const tfold_memory_desc_t *md, const tfold_memory_t *parent,
                         size_t offset) {
    tfold_memory_t *view;
    OK(tfold_memory_create_view(&view, md, parent, offset));
    return keep_memory(view);
}

tfold_primitive_t *new_primitive(tfold_primitive_desc_t *pd) {
    tfold_primitive_t *primitive;
    OK(tfold_primitive_create(&primitive, pd));
    tfold_primitive_desc_destroy(pd);
    return keep(PRIMITIVE, primitive);
}

tfold_primitive_t *new_reduction(tfold_alg_t alg, const tfold_memory_desc_t *src,
                                 const tfold_memory_desc_t *dst,
                                 const tfold_primitive_attr_t *attr) {
    tfold_primitive_desc_t *pd;
    OK(tfold_reduction_primitive_desc_create(&pd, test_engine, alg, src, dst, 0, 0, attr));
    return new_primitive(pd);
}

tfold_status_t execute(const tfold_primitive_t *primitive, tfold_memory_t *src, tfold_memory_t *dst,
                       tfold_memory_t *indices, tfold_memory_t *updates) {
    /* A prepared scatter reads the index plan, and any other the indices. */
    const tfold_exec_arg_t args[] = {{TFOLD_ARG_SRC, src},
                                     {TFOLD_ARG_DST, dst},
                                     {TFOLD_ARG_INDICES, indices},
                                     {TFOLD_ARG_INDEX_PLAN, indices},
                                     {TFOLD_ARG_UPDATES, updates}};
    const tfold_status_t status =
        tfold_primitive_execute(primitive, test_stream, BD_LENGTH(args), args);
    return status ? status : tfold_stream_wait(test_stream);
}

void expect_bytes(const tfold_memory_t *memory, const void *bytes, size_t size) {
    expect_bytes_on(memory, test_stream, bytes, size);
}

void expect_bytes_on(const tfold_memory_t *memory, tfold_stream_t *stream, const void *bytes,
                     size_t size) {
    char got[256];
    ck_assert_uint_le(size, sizeof got);
    OK(tfold_memory_read(memory, stream, 0, size, got));
    ck_assert_mem_eq(got, bytes, size);
}
