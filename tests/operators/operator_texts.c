/* Operators that a host generates at run time, as text for an OpenCL engine. */
#include "operators/models.h"
#include "suites/suites.h"
#include "support/handles.h"

#define FIRST_TWO_LINES                                                                            \
    "typedef int32_t acc_t;\nstatic inline void identity(acc_t *acc) { *acc = 1; }\n"
#define FOLD(body) "static inline void fold(acc_t *acc, const acc_t *other) { " body "; }\n"

static tfold_primitive_desc_t *describe(const char *source, tfold_type_layout_t acc,
                                        const char *dst) {
    const tfold_operator_desc_t desc = {.name = "generated",
                                        .source = source,
                                        .input_count = 1,
                                        .input_types = {TFOLD_S32},
                                        .has_fold = 1,
                                        .acc = acc};
    const tfold_memory_desc_t *src = dense("3", TFOLD_S32);
    const tfold_reduction_part_t part = {.op = new_operator(&desc), .dst = dense(dst, TFOLD_S32)};
    tfold_primitive_desc_t *pd;
    OK(tfold_fused_reduction_primitive_desc_create(&pd, test_engine, 1, &src, NULL, 1, &part,
                                                   NULL));
    return pd;
}

static void expect_refusal(tfold_primitive_desc_t *pd, const char *words) {
    tfold_primitive_t *primitive;
    const tfold_status_t status = tfold_primitive_create(&primitive, pd);
    tfold_primitive_desc_destroy(pd);
    ck_assert_int_ne(status, TFOLD_SUCCESS);
    ck_assert_ptr_null(primitive);
    ck_assert_msg(strstr(tfold_last_error(), words), "%s", tfold_last_error());
}

START_TEST(compile_error_has_the_users_line) {
    expect_refusal(
        describe(FIRST_TWO_LINES FOLD("*acc += misspelt"), (tfold_type_layout_t){4, 4}, "1"),
        "generated:3:");
    ck_assert_ptr_nonnull(strstr(tfold_last_error(), "misspelt"));
}
END_TEST

START_TEST(another_layout_is_refused) {
    static const char text[] = FIRST_TWO_LINES FOLD("*acc *= *other");
    static const char cause[] = "layout_of_acc_t_differs";
    expect_refusal(describe(text, (tfold_type_layout_t){8, 4}, "1x2"), cause);
    expect_refusal(describe(text, (tfold_type_layout_t){4, 2}, "1"), cause);
}
END_TEST

START_TEST(one_name_may_have_two_texts) {
    static const char *const texts[] = {FIRST_TWO_LINES FOLD("*acc *= *other"),
                                        FIRST_TWO_LINES FOLD("*acc += *other - 1")};
    static const int32_t values[] = {2, 3, 5}, results[] = {30, 8};
    tfold_memory_t *src = new_memory(dense("3", TFOLD_S32), values);
    tfold_memory_t *dst = new_memory(dense("1", TFOLD_S32), NULL);
    /* The second round comes from the caches. */
    for (int i = 0; i < 4; i++) {
        OK(execute(new_primitive(describe(texts[i % 2], (tfold_type_layout_t){4, 4}, "1")), src,
                   dst, NULL, NULL));
        expect_bytes(dst, &results[i % 2], sizeof *results);
    }
}
END_TEST

void add_operator_texts(TCase *tests) {
    tcase_add_test(tests, compile_error_has_the_users_line);
    tcase_add_test(tests, another_layout_is_refused);
    tcase_add_test(tests, one_name_may_have_two_texts);
}
