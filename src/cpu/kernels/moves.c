/* Copies and fills of elements that need no conversion. */
#include "cpu/kernels/prelude.h"

/* From here on, the C library's copy is worth its call. */
#define LONG_PIECE_BYTES 1024

/* A piece takes moves of `step` bytes, of which the last may overlap the one before. */
TF_INLINE void copy_piece(char *to, const char *from, int64_t bytes, int64_t step, bool exact) {
    if (step == LONG_PIECE_BYTES) {
        memcpy(to, from, (size_t)bytes);
        return;
    }
    memcpy(to, from, (size_t)step);
    if (exact) return;
    for (int64_t at = step; step == TF_CPU_VECTOR_BYTES && at + step < bytes; at += step)
        memcpy(to + at, from + at, (size_t)step);
    memcpy(to + bytes - step, from + bytes - step, (size_t)step);
}

TF_INLINE void copy_all(tf_pieces_t to, tf_pieces_t from, int64_t count, int64_t bytes,
                        int64_t element_bytes, int64_t step, bool exact) {
    if (exact) element_bytes = step;
    if (!to.offset) {
        for (int64_t i = 0; i < count; i++)
            copy_piece(to.data + i * bytes, from.data + from.offset[i] * element_bytes, bytes, step,
                       exact);
    } else if (!from.offset) {
        for (int64_t i = 0; i < count; i++)
            copy_piece(to.data + to.offset[i] * element_bytes, from.data + i * bytes, bytes, step,
                       exact);
    } else {
        for (int64_t i = 0; i < count; i++)
            copy_piece(to.data + to.offset[i] * element_bytes,
                       from.data + from.offset[i] * element_bytes, bytes, step, exact);
    }
}

TF_INLINE void copy_elements(tf_pieces_t to, tf_pieces_t from, int64_t count, int64_t bytes) {
    copy_all(to, from, count, bytes, bytes, bytes, true);
}

void TF_ISA(tf_copy_pieces)(tf_pieces_t to, tf_pieces_t from, int64_t count, int64_t length,
                            int64_t element_bytes) {
    const int64_t bytes = length * element_bytes;
    if (length == 1)
        TF_BY_SIZE(bytes, copy_elements, to, from, count);
    else if (bytes < 4)
        copy_all(to, from, count, bytes, element_bytes, 2, false);
    else if (bytes <= 8)
        copy_all(to, from, count, bytes, element_bytes, 4, false);
    else if (bytes <= 16)
        copy_all(to, from, count, bytes, element_bytes, 8, false);
    else if (bytes <= 32)
        copy_all(to, from, count, bytes, element_bytes, 16, false);
    else if (bytes <= 64)
        copy_all(to, from, count, bytes, element_bytes, 32, false);
    else if (bytes < LONG_PIECE_BYTES)
        copy_all(to, from, count, bytes, element_bytes, TF_CPU_VECTOR_BYTES, false);
    else
        copy_all(to, from, count, bytes, element_bytes, LONG_PIECE_BYTES, false);
}

TF_INLINE void fill_elements(void *to, uint64_t bits, int64_t count, int64_t bytes) {
    for (int64_t i = 0; i < count; i++) tf_store_bits(to, i, bytes, bits);
}

void TF_ISA(tf_fill)(void *to, uint64_t bits, int64_t count, int64_t element_bytes) {
    TF_BY_SIZE(element_bytes, fill_elements, to, bits, count);
}

TF_INLINE void copy_where(void *to, const void *from, int64_t count, const void *counts,
                          int64_t word_bytes, int64_t bytes) {
    TF_EACH_LANE for (int64_t i = 0; i < count; i++) {
        const uint64_t bits = tf_load_bits(from, i, bytes);
        if (tf_load_bits(counts, i, word_bytes)) tf_store_bits(to, i, bytes, bits);
    }
}

void TF_ISA(tf_copy_counted)(void *to, const void *from, int64_t count, int64_t element_bytes,
                             const void *counts, int64_t word_bytes) {
    if (word_bytes == 4)
        TF_BY_SIZE(element_bytes, copy_where, to, from, count, counts, 4);
    else
        TF_BY_SIZE(element_bytes, copy_where, to, from, count, counts, 8);
}
