#include "jit/own_source.h"

#include <string.h>

#define WORD_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

typedef struct {
    const char *at;
    int length;
} token_t;

static bool is(token_t token, const char *word) {
    return strlen(word) == (size_t)token.length && strncmp(token.at, word, strlen(word)) == 0;
}

static bool is_name(token_t token) {
    const char first = (char)(*token.at | 0x20);
    return first >= 'a' && first <= 'z' && !is(token, "struct") && !is(token, "union") &&
           !is(token, "enum");
}

static const char *past_blanks(const char *at) {
    for (;;) {
        at += strspn(at, " \t\r\n\f\v");
        if (strncmp(at, "//", 2) == 0) {
            at += strcspn(at, "\n");
        } else if (strncmp(at, "/*", 2) == 0) {
            const char *end = strstr(at + 2, "*/");
            at = end ? end + 2 : at + strlen(at);
        } else {
            return at;
        }
    }
}

/* A word, a quoted literal, a whole directive or one character; empty at the end. */
static token_t token_after(token_t token) {
    const char *at = past_blanks(token.at + token.length), *end = at + strspn(at, WORD_CHARACTERS);
    if (end > at || !*at) return (token_t){at, (int)(end - at)};
    end++;
    if (*at == '#' || *at == '"' || *at == '\'') {
        const char last = (char)(*at == '#' ? '\n' : *at);
        while (*end && *end != last)
            end += *end == '\\' && end[1] ? 2 + (end[1] == '\r' && end[2]) : 1;
        end += *end != '\0';
    }
    return (token_t){at, (int)(end - at)};
}

/* Adds the lines that go before and after the text for one of its names. */
static void enclose(tf_text_t *before, tf_text_t *after, token_t name, int number) {
    if (before)
        tf_text_printf(before, "#define %.*s own%d_%.*s\n", name.length, name.at, number,
                       name.length, name.at);
    tf_text_printf(after, "#undef %.*s\n", name.length, name.at);
}

/* A name is declared where it ends a declarator outside all brackets, or starts an enumerator. */
static void enclose_names(tf_text_t *before, tf_text_t *after, const char *source, int number) {
    int depth = 0;
    bool in_value = false, in_enum = false;
    for (token_t token = token_after((token_t){source, 0}), next; token.length; token = next) {
        next = token_after(token);
        const char c = *token.at;
        const token_t directive = token_after((token_t){token.at, 1});
        if (c == '#' && is(directive, "define"))
            enclose(NULL, after, token_after(directive), number);
        depth += (strchr("({[", c) != NULL) - (strchr(")}]", c) != NULL);
        const bool at_top = depth == 0 || (depth == 1 && in_enum);
        if (at_top && strchr("=,;}", c)) in_value = c == '=';
        if (depth == 0 && (is(token, "enum") || strchr(";})", c))) in_enum = c == 'e';
        const bool ends = next.length && (strchr("(;=[,{}", *next.at) || is(next, "__attribute__"));
        if (at_top && !in_value && is_name(token) && ends) enclose(before, after, token, number);
    }
}

static void check_layout(tf_text_t *text, const char *type, tfold_type_layout_t layout,
                         int number) {
    if (layout.size == 0) return;
    tf_text_printf(text,
                   "typedef char the_layout_of_%s_differs_between_host_and_device_%d"
                   "[sizeof(%s) == %zu && __alignof__(%s) == %zu ? 1 : -1];\n",
                   type, number, type, layout.size, type, layout.alignment);
}

void tf_jit_own_source(tf_text_t *text, const tfold_operator_t *own, int number) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    const char *source = own->desc.source;
    if (strncmp(source, byte_order_mark, strlen(byte_order_mark)) == 0)
        source += strlen(byte_order_mark);
    tf_text_t after = {0};
    tf_text_puts(text, "\n");
    enclose_names(text, &after, source, number);
    tf_text_printf(text, "#line 1 \"%s\"\n%s\n\n#line 1 \"the layouts of %s\"\n", own->desc.name,
                   source, own->desc.name);
    check_layout(text, "acc_t", own->desc.acc, number);
    check_layout(text, "result_t", own->desc.result, number);
    check_layout(text, "params_t", own->desc.params, number);
    tf_text_puts(text, tf_text_str(&after));
    text->failed |= after.failed;
    tf_text_free(&after);
}
