/* Growing text or bytes. A failed allocation is remembered, so callers check once, at the end. */
#ifndef TF_COMMON_TEXT_H
#define TF_COMMON_TEXT_H

#include <stdbool.h>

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

/* Adds `length` bytes for the caller to fill. NULL if memory runs out. */
char *tf_text_extend(tf_text_t *text, size_t length);
void tf_text_append(tf_text_t *text, const void *bytes, size_t length);
void tf_text_puts(tf_text_t *text, const char *string);
TF_PRINTF(2) void tf_text_printf(tf_text_t *text, const char *format, ...);
/* Never NULL. */
const char *tf_text_str(const tf_text_t *text);
void tf_text_free(tf_text_t *text);

#endif
