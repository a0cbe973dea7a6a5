/* Growing text or bytes. A failed allocation is remembered, so callers check once, at the end. */
#ifndef TF_COMMON_TEXT_H
#define TF_COMMON_TEXT_H

#include <stdbool.h>
#include <string.h>

#include "common/status.h"

typedef struct {
    char *data;
    size_t length, capacity;
    bool failed;
} tf_text_t;

/* Bytes that someone else owns. */
typedef struct {
    const char *data;
    size_t size;
} tf_bytes_t;

static inline tf_bytes_t tf_text_bytes(const tf_text_t *text) {
    return (tf_bytes_t){text->data, text->length};
}

/* Makes room for `more` bytes and a closing zero. */
bool tf_text_reserve(tf_text_t *text, size_t more);

/* Adds `length` bytes for the caller to fill. NULL if memory runs out. These three are inline
 * because writing a kernel's constants is most of the cost of a new primitive. */
static inline char *tf_text_extend(tf_text_t *text, size_t length) {
    if (text->length + length >= text->capacity && !tf_text_reserve(text, length)) return NULL;
    char *room = text->data + text->length;
    text->length += length;
    room[length] = '\0';
    return room;
}

static inline void tf_text_append(tf_text_t *text, const void *bytes, size_t length) {
    char *room = tf_text_extend(text, length);
    if (room) memcpy(room, bytes, length);
}

static inline void tf_text_puts(tf_text_t *text, const char *string) {
    tf_text_append(text, string, strlen(string));
}

TF_PRINTF(2) void tf_text_printf(tf_text_t *text, const char *format, ...);
/* Never NULL. */
const char *tf_text_str(const tf_text_t *text);
void tf_text_free(tf_text_t *text);

#endif
