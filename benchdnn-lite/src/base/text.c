#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

void bd_clear(bd_text_t *text) {
    text->length = 0;
    text->chars[0] = '\0';
}

void bd_append_list(bd_text_t *text, const char *format, va_list arguments) {
    char *end = text->chars + text->length;
    vsnprintf(end, sizeof text->chars - text->length, format, arguments);
    text->length += strlen(end);
}

void bd_append(bd_text_t *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    bd_append_list(text, format, arguments);
    va_end(arguments);
}

void bd_append_real(bd_text_t *text, double value, bool is_float) {
    char digits[32];
    for (int precision = 6; precision <= 17; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, value);
        double parsed = strtod(digits, NULL);
        if ((is_float ? (double)(float)parsed : parsed) == value) break;
    }
    bd_append(text, "%s", digits);
}

void bd_append_shape(bd_text_t *text, const bd_shape_t *shape) {
    for (int axis = 0; axis < shape->ndims; axis++)
        bd_append(text, "%s%" PRId64, axis ? "x" : "", shape->dims[axis]);
}

bool bd_fail(bd_text_t *error, const char *format, ...) {
    va_list arguments;
    bd_clear(error);
    va_start(arguments, format);
    bd_append_list(error, format, arguments);
    va_end(arguments);
    return false;
}

bool bd_blame(bd_text_t *error, const char *format, ...) {
    bd_text_t blamed = {0};
    va_list arguments;
    va_start(arguments, format);
    bd_append_list(&blamed, format, arguments);
    va_end(arguments);
    bd_append(&blamed, ": %s", error->chars);
    *error = blamed;
    return false;
}

int bd_find_name(bd_names_t *names, const char *word) {
    for (int value = 0; names(value); value++)
        if (!strcasecmp(names(value), word)) return value;
    return -1;
}

bool bd_parse_name(bd_names_t *names, const char *word, int *value, bd_text_t *error) {
    *value = bd_find_name(names, word);
    if (*value >= 0) return true;
    bd_fail(error, "'%.200s' is not one of", word);
    for (int known = 0; names(known); known++)
        bd_append(error, "%s %s", known ? "," : "", names(known));
    return false;
}

bool bd_parse_flag(const char *word, bool *value, bd_text_t *error) {
    *value = !strcasecmp(word, "true") || !strcmp(word, "1");
    return *value || !strcasecmp(word, "false") || !strcmp(word, "0") ||
           bd_fail(error, "'%.200s' is neither true nor false", word);
}

/* Returns the end of the integer that starts `word`, or NULL if there is none in range. */
static const char *scan_integer(const char *word, int64_t low, int64_t high, int64_t *value) {
    char *end;
    errno = 0;
    *value = strtoll(word, &end, 10);
    return end == word || errno || *value < low || *value > high ? NULL : end;
}

bool bd_parse_integer(const char *word, int64_t low, int64_t high, int64_t *value,
                      bd_text_t *error) {
    const char *end = scan_integer(word, low, high, value);
    return (end && !*end) ||
           bd_fail(error, "'%.200s' is not an integer from %" PRId64 " to %" PRId64, word, low,
                   high);
}

bool bd_parse_unsigned(const char *word, uint64_t *value, bd_text_t *error) {
    char *end;
    errno = 0;
    *value = strtoull(word, &end, 10);
    return (isdigit((unsigned char)*word) && !*end && !errno) ||
           bd_fail(error, "'%.200s' is not an unsigned 64-bit integer", word);
}

bool bd_parse_real(const char *word, double *value, bd_text_t *error) {
    char *end;
    *value = strtod(word, &end);
    return (end != word && !*end && !isnan(*value)) ||
           bd_fail(error, "'%.200s' is not a number", word);
}

bool bd_parse_shape(const char *word, int64_t low, bd_shape_t *shape, bd_text_t *error) {
    *shape = (bd_shape_t){0};
    for (const char *rest = word; *rest;) {
        if (shape->ndims == TFOLD_MAX_NDIMS)
            return bd_fail(error, "'%.200s' has more than %d axes", word, TFOLD_MAX_NDIMS);
        rest = scan_integer(rest, low, INT64_MAX, &shape->dims[shape->ndims++]);
        if (!rest || (*rest && (tolower((unsigned char)*rest) != 'x' || !*++rest)))
            return bd_fail(error, "'%.200s' is not %s64-bit integers joined by x, as in 8x16", word,
                           low < 0 ? "" : "non-negative ");
    }
    return true;
}

bool bd_copy_word(char *copy, size_t size, const char *word, bd_text_t *error) {
    size_t length = strlen(word);
    if (length >= size)
        return bd_fail(error, "'%.40s...' is longer than %zu characters", word, size - 1);
    memcpy(copy, word, length + 1);
    return true;
}

const char *bd_after(const char *word, const char *prefix) {
    size_t length = strlen(prefix);
    return strncasecmp(word, prefix, length) ? NULL : word + length;
}
