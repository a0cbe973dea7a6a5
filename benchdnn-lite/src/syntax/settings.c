#include "syntax/settings.h"

#include <string.h>
#include <strings.h>

#include "base/parallel.h"
#include "base/problem.h"
#include "syntax/files.h"
#include "syntax/shapes.h"

enum { LONGEST_ITEM = 1024 };

/* Marks a type that no option has set. */
static const tfold_data_type_t unset_type = TFOLD_DATA_TYPE_COUNT;

const char *bd_word_value(const bd_word_t *word) {
    const char *equals = strchr(word->text, '=');
    return equals ? equals + 1 : "";
}

static int64_t count_items(const bd_word_t *word) {
    int64_t count = 1;
    for (const char *at = bd_word_value(word); *at; at++) count += *at == ',';
    return count;
}

/* Sets the item that starts at `item`. An empty one leaves the default. */
static bool set_item(int option, const char *item, bd_problem_t *problem, bd_text_t *error) {
    char value[LONGEST_ITEM];
    size_t length = strcspn(item, ",");
    if (length >= sizeof value) return bd_fail(error, "the value is too long");
    memcpy(value, item, length);
    value[length] = '\0';
    return length == 0 || bd_set_option(option, value, problem, error);
}

static const char *next_item(const char *item) {
    const char *comma = strchr(item, ',');
    return comma ? comma + 1 : NULL;
}

static bool names_npy_file(const char *value) {
    size_t length = strlen(value);
    return length >= 4 && !strcasecmp(value + length - 4, ".npy");
}

static bool apply_file_option(bd_choices_t *choices, const bd_word_t *word) {
    const bd_word_t *choice = *bd_word_value(word) ? word : NULL;
    if (bd_after(word->text, "--indices=")) {
        choices->indices_file = names_npy_file(bd_word_value(word)) ? word : NULL;
        choices->options[bd_find_option("indices", strlen("indices"))] = NULL;
        return choices->indices_file;
    }
    const bd_word_t **slot = bd_after(word->text, "--src=")       ? &choices->src_file
                             : bd_after(word->text, "--updates=") ? &choices->updates_file
                             : bd_after(word->text, "--axes=")    ? &choices->axes
                                                                  : NULL;
    if (slot) *slot = choice;
    return slot;
}

static bool apply_switch(bd_settings_t *settings, const char *text) {
    bool scatter = !strcasecmp(text, "--scatter");
    if (scatter || !strcasecmp(text, "--reduction")) {
        settings->has_primitive = true;
        settings->primitive = scatter ? TFOLD_PRIMITIVE_SCATTER : TFOLD_PRIMITIVE_REDUCTION;
    } else if (!strcasecmp(text, "--reset"))
        settings->current = settings->after_reset;
    else if (!strcasecmp(text, "--keep"))
        memcpy(settings->after_reset.options, settings->current.options,
               sizeof settings->current.options);
    else
        return bd_after(text, "--allow-enum-tags-only");
    return true;
}

bool bd_apply_option(bd_settings_t *settings, const bd_word_t *word, bd_text_t *error) {
    if (apply_switch(settings, word->text) || apply_file_option(&settings->current, word))
        return true;
    const char *name = word->text + 2;
    size_t length = strcspn(name, "=");
    int option = bd_find_option(name, length);
    if (option < 0 || !name[length]) {
        bd_fail(error, option < 0 ? "unknown option; --help lists them" : "needs =VALUE");
        return bd_blame_word(error, word);
    }
    bd_problem_t trial;
    for (const char *item = bd_word_value(word); item; item = next_item(item))
        if (!set_item(option, item, &trial, error)) return bd_blame_word(error, word);
    settings->current.options[option] = *bd_word_value(word) ? word : NULL;
    if (!word->file && bd_option_outlasts_reset(option))
        settings->after_reset.options[option] = settings->current.options[option];
    return true;
}

int64_t bd_count_variants(const bd_settings_t *settings) {
    int64_t count = 1;
    for (int option = 0; option < bd_option_count(); option++)
        if (settings->current.options[option])
            count =
                bd_min(count * count_items(settings->current.options[option]), BD_MAX_PROBLEMS + 1);
    return count;
}

