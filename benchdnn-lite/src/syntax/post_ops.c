#include "syntax/post_ops.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "base/walk.h"

enum { MAX_FIELDS = 4 };

/* Those that are left out are empty. */
typedef char fields_t[MAX_FIELDS][BD_WORD_SIZE];

const char *bd_type_names(int value) { return tfold_data_type_name((tfold_data_type_t)value); }
static const char *eltwise_names(int value) { return tfold_eltwise_name((tfold_eltwise_t)value); }
static const char *binary_names(int value) { return tfold_binary_name((tfold_binary_t)value); }

static bool parse_scalar(const char *field, float fallback, float *value, bd_text_t *error) {
    double parsed = fallback;
    if (*field && !bd_parse_real(field, &parsed, error)) return false;
    *value = (float)parsed;
    return true;
}

static bool parse_mask(const char *field, unsigned *mask, bd_text_t *error) {
    static const struct {
        const char *name;
        unsigned mask;
    } policies[] = {{"", 0},          {"common", 0},
                    {"per_dim_0", 1}, {"per_oc", 2},
                    {"per_dim_1", 2}, {"per_dim_01", 3},
                    {"per_ocic", 3},  {"per_dim_2", 4},
                    {"per_dim_3", 8}, {"per_tensor", BD_ALL_AXES}};
    for (int i = 0; i < BD_LENGTH(policies); i++) {
        *mask = policies[i].mask;
        if (!strcasecmp(field, policies[i].name)) return true;
    }
    int64_t number;
    if (!bd_parse_integer(field, 0, INT32_MAX, &number, error))
        return bd_fail(error, "'%s' is neither a mask nor a policy such as per_oc", field);
    *mask = (unsigned)number & BD_ALL_AXES;
    return true;
}

static bool parse_sum(fields_t fields, bd_post_op_t *op, bd_text_t *error) {
    float zero_point;
    op->kind = BD_POST_OP_SUM;
    if (!parse_scalar(fields[1], 1, &op->alpha, error) ||
        !parse_scalar(fields[2], 0, &zero_point, error))
        return false;
    return (zero_point == 0 && (!*fields[3] || !strcasecmp(fields[3], "undef"))) ||
           bd_fail(error, "sum takes a scale, but no zero point or type");
}

static bool parse_eltwise(fields_t fields, bd_post_op_t *op, bd_text_t *error) {
    float scale;
    op->kind = BD_POST_OP_ELTWISE;
    if (!parse_scalar(fields[1], 0, &op->alpha, error) ||
        !parse_scalar(fields[2], 0, &op->beta, error) || !parse_scalar(fields[3], 1, &scale, error))
        return false;
    return scale == 1 || bd_fail(error, "%s takes alpha and beta, but no scale", fields[0]);
}

static bool parse_binary(fields_t fields, bd_post_op_t *op, bd_text_t *error) {
    int type;
    op->kind = BD_POST_OP_BINARY;
    if (!*fields[1]) return bd_fail(error, "%s needs a type, as in %s:f32", fields[0], fields[0]);
    if (!bd_parse_name(bd_type_names, fields[1], &type, error)) return false;
    op->type = (tfold_data_type_t)type;
    memcpy(op->tag, fields[3], sizeof op->tag);
    return parse_mask(fields[2], &op->mask, error);
}

static int find_prefixed(bd_names_t *names, const char *prefix, const char *word) {
    const char *bare = bd_after(word, prefix);
    return bd_find_name(names, bare ? bare : word);
}

static bool parse_fields(fields_t fields, bd_post_op_t *op, bd_text_t *error) {
    if (!strcasecmp(fields[0], "sum")) return parse_sum(fields, op, error);
    int eltwise = find_prefixed(eltwise_names, "eltwise_", fields[0]);
    int binary = find_prefixed(binary_names, "binary_", fields[0]);
    if (eltwise >= 0) {
        op->eltwise = (tfold_eltwise_t)eltwise;
        return parse_eltwise(fields, op, error);
    }
    if (binary < 0) return bd_fail(error, "'%s' is no known post-op", fields[0]);
    op->binary = (tfold_binary_t)binary;
    return parse_binary(fields, op, error);
}

/* The + of 1e+3 or :+2 belongs to a number. */
static bool joins_post_ops(const char *at, const char *field) {
    return *at == '+' && *field && !isdigit((unsigned char)at[1]);
}

bool bd_parse_post_ops(const char *word, bd_post_ops_t *chain, bd_text_t *error) {
    *chain = (bd_post_ops_t){0};
    for (const char *at = word;; at++) {
        if (chain->count == TFOLD_MAX_POST_OPS)
            return bd_fail(error, "more post-ops than the limit of %d", TFOLD_MAX_POST_OPS);
        fields_t fields = {{0}};
        for (int field = 0, length = 0; *at && !joins_post_ops(at, fields[field]); at++) {
            if (*at == ':') {
                length = 0;
                if (++field == MAX_FIELDS)
                    return bd_fail(error, "%s has too many fields", fields[0]);
            } else if (length == BD_WORD_SIZE - 1)
                return bd_fail(error, "'%s...' is too long", fields[field]);
            else
                fields[field][length++] = *at;
        }
        if (!parse_fields(fields, &chain->ops[chain->count++], error)) return false;
        if (!*at) return true;
    }
}

static void append_scalar(bd_text_t *text, float value) {
    bd_append(text, ":");
    bd_append_real(text, value, true);
}

void bd_append_post_ops(bd_text_t *text, const bd_post_ops_t *chain) {
    for (int i = 0; i < chain->count; i++) {
        const bd_post_op_t *op = &chain->ops[i];
        if (i) bd_append(text, "+");
        if (op->kind == BD_POST_OP_BINARY) {
            bd_append(text, "%s:%s:%u%s%s", tfold_binary_name(op->binary),
                      tfold_data_type_name(op->type), op->mask, *op->tag ? ":" : "", op->tag);
            continue;
        }
        bool is_sum = op->kind == BD_POST_OP_SUM;
        bd_append(text, "%s", is_sum ? "sum" : tfold_eltwise_name(op->eltwise));
        if (is_sum ? op->alpha != 1 : op->alpha != 0 || op->beta != 0)
            append_scalar(text, op->alpha);
        if (!is_sum && op->beta != 0) append_scalar(text, op->beta);
    }
}
