#include "syntax/options.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/problem.h"
#include "syntax/post_ops.h"

typedef enum { NAME, ALGS, FLAG, AXIS, UNSIGNED, REAL, WORD, STRIDES, POST_OPS, OUTPUTS } kind_t;

enum {
    REDUCTION = 1 << TFOLD_PRIMITIVE_REDUCTION,
    SCATTER = 1 << TFOLD_PRIMITIVE_SCATTER,
    BOTH = REDUCTION | SCATTER,
    ALWAYS_PRINTED = 4,
    OUTLASTS_RESET = 8,
    /* Files give the layouts. */
    LAYOUT = 16,
};

typedef struct {
    const char *name;
    unsigned traits;
    kind_t kind;
    size_t field;
    /* A NAME's values, from the library or else as a list that ends in NULL. */
    bd_names_t *library_names;
    const char *names[7];
} option_t;

static const char *alg_names(int value) { return tfold_alg_name((tfold_alg_t)value); }

#define FIELD(member) .field = offsetof(bd_problem_t, member)

static const option_t options[] = {
    {"kind", SCATTER, NAME, FIELD(scatter_kind), .names = {"elements", "nd"}},
    {"alg", BOTH | ALWAYS_PRINTED, ALGS, FIELD(alg)},
    {"sdt", REDUCTION | ALWAYS_PRINTED, NAME, FIELD(src_type), bd_type_names},
    {"ddt", REDUCTION | ALWAYS_PRINTED, NAME, FIELD(dst_type), bd_type_names},
    {"dt", SCATTER | ALWAYS_PRINTED, NAME, FIELD(src_type), bd_type_names},
    {"idt", SCATTER, NAME, FIELD(index_type), bd_type_names},
    {"axis", SCATTER, AXIS, FIELD(axis)},
    {"indices", SCATTER, NAME, FIELD(distribution),
     .names = {"uniform", "sorted", "same", "unique", "zipf", "wild"}},
    {"stag", BOTH | LAYOUT, WORD, FIELD(src.tag)},
    {"dtag", BOTH, WORD, FIELD(dst.tag)},
    {"itag", SCATTER | LAYOUT, WORD, FIELD(indices.tag)},
    {"utag", SCATTER | LAYOUT, WORD, FIELD(updates.tag)},
    {"sstrides", BOTH | LAYOUT, STRIDES, FIELD(src.strides)},
    {"dstrides", BOTH, STRIDES, FIELD(dst.strides)},
    {"istrides", SCATTER | LAYOUT, STRIDES, FIELD(indices.strides)},
    {"ustrides", SCATTER | LAYOUT, STRIDES, FIELD(updates.strides)},
    {"p", REDUCTION, REAL, FIELD(p)},
    {"eps", REDUCTION, REAL, FIELD(eps)},
    {"correction", REDUCTION, REAL, FIELD(correction)},
    {"nan", BOTH, NAME, FIELD(nan), .names = {"propagate", "ignore"}},
    {"ties", BOTH, NAME, FIELD(ties), .names = {"first", "last"}},
    {"overflow", BOTH, NAME, FIELD(overflow), .names = {"saturate", "wrap"}},
    {"init", SCATTER, NAME, FIELD(init), .names = {"include", "exclude", "zero", "none"}},
    {"bounds", SCATTER, NAME, FIELD(bounds), .names = {"error", "skip"}},
    {"inplace", SCATTER, FLAG, FIELD(inplace)},
    {"prepared", SCATTER, FLAG, FIELD(prepared)},
    {"outputs", BOTH, OUTPUTS, FIELD(outputs)},
    {"attr-post-ops", REDUCTION, POST_OPS, FIELD(post_ops)},
    {"attr-deterministic", BOTH, FLAG, FIELD(deterministic)},
    {"attr-scratchpad", BOTH, NAME, FIELD(scratchpad), .names = {"auto", "library", "user"}},
    {"impl", BOTH | OUTLASTS_RESET, WORD, FIELD(impl)},
    {"data", BOTH | OUTLASTS_RESET, NAME, FIELD(data), .names = {"exact", "random", "special"}},
    {"seed", BOTH | OUTLASTS_RESET, UNSIGNED, FIELD(seed)},
    {"offset", BOTH | OUTLASTS_RESET, UNSIGNED, FIELD(offset)},
};

