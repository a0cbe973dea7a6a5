#include "gpu/runtime/build_log.h"

#include <stdlib.h>
#include <string.h>

static const char *next_line(const char *line) {
    line += strcspn(line, "\n");
    return line + (*line != '\0');
}

/* Gives what follows `prefix`, or NULL. */
static const char *after(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

static void put_place(tf_text_t *text, const char *source, long physical) {
    const char *file = "<kernel>\"";
    long number = 1;
    for (; physical > 1 && *source; physical--, source = next_line(source)) {
        const char *directive = after(source, "#line ");
        char *rest = NULL;
        number = directive ? strtol(directive, &rest, 10) : number + 1;
        if (rest && after(rest, " \"")) file = rest + 2;
    }
    tf_text_printf(text, "%.*s:%ld", (int)strcspn(file, "\"\n"), file, number);
}

void tf_put_build_log(tf_text_t *text, const char *log, const char *source) {
    while (*log) {
        const char *number = after(log, "<kernel>:"), *end = next_line(log);
        if (!number) number = after(log, "input.cl:");
        if (number) {
            char *rest;
            put_place(text, source, strtol(number, &rest, 10));
            log = rest < end ? rest : end;
        }
        tf_text_append(text, log, (size_t)(end - log));
        log = end;
    }
}
