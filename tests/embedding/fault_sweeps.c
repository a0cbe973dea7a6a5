/* Each allocation and OpenCL call fails in turn. The caches are off, so that a scenario takes the
 * same steps every time. */
#include <stdlib.h>

#include "common/status.h"
#include "embedding/host.h"
#include "suites/suites.h"

static job_t job;
static tfold_primitive_t *primitive;
static uint8_t *blob;
static size_t blob_size;

static void use_job(tfold_primitive_kind_t kind) {
    OK(describe_job(&job, kind, TFOLD_ALG_SUM, 40, 8));
    OK(create_rows(&primitive, &job.problem, test_engine, job.alg));
}

static void drop_job(void) {
    tfold_primitive_destroy(primitive);
    release_rows(&job.problem);
    primitive = NULL;
    job = (job_t){0};
}

static tfold_status_t open_engine_and_stream(void) {
    tfold_engine_t *engine;
    tfold_stream_t *stream;
    TF_TRY(create_test_engine(&engine));
    const tfold_status_t status = tfold_stream_create(&stream, engine);
    tfold_stream_destroy(stream);
    tfold_engine_destroy(engine);
    return status;
}

START_TEST(engines_and_streams) { sweep_faults(open_engine_and_stream, false); }
END_TEST

static tfold_status_t print_plan(const tfold_primitive_desc_t *pd) {
    return tfold_primitive_desc_print_plan(pd, NULL, 0) ? TFOLD_SUCCESS : TFOLD_OUT_OF_MEMORY;
}

static tfold_status_t plan_with_attributes(void) {
    tfold_memory_desc_t *src = NULL, *dst = NULL;
    tfold_primitive_attr_t *attr = NULL;
    tfold_primitive_desc_t *pd = NULL;
    tfold_status_t status = tfold_memory_desc_create_with_tag(
        &src, 3, (tfold_dim_t[]){900000, 3, 5}, TFOLD_F32, "aBc4b");
    if (!status)
        status =
            tfold_memory_desc_create_with_tag(&dst, 3, (tfold_dim_t[]){1, 3, 5}, TFOLD_F32, "any");
    if (!status) status = tfold_primitive_attr_create(&attr);
    if (!status) status = tfold_primitive_attr_set_output(attr, TFOLD_ARG_DST_MEAN, dst);
    if (!status) status = tfold_primitive_attr_append_binary(attr, TFOLD_BINARY_ADD, dst);
    if (!status)
        status = tfold_reduction_primitive_desc_create(&pd, test_engine, TFOLD_ALG_VARIANCE, src,
                                                       dst, 0, 0, attr);
    if (!status) status = print_plan(pd);
    tfold_primitive_desc_destroy(pd);
    tfold_primitive_attr_destroy(attr);
    tfold_memory_desc_destroy(dst);
    tfold_memory_desc_destroy(src);
    return status;
}

START_TEST(descriptors_and_attributes) { sweep_faults(plan_with_attributes, false); }
END_TEST

static const char *forced_strategy;

static tfold_status_t plan_large_scatter(void) {
    rows_t problem;
    tfold_primitive_attr_t *attr = NULL;
    tfold_primitive_desc_t *pd = NULL;
    tfold_status_t status = describe_rows(&problem, TFOLD_PRIMITIVE_SCATTER, 600, 2, 1 << 22);
    if (!status) status = tfold_primitive_attr_create(&attr);
    if (!status) status = tfold_primitive_attr_set_impl(attr, forced_strategy);
    if (!status) status = plan_rows(&pd, &problem, test_engine, TFOLD_ALG_MAX, attr);
    tfold_primitive_desc_destroy(pd);
    tfold_primitive_attr_destroy(attr);
    release_rows(&problem);
    return status;
}

START_TEST(plans_of_each_strategy) {
    for (int i = 0; (forced_strategy = strategy_name(TFOLD_PRIMITIVE_SCATTER, i)); i++)
        if (plan_large_scatter() != TFOLD_UNIMPLEMENTED) sweep_faults(plan_large_scatter, false);
}
END_TEST

static tfold_status_t create_and_run(void) {
    return create_and_run_job(&job, test_engine, test_stream, 1);
}

START_TEST(creation) {
    use_job(_i);
    sweep_faults(create_and_run, false);
}
END_TEST

static tfold_status_t run_on_new_stream(void) {
    tfold_stream_t *stream;
    TF_TRY(tfold_stream_create(&stream, test_engine));
    tfold_status_t status = run_job(&job, primitive, test_engine, stream, 1);
    /* The stream that saw the fault must serve too. */
    if (status && run_job(&job, primitive, test_engine, stream, 2))
        status = tf_fail(TFOLD_RUNTIME_ERROR, WRONG_RESULT);
    tfold_stream_destroy(stream);
    return status;
}

