#include "cli/run_options.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

const char *bd_engine_kind_names(int value) {
    static const char *const names[] = {
        [TFOLD_ENGINE_CPU] = "cpu", [TFOLD_ENGINE_GPU] = "gpu", [TFOLD_ENGINE_OCL] = "ocl"};
    return value < BD_LENGTH(names) ? names[value] : NULL;
}

bd_run_options_t bd_default_run_options(void) {
    return (bd_run_options_t){.checks = true, .shard_count = 1, .sample = 1};
}

void bd_free_run_options(bd_run_options_t *options) {
    if (options->has_pattern) regfree(&options->pattern);
    options->has_pattern = false;
}

/* Copies what precedes `separator`, and returns what follows it, or NULL. */
static const char *split_at(const char *value, const char *separator, char head[BD_WORD_SIZE]) {
    size_t length = strcspn(value, separator);
    snprintf(head, BD_WORD_SIZE, "%.*s", (int)length, value);
    return value[length] ? value + length + 1 : NULL;
}

static bool parse_engine(const char *value, bd_engine_id_t *engine, bd_text_t *error) {
    char name[BD_WORD_SIZE];
    const char *index = split_at(value, ":", name);
    int kind;
    if (!bd_parse_name(bd_engine_kind_names, name, &kind, error)) return false;
    *engine = (bd_engine_id_t){(tfold_engine_kind_t)kind, 0};
    return !index || bd_parse_unsigned(index, &engine->index, error);
}

static bool parse_mode(const char *value, bd_run_options_t *options, bd_text_t *error) {
    options->checks = strpbrk(value, "Cc");
    options->times = strpbrk(value, "Pp");
    options->lists = !strcasecmp(value, "L");
    return options->lists || strlen(value) == (size_t)options->checks + options->times ||
           bd_fail(error, "the mode is not one of C, P, CP, L");
}

static bool parse_pattern(const char *value, bd_run_options_t *options, bd_text_t *error) {
    bd_free_run_options(options);
    int code = *value ? regcomp(&options->pattern, value, REG_EXTENDED | REG_NOSUB) : 0;
    options->has_pattern = *value && !code;
    if (!code) return true;
    char cause[BD_NAME_SIZE];
    regerror(code, &options->pattern, cause, sizeof cause);
    return bd_fail(error, "not a regular expression: %s", cause);
}

static bool parse_shard(const char *value, bd_run_options_t *options, bd_text_t *error) {
    char first[BD_WORD_SIZE];
    const char *count = split_at(value, "/", first);
    return (count && bd_parse_unsigned(first, &options->shard, error) &&
            bd_parse_unsigned(count, &options->shard_count, error) && options->shard_count > 0 &&
            options->shard <= options->shard_count) ||
           bd_fail(error, "a shard is I/N, with I from 1 to N");
}

static bool parse_bytes(const char *value, uint64_t *bytes, bd_text_t *error) {
    static const char units[] = "KMG";
    char *unit;
    double amount = strtod(value, &unit);
    const char *found = *unit ? strchr(units, toupper((unsigned char)*unit)) : NULL;
    if (found) amount *= (double)(1 << 10 * (found - units + 1));
    const char *rest = unit + (found != NULL);
    if (unit == value || !(amount >= 0 && amount <= 0x1p40) ||
        (*rest && strcasecmp(rest, "B") && strcasecmp(rest, "iB")))
        return bd_fail(error, "'%.200s' is not a size such as 4096, 4K, 64M or 1G, up to 1024G",
                       value);
    *bytes = (uint64_t)amount;
    return true;
}

/* The value if the word is this option, or NULL. An empty value reads as `fallback`. */
static const char *value_of(const char *word, const char *prefix, const char *fallback) {
    const char *value = bd_after(word, prefix);
    return value && !*value ? fallback : value;
}

/* The same for an option that may stand alone, meaning true. */
static const char *flag_of(const char *word, const char *name) {
    const char *rest = bd_after(word, name);
    return !rest ? NULL : *rest ? value_of(rest, "=", "false") : "true";
}

bool bd_apply_run_option(bd_run_options_t *options, const char *word, bool *known,
                         bd_text_t *error) {
    const char *value;
    *known = true;
    if ((value = value_of(word, "--engine=", "cpu")))
        return parse_engine(value, &options->engine, error);
    if ((value = value_of(word, "--mode=", "C"))) return parse_mode(value, options, error);
    if ((value = value_of(word, "--match=", ""))) return parse_pattern(value, options, error);
    if ((value = value_of(word, "--shard=", "1/1"))) return parse_shard(value, options, error);
    if ((value = value_of(word, "--sample=", "1")))
        return bd_parse_unsigned(value, &options->sample, error) &&
               (options->sample > 0 || bd_fail(error, "a sample is 1 in N, with N at least 1"));
    if ((value = value_of(word, "--repeat=", "0")))
        return bd_parse_unsigned(value, &options->repeats, error);
    if ((value = value_of(word, "--sweep=", "0")))
        return bd_parse_unsigned(value, &options->sweep_count, error);
    if ((value = value_of(word, "--min-bytes=", "0")))
        return parse_bytes(value, &options->sweep.min_bytes, error);
    if ((value = value_of(word, "--max-bytes=", "0")))
        return parse_bytes(value, &options->sweep.max_bytes, error);
    if ((value = flag_of(word, "--wide"))) return bd_parse_flag(value, &options->sweep.wide, error);
    if ((value = flag_of(word, "--plan")))
        return bd_parse_flag(value, &options->prints_plan, error);
    if ((value = bd_after(word, "--csv=")))
        options->csv_path = *value ? value : NULL;
    else if ((value = bd_after(word, "--out=")))
        options->out_path = *value ? value : NULL;
    else
        *known = false;
    return true;
}
