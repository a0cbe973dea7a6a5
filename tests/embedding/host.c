#include "embedding/host.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/status.h"
#include "embedding/faults.h"

tfold_engine_t *another_engine(const char *verbosity) {
    tfold_engine_t *engine;
    setenv("TFOLD_VERBOSE", verbosity, 1);
    OK(create_test_engine(&engine));
    unsetenv("TFOLD_VERBOSE");
    return engine;
}

tfold_cache_stats_t cache_stats(tfold_cache_kind_t kind) {
    tfold_cache_stats_t stats;
    OK(tfold_get_cache_stats(kind, &stats));
    return stats;
}

uint64_t build_count(void) {
    const tfold_cache_stats_t stats = cache_stats(TFOLD_CACHE_KERNELS);
    return stats.misses - stats.loads;
}

void reset_caches(void) {
    tfold_set_cache_capacity(0);
    tfold_set_cache_capacity(DEFAULT_CAPACITY);
}

static const char *read_all(FILE *file) {
    static char text[1 << 16];
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    return text;
}

static FILE *capture;
static int usual_stderr;

void start_capture(void) {
    ck_assert_ptr_nonnull(capture = tmpfile());
    usual_stderr = dup(STDERR_FILENO);
    dup2(fileno(capture), STDERR_FILENO);
}

const char *end_capture(void) {
    dup2(usual_stderr, STDERR_FILENO);
    close(usual_stderr);
    rewind(capture);
    const char *text = read_all(capture);
    (void)fclose(capture);
    return text;
}

const char *output_of(const char *format, ...) {
    bd_text_t command = {0};
    va_list arguments;
    va_start(arguments, format);
    bd_append_list(&command, format, arguments);
    va_end(arguments);
    bd_append(&command, " 2>&1");
    FILE *pipe = popen(command.chars, "r"); // NOLINT(cert-env33-c)
    ck_assert_ptr_nonnull(pipe);
    const char *text = read_all(pipe);
    ck_assert_msg(pclose(pipe) == 0, "%s failed:\n%.4000s", command.chars, text);
    return text;
}

int count_lines(const char *text, const char *start) {
    int count = 0;
    for (const char *at = text; (at = strstr(at, start)); at++)
        count += at == text || at[-1] == '\n';
    return count;
}

uint8_t *export_blob(const tfold_primitive_t *primitive, size_t *size) {
    OK(tfold_primitive_get_cache_blob(primitive, size, NULL));
    uint8_t *blob = malloc(*size);
    OK(tfold_primitive_get_cache_blob(primitive, size, blob));
    return blob;
}

void begin_faults(void) {
    tfold_set_cache_capacity(0);
#if TESTS_HAVE_OPENCL
    intercept_opencl();
#endif
}

void end_faults(void) {
#if TESTS_HAVE_OPENCL
    restore_opencl();
#endif
    reset_caches();
}

/* Check allocates as well, so nothing is asserted between the two counts. Gives the failed call. */
static const char *fail_step(tfold_status_t (*scenario)(void), long step, bool may_recover) {
    tf_set_error("%s", "");
    const long before = held_resources();
    arm_fault(step);
    const tfold_status_t status = scenario();
    const char *call = disarm_fault();
    const bool explained = *tfold_last_error() && strcmp(tfold_last_error(), WRONG_RESULT) != 0;
    const tfold_status_t next = status == TFOLD_SUCCESS ? status : scenario();
    const long leaked = held_resources() - before;

    const bool as_expected =
        status == TFOLD_SUCCESS
            ? !call || may_recover
            : call && explained && (status == TFOLD_OUT_OF_MEMORY || status == TFOLD_RUNTIME_ERROR);
    ck_assert_msg(as_expected && next == TFOLD_SUCCESS && leaked == 0,
                  "step %ld, %s: gave %s, then %s, and leaked %ld: %s", step, call ? call : "none",
                  tfold_status_name(status), tfold_status_name(next), leaked, tfold_last_error());
    return call;
}

void sweep_faults(tfold_status_t (*scenario)(void), bool may_recover) {
    /* What lasts, such as a stream's scratchpad, is made here. */
    OK(scenario());
    long steps = 0;
    while (fail_step(scenario, steps, may_recover)) steps++;
    ck_assert_int_gt(steps, 0);
    printf("%s: %ld faults\n", tcase_name(), steps);
}