/* On either engine this scatter has several phases and a scratchpad. */
START_TEST(execution) {
    OK(describe_job(&job, TFOLD_PRIMITIVE_SCATTER, TFOLD_ALG_SUM, 5000, 16));
    OK(create_rows(&primitive, &job.problem, test_engine, job.alg));
    sweep_faults(run_on_new_stream, false);
}
END_TEST

static tfold_primitive_desc_t *prepared;
static tfold_memory_t *indices;

static tfold_status_t make_index_plan(void) {
    tfold_memory_t *plan;
    TF_TRY(tfold_index_plan_create(&plan, prepared, test_stream, indices));
    tfold_memory_destroy(plan);
    return TFOLD_SUCCESS;
}

/* The kernels stay cached here: `creation` covers their builds. */
START_TEST(index_plans) {
    tfold_primitive_attr_t *attr = new_attr();
    tfold_set_cache_capacity(DEFAULT_CAPACITY);
    OK(describe_job(&job, TFOLD_PRIMITIVE_SCATTER, TFOLD_ALG_SUM, 2, 8));
    OK(tfold_primitive_attr_set_prepared(attr, 1));
    OK(plan_rows(&prepared, &job.problem, test_engine, job.alg, attr));
    indices = new_memory(job.problem.indices, (const int64_t[]){1, 0, 1, 1});
    sweep_faults(make_index_plan, false);
    tfold_primitive_desc_destroy(prepared);
}
END_TEST

static tfold_status_t export_again(void) {
    size_t size;
    return tfold_primitive_get_cache_blob(primitive, &size, NULL);
}

static tfold_status_t load_and_run(void) {
    tfold_primitive_desc_t *pd;
    tfold_primitive_t *loaded;
    TF_TRY(plan_rows(&pd, &job.problem, test_engine, job.alg, NULL));
    tfold_status_t status = tfold_primitive_create_from_cache_blob(&loaded, pd, blob_size, blob);
    if (!status) status = run_job(&job, loaded, test_engine, test_stream, 1);
    tfold_primitive_destroy(loaded);
    tfold_primitive_desc_destroy(pd);
    return status;
}

/* A load that fails becomes a build. */
START_TEST(cache_blobs) {
    use_job(TFOLD_PRIMITIVE_REDUCTION);
    blob = export_blob(primitive, &blob_size);
    sweep_faults(export_again, false);
    sweep_faults(load_and_run, true);
    free(blob);
}
END_TEST

static tfold_status_t reduce_in_one_call(void) {
    static const float src[40 * 8];
    float dst[40];
    return tfold_reduce(job.alg, job.problem.src, src, job.problem.dst, dst, 0, 0, NULL);
}

START_TEST(one_call_form) {
    use_job(TFOLD_PRIMITIVE_REDUCTION);
    sweep_faults(reduce_in_one_call, false);
}
END_TEST

START_TEST(requests_beyond_the_devices_memory) {
    tfold_memory_t *memory;
    FAILS(tfold_memory_create(&memory, dense("1125899906842624", TFOLD_U8), test_engine,
                              TFOLD_MEMORY_ALLOCATE),
          TFOLD_OUT_OF_MEMORY, "1125899906842624 bytes");
    ck_assert_ptr_null(memory);

    /* The tensors are broadcast, so only the library's own buffer is too large. */
    const tfold_memory_desc_t *bins = dense("4", TFOLD_S64);
    const tfold_memory_desc_t *repeated = strided("17592186044416", TFOLD_S64, "0");
    tfold_primitive_attr_t *attr = new_attr();
    OK(tfold_primitive_attr_set_prepared(attr, 1));
    OK(tfold_scatter_primitive_desc_create(&prepared, test_engine, TFOLD_SCATTER_ELEMENTS,
                                           TFOLD_ALG_SUM, 0, bins, repeated, repeated, bins, attr));
    indices = new_memory(repeated, &(int64_t){0});
    FAILS(make_index_plan(), TFOLD_OUT_OF_MEMORY, "bytes");
    tfold_primitive_desc_destroy(prepared);
    use_job(TFOLD_PRIMITIVE_REDUCTION);
    OK(create_and_run());
}
END_TEST

void add_fault_sweeps(TCase *tests) {
    tcase_add_checked_fixture(tests, begin_faults, end_faults);
    tcase_add_checked_fixture(tests, NULL, drop_job);
    tcase_add_test(tests, engines_and_streams);
    tcase_add_test(tests, descriptors_and_attributes);
    tcase_add_test(tests, plans_of_each_strategy);
    tcase_add_loop_test(tests, creation, TFOLD_PRIMITIVE_REDUCTION, TFOLD_PRIMITIVE_SCATTER + 1);
    tcase_add_test(tests, execution);
    tcase_add_test(tests, index_plans);
    tcase_add_test(tests, cache_blobs);
    if (engine_is_cpu()) tcase_add_test(tests, one_call_form);
    tcase_add_test(tests, requests_beyond_the_devices_memory);
}
