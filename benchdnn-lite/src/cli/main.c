/* benchdnn-lite: checks and times tfold's primitives. */
#include <string.h>

#include "cli/runner.h"
#include "syntax/settings.h"

enum { ALL_PASSED = 0, SOME_FAILED = 1, WRONG_CALL = 2 };

static const char usage[] =
    "usage: benchdnn-lite --reduction [OPTION...] SRC:DST...\n"
    "       benchdnn-lite --scatter [OPTION...] DST:INDICES:UPDATES...\n"
    "Options apply to the problems after them. A comma list makes a product of problems.\n"
    "\n"
    "running    --engine=cpu|gpu[:N]|ocl[:N] --list-engines --mode=C|P|CP|L --plan --impl=NAME\n"
    "           --csv=FILE --data=exact|random|special --seed=N --offset=N --repeat=N\n"
    "selecting  --batch=FILE --reset --keep --match=REGEX --shard=I/N --sample=N\n"
    "           --sweep=N --wide --min-bytes=SIZE --max-bytes=SIZE\n"
    "files      --src=FILE.npy --axes=A,B --indices=FILE.npy --updates=FILE.npy --out=FILE.npy\n"
    "both       --alg=NAME --stag=TAG --dtag=TAG --sstrides=AxB --dstrides=AxB\n"
    "           --nan=propagate|ignore --overflow=saturate|wrap --outputs=value|mean|count+winner\n"
    "           --attr-deterministic=true|false --attr-scratchpad=auto|library|user\n"
    "reduction  --sdt=TYPE --ddt=TYPE --p=X --eps=X --correction=X --ties=first|last\n"
    "           --alg=min+max+mean, for up to 4 in one pass\n"
    "           --attr-post-ops=sum+linear:2:1+add:f32:per_oc\n"
    "scatter    --kind=elements|nd --axis=N --dt=TYPE --idt=TYPE --itag=TAG --utag=TAG\n"
    "           --istrides=AxB --ustrides=AxB --indices=uniform|sorted|same|unique|zipf|wild\n"
    "           --init=include|exclude|zero|none --bounds=error|skip\n"
    "           --inplace=true|false --prepared=true|false\n"
    "\n"
    "example    benchdnn-lite --reduction --mode=CP --alg=sum,max --sdt=bf16 32768x4096:1x4096\n"
    "Exit status: 0 if all passed, 1 if a problem failed, 2 for a wrong call.\n";

static void list_engines(void) {
    for (int kind = 0; bd_engine_kind_names(kind); kind++)
        for (size_t i = 0; i < tfold_engine_get_count((tfold_engine_kind_t)kind); i++) {
            tfold_engine_t *engine;
            bool opened =
                tfold_engine_create(&engine, (tfold_engine_kind_t)kind, i) == TFOLD_SUCCESS;
            printf("%s:%zu %s\n", bd_engine_kind_names(kind), i,
                   opened ? tfold_engine_get_name(engine) : tfold_last_error());
            tfold_engine_destroy(engine);
        }
}

static bool answer_query(const char *word) {
    if (!strcmp(word, "--help") || !strcmp(word, "-h"))
        fputs(usage, stdout);
    else if (!strcmp(word, "--version"))
        printf("benchdnn-lite, tfold %s\n", tfold_version());
    else if (!strcmp(word, "--list-engines"))
        list_engines();
    else
        return false;
    return true;
}

typedef struct {
    int jobs;
    const char *latest_out;
    bool ends_in_descriptor;
} rehearsal_t;

static bool rehearse(void *context, const bd_job_t *job, bd_text_t *error) {
    rehearsal_t *rehearsal = context;
    const char *out = job->options->lists ? NULL : job->options->out_path;
    if (out && out == rehearsal->latest_out)
        return bd_fail(error, "--out=%s: one file cannot hold the results of several problems",
                       out);
    *rehearsal = (rehearsal_t){rehearsal->jobs + 1, out, !bd_is_option(job->origin)};
    return true;
}

static void warn_of_late_option(const bd_words_t *words, const rehearsal_t *rehearsal) {
    const bd_word_t *last = &words->words[words->count - 1];
    if (rehearsal->ends_in_descriptor && !last->file && bd_is_option(last))
        fprintf(stderr, "benchdnn-lite: %s follows the last problem, so it has no effect\n",
                last->text);
}

/* The script is followed three times, so that a wrong call shows before anything runs. */
static bool run(const bd_words_t *words, bd_runner_t *runner, bd_text_t *error) {
    rehearsal_t rehearsal = {0};
    if (!bd_follow_script(words, NULL, NULL, error) ||
        !bd_follow_script(words, rehearse, &rehearsal, error))
        return false;
    warn_of_late_option(words, &rehearsal);
    runner->expected = rehearsal.jobs;
    if (!bd_follow_script(words, bd_run_job, runner, error)) return false;
    bd_print_summary(runner);
    return true;
}

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++)
        if (answer_query(argv[i])) return ALL_PASSED;
    bd_words_t words = {0};
    bd_runner_t runner = {0};
    bd_text_t error = {0};
    bool well_called = true;
    for (int i = 1; i < argc && well_called; i++)
        well_called = bd_add_word(&words, argv[i], &error);
    well_called = well_called && run(&words, &runner, &error);
    if (!well_called) fprintf(stderr, "benchdnn-lite: %s\n", error.chars);
    bd_close_runner(&runner);
    bd_free_words(&words);
    if (!well_called || runner.wrong_call) return WRONG_CALL;
    return runner.failed ? SOME_FAILED : ALL_PASSED;
}
