/* Executions and memories that are refused, and leave the output as it was. */
#include "suites/suites.h"
#include "support/handles.h"

static const float inputs[] = {1, 2, 3, 4, 5, 6}, untouched[] = {-7, -7};

static tfold_memory_desc_t *src_md, *dst_md;
static tfold_memory_t *src, *dst;
static tfold_primitive_t *sum;

static void set_up(void) {
    src_md = dense("2x3", TFOLD_F32);
    dst_md = dense("2x1", TFOLD_F32);
    src = new_memory(src_md, inputs);
    dst = new_memory(dst_md, untouched);
    sum = new_reduction(TFOLD_ALG_SUM, src_md, dst_md, NULL);
}

static void require_untouched_and_usable(void) {
    expect_bytes(src, inputs, sizeof inputs);
    expect_bytes(dst, untouched, sizeof untouched);
    OK(execute(sum, src, dst, NULL, NULL));
    expect_bytes(dst, (const float[]){6, 15}, sizeof untouched);
}

START_TEST(arguments_must_be_complete) {
    const tfold_exec_arg_t args[] = {
        {TFOLD_ARG_SRC, src}, {TFOLD_ARG_DST, dst}, {TFOLD_ARG_DST, dst}, {99, dst}};
    INVALID(execute(sum, NULL, dst, NULL, NULL), "src is missing");
    INVALID(tfold_primitive_execute(sum, test_stream, 3, args), "dst is given twice");
    INVALID(tfold_primitive_execute(sum, test_stream, 2, args + 2), "unknown argument 99");
    INVALID(tfold_primitive_execute(sum, test_stream, 2, NULL), "NULL");
    INVALID(tfold_primitive_execute(sum, NULL, 2, args), "`stream` is NULL");
    INVALID(tfold_primitive_execute(NULL, test_stream, 2, args), "`primitive` is NULL");
    require_untouched_and_usable();
}
END_TEST

START_TEST(memories_must_match_the_primitive) {
    INVALID(execute(sum, new_memory(dense("3x2", TFOLD_F32), inputs), dst, NULL, NULL),
            "src is f32 3x2");
    INVALID(execute(sum, new_memory(dense("2x3", TFOLD_S32), inputs), dst, NULL, NULL),
            "src is s32 2x3");
    INVALID(execute(sum, new_memory(tagged("2x3", TFOLD_F32, "ba"), inputs), dst, NULL, NULL),
            "strides 1x2");
    INVALID(execute(sum, src, new_view(dst_md, src, 16), NULL, NULL), "dst overlaps src");
    require_untouched_and_usable();
}
END_TEST

START_TEST(handles_must_share_an_engine) {
    tfold_engine_t *other;
    tfold_memory_t *foreign;
    OK(tfold_engine_create(&other, TFOLD_ENGINE_CPU, 0));
    OK(tfold_memory_create(&foreign, src_md, other, TFOLD_MEMORY_ALLOCATE));
    tfold_engine_destroy(other);
    INVALID(execute(sum, keep_memory(foreign), dst, NULL, NULL), "src belongs to another engine");
    INVALID(tfold_memory_write(foreign, test_stream, 0, 4, inputs), "different engines");
    require_untouched_and_usable();
}
END_TEST

START_TEST(tensors_must_fit_their_buffers) {
    tfold_memory_t *memory;
    INVALID(tfold_memory_create_view(&memory, src_md, dst, 0), "a buffer of 8 bytes");
    INVALID(tfold_memory_create_view(&memory, dst_md, src, 20), "does not fit at offset 20");
    INVALID(tfold_memory_create_view(&memory, dst_md, src, 2), "no multiple of the element size");
    INVALID(tfold_memory_create_view(&memory, strided("2", TFOLD_F32, "-1"), src, 0), "not fit");
    INVALID(tfold_memory_create(&memory, tagged("2", TFOLD_F32, "any"), test_engine,
                                TFOLD_MEMORY_ALLOCATE),
            "\"any\"");
    INVALID(tfold_memory_write(dst, test_stream, 4, 8, inputs), "pass the end");
    require_untouched_and_usable();
}
END_TEST

START_TEST(users_scratchpad_must_be_large_enough) {
    const tfold_memory_desc_t *long_md = strided("2x16777216", TFOLD_F32, "1x0");
    tfold_primitive_attr_t *attr = new_attr();
    OK(tfold_primitive_attr_set_scratchpad_mode(attr, TFOLD_SCRATCHPAD_USER));
    const tfold_primitive_t *long_sum = new_reduction(TFOLD_ALG_SUM, long_md, dst_md, attr);
    const tfold_exec_arg_t args[] = {
        {TFOLD_ARG_SRC, new_memory(long_md, inputs)},
        {TFOLD_ARG_DST, dst},
        {TFOLD_ARG_SCRATCHPAD, new_memory(dense("1", TFOLD_U8), NULL)}};
    INVALID(tfold_primitive_execute(long_sum, test_stream, 2, args), "scratchpad is missing");
    INVALID(tfold_primitive_execute(long_sum, test_stream, 3, args), "scratchpad has 1 bytes");
    require_untouched_and_usable();
}
END_TEST

START_TEST(null_handles_are_named) {
    tfold_stream_t *stream;
    tfold_memory_t *memory;
    tfold_primitive_t *primitive;
    INVALID(tfold_engine_create(NULL, TFOLD_ENGINE_CPU, 0), "`engine` is NULL");
    INVALID(tfold_stream_create(&stream, NULL), "`engine` is NULL");
    INVALID(tfold_stream_wait(NULL), "`stream` is NULL");
    INVALID(tfold_memory_create(&memory, NULL, test_engine, NULL), "`md` is NULL");
    INVALID(tfold_primitive_create(&primitive, NULL), "`pd` is NULL");
    INVALID(tfold_get_cache_stats(TFOLD_CACHE_KERNELS, NULL), "`stats` is NULL");
    tfold_stream_destroy(stream);
    tfold_memory_destroy(memory);
    tfold_primitive_destroy(primitive);
    require_untouched_and_usable();
}
END_TEST

void add_bad_calls(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, NULL);
    tcase_add_test(tests, arguments_must_be_complete);
    tcase_add_test(tests, memories_must_match_the_primitive);
    tcase_add_test(tests, handles_must_share_an_engine);
    tcase_add_test(tests, tensors_must_fit_their_buffers);
    tcase_add_test(tests, users_scratchpad_must_be_large_enough);
    tcase_add_test(tests, null_handles_are_named);
}
