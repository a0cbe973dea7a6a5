#include "cli/script.h"

#include <strings.h>

#include "base/random.h"
#include "syntax/settings.h"
#include "syntax/shapes.h"

typedef struct {
    bd_job_handler_t *handler;
    void *context;
    bd_text_t *error;
    bd_settings_t settings;
    bd_run_options_t options;
    const bd_word_t *sweep_word;
    /* The problems asked for so far, and those among them that matched and were sampled. */
    uint64_t asked, eligible;
} script_t;

static bool matches(const bd_run_options_t *options, const bd_problem_t *problem) {
    bd_text_t line;
    return !options->has_pattern ||
           (*problem->name && regexec(&options->pattern, problem->name, 0, NULL, 0) == 0) ||
           regexec(&options->pattern, bd_print_problem(problem, &line), 0, NULL, 0) == 0;
}

static bool offer(script_t *script, const bd_job_t *job) {
    const bd_run_options_t *options = &script->options;
    uint64_t lot = bd_hash(bd_hash(job->problem->seed, 0), script->asked++);
    if (lot % options->sample || !matches(options, job->problem) ||
        ++script->eligible % options->shard_count != options->shard % options->shard_count)
        return true;
    return script->handler(script->context, job, script->error);
}

/* Makes one problem of each variant: a sweep's draw, the descriptor's, or else the files'. */
static bool make_problem(script_t *script, const bd_word_t *origin, uint64_t draw, int64_t variant,
                         bd_problem_t *problem) {
    const bd_settings_t *settings = &script->settings;
    if (origin != script->sweep_word)
        return bd_make_problem(settings, bd_is_option(origin) ? NULL : origin, variant, problem,
                               script->error);
    bd_sweep_t sweep = script->options.sweep;
    *problem = bd_default_problem(settings->primitive);
    if (!bd_choose_variant(settings, variant, problem, script->error)) return false;
    sweep.primitive = settings->primitive;
    sweep.seed = problem->seed;
    *problem = bd_draw_problem(&sweep, draw);
    return bd_choose_variant(settings, variant, problem, script->error) &&
           (bd_check_layouts(problem, script->error) || bd_blame_word(script->error, origin));
}

static bool issue(script_t *script, const bd_word_t *origin, uint64_t draws) {
    int64_t variants = bd_count_variants(&script->settings);
    if ((double)script->asked + (double)draws * (double)variants > BD_MAX_PROBLEMS) {
        bd_fail(script->error, "more problems than the limit of %d", BD_MAX_PROBLEMS);
        return bd_blame_word(script->error, origin);
    }
    if (!script->handler) script->asked += draws * (uint64_t)variants;
    for (uint64_t draw = 0; draw < draws && script->handler; draw++)
        for (int64_t variant = 0; variant < variants; variant++) {
            bd_problem_t problem;
            bd_job_t job = {&problem, &script->options, origin, origin == script->sweep_word};
            if (!make_problem(script, origin, draw, variant, &problem) || !offer(script, &job))
                return false;
        }
    return true;
}

static bool issue_sweep(script_t *script) {
    const bd_sweep_t *sweep = &script->options.sweep;
    uint64_t draws = script->options.sweep_count;
    script->options.sweep_count = 0;
    if (!script->settings.has_primitive)
        bd_fail(script->error, "needs --reduction or --scatter");
    else if (sweep->max_bytes && sweep->min_bytes > sweep->max_bytes)
        bd_fail(script->error, "--min-bytes is above --max-bytes");
    else
        return issue(script, script->sweep_word, draws);
    return bd_blame_word(script->error, script->sweep_word);
}

/* Files and sweeps have no descriptor to set them off, so they wait for `--reset` or the end. */
static bool issue_pending(script_t *script) {
    const bd_choices_t *choices = &script->settings.current;
    const bd_word_t *file = choices->src_file ? choices->src_file : choices->updates_file;
    if (script->options.sweep_count && !issue_sweep(script)) return false;
    return !file || issue(script, file, 1);
}

static bool follow_word(script_t *script, const bd_word_t *word) {
    if (!bd_is_option(word)) return issue(script, word, 1);
    if (!strcasecmp(word->text, "--reset") && !issue_pending(script)) return false;
    if (bd_after(word->text, "--sweep=")) script->sweep_word = word;
    bool known;
    if (!bd_apply_run_option(&script->options, word->text, &known, script->error))
        return bd_blame_word(script->error, word);
    return known || bd_apply_option(&script->settings, word, script->error);
}

bool bd_follow_script(const bd_words_t *words, bd_job_handler_t *handler, void *context,
                      bd_text_t *error) {
    script_t script = {.handler = handler,
                       .context = context,
                       .error = error,
                       .options = bd_default_run_options()};
    bool followed = true;
    for (size_t i = 0; i < words->count && followed; i++)
        followed = follow_word(&script, &words->words[i]);
    followed = followed && issue_pending(&script);
    bd_free_run_options(&script.options);
    return followed &&
           (script.asked > 0 ||
            bd_fail(error, "no problem to run: give a descriptor such as 8x16:8x1, --batch, --src "
                           "or --sweep; --help tells more"));
}
