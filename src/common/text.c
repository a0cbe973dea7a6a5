#include "common/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

bool tf_text_reserve(tf_text_t *text, size_t more) {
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

void tf_text_printf(tf_text_t *text, const char *format, ...) {
    for (size_t length = 128; tf_text_reserve(text, length);) {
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
