/* What belongs to the host: its floating-point mode, locale and signals, its order of destroying,
 * and its forks. */
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __x86_64__
#include <xmmintrin.h>
#endif

#include "common/status.h"
#include "embedding/faults.h"
#include "embedding/host.h"
#include "suites/suites.h"

/* Gives the bits of a norm of two f32 elements. It takes over the engine. */
static tfold_status_t norm_bits(tfold_engine_t *engine, const tfold_memory_desc_t *src_md,
                                const tfold_memory_desc_t *dst_md, const uint32_t *data, double p,
                                double eps, const tfold_primitive_attr_t *attr, uint32_t *bits) {
    tfold_stream_t *stream = NULL;
    tfold_primitive_desc_t *pd = NULL;
    tfold_primitive_t *primitive = NULL;
    tfold_exec_arg_t args[] = {{TFOLD_ARG_SRC, NULL}, {TFOLD_ARG_DST, NULL}};
    const bool failed =
        tfold_stream_create(&stream, engine) ||
        tfold_reduction_primitive_desc_create(&pd, engine, TFOLD_ALG_NORM_LP_SUM, src_md, dst_md, p,
                                              eps, attr) ||
        tfold_primitive_create(&primitive, pd) ||
        tfold_memory_create(&args[0].memory, src_md, engine, TFOLD_MEMORY_ALLOCATE) ||
        tfold_memory_create(&args[1].memory, dst_md, engine, TFOLD_MEMORY_ALLOCATE) ||
        tfold_memory_write(args[0].memory, stream, 0, 2 * sizeof *data, data) ||
        tfold_primitive_execute(primitive, stream, BD_LENGTH(args), args) ||
        tfold_memory_read(args[1].memory, stream, 0, sizeof *bits, bits);
    for (int i = 0; i < BD_LENGTH(args); i++) tfold_memory_destroy(args[i].memory);
    tfold_primitive_destroy(primitive);
    tfold_primitive_desc_destroy(pd);
    tfold_stream_destroy(stream);
    tfold_engine_destroy(engine);
    return failed ? TFOLD_RUNTIME_ERROR : TFOLD_SUCCESS;
}

#ifdef __x86_64__
START_TEST(float_mode_neither_matters_nor_changes) {
    enum { DENORMALS_ARE_ZERO = 0x40 };
    /* Subnormal data and eps; a subnormal eps under a root; an eps that rounds down. */
    static const struct {
        uint32_t data[2];
        double p, eps;
        uint32_t bits;
    } cases[] = {
        {{3, 4}, 1, 0x1p-146, 15}, {{0, 0}, 2, 0x1p-140, 0x1c800000}, {{0, 0}, 1, 0.7, 0x3f333333}};
    const tfold_memory_desc_t *src = dense("2", TFOLD_F32), *dst = dense("1", TFOLD_F32);
    /* No exception is masked, and no flag is raised. */
    const unsigned usual = _mm_getcsr(),
                   hostile = _MM_FLUSH_ZERO_ON | DENORMALS_ARE_ZERO | _MM_ROUND_UP;
    tfold_engine_t *engine;
    uint32_t bits = 0;
    _mm_setcsr(hostile);
    tfold_status_t status = create_test_engine(&engine);
    if (!status)
        status =
            norm_bits(engine, src, dst, cases[_i].data, cases[_i].p, cases[_i].eps, NULL, &bits);
    const unsigned afterwards = _mm_getcsr();
    _mm_setcsr(usual);
    OK(status);
    ck_assert_uint_eq(bits, cases[_i].bits);
    ck_assert_uint_eq(afterwards, hostile);
}
END_TEST
#endif

static void enter_comma_locale(void) {
    char folder[] = "/tmp/tfold-locale-XXXXXX";
    ck_assert_ptr_nonnull(mkdtemp(folder));
    /* localedef warns, with status 1, of the categories that are left out. */
    output_of("printf 'LC_NUMERIC\\ndecimal_point \",\"\\nthousands_sep \".\"\\ngrouping 3\\n"
              "END LC_NUMERIC\\n' | localedef -c -i /dev/stdin %s/comma 2>&1; test $? -le 1",
              folder);
    setenv("LOCPATH", folder, 1);
    const bool entered = setlocale(LC_NUMERIC, "comma") != NULL;
    unsetenv("LOCPATH");
    output_of("rm -r %s", folder);
    ck_assert(entered);
}

START_TEST(decimal_comma_reaches_no_kernel_and_no_log) {
    static const uint32_t three_and_four[] = {0x40400000, 0x40800000};
    tfold_primitive_attr_t *attr = new_attr();
    OK(tfold_primitive_attr_append_eltwise(attr, TFOLD_ELTWISE_LINEAR, 0.5F, 0.25F));
    const tfold_memory_desc_t *src = dense("2", TFOLD_F32), *dst = dense("1", TFOLD_F32);
    uint32_t bits = 0;
    char half[8];
    enter_comma_locale();
    start_capture();
    const tfold_status_t status =
        norm_bits(another_engine("1"), src, dst, three_and_four, 1, 0.5, attr, &bits);
    const char *log = end_capture();
    (void)sprintf(half, "%.1f", 0.5);
    (void)setlocale(LC_NUMERIC, "C");
    OK(status);
    ck_assert_str_eq(half, "0,5");
    ck_assert_uint_eq(bits, 0x40800000);
    ck_assert_msg(strstr(log, "--eps=0.5 --attr-post-ops=linear:0.5:0.25 "), "%s", log);
}
END_TEST

