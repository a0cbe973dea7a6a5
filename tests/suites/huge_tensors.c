/* Tensors past 2^31 elements and 4 GiB. They are zero but for a few elements, so that on the CPU
 * engine untouched pages take no memory. */
#include <stdio.h>
#include <sys/mman.h>

#include "suites/suites.h"
#include "support/handles.h"

/* 2^31 + 4099 elements of two bytes. */
#define SHAPE "2147487747"
static const int64_t elements = 2147487747;
static const size_t bytes = 2 * (size_t)2147487747;

enum { PIECE_BYTES = 64 << 20 };

static void *zeros;

static void map_zeros(void) {
    zeros = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE,
                 -1, 0);
    ck_assert_ptr_ne(zeros, MAP_FAILED);
}

static void unmap_zeros(void) { munmap(zeros, bytes); }

/* NULL where an OpenCL device has no buffer of that size. */
static tfold_memory_t *new_zeros(const tfold_memory_desc_t *md) {
    tfold_memory_t *memory;
    const tfold_status_t status = tfold_memory_create(
        &memory, md, test_engine, engine_is_cpu() ? zeros : TFOLD_MEMORY_ALLOCATE);
    if (status == TFOLD_OUT_OF_MEMORY && !engine_is_cpu()) {
        printf("not run: %s\n", tfold_last_error());
        return NULL;
    }
    OK(status);
    for (size_t at = 0; at < bytes && !engine_is_cpu(); at += PIECE_BYTES)
        OK(tfold_memory_write(memory, test_stream, at,
                              bytes - at < PIECE_BYTES ? bytes - at : PIECE_BYTES, zeros));
    return keep_memory(memory);
}

static void put(tfold_memory_t *memory, int64_t position, int16_t value) {
    OK(tfold_memory_write(memory, test_stream, 2 * (size_t)position, 2, &value));
}

static int16_t get(const tfold_memory_t *memory, int64_t position) {
    int16_t value;
    OK(tfold_memory_read(memory, test_stream, 2 * (size_t)position, 2, &value));
    return value;
}

static int64_t reduce_all(tfold_alg_t alg, tfold_memory_t *src, const char *dst_shape) {
    const tfold_memory_desc_t *dst_md = dense(dst_shape, TFOLD_S64);
    tfold_memory_t *dst = new_memory(dst_md, NULL);
    OK(execute(new_reduction(alg, tfold_memory_get_memory_desc(src), dst_md, NULL), src, dst, NULL,
               NULL));
    int64_t result;
    OK(tfold_memory_read(dst, test_stream, 0, sizeof result, &result));
    return result;
}

START_TEST(sum_and_argmax_reach_the_end) {
    tfold_memory_t *src = new_zeros(dense(SHAPE, TFOLD_S16));
    if (!src) return;
    put(src, 0, 1);
    put(src, INT32_MAX, 10);
    put(src, (int64_t)INT32_MAX + 1, 100);
    put(src, elements - 2, 10000);
    put(src, elements - 1, 1000);
    ck_assert_int_eq(reduce_all(TFOLD_ALG_SUM, src, "1"), 11111);
    ck_assert_int_eq(reduce_all(TFOLD_ALG_ARGMAX, src, "1"), 2147487745);
}
END_TEST

START_TEST(every_element_counts_once) {
    static int8_t ones[32771];
    for (int i = 0; i < BD_LENGTH(ones); i++) ones[i] = 1;
    tfold_memory_t *src = new_memory(strided("65537x32771", TFOLD_S8, "0x1"), ones);
    ck_assert_int_eq(reduce_all(TFOLD_ALG_SUM, src, "1x1"), 2147713027);
}
END_TEST

START_TEST(scatter_reaches_the_end) {
    const tfold_memory_desc_t *md = dense(SHAPE, TFOLD_S16);
    tfold_memory_t *dst = new_zeros(md);
    if (!dst) return;
    const tfold_memory_desc_t *indices_md = dense("5", TFOLD_S64),
                              *updates_md = dense("5", TFOLD_S16);
    const int64_t indices[] = {2147483648, -1, 5, 2147483648, 2147487746};
    const int16_t updates[] = {1, 2, 4, 8, 16};
    const tfold_alg_t alg = _i ? TFOLD_ALG_UPDATE : TFOLD_ALG_SUM;
    tfold_primitive_desc_t *pd;
    OK(tfold_scatter_primitive_desc_create(&pd, test_engine, TFOLD_SCATTER_ELEMENTS, alg, 0, md,
                                           indices_md, updates_md, md, NULL));
    ck_assert_uint_lt(
        tfold_memory_desc_get_size(tfold_primitive_desc_query_md(pd, TFOLD_ARG_SCRATCHPAD)),
        16 << 20);
    OK(execute(new_primitive(pd), dst, dst, new_memory(indices_md, indices),
               new_memory(updates_md, updates)));
    ck_assert_int_eq(get(dst, 0), 0);
    ck_assert_int_eq(get(dst, 5), 4);
    ck_assert_int_eq(get(dst, 4098), 0);
    ck_assert_int_eq(get(dst, 2147483648), _i ? 8 : 9);
    ck_assert_int_eq(get(dst, elements - 1), _i ? 16 : 18);
}
END_TEST

void add_huge_tensors(TCase *tests) {
    tcase_add_checked_fixture(tests, map_zeros, unmap_zeros);
    tcase_add_test(tests, sum_and_argmax_reach_the_end);
    tcase_add_test(tests, every_element_counts_once);
    tcase_add_loop_test(tests, scatter_reaches_the_end, 0, 2);
}
