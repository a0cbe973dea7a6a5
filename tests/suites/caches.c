/* The primitive and kernel caches, through their counters. */
#include "suites/suites.h"
#include "support/handles.h"

enum { DEFAULT_CAPACITY = 1024 };

static tfold_cache_stats_t before[2];

/* The counters since the start of the test. */
static tfold_cache_stats_t stats_of(tfold_cache_kind_t kind) {
    tfold_cache_stats_t stats;
    OK(tfold_get_cache_stats(kind, &stats));
    stats.hits -= before[kind].hits;
    stats.misses -= before[kind].misses;
    stats.evictions -= before[kind].evictions;
    return stats;
}

static void empty_caches(void) {
    tfold_set_cache_capacity(0);
    tfold_set_cache_capacity(DEFAULT_CAPACITY);
    for (int kind = 0; kind < BD_LENGTH(before); kind++)
        OK(tfold_get_cache_stats(kind, &before[kind]));
}

static void expect_primitives(uint64_t hits, uint64_t misses, uint64_t evictions, size_t size) {
    const tfold_cache_stats_t stats = stats_of(TFOLD_CACHE_PRIMITIVES);
    ck_assert_uint_eq(stats.hits, hits);
    ck_assert_uint_eq(stats.misses, misses);
    ck_assert_uint_eq(stats.evictions, evictions);
    ck_assert_uint_eq(stats.size, size);
}

static tfold_primitive_t *new_fold(tfold_alg_t alg, const tfold_primitive_attr_t *attr) {
    return new_reduction(alg, dense("3", TFOLD_F32), dense("1", TFOLD_F32), attr);
}

static void expect_fold(const tfold_primitive_t *primitive, float expected) {
    tfold_memory_t *dst = new_memory(dense("1", TFOLD_F32), NULL);
    OK(execute(primitive, new_memory(dense("3", TFOLD_F32), (const float[]){1, 2, 4}), dst, NULL,
               NULL));
    expect_bytes(dst, &expected, sizeof expected);
}

START_TEST(equal_requests_share_an_entry) {
    new_fold(TFOLD_ALG_SUM, NULL);
    const uint64_t builds = stats_of(TFOLD_CACHE_KERNELS).misses;
    ck_assert_uint_eq(builds, engine_is_cpu() ? 0 : 1);
    expect_fold(new_fold(TFOLD_ALG_SUM, new_attr()), 7);
    expect_primitives(1, 1, 0, 1);
    ck_assert_uint_eq(stats_of(TFOLD_CACHE_KERNELS).misses, builds);
}
END_TEST

START_TEST(scalars_make_new_primitives_and_no_new_kernels) {
    for (int scale = 2; scale <= 4; scale++) {
        tfold_primitive_attr_t *attr = new_attr();
        OK(tfold_primitive_attr_append_eltwise(attr, TFOLD_ELTWISE_LINEAR, (float)scale, 0));
        expect_fold(new_fold(TFOLD_ALG_SUM, attr), 7 * (float)scale);
    }
    expect_primitives(0, 3, 0, 3);
    ck_assert_uint_le(stats_of(TFOLD_CACHE_KERNELS).misses, 1);
}
END_TEST

START_TEST(nearby_sizes_share_kernels) {
    static const char *const shapes[] = {"5000x1024", "5000x1040", "5000x1056", "5000x1072"};
    for (int i = 0; i < BD_LENGTH(shapes); i++)
        new_reduction(TFOLD_ALG_SUM, dense(shapes[i], TFOLD_F32), dense("5000x1", TFOLD_F32), NULL);
    expect_primitives(0, 4, 0, 4);
    ck_assert_uint_le(stats_of(TFOLD_CACHE_KERNELS).misses, 2);
}
END_TEST

START_TEST(least_recently_used_goes_first) {
    tfold_set_cache_capacity(2);
    new_fold(TFOLD_ALG_SUM, NULL);
    const tfold_primitive_t *evicted = new_fold(TFOLD_ALG_MAX, NULL);
    new_fold(TFOLD_ALG_SUM, NULL);
    new_fold(TFOLD_ALG_MIN, NULL);
    expect_primitives(1, 3, 1, 2);
    new_fold(TFOLD_ALG_SUM, NULL);
    expect_primitives(2, 3, 1, 2);
    new_fold(TFOLD_ALG_MAX, NULL);
    expect_primitives(2, 4, 2, 2);
    ck_assert_uint_le(stats_of(TFOLD_CACHE_KERNELS).size, 2);
    expect_fold(evicted, 4);
}
END_TEST

START_TEST(capacity_zero_keeps_nothing) {
    const tfold_primitive_t *earlier = new_fold(TFOLD_ALG_SUM, NULL);
    tfold_set_cache_capacity(0);
    expect_fold(new_fold(TFOLD_ALG_SUM, NULL), 7);
    expect_fold(earlier, 7);
    expect_primitives(0, 2, 2, 0);
    ck_assert_uint_eq(stats_of(TFOLD_CACHE_KERNELS).size, 0);
}
END_TEST

void add_caches(TCase *tests) {
    tcase_add_checked_fixture(tests, empty_caches, empty_caches);
    tcase_add_test(tests, equal_requests_share_an_entry);
    tcase_add_test(tests, scalars_make_new_primitives_and_no_new_kernels);
    tcase_add_test(tests, nearby_sizes_share_kernels);
    tcase_add_test(tests, least_recently_used_goes_first);
    tcase_add_test(tests, capacity_zero_keeps_nothing);
}