_Static_assert(BD_LENGTH(options) <= BD_MAX_OPTIONS, "settings have no room for every option");
_Static_assert(sizeof(tfold_data_type_t) == sizeof(int), "a NAME is stored as an int");

int bd_option_count(void) { return BD_LENGTH(options); }

int bd_find_option(const char *name, size_t length) {
    for (int i = 0; i < BD_LENGTH(options); i++)
        if (strlen(options[i].name) == length && !strncasecmp(options[i].name, name, length))
            return i;
    return -1;
}

bool bd_option_applies(int option, tfold_primitive_kind_t primitive) {
    return options[option].traits >> primitive & 1;
}

bool bd_option_outlasts_reset(int option) { return options[option].traits & OUTLASTS_RESET; }

static bool parse_listed_name(const option_t *option, const char *word, int *value,
                              bd_text_t *error) {
    bd_fail(error, "'%.200s' is not one of", word);
    for (*value = 0; option->names[*value]; ++*value) {
        if (!strcasecmp(option->names[*value], word)) return true;
        bd_append(error, "%s %s", *value ? "," : "", option->names[*value]);
    }
    return false;
}

static bool parse_algs(const char *word, bd_problem_t *problem, bd_text_t *error) {
    for (int part = 0; part < TFOLD_MAX_PARTS; part++, word++) {
        char name[BD_NAME_SIZE];
        int length = (int)strcspn(word, "+"), alg;
        snprintf(name, sizeof name, "%.*s", length, word);
        if (!bd_parse_name(alg_names, name, &alg, error)) return false;
        *(part ? &problem->further_algs[part - 1] : &problem->alg) = (tfold_alg_t)alg;
        problem->further_count = part;
        if (!*(word += length)) return true;
    }
    return bd_fail(error, "a pass holds at most %d algorithms", TFOLD_MAX_PARTS);
}

static bool parse_outputs(const char *word, unsigned *outputs, bd_text_t *error) {
    *outputs = 0;
    for (const char *at = word;; at++) {
        const char *end = NULL;
        for (int kind = 0; kind < BD_OUTPUT_KINDS && !end; kind++)
            if ((end = bd_after(at, bd_argument_name(bd_output_arg(kind))))) *outputs |= 1u << kind;
        if (!end || (*end && *end != '+'))
            return bd_fail(error, "'%.200s' is not value, mean, count or winner, joined by +",
                           word);
        if (!*(at = end)) return true;
    }
}

bool bd_set_option(int number, const char *value, bd_problem_t *problem, bd_text_t *error) {
    const option_t *option = &options[number];
    void *field = (char *)problem + option->field;
    switch (option->kind) {
    case NAME:
        return option->library_names ? bd_parse_name(option->library_names, value, field, error)
                                     : parse_listed_name(option, value, field, error);
    case ALGS: return parse_algs(value, problem, error);
    case FLAG: return bd_parse_flag(value, field, error);
    case UNSIGNED: return bd_parse_unsigned(value, field, error);
    case REAL: return bd_parse_real(value, field, error);
    case WORD: return bd_copy_word(field, BD_WORD_SIZE, value, error);
    case STRIDES: return bd_parse_shape(value, -INT64_MAX, field, error);
    case POST_OPS: return bd_parse_post_ops(value, field, error);
    case OUTPUTS: return parse_outputs(value, field, error);
    default: {
        int64_t axis;
        if (!bd_parse_integer(value, -TFOLD_MAX_NDIMS, TFOLD_MAX_NDIMS - 1, &axis, error))
            return false;
        problem->axis = (int)axis;
        return true;
    }
    }
}

