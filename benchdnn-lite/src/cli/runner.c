#include "cli/runner.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "base/problem.h"
#include "base/report.h"
#include "cli/result.h"

static void close_engine(bd_runner_t *runner) {
    tfold_stream_destroy(runner->stream);
    tfold_engine_destroy(runner->engine);
    runner->stream = NULL;
    runner->engine = NULL;
    runner->floor = (bd_floor_t){0};
}

static bool open_engine(bd_runner_t *runner, bd_engine_id_t id, bd_text_t *error) {
    if (runner->engine && runner->engine_id.kind == id.kind && runner->engine_id.index == id.index)
        return true;
    close_engine(runner);
    runner->engine_id = id;
    if (tfold_engine_create(&runner->engine, id.kind, id.index) == TFOLD_SUCCESS &&
        tfold_stream_create(&runner->stream, runner->engine) == TFOLD_SUCCESS)
        return true;
    return bd_fail(error, "--engine=%s:%" PRIu64 ": %s", bd_engine_kind_names((int)id.kind),
                   id.index, tfold_last_error());
}

static bool flush_csv(bd_runner_t *runner, bd_text_t *error) {
    return (runner->csv && fflush(runner->csv) == 0) ||
           bd_fail(error, "--csv=%s: cannot write: %s", runner->csv_path, strerror(errno));
}

static bool open_csv(bd_runner_t *runner, const char *path, bd_text_t *error) {
    if (runner->csv && !strcmp(path, runner->csv_path)) return true;
    if (runner->csv) fclose(runner->csv);
    runner->csv_path = path;
    runner->csv = fopen(path, "w");
    if (runner->csv) fputs("name,impl,bytes,us,floor_us\n", runner->csv);
    return flush_csv(runner, error);
}

static void write_csv_field(FILE *csv, const char *field) {
    bool quoted = strpbrk(field, ",\"\r\n");
    if (quoted) fputc('"', csv);
    for (; *field; field++) {
        if (*field == '"') fputc('"', csv);
        fputc(*field, csv);
    }
    fputs(quoted ? "\"," : ",", csv);
}

static bool measure_floor(bd_runner_t *runner, bd_report_t *report) {
    if (runner->floor.bytes_per_us > 0) return true;
    bool measured = bd_measure_floor(runner->engine, runner->stream, &runner->floor, report);
    if (measured)
        printf("floor of %s: %.2f us a call, %.1f GB/s\n", tfold_engine_get_name(runner->engine),
               runner->floor.empty_call_us, runner->floor.bytes_per_us / 1000);
    return measured;
}

/* Leaves the figures for the job's line in `figures`. */
static bool time_job(bd_runner_t *runner, const bd_job_t *job, bd_report_t *report,
                     bd_text_t *figures) {
    const bd_problem_t *problem = job->problem;
    bd_ranked_t entry = {.problem = *problem};
    if (!measure_floor(runner, report) ||
        !bd_time_problem(problem, runner->engine, runner->stream, &entry.microseconds, report))
        return false;
    double bytes = bd_problem_bytes(problem), floor_us = bd_floor_us(&runner->floor, bytes);
    entry.ratio = entry.microseconds / floor_us;
    memcpy(entry.impl, report->impl, sizeof entry.impl);
    bd_append(figures, " %.2f us, %.1f GB/s, %.2fx floor:", entry.microseconds,
              bytes / entry.microseconds / 1000, entry.ratio);
    if (job->from_sweep) bd_rank(&runner->ranking, &entry);
    if (job->options->csv_path) {
        bd_text_t line;
        write_csv_field(runner->csv,
                        *problem->name ? problem->name : bd_print_problem(problem, &line));
        write_csv_field(runner->csv, report->impl);
        fprintf(runner->csv, "%.0f,%.3f,%.3f\n", bytes, entry.microseconds, floor_us);
    }
    return true;
}

static void run_stages(bd_runner_t *runner, const bd_job_t *job, bd_report_t *report,
                       bd_text_t *figures) {
    const bd_run_options_t *options = job->options;
    const bd_problem_t *problem = job->problem;
    if (options->prints_plan && !bd_print_plan(problem, runner->engine, report)) return;
    if (options->checks && bd_check_problem(problem, runner->engine, runner->stream,
                                            options->repeats, report) != BD_PASSED)
        return;
    if (options->times && !time_job(runner, job, report, figures)) return;
    if (!options->lists && (options->out_path || problem->src.file))
        bd_deliver_result(problem, runner->engine, runner->stream, options->out_path, report);
}

static void record(bd_runner_t *runner, const bd_job_t *job, bd_report_t *report,
                   const char *figures) {
    static const char *const verdicts[] = {[BD_PASSED] = "PASSED",
                                           [BD_SKIPPED] = "SKIPPED",
                                           [BD_FAILED] = "FAILED",
                                           [BD_REFUSED] = "REFUSED",
                                           [BD_INVALID] = "INVALID"};
    bd_text_t line;
    bd_print_problem(job->problem, &line);
    if (job->options->lists && report->outcome == BD_PASSED) {
        printf("--reset %s\n", line.chars);
        return;
    }
    printf("%d:%s", runner->tests, verdicts[report->outcome]);
    if (*report->impl) printf(" (%s)", report->impl);
    printf("%s %s\n", figures, line.chars);
    if (report->outcome == BD_PASSED) {
        runner->passed++;
        return;
    }
    ++*(report->outcome == BD_SKIPPED ? &runner->skipped : &runner->failed);
    runner->wrong_call |= report->outcome == BD_INVALID;
    if (report->outcome == BD_INVALID) bd_blame_word(&report->message, job->origin);
    fflush(stdout);
    fprintf(stderr, "  %s\n", report->message.chars);
}

/* On a terminal the lines themselves show progress; this is for when they go elsewhere. */
static void show_progress(const bd_runner_t *runner) {
    if (!isatty(STDERR_FILENO) || isatty(STDOUT_FILENO)) return;
    if (runner->tests < runner->expected)
        fprintf(stderr, "\033[K%d of %d, %d failed\r", runner->tests, runner->expected,
                runner->failed);
    else
        fputs("\033[K", stderr);
}

bool bd_run_job(void *context, const bd_job_t *job, bd_text_t *error) {
    bd_runner_t *runner = context;
    const bd_run_options_t *options = job->options;
    bool needs_engine = !options->lists || options->prints_plan;
    bool writes_csv = options->times && options->csv_path;
    if ((needs_engine && !open_engine(runner, options->engine, error)) ||
        (writes_csv && !open_csv(runner, options->csv_path, error)))
        return false;
    bd_report_t report = {.outcome = BD_PASSED};
    bd_text_t figures = {0};
    runner->tests++;
    run_stages(runner, job, &report, &figures);
    record(runner, job, &report, figures.chars);
    /* A crash in the next problem must not lose this one's line. */
    if (needs_engine) fflush(stdout);
    show_progress(runner);
    return !writes_csv || flush_csv(runner, error);
}

void bd_print_summary(const bd_runner_t *runner) {
    bd_print_ranking(&runner->ranking);
    printf("tests:%d passed:%d skipped:%d failed:%d\n", runner->tests, runner->passed,
           runner->skipped, runner->failed);
}

void bd_close_runner(bd_runner_t *runner) {
    if (runner->csv) fclose(runner->csv);
    close_engine(runner);
}
