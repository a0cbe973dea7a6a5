/* Cache blobs, in this process and in a second one. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/blob.h"
#include "embedding/host.h"
#include "suites/suites.h"

static job_t job;

static void describe_scatter(void) {
    OK(describe_job(&job, TFOLD_PRIMITIVE_SCATTER, TFOLD_ALG_SUM, 40, 8));
}

static void release_scatter(void) { release_rows(&job.problem); }

/* Starts from empty caches, requires the right result, and gives the number of builds. */
static uint64_t run_from(const uint8_t *blob, size_t size, tfold_primitive_t **kept) {
    tfold_primitive_desc_t *pd;
    tfold_primitive_t *primitive;
    reset_caches();
    const uint64_t builds = build_count();
    OK(plan_rows(&pd, &job.problem, test_engine, job.alg, NULL));
    OK(tfold_primitive_create_from_cache_blob(&primitive, pd, size, blob));
    OK(run_job(&job, primitive, test_engine, test_stream, 1));
    if (kept)
        *kept = new_primitive(pd);
    else
        tfold_primitive_desc_destroy(pd);
    tfold_primitive_destroy(primitive);
    return build_count() - builds;
}

static uint8_t *make_blob(size_t *size, uint64_t *builds) {
    tfold_primitive_t *primitive;
    *builds = run_from(NULL, 0, &primitive);
    ck_assert_int_eq(*builds == 0, engine_is_cpu());
    return export_blob(primitive, size);
}

START_TEST(a_loaded_primitive_exports_a_blob_too) {
    size_t size;
    uint64_t builds;
    tfold_primitive_t *loaded;
    uint8_t *first = make_blob(&size, &builds);
    ck_assert_uint_eq(run_from(first, size, &loaded), 0);
    free(first);
    uint8_t *second = export_blob(loaded, &size);
    ck_assert_uint_eq(run_from(second, size, NULL), 0);

    size_t room = size - 1;
    INVALID(tfold_primitive_get_cache_blob(loaded, &room, second), "the blob needs");
    ck_assert_uint_eq(room, size);
    free(second);
}
END_TEST

START_TEST(damage_means_a_quiet_rebuild) {
    size_t size;
    uint64_t builds;
    uint8_t *blob = make_blob(&size, &builds);
    const size_t places[] = {0, 6, 8, size / 2, size - 1};
    start_capture();
    for (int i = 0; i < BD_LENGTH(places); i++) {
        blob[places[i]] ^= 2;
        ck_assert_uint_eq(run_from(blob, size, NULL), builds);
        blob[places[i]] ^= 2;
    }
    ck_assert_uint_eq(run_from(blob, size - 1, NULL), builds);
    ck_assert_uint_eq(run_from(blob, 3, NULL), builds);
    ck_assert_str_eq(end_capture(), "");
    free(blob);
}
END_TEST

START_TEST(stale_blobs_mean_a_rebuild) {
    size_t size;
    uint64_t builds;
    tf_text_t blob = {.data = (char *)make_blob(&size, &builds), .length = size};
    job.alg = TFOLD_ALG_MAX;
    ck_assert_int_eq(run_from((uint8_t *)blob.data, size, NULL) == 0, engine_is_cpu());

    /* As if each kernel came from another driver. */
    job.alg = TFOLD_ALG_SUM;
    for (char *at = blob.data; (at = memmem(at, size - (size_t)(at - blob.data), "; driver ", 9));)
        *at = '?';
    tf_blob_seal(&blob);
    ck_assert_uint_eq(run_from((uint8_t *)blob.data, size, NULL), builds);
    tf_text_free(&blob);
}
END_TEST

void add_blobs(TCase *tests) {
    tcase_add_checked_fixture(tests, describe_scatter, release_scatter);
    tcase_add_test(tests, a_loaded_primitive_exports_a_blob_too);
    tcase_add_test(tests, damage_means_a_quiet_rebuild);
    tcase_add_test(tests, stale_blobs_mean_a_rebuild);
}

/* Runs this test again in a process whose driver has an empty cache, and counts its builds. */
static int builds_in_second_process(const uint8_t *blob, size_t size) {
    char folder[] = "/tmp/tfold-blob-XXXXXX", path[sizeof folder + 8];
    ck_assert_ptr_nonnull(mkdtemp(folder));
    (void)sprintf(path, "%s/blob", folder);
    FILE *file = fopen(path, "wb");
    ck_assert(file && fwrite(blob, 1, size, file) == size && fclose(file) == 0);
    const char *log = output_of(
        "TFOLD_VERBOSE=1 TFOLD_TEST_BLOB=%s POCL_CACHE_DIR=%s /proc/%d/exe blob_processes", path,
        folder, (int)getpid());
    const int builds = count_lines(log, "tfold,build,");
    ck_assert_int_eq(count_lines(log, "tfold,exec,"), 1);
    output_of("rm -r %s", folder);
    return builds;
}

static void be_second_process(const char *path) {
    static uint8_t blob[16 << 20];
    FILE *file = fopen(path, "rb");
    ck_assert_ptr_nonnull(file);
    run_from(blob, fread(blob, 1, sizeof blob, file), NULL);
    (void)fclose(file);
}

START_TEST(second_process_builds_only_without_a_sound_blob) {
    const char *given = getenv("TFOLD_TEST_BLOB");
    if (given) {
        be_second_process(given);
        return;
    }
    size_t size;
    uint64_t builds;
    uint8_t *blob = make_blob(&size, &builds);
    ck_assert_int_eq(builds_in_second_process(blob, size), 0);
    blob[size - size / 8] ^= 1;
    ck_assert_int_eq(builds_in_second_process(blob, size), builds);
    free(blob);
}
END_TEST

void add_blob_processes(TCase *tests) {
    tcase_add_checked_fixture(tests, describe_scatter, release_scatter);
    tcase_add_test(tests, second_process_builds_only_without_a_sound_blob);
}
