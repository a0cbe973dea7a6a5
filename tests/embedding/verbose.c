/* TFOLD_VERBOSE and TFOLD_DUMP. */
#include <stdlib.h>
#include <string.h>

#include "api/handles.h"
#include "api/replay.h"
#include "base/problem.h"
#include "embedding/host.h"
#include "harness/describe.h"
#include "suites/suites.h"
#include "support/problems.h"

#define DRIVER "${TFOLD_DRIVER:-benchdnn-lite} --engine=${TFOLD_TEST_ENGINE:-cpu}"

/* What checking the problem on a new engine writes to standard error. */
static const char *log_of(const bd_problem_t *problem, const char *verbosity) {
    tfold_engine_t *engine = another_engine(verbosity);
    tfold_stream_t *stream;
    bd_report_t report;
    OK(tfold_stream_create(&stream, engine));
    start_capture();
    bd_check_problem(problem, engine, stream, 0, &report);
    const char *log = end_capture();
    tfold_stream_destroy(stream);
    tfold_engine_destroy(engine);
    require_passed(problem, &report);
    return log;
}

static bd_problem_t column_norms(void) {
    return parse_problem("--alg=norm_lp_sum --p=2 --eps=0.25 --stag=ba 64x9:64x1");
}

START_TEST(levels_add_lines) {
    const bd_problem_t problem = column_norms();
    ck_assert_str_eq(log_of(&problem, "0"), "");
    const uint64_t builds = build_count();
    const char *log = log_of(&problem, "1");
    ck_assert_int_eq(count_lines(log, "tfold,build,"), build_count() - builds);
    ck_assert_int_eq(count_lines(log, "tfold,exec,"), 1);
    ck_assert_int_eq(count_lines(log, "tfold,refusal,"), 0);
    ck_assert_int_gt(count_lines(log_of(&problem, "2"), "tfold,refusal,"), 0);
}
END_TEST

START_TEST(logged_line_replays_in_the_driver) {
    const bd_problem_t problem =
        _i ? parse_problem("--alg=max --inplace=true --idt=s32 --bounds=skip 40x8:80x1:80x8")
           : column_norms();
    char *line = strstr(log_of(&problem, "1"), "tfold,exec,"), *field[6];
    ck_assert_ptr_nonnull(line);
    for (int i = 0; i < BD_LENGTH(field); i++) field[i] = strsep(&line, ",\n");
    ck_assert_double_gt(strtod(field[4], NULL), 0);
    ck_assert_int_eq(strstr(field[5], "--inplace=true") != NULL, problem.inplace);

    bd_text_t verdict = {0};
    bd_append(&verdict, "1:PASSED (%s)", field[3]);
    const char *output = output_of(DRIVER " %s", field[5]);
    ck_assert_msg(count_lines(output, verdict.chars) == 1, "%s", output);
}
END_TEST

/* Refusals are logged when a problem is planned, and so not on a hit. */
START_TEST(environment_sets_the_cache_capacity) {
    int lines[2];
    for (int capacity = 0; capacity < 2; capacity++)
        lines[capacity] = count_lines(output_of("TFOLD_VERBOSE=2 TFOLD_CACHE_CAPACITY=%d " DRIVER
                                                " --stag=ba 64x9:64x1 64x9:64x1",
                                                capacity),
                                      "tfold,refusal,");
    ck_assert_int_gt(lines[1], 0);
    ck_assert_int_eq(lines[0], 2 * lines[1]);
}
END_TEST

static const tf_descriptor_t *describe(bd_descriptors_t *descriptors, const bd_problem_t *problem) {
    bd_report_t report = {.outcome = BD_PASSED};
    bd_describe(descriptors, problem, test_engine, problem->scratchpad == BD_SCRATCHPAD_USER,
                &report);
    require_passed(problem, &report);
    return &((const tf_recipe_t *)descriptors->pd)->desc;
}

static bool same_request(const tf_descriptor_t *a, const tf_descriptor_t *b) {
    for (int arg = 0; arg < TFOLD_ARG_COUNT; arg++) {
        /* The driver chooses the layouts of optional outputs. */
        const bool optional = tf_arg_is_result(arg) && arg != TFOLD_ARG_DST;
        if (!a->md[arg] != !b->md[arg]) return false;
        if (a->md[arg] && !optional && !tf_md_equal(a->md[arg], b->md[arg])) return false;
    }
    return memcmp((const char *)a, b, offsetof(tf_descriptor_t, md)) == 0;
}

START_TEST(any_problem_reads_back_as_itself) {
    for (int i = 0; i < 2000; i++) {
        const bd_problem_t problem = draw_wide(_i, i, 0);
        bd_descriptors_t original, replayed;
        tf_text_t words = {0};
        const tf_descriptor_t *desc = describe(&original, &problem);
        tf_print_replay(&words, desc, bd_runs_in_place(&problem));
        const bd_problem_t replay = parse_problem("%s", words.data);
        bd_text_t line;
        ck_assert_msg(!strchr(words.data, ',') && same_request(desc, describe(&replayed, &replay)),
                      "%s became %s", bd_print_problem(&problem, &line), words.data);
        tf_text_free(&words);
        bd_release_descriptors(&original);
        bd_release_descriptors(&replayed);
    }
}
END_TEST

START_TEST(dump_holds_each_built_source) {
    char folder[] = "/tmp/tfold-dump-XXXXXX";
    const bd_problem_t problem = column_norms();
    ck_assert_ptr_nonnull(mkdtemp(folder));
    setenv("TFOLD_DUMP", folder, 1);
    const int builds = count_lines(log_of(&problem, "1"), "tfold,build,");
    setenv("TFOLD_DUMP", "/dev/null/folder", 1);
    const int warnings = count_lines(log_of(&problem, "0"), "tfold: TFOLD_DUMP: cannot write");
    unsetenv("TFOLD_DUMP");
    ck_assert_int_eq(warnings, builds);
    const char *files =
        output_of("find %s -name '*.cl' -exec grep -l __kernel {} +; rm -r %s", folder, folder);
    ck_assert_int_eq(count_lines(files, folder), builds);
}
END_TEST

void add_verbose(TCase *tests) {
    tcase_add_test(tests, levels_add_lines);
    tcase_add_loop_test(tests, logged_line_replays_in_the_driver, 0, 2);
    tcase_add_loop_test(tests, any_problem_reads_back_as_itself, TFOLD_PRIMITIVE_REDUCTION,
                        TFOLD_PRIMITIVE_SCATTER + 1);
    tcase_add_test(tests, environment_sets_the_cache_capacity);
    tcase_add_test(tests, dump_holds_each_built_source);
}
