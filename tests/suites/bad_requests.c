/* Descriptors and attributes that are refused, each with a message that names the cause. */
#include <math.h>

#include "suites/suites.h"
#include "support/handles.h"

static const struct {
    tfold_alg_t alg;
    tfold_data_type_t src_type, dst_type;
    const char *src, *dst;
    double p, eps;
    const char *message;
} reductions[] = {
    {TFOLD_ALG_SUM, TFOLD_F32, TFOLD_F32, "8x16", "8x2", 0, 0, "f32 8x2"},
    {TFOLD_ALG_SUM, TFOLD_F32, TFOLD_F32, "8x16", "8", 0, 0, "the ranks must be equal"},
    {TFOLD_ALG_COUNT, TFOLD_F32, TFOLD_F32, "8", "1", 0, 0, "unknown algorithm"},
    {TFOLD_ALG_UPDATE, TFOLD_F32, TFOLD_F32, "8", "1", 0, 0, "update is no reduction"},
    {TFOLD_ALG_BIT_OR, TFOLD_F16, TFOLD_S32, "8", "1", 0, 0, "bit_or takes integers, not f16"},
    {TFOLD_ALG_ARGMAX, TFOLD_F32, TFOLD_F32, "8", "1", 0, 0, "must be s32 or s64, not f32"},
    {TFOLD_ALG_ARGMAX, TFOLD_U8, TFOLD_S32, "2147483649", "1", 0, 0, "cannot hold 2147483648"},
    {TFOLD_ALG_NORM_LP_SUM, TFOLD_F32, TFOLD_F32, "8", "1", 0.5, 0, "at least 1, not 0.5"},
    {TFOLD_ALG_NORM_LP_SUM, TFOLD_F32, TFOLD_F32, "8", "1", NAN, 0, "at least 1"},
    {TFOLD_ALG_NORM_LP_POWER_P_SUM, TFOLD_F32, TFOLD_F32, "8", "1", INFINITY, 0, "finite p"},
    {TFOLD_ALG_NORM_LP_MAX, TFOLD_F32, TFOLD_F32, "8", "1", 2, -1, "eps must be"},
};

static const struct {
    tfold_scatter_kind_t kind;
    tfold_alg_t alg;
    int axis;
    const char *indices, *updates, *message;
} scatters_into_4x3[] = {
    {TFOLD_SCATTER_ELEMENTS, TFOLD_ALG_ARGMAX, 0, "5x3", "5x3", "argmax is no scatter algorithm"},
    {TFOLD_SCATTER_ELEMENTS, TFOLD_ALG_SUM, 2, "5x3", "5x3", "axis 2 is outside"},
    {TFOLD_SCATTER_ELEMENTS, TFOLD_ALG_SUM, -3, "5x3", "5x3", "axis -3 is outside"},
    {TFOLD_SCATTER_ELEMENTS, TFOLD_ALG_SUM, 0, "5x4", "5x4", "the updates cannot be larger"},
    {TFOLD_SCATTER_ELEMENTS, TFOLD_ALG_SUM, 0, "5x2", "5x3", "each extent must be equal, or 1"},
    {TFOLD_SCATTER_ELEMENTS, TFOLD_ALG_SUM, 0, "5", "5", "the ranks must be equal"},
    {TFOLD_SCATTER_ND, TFOLD_ALG_SUM, 0, "5x3", "5", "at most one coordinate for each axis"},
    {TFOLD_SCATTER_ND, TFOLD_ALG_SUM, 0, "5x1", "5x2", "dst's unindexed ones"},
    {(tfold_scatter_kind_t)7, TFOLD_ALG_SUM, 0, "5x3", "5x3", "unknown scatter kind 7"},
};

/* A failed call must overwrite this with NULL. */
static void *stale_handle(void) { return &test_engine; }

START_TEST(reduction_is_refused) {
    tfold_primitive_desc_t *pd = stale_handle();
    INVALID(
        tfold_reduction_primitive_desc_create(&pd, test_engine, reductions[_i].alg,
                                              dense(reductions[_i].src, reductions[_i].src_type),
                                              dense(reductions[_i].dst, reductions[_i].dst_type),
                                              reductions[_i].p, reductions[_i].eps, NULL),
        reductions[_i].message);
    ck_assert_ptr_null(pd);
}
END_TEST