static bool refuse_for(const bd_word_t *word, const bd_problem_t *problem, bd_text_t *error) {
    bd_fail(error, "does not apply to a %s", bd_is_scatter(problem) ? "scatter" : "reduction");
    return bd_blame_word(error, word);
}

bool bd_choose_variant(const bd_settings_t *settings, int64_t variant, bd_problem_t *problem,
                       bd_text_t *error) {
    for (int option = bd_option_count() - 1; option >= 0; option--) {
        const bd_word_t *word = settings->current.options[option];
        if (!word) continue;
        if (!bd_option_applies(option, problem->primitive)) return refuse_for(word, problem, error);
        int64_t items = count_items(word);
        const char *item = bd_word_value(word);
        for (int64_t skipped = 0; skipped < variant % items; skipped++) item = next_item(item);
        variant /= items;
        if (!set_item(option, item, problem, error)) return bd_blame_word(error, word);
        if (problem->further_count && bd_is_scatter(problem))
            return refuse_for(word, problem, error);
    }
    return true;
}

static bool check_file_options(const bd_choices_t *choices, const bd_word_t *descriptor,
                               const bd_problem_t *problem, bd_text_t *error) {
    const bd_word_t *of_scatter =
        choices->updates_file ? choices->updates_file : choices->indices_file;
    const bd_word_t *foreign = bd_is_scatter(problem) ? choices->axes : of_scatter;
    if (foreign) return refuse_for(foreign, problem, error);
    const bd_word_t *of_files = choices->src_file       ? choices->src_file
                                : choices->updates_file ? choices->updates_file
                                                        : choices->axes;
    if (!descriptor || !of_files) return true;
    bd_fail(error, "belongs to a problem from files, which takes no descriptor such as %.200s",
            descriptor->text);
    return bd_blame_word(error, of_files);
}

bool bd_make_problem(const bd_settings_t *settings, const bd_word_t *descriptor, int64_t variant,
                     bd_problem_t *problem, bd_text_t *error) {
    const bd_choices_t *choices = &settings->current;
    *problem = bd_default_problem(choices->updates_file || choices->indices_file
                                      ? TFOLD_PRIMITIVE_SCATTER
                                      : TFOLD_PRIMITIVE_REDUCTION);
    if (settings->has_primitive) problem->primitive = settings->primitive;
    if (descriptor &&
        !bd_parse_descriptor(descriptor->text, settings->has_primitive, problem, error))
        return bd_blame_word(error, descriptor);

    const bd_problem_t defaults = *problem;
    problem->src_type = problem->dst_type = problem->index_type = unset_type;
    if (!check_file_options(choices, descriptor, problem, error) ||
        !bd_choose_variant(settings, variant, problem, error) ||
        !bd_adopt_files(choices, !descriptor, problem, error))
        return false;
    if (problem->src_type == unset_type) problem->src_type = defaults.src_type;
    if (problem->index_type == unset_type) problem->index_type = defaults.index_type;
    if (problem->dst_type == unset_type && descriptor &&
        (problem->further_count || !bd_is_arg(problem->alg)))
        problem->dst_type = defaults.dst_type;
    if (problem->dst_type == unset_type && !problem->further_count)
        problem->dst_type = bd_natural_dst_type(problem->alg, problem->src_type);
    return bd_check_layouts(problem, error) ||
           bd_blame_word(error, descriptor ? descriptor : choices->src_file);
}

static bool parse_words(const bd_words_t *words, bd_problem_t *problem, bd_text_t *error) {
    bd_settings_t settings = {0};
    for (size_t i = 0; i < words->count; i++) {
        const bd_word_t *word = &words->words[i];
        if (bd_is_option(word)) {
            if (!bd_apply_option(&settings, word, error)) return false;
            continue;
        }
        if (i + 1 < words->count || bd_count_variants(&settings) > 1 ||
            settings.current.indices_file)
            break;
        return bd_make_problem(&settings, word, 0, problem, error);
    }
    return bd_fail(error, "the line must end in its only problem, and hold no list or file");
}

bool bd_parse_problem(const char *line, bd_problem_t *problem, bd_text_t *error) {
    bd_words_t words = {0};
    bool parsed = bd_add_text(&words, line, error) && parse_words(&words, problem, error);
    bd_free_words(&words);
    return parsed;
}
