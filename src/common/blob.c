#include "common/blob.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

typedef struct {
    char magic[6];
    uint16_t version;
    uint64_t checksum;
} header_t;

static header_t header_for(tf_bytes_t pairs) {
    return (header_t){.magic = "tfold", .version = 1, .checksum = tf_checksum(pairs)};
}

static tf_bytes_t skip(tf_bytes_t bytes, size_t count) {
    return (tf_bytes_t){bytes.data + count, bytes.size - count};
}

uint64_t tf_checksum(tf_bytes_t bytes) { return XXH3_64bits(bytes.data, bytes.size); }

void tf_blob_begin(tf_text_t *blob) { tf_text_append(blob, &(header_t){0}, sizeof(header_t)); }

static void put_field(tf_text_t *blob, tf_bytes_t field) {
    const uint64_t size = field.size;
    tf_text_append(blob, &size, sizeof size);
    if (size) tf_text_append(blob, field.data, field.size);
}

void tf_blob_add(tf_text_t *blob, tf_bytes_t key, tf_bytes_t value) {
    put_field(blob, key);
    put_field(blob, value);
}

void tf_blob_seal(tf_text_t *blob) {
    if (blob->failed) return;
    const header_t header = header_for(skip(tf_text_bytes(blob), sizeof header));
    memcpy(blob->data, &header, sizeof header);
}

tf_bytes_t tf_blob_open(tf_bytes_t blob) {
    if (blob.size < sizeof(header_t)) return (tf_bytes_t){0};
    const tf_bytes_t pairs = skip(blob, sizeof(header_t));
    const header_t expected = header_for(pairs);
    return memcmp(blob.data, &expected, sizeof expected) == 0 ? pairs : (tf_bytes_t){0};
}

static bool take_field(tf_bytes_t *rest, tf_bytes_t *field) {
    uint64_t size;
    if (rest->size < sizeof size) return false;
    memcpy(&size, rest->data, sizeof size);
    if (size > rest->size - sizeof size) return false;
    *field = (tf_bytes_t){rest->data + sizeof size, (size_t)size};
    *rest = skip(*rest, sizeof size + field->size);
    return true;
}

tf_bytes_t tf_blob_find(tf_bytes_t pairs, tf_bytes_t key) {
    for (tf_bytes_t stored, value; take_field(&pairs, &stored) && take_field(&pairs, &value);)
        if (stored.size == key.size && memcmp(stored.data, key.data, key.size) == 0) return value;
    return (tf_bytes_t){0};
}