START_TEST(scatter_is_refused) {
    const tfold_memory_desc_t *data = dense("4x3", TFOLD_F32);
    tfold_primitive_desc_t *pd = stale_handle();
    INVALID(tfold_scatter_primitive_desc_create(
                &pd, test_engine, scatters_into_4x3[_i].kind, scatters_into_4x3[_i].alg,
                scatters_into_4x3[_i].axis, data, dense(scatters_into_4x3[_i].indices, TFOLD_S32),
                dense(scatters_into_4x3[_i].updates, TFOLD_F32), data, NULL),
            scatters_into_4x3[_i].message);
    ck_assert_ptr_null(pd);
}
END_TEST

static tfold_status_t describe_mean(const tfold_memory_desc_t *src, tfold_data_type_t index_type,
                                    tfold_data_type_t update_type, tfold_data_type_t dst_type,
                                    const tfold_primitive_attr_t *attr) {
    tfold_primitive_desc_t *pd;
    return tfold_scatter_primitive_desc_create(&pd, test_engine, TFOLD_SCATTER_ELEMENTS,
                                               TFOLD_ALG_MEAN, 0, src, dense("5", index_type),
                                               dense("5", update_type), dense("4", dst_type), attr);
}

START_TEST(scatter_types_must_agree) {
    const tfold_memory_desc_t *src = dense("4", TFOLD_F32);
    INVALID(describe_mean(src, TFOLD_F32, TFOLD_F32, TFOLD_F32, NULL), "integers, not f32");
    INVALID(describe_mean(src, TFOLD_S32, TFOLD_F16, TFOLD_F32, NULL), "types must be equal");
    INVALID(describe_mean(src, TFOLD_S32, TFOLD_F16, TFOLD_F16, NULL), "type and extents");
    INVALID(describe_mean(NULL, TFOLD_S32, TFOLD_F32, TFOLD_F32, NULL), "zero or none");
    INVALID(describe_mean(dense("4", TFOLD_BOOLEAN), TFOLD_S32, TFOLD_BOOLEAN, TFOLD_BOOLEAN, NULL),
            "no mean of booleans");
    tfold_primitive_attr_t *attr = new_attr();
    OK(tfold_primitive_attr_set_output(attr, TFOLD_ARG_DST_WINNER, dense("4", TFOLD_S32)));
    INVALID(describe_mean(src, TFOLD_S32, TFOLD_F32, TFOLD_F32, attr), "no output dst_winner");
    OK(tfold_primitive_attr_append_sum(attr, 1));
    INVALID(describe_mean(src, TFOLD_S32, TFOLD_F32, TFOLD_F32, attr), "takes no post-ops");
}
END_TEST

static tfold_status_t describe_rows(tfold_alg_t alg, const tfold_memory_desc_t *dst,
                                    const tfold_primitive_attr_t *attr) {
    tfold_primitive_desc_t *pd;
    return tfold_reduction_primitive_desc_create(&pd, test_engine, alg, dense("4x3", TFOLD_F32),
                                                 dst, 0, 0, attr);
}

START_TEST(attributes_must_suit_the_reduction) {
    const tfold_memory_desc_t *dst = dense("4x1", TFOLD_S32);
    tfold_primitive_attr_t *attr = new_attr();
    OK(tfold_primitive_attr_set_impl(attr, "magic"));
    INVALID(describe_rows(TFOLD_ALG_SUM, dst, attr), "unknown strategy \"magic\"");
    OK(tfold_primitive_attr_append_binary(attr, TFOLD_BINARY_ADD, dense("2x1", TFOLD_F32)));
    INVALID(describe_rows(TFOLD_ALG_SUM, dst, attr), "post_op_0, f32 2x1");
    INVALID(describe_rows(TFOLD_ALG_ARGMAX, dst, attr), "argmax takes no post-ops");
    INVALID(describe_rows(TFOLD_ALG_MAX, dense("4x1", TFOLD_BOOLEAN), attr), "boolean result");
    INVALID(describe_rows(TFOLD_ALG_SUM, strided("4x1", TFOLD_F32, "0x1"), NULL),
            "overlaps itself");
    INVALID(describe_rows(TFOLD_ALG_SUM, NULL, NULL), "`dst` is NULL");
}
END_TEST

