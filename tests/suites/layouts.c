/* What descriptors make of tags and strides. */
#include "suites/suites.h"
#include "support/handles.h"

static const struct {
    const char *shape, *tag;
    tfold_dim_t strides[4];
    size_t elements;
} tags[] = {
    {"2x3x4x5", "abx", {60, 20, 5, 1}, 120},
    {"2x3x4x5", "nchw", {60, 20, 5, 1}, 120},
    {"2x3x4x5", "axb", {60, 1, 15, 3}, 120},
    {"2x3x4x5", "nhwc", {60, 1, 15, 3}, 120},
    {"2x17x4x5", "aBx16b", {640, 320, 80, 16}, 1280},
    {"2x17x4x5", "nChw8c", {480, 160, 40, 8}, 960},
    {"2x33x1x2", "ABcd32a32b", {4096, 2048, 2048, 1024}, 4096},
    {"5", "aBx16b", {1}, 5},
    {"", "abx", {0}, 1},
    {"3x0", "abx", {1, 1}, 0},
};

static void expect_strides(const tfold_memory_desc_t *md, const tfold_dim_t *strides) {
    const tfold_layout_t *layout = tfold_memory_desc_get_layout(md);
    for (int axis = 0; axis < layout->ndims; axis++)
        ck_assert_int_eq(layout->strides[axis], strides[axis]);
}

START_TEST(tag_gives_strides_and_size) {
    const tfold_memory_desc_t *md = tagged(tags[_i].shape, TFOLD_F32, tags[_i].tag);
    expect_strides(md, tags[_i].strides);
    ck_assert_uint_eq(tfold_memory_desc_get_size(md), 4 * tags[_i].elements);
}
END_TEST

START_TEST(negative_strides_move_the_origin) {
    const tfold_memory_desc_t *md = strided("3x4", TFOLD_F32, "-10x2");
    ck_assert_uint_eq(tfold_memory_desc_get_size(md), 108);
    ck_assert_uint_eq(tfold_memory_desc_get_origin(md), 80);
}
END_TEST

static const struct {
    const char *tag;
    tfold_dim_t strides[4];
    int blocks;
} followed[] = {{"nhwc", {68, 1, 17, 17}, 0}, {"aBx16b", {128, 64, 16, 16}, 1}};

START_TEST(any_keeps_order_and_blocks) {
    tfold_primitive_desc_t *pd;
    OK(tfold_reduction_primitive_desc_create(&pd, test_engine, TFOLD_ALG_SUM,
                                             tagged("2x17x4x5", TFOLD_F32, followed[_i].tag),
                                             tagged("2x17x4x1", TFOLD_F32, "any"), 0, 0, NULL));
    const tfold_memory_desc_t *dst = tfold_primitive_desc_query_md(pd, TFOLD_ARG_DST);
    expect_strides(dst, followed[_i].strides);
    ck_assert_int_eq(tfold_memory_desc_get_layout(dst)->inner_block_count, followed[_i].blocks);
    ck_assert_ptr_null(tfold_primitive_desc_query_md(pd, TFOLD_ARG_INDICES));
    tfold_primitive_desc_destroy(pd);
}
END_TEST

/* Raw bytes, so that the library and the driver cannot agree on a wrong reading of blocks. */
START_TEST(blocks_lie_as_in_onednn) {
    const tfold_memory_desc_t *src_md = tagged("2x3", TFOLD_S8, "aB2b");
    const tfold_memory_desc_t *dst_md = tagged("2x3", TFOLD_S8, "AB2b4a");
    const int8_t src[] = {1, 2, 3, 99, 4, 5, 6, 99};
    const int8_t expected[] = {1, 4, 0, 0, 2, 5, 0, 0, 3, 6, 0, 0, 0, 0, 0, 0};
    tfold_memory_t *dst = new_memory(dst_md, "poison, and more");
    OK(execute(new_reduction(TFOLD_ALG_SUM, src_md, dst_md, NULL), new_memory(src_md, src), dst,
               NULL, NULL));
    expect_bytes(dst, expected, sizeof expected);
}
END_TEST

START_TEST(slices_may_share_a_buffer) {
    const float before[] = {1, 2, 0, 3, 4, 0}, after[] = {1, 2, 3, 3, 4, 7};
    tfold_memory_t *buffer = new_memory(dense("2x3", TFOLD_F32), before);
    const tfold_memory_desc_t *src = strided("2x2", TFOLD_F32, "3x1");
    const tfold_memory_desc_t *dst = strided("2x1", TFOLD_F32, "3x1");
    OK(execute(new_reduction(TFOLD_ALG_SUM, src, dst, NULL), new_view(src, buffer, 0),
               new_view(dst, buffer, 8), NULL, NULL));
    expect_bytes(buffer, after, sizeof after);
}
END_TEST

void add_layouts(TCase *tests) {
    tcase_add_loop_test(tests, tag_gives_strides_and_size, 0, BD_LENGTH(tags));
    tcase_add_test(tests, negative_strides_move_the_origin);
    tcase_add_loop_test(tests, any_keeps_order_and_blocks, 0, BD_LENGTH(followed));
    tcase_add_test(tests, blocks_lie_as_in_onednn);
    tcase_add_test(tests, slices_may_share_a_buffer);
}
