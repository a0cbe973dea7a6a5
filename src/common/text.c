#include "common/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool reserve(tf_text_t *text, size_t more) {
    if (text->failed) return false;
    if (text->length + more < text->capacity) return true;
    const size_t capacity = 2 * (text->length + more) + 256;
    char *data = realloc(text->data, capacity);
    if (!data) {
        text->failed = true;
        return false;
    }
    text->data = data;
    text->capacity = capacity;
    return true;
}

char *tf_text_extend(tf_text_t *text, size_t length) {
    if (!reserve(text, length)) return NULL;
    text->length += length;
    text->data[text->length] = '\0';
    return text->data + text->length - length;
}

void tf_text_append(tf_text_t *text, const void *bytes, size_t length) {
    char *room = tf_text_extend(text, length);
    if (room) memcpy(room, bytes, length);
}

void tf_text_puts(tf_text_t *text, const char *string) {
    tf_text_append(text, string, strlen(string));
}

void tf_text_printf(tf_text_t *text, const char *format, ...) {
    for (size_t length = 128; reserve(text, length);) {
        va_list args;
        va_start(args, format);
        const size_t room = text->capacity - text->length;
        length = (size_t)vsnprintf(text->data + text->length, room, format, args);
        va_end(args);
        if (length < room) {
            text->length += length;
            return;
        }
        text->data[text->length] = '\0';
    }
}

const char *tf_text_str(const tf_text_t *text) { return text->length ? text->data : ""; }

void tf_text_free(tf_text_t *text) {
    free(text->data);
    *text = (tf_text_t){0};
}
