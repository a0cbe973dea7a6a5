/* Cache blobs: pairs of a key and a value, behind a version and a checksum.
 *
 *     "tfold\0", version (2 bytes), XXH3 of all that follows (8 bytes),
 *     then for each pair: key size (8 bytes), key, value size (8 bytes), value
 */
#ifndef TF_COMMON_BLOB_H
#define TF_COMMON_BLOB_H

#include "common/text.h"

uint64_t tf_checksum(tf_bytes_t bytes);

void tf_blob_begin(tf_text_t *blob);
void tf_blob_add(tf_text_t *blob, tf_bytes_t key, tf_bytes_t value);
void tf_blob_seal(tf_text_t *blob);

/* The pairs of a blob; none if it is damaged, or of another version. */
tf_bytes_t tf_blob_open(tf_bytes_t blob);
/* The value of a key, which is compared whole; empty if there is none. */
tf_bytes_t tf_blob_find(tf_bytes_t pairs, tf_bytes_t key);

#endif
