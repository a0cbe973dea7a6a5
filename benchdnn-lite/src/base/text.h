/* Building messages, and reading numbers and names from words. */
#ifndef BD_TEXT_H
#define BD_TEXT_H

#include <stdarg.h>

#include "benchdnn.h"

#define BD_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#define BD_LENGTH(array) ((int)(sizeof(array) / sizeof((array)[0])))

void bd_clear(bd_text_t *text);
void bd_append_list(bd_text_t *text, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));
void bd_append(bd_text_t *text, const char *format, ...) BD_PRINTF(2);
/* The fewest digits that read back as the same float or double. */
void bd_append_real(bd_text_t *text, double value, bool is_float);
void bd_append_shape(bd_text_t *text, const bd_shape_t *shape);

/* Each sets, or prefixes, the message and returns false. */
bool bd_fail(bd_text_t *error, const char *format, ...) BD_PRINTF(2);
bool bd_blame(bd_text_t *error, const char *format, ...) BD_PRINTF(2);

/* The name of each value from 0 up, then NULL. */
typedef const char *bd_names_t(int value);

/* The value with this name, in any letter case, or -1. */
int bd_find_name(bd_names_t *names, const char *word);
bool bd_parse_name(bd_names_t *names, const char *word, int *value, bd_text_t *error);
bool bd_parse_flag(const char *word, bool *value, bd_text_t *error);
bool bd_parse_integer(const char *word, int64_t low, int64_t high, int64_t *value,
                      bd_text_t *error);
bool bd_parse_unsigned(const char *word, uint64_t *value, bd_text_t *error);
bool bd_parse_real(const char *word, double *value, bd_text_t *error);
/* "AxBxC", each at least `low`. An empty word has rank 0. */
bool bd_parse_shape(const char *word, int64_t low, bd_shape_t *shape, bd_text_t *error);
bool bd_copy_word(char *copy, size_t size, const char *word, bd_text_t *error);
/* What follows `prefix` in `word`, in any letter case, or NULL. */
const char *bd_after(const char *word, const char *prefix);

#endif