START_TEST(attribute_values_are_checked) {
    tfold_primitive_attr_t *attr = new_attr();
    INVALID(tfold_primitive_attr_set_nan(attr, (tfold_nan_t)2), "unknown value 2 of nan");
    INVALID(tfold_primitive_attr_set_init(attr, (tfold_init_t)9), "unknown value 9 of init");
    INVALID(tfold_primitive_attr_set_ties(NULL, TFOLD_TIES_LAST), "`attr` is NULL");
    INVALID(tfold_primitive_attr_set_correction(attr, NAN), "not finite");
    INVALID(tfold_primitive_attr_set_output(attr, TFOLD_ARG_SRC, NULL), "no optional output");
    INVALID(tfold_primitive_attr_append_eltwise(attr, TFOLD_ELTWISE_COUNT, 0, 0), "eltwise");
    for (int i = 0; i < TFOLD_MAX_POST_OPS; i++) OK(tfold_primitive_attr_append_sum(attr, 1));
    INVALID(tfold_primitive_attr_append_sum(attr, 1), "at most 8 post-ops");
}
END_TEST

START_TEST(memory_descriptors_are_checked) {
    const tfold_dim_t small[] = {2, 3}, negative[] = {2, -3}, vast[] = {INT64_MAX / 2, 4};
    tfold_memory_desc_t *md = stale_handle();
    INVALID(tfold_memory_desc_create_with_strides(&md, 13, small, TFOLD_F32, NULL), "rank 13");
    ck_assert_ptr_null(md);
    INVALID(tfold_memory_desc_create_with_strides(&md, 2, NULL, TFOLD_F32, NULL), "`dims` is NULL");
    INVALID(tfold_memory_desc_create_with_strides(&md, 2, negative, TFOLD_F32, NULL), "extent -3");
    INVALID(tfold_memory_desc_create_with_strides(&md, 2, small, (tfold_data_type_t)99, NULL),
            "unknown data type 99");
    INVALID(tfold_memory_desc_create_with_strides(&md, 2, vast, TFOLD_U8, NULL), "overflows");
    INVALID(tfold_memory_desc_create_with_strides(&md, 2, small, TFOLD_F32, vast), "overflows");
    static const char *const tags[] = {"abc", "aa", "aB", "ab16b", "aB0b", "a?", ""};
    for (int i = 0; i < BD_LENGTH(tags); i++)
        INVALID(tfold_memory_desc_create_with_tag(&md, 2, small, TFOLD_F32, tags[i]), "tag \"");
}
END_TEST

START_TEST(missing_devices_are_named) {
    tfold_engine_t *engine = stale_handle();
    FAILS(tfold_engine_create(&engine, TFOLD_ENGINE_CPU, 1), TFOLD_UNSUPPORTED_DEVICE, "device 1");
    ck_assert_ptr_null(engine);
    FAILS(tfold_engine_create(&engine, TFOLD_ENGINE_GPU, 999), TFOLD_UNSUPPORTED_DEVICE, "OpenCL");
    INVALID(tfold_engine_create(&engine, (tfold_engine_kind_t)9, 0), "unknown engine kind 9");
}
END_TEST

void add_bad_requests(TCase *tests) {
    tcase_add_loop_test(tests, reduction_is_refused, 0, BD_LENGTH(reductions));
    tcase_add_loop_test(tests, scatter_is_refused, 0, BD_LENGTH(scatters_into_4x3));
    tcase_add_test(tests, scatter_types_must_agree);
    tcase_add_test(tests, attributes_must_suit_the_reduction);
    tcase_add_test(tests, attribute_values_are_checked);
    tcase_add_test(tests, memory_descriptors_are_checked);
    tcase_add_test(tests, missing_devices_are_named);
}