static struct sigaction actions_at_start[SIGSYS + 1];

__attribute__((constructor)) static void note_signals(void) {
    for (int number = 1; number <= SIGSYS; number++)
        sigaction(number, NULL, &actions_at_start[number]);
}

START_TEST(signal_handlers_are_the_hosts) {
    job_t job;
    OK(describe_job(&job, TFOLD_PRIMITIVE_REDUCTION, TFOLD_ALG_SUM, 9, 64));
    OK(create_and_run_job(&job, test_engine, test_stream, 0));
    release_rows(&job.problem);
    for (int number = 1; number <= SIGSYS; number++) {
        /* Check takes these itself. */
        if (number == SIGINT || number == SIGTERM || number == SIGALRM) continue;
        struct sigaction now;
        sigaction(number, NULL, &now);
        ck_assert_msg(now.sa_handler == actions_at_start[number].sa_handler, "%s has a new handler",
                      strsignal(number));
    }
}
END_TEST

enum { ENGINE, STREAM, SRC, VIEW, DESCRIPTOR, PRIMITIVE, HANDLES };

static void destroy_handle(void **handles, int which) {
    switch (which) {
    case ENGINE: tfold_engine_destroy(handles[which]); break;
    case STREAM: tfold_stream_destroy(handles[which]); break;
    case DESCRIPTOR: tfold_primitive_desc_destroy(handles[which]); break;
    case PRIMITIVE: tfold_primitive_destroy(handles[which]); break;
    default: tfold_memory_destroy(handles[which]); break;
    }
}

/* Leaves a call enqueued, then destroys all in the order that has this number. */
static tfold_status_t destroy_in_order(const tfold_memory_desc_t *whole,
                                       const tfold_memory_desc_t *part, int order) {
    tfold_engine_t *engine;
    tfold_stream_t *stream;
    tfold_memory_t *src, *view, *dst;
    tfold_primitive_desc_t *pd;
    tfold_primitive_t *primitive;
    TF_TRY(create_test_engine(&engine));
    TF_TRY(tfold_stream_create(&stream, engine));
    TF_TRY(tfold_memory_create(&src, whole, engine, TFOLD_MEMORY_ALLOCATE));
    TF_TRY(tfold_memory_create(&dst, part, engine, TFOLD_MEMORY_ALLOCATE));
    TF_TRY(tfold_memory_create_view(&view, part, dst, 0));
    tfold_memory_destroy(dst);
    TF_TRY(
        tfold_reduction_primitive_desc_create(&pd, engine, TFOLD_ALG_SUM, whole, part, 0, 0, NULL));
    TF_TRY(tfold_primitive_create(&primitive, pd));
    const tfold_exec_arg_t args[] = {{TFOLD_ARG_SRC, src}, {TFOLD_ARG_DST, view}};
    TF_TRY(tfold_primitive_execute(primitive, stream, BD_LENGTH(args), args));

    void *handles[] = {engine, stream, src, view, pd, primitive};
    int left[] = {ENGINE, STREAM, SRC, VIEW, DESCRIPTOR, PRIMITIVE};
    for (int count = HANDLES; count > 0; order /= count--) {
        destroy_handle(handles, left[order % count]);
        left[order % count] = left[count - 1];
    }
    return TFOLD_SUCCESS;
}

START_TEST(handles_go_in_any_order) {
    const tfold_memory_desc_t *whole = dense("9x64", TFOLD_F32), *part = dense("9x1", TFOLD_F32);
    begin_faults();
    tfold_set_cache_capacity(DEFAULT_CAPACITY);
    /* Each OpenCL engine builds its own kernels. */
    for (int order = 0; order < 720; order += engine_is_cpu() ? 1 : 61) {
        const long before = held_resources();
        const tfold_status_t status = destroy_in_order(whole, part, order);
        const long leaked = held_resources() - before;
        OK(status);
        ck_assert_int_eq(leaked, 0);
    }
    end_faults();
}
END_TEST

START_TEST(forked_child_computes) {
    job_t job;
    int status;
    OK(describe_job(&job, _i, TFOLD_ALG_SUM, 4096, 128));
    OK(create_and_run_job(&job, test_engine, test_stream, 0));
    const pid_t child = fork();
    if (child == 0) {
        tfold_engine_t *engine;
        tfold_stream_t *stream;
        alarm(60);
        _exit(create_and_run_job(&job, test_engine, test_stream, 1) ||
              create_test_engine(&engine) || tfold_stream_create(&stream, engine) ||
              create_and_run_job(&job, engine, stream, 2));
    }
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_int_eq(status, 0);
    OK(create_and_run_job(&job, test_engine, test_stream, 3));
    release_rows(&job.problem);
}
END_TEST

void add_host_state(TCase *tests) {
#ifdef __x86_64__
    tcase_add_loop_test(tests, float_mode_neither_matters_nor_changes, 0, 3);
#endif
    tcase_add_test(tests, decimal_comma_reaches_no_kernel_and_no_log);
    tcase_add_test(tests, handles_go_in_any_order);
    tcase_add_test(tests, signal_handlers_are_the_hosts);
    if (engine_is_cpu())
        tcase_add_loop_test(tests, forked_child_computes, TFOLD_PRIMITIVE_REDUCTION,
                            TFOLD_PRIMITIVE_SCATTER + 1);
}