static void append_outputs(bd_text_t *text, unsigned outputs) {
    for (int kind = 0; kind < BD_OUTPUT_KINDS; kind++)
        if (outputs >> kind & 1)
            bd_append(text, "%s%s", outputs & ((1u << kind) - 1) ? "+" : "",
                      bd_argument_name(bd_output_arg(kind)));
}

static const char *print_value(const option_t *option, const bd_problem_t *problem,
                               bd_text_t *text) {
    const void *field = (const char *)problem + option->field;
    bd_clear(text);
    switch (option->kind) {
    case NAME: {
        int value = *(const int *)field;
        const char *name =
            option->library_names ? option->library_names(value) : option->names[value];
        return name ? name : "";
    }
    case ALGS:
        for (int part = 0; part < bd_part_count(problem); part++)
            bd_append(text, "%s%s", part ? "+" : "", tfold_alg_name(bd_part_alg(problem, part)));
        break;
    case FLAG: return *(const bool *)field ? "true" : "false";
    case WORD: return field;
    case AXIS: bd_append(text, "%d", problem->axis); break;
    case UNSIGNED: bd_append(text, "%" PRIu64, *(const uint64_t *)field); break;
    case REAL: bd_append_real(text, *(const double *)field, false); break;
    case STRIDES: bd_append_shape(text, field); break;
    case POST_OPS: bd_append_post_ops(text, field); break;
    case OUTPUTS: append_outputs(text, problem->outputs); break;
    }
    return text->chars;
}

static void append_options(bd_text_t *line, const bd_problem_t *problem) {
    const bd_problem_t defaults = bd_default_problem(problem->primitive);
    bool has_files = problem->src.file || problem->indices.file;
    bd_text_t value_text, default_text;
    for (int i = 0; i < BD_LENGTH(options); i++) {
        const option_t *option = &options[i];
        if (!bd_option_applies(i, problem->primitive) || (has_files && (option->traits & LAYOUT)))
            continue;
        const char *value = print_value(option, problem, &value_text);
        if ((option->traits & ALWAYS_PRINTED) ||
            strcmp(value, print_value(option, &defaults, &default_text)))
            bd_append(line, " --%s=%s", option->name, value);
    }
}

static void append_axes(bd_text_t *line, const bd_problem_t *problem) {
    unsigned axes = bd_reduced_axes(problem);
    const char *separator = " --axes=";
    for (int axis = 0; axis < problem->src.shape.ndims; axis++) {
        if (!(axes >> axis & 1)) continue;
        bd_append(line, "%s%d", separator, axis);
        separator = ",";
    }
}

static void append_descriptor(bd_text_t *line, const bd_problem_t *problem) {
    bool scatter = bd_is_scatter(problem);
    bd_append(line, " ");
    bd_append_shape(line, scatter ? &problem->dst.shape : &problem->src.shape);
    bd_append(line, ":");
    bd_append_shape(line, scatter ? &problem->indices.shape : &problem->dst.shape);
    if (scatter) {
        bd_append(line, ":");
        bd_append_shape(line, &problem->updates.shape);
    }
    if (*problem->name) bd_append(line, "_n\"%s\"", problem->name);
}

const char *bd_print_problem(const bd_problem_t *problem, bd_text_t *line) {
    bd_clear(line);
    bd_append(line, "--%s", bd_is_scatter(problem) ? "scatter" : "reduction");
    append_options(line, problem);
    if (problem->src.file) bd_append(line, " --src=%s", problem->src.file);
    if (problem->indices.file) bd_append(line, " --indices=%s", problem->indices.file);
    if (problem->updates.file) bd_append(line, " --updates=%s", problem->updates.file);
    if (!problem->src.file)
        append_descriptor(line, problem);
    else if (!bd_is_scatter(problem))
        append_axes(line, problem);
    return line->chars;
}
