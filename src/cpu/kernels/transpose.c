/* Transposition in strips of 16 bytes. Each 16 bytes of a vector hold a square of their own, so
 * that no shuffle crosses them and one text serves every vector size. */
#include "cpu/kernels/vectors.h"

#define TF_STRIP_BYTES 16

typedef struct {
    char *to;
    const char *from, *end;
    int64_t to_pitch, from_pitch, rows, columns;
} matrix_t;

#if TF_VECTOR_BYTES

/* Takes a vector's worth of rows. Interleaving the two halves of the square's rows, once for each
 * bit of its side, transposes it. */
TF_INLINE void transpose_strip(const matrix_t *m, int64_t row, int64_t column, int64_t bytes) {
    const int side = TF_STRIP_BYTES / (int)bytes;
    const int64_t pitch = m->from_pitch * bytes;
    const char *from = m->from + row * pitch + column * bytes;
    tf_vector_t square[TF_STRIP_BYTES], next[TF_STRIP_BYTES];
    TF_UNROLL for (int i = 0; i < side; i++) square[i] =
        tf_load_strips(from + i * pitch, side * pitch);
    TF_UNROLL for (int round = 0; round < __builtin_ctz((unsigned)side); round++) {
        TF_UNROLL for (int i = 0; i < side; i++) next[i] =
            tf_interleave(square[i / 2], square[(i + side) / 2], i % 2, bytes);
        TF_UNROLL for (int i = 0; i < side; i++) square[i] = next[i];
    }
    TF_UNROLL for (int i = 0; i < side; i++) {
        if (i < m->columns)
            memcpy(m->to + ((column + i) * m->to_pitch + row) * bytes, &square[i], sizeof *square);
    }
}

#endif

TF_INLINE void transpose(matrix_t m, int64_t bytes) {
#if TF_VECTOR_BYTES
    const int64_t height = TF_VECTOR_BYTES / bytes, side = TF_STRIP_BYTES / bytes;
    const int64_t reach = ((m.rows - 1) * m.from_pitch + side) * bytes;
    if (m.rows >= height && (!m.end || reach <= m.end - m.from)) {
        /* The last steps overlap those before them. */
        const int64_t last_row = m.rows - height, last_column = tf_max(0, m.columns - side);
        for (int64_t row = 0; row < m.rows; row += height)
            for (int64_t column = 0; column < m.columns; column += side)
                transpose_strip(&m, tf_min(row, last_row), tf_min(column, last_column), bytes);
        return;
    }
#endif
    for (int64_t row = 0; row < m.rows; row++)
        for (int64_t column = 0; column < m.columns; column++)
            tf_store_bits(m.to, column * m.to_pitch + row, bytes,
                          tf_load_bits(m.from, row * m.from_pitch + column, bytes));
}

void TF_ISA(tf_transpose)(char *to, int64_t to_pitch, const char *from, int64_t from_pitch,
                          int64_t rows, int64_t columns, int64_t element_bytes, const char *end) {
    const matrix_t matrix = {to, from, end, to_pitch, from_pitch, rows, columns};
    TF_BY_SIZE(element_bytes, transpose, matrix);
}
