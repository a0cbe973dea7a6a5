/* Cache blobs. The input is read as a blob, and then sealed as a blob's pairs, since no mutation
 * would pass the checksum. */
#include <string.h>

#include "common/blob.h"
#include "fuzz.h"

static void look_up(tf_bytes_t pairs, tf_bytes_t key) {
    const tf_bytes_t value = tf_blob_find(pairs, key);
    if (value.size == 0) return;
    REQUIRE(value.data > pairs.data && value.size <= pairs.size);
    REQUIRE((size_t)(value.data - pairs.data) <= pairs.size - value.size);
}

static void check_sealed(tf_bytes_t pairs, tf_bytes_t key) {
    tf_text_t blob = {0};
    tf_blob_begin(&blob);
    tf_blob_add(&blob, key, pairs);
    tf_text_append(&blob, pairs.data, pairs.size);
    tf_blob_seal(&blob);
    const tf_bytes_t value = tf_blob_find(tf_blob_open(tf_text_bytes(&blob)), key);
    REQUIRE(value.size == pairs.size && memcmp(value.data, pairs.data, pairs.size) == 0);
    look_up(tf_blob_open(tf_text_bytes(&blob)), (tf_bytes_t){"other", 5});

    const uint64_t lot = tf_checksum(pairs);
    ((unsigned char *)blob.data)[lot / 8 % blob.length] ^= 1U << lot % 8;
    REQUIRE(tf_blob_open(tf_text_bytes(&blob)).size == 0);
    tf_text_free(&blob);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const tf_bytes_t input = {(const char *)data, size}, key = {"key", 3};
    look_up(tf_blob_open(input), key);
    look_up(input, key);
    check_sealed(input, key);
    return 0;
}
