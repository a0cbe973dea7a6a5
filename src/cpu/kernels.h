/* The block kernels, which are compiled once for each instruction set, as the drivers see them.
 *
 * A kernel of a fold works on whole units of lanes (plan/cpu/fold.h): it reads, and unless it says
 * otherwise writes, up to the next multiple. What it computes there is never used. */
#ifndef TF_CPU_KERNELS_H
#define TF_CPU_KERNELS_H

#include "algebra/algebra.h"
#include "common/numbers.h"
#include "plan/cpu/fold.h"
#include "plan/cpu/tuning.h"
#include "tfold/tfold_operator_blocks.h"

typedef struct {
    tf_options_f32 f32;
    tf_options_f64 f64;
    /* A user's loops, their parameters in this call, and the size of their words. */
    const tfold_operator_blocks_t *blocks;
    const void *params;
    int own_word_bytes;
} tf_options_t;

/* Accumulators. The pitch is in bytes, from plane to plane. */
typedef struct {
    char *data;
    int64_t pitch;
} tf_planes_t;

/* Lane l of group g, which is accumulator g * group_pitch + l, folds the elements
 * source[group[g] + row[r] + l] in blocks of TF_CPU_BLOCK_ROWS rows and then of its halves. */
typedef struct {
    tf_planes_t acc;
    /* The accumulators start from the identity. */
    bool fresh;
    const char *source;
    /* Only an arg fold reads the rows' positions. */
    const int64_t *row, *position, *group;
    int64_t rows, groups, lanes, group_pitch;
    /* Unless it is 0, what lies this many bytes after each element is prefetched meanwhile. */
    uintptr_t ahead;
} tf_tile_t;

typedef void tf_tile_kernel_t(const tf_tile_t *tile, const tf_options_t *options);

/* It serves the operators whose flags within `mask` are `flags`. */
typedef struct {
    tf_tile_kernel_t *kernel;
    tfold_data_type_t element;
    unsigned mask, flags;
} tf_tile_variant_t;

/* The results of `count` accumulators. */
typedef struct {
    tf_planes_t acc;
    int64_t count;
    /* Reals, or else integers of a word's size; those beyond a word are encoded for `dst_type`. */
    void *results;
    bool as_integers;
    tfold_data_type_t dst_type;
    /* A reduction's optional output. */
    bool second;
    /* A scatter's counts and winners, as words, and its old values, or NULL to leave them out. */
    const void *counts, *old;
    void *winners;
} tf_finish_t;

/* Memory that the next step needs, to be prefetched bit by bit while this one computes. */
typedef struct {
    int count;
    struct {
        const char *data;
        /* Bytes for each TF_CPU_BLOCK_ROWS entries. */
        int64_t step;
    } stream[4];
} tf_upcoming_t;

/* Update i adds `width` values to the bins from slot[i] * width on. */
typedef struct {
    const int64_t *slot, *position;
    const void *values;
    int64_t count, width;
    tf_upcoming_t upcoming;
} tf_updates_t;

typedef struct {
    tf_fold_t fold;
    tfold_data_type_t value;
    int word_bytes, planes;
    bool counted;
    /* The last one takes elements of the type `value`, under any flags. */
    const tf_tile_variant_t *tiles;
    /* Merges b into a, for exactly `lanes` lanes of each group; the rest of a unit is rewritten as
     * it was. Both have the same planes' pitch, and b lies after a if they share a unit. */
    void (*merge)(tf_planes_t a, const char *b, int64_t lanes, int64_t groups, int64_t group_pitch,
                  const tf_options_t *options);
    void (*finish)(const tf_finish_t *finish, const tf_options_t *options);
    /* Writes the TF_RECORD_WORDS of exactly `count` accumulators, `pitch` words apart. */
    void (*to_records)(uint64_t *words, int64_t pitch, tf_planes_t acc, int64_t count,
                       const tf_options_t *options);
    /* Arg folds: adds shift[l], a word, to the position that lane l of each group has found. */
    void (*shift_positions)(const tf_tile_t *tile, const void *shift);

    /* For the folds that a scatter has. Bins are counted exactly. */
    void (*settle)(const tf_finish_t *finish, const tf_options_t *options);
    void (*clear_bins)(void *bins, int64_t count, const tf_options_t *options);
    void (*fill_bins)(void *bins, const tf_updates_t *updates, const tf_options_t *options);
    /* Merges `sets` sets of bins into accumulators, with their counts as one more plane. */
    void (*collect_bins)(tf_planes_t acc, const char *bins, int64_t count, int64_t sets,
                         int64_t set_bytes, const tf_options_t *options);
} tf_fold_kernels_t;

/* Where pieces lie: at offset[i] elements from `data`, or side by side if `offset` is NULL. */
typedef struct {
    char *data;
    const int64_t *offset;
} tf_pieces_t;

/* The index in row r and column c, if it is valid, gives the key
 *     first + target * target_step + r * row_step + c * column_step */
typedef struct {
    int64_t rows, columns;
    int64_t first, target_step, row_step, column_step;
    int64_t invalid;
} tf_key_map_t;

typedef struct {
    /* Each is a list that ends in NULL, as this one does. */
    const tf_fold_kernels_t *const *const *families;

    /* As a store converts. Integers saturate unless `truncate` is set. */
    void (*convert)(void *to, tfold_data_type_t to_type, const void *from,
                    tfold_data_type_t from_type, int64_t count, bool truncate);
    /* `operand` is the second input, or a sum's old destination. */
    void (*post_op)(void *values, const void *operand, tfold_data_type_t real, int64_t count,
                    const tf_post_op_t *post_op);

    /* Copies `count` pieces of `length` elements, in order. */
    void (*copy_pieces)(tf_pieces_t to, tf_pieces_t from, int64_t count, int64_t length,
                        int64_t element_bytes);
    void (*fill)(void *to, uint64_t bits, int64_t count, int64_t element_bytes);
    /* Touches only the elements whose count is not 0. */
    void (*copy_counted)(void *to, const void *from, int64_t count, int64_t element_bytes,
                         const void *counts, int64_t word_bytes);
    /* to[c * to_pitch + r] = from[r * from_pitch + c]. It may read past the end of a row, but not
     * at or after `end`, unless that is NULL. */
    void (*transpose)(char *to, int64_t to_pitch, const char *from, int64_t from_pitch,
                      int64_t rows, int64_t columns, int64_t element_bytes, const char *end);

    /* Gives whether any index is out of range. With `wraps`, negative ones count from the end. */
    bool (*decode_keys)(int64_t *keys, const int64_t *indices, const tf_scatter_t *problem,
                        bool wraps, const tf_key_map_t *map);
    /* Records to their keys, less `first_key`, and their payloads. */
    void (*split_records)(int64_t *keys, int64_t *payloads, const uint64_t *records, int64_t count,
                          int payload_bits, int64_t first_key);
} tf_isa_t;

extern const tf_isa_t tf_isa_baseline, tf_isa_v3, tf_isa_v4;

/* The place may lie outside any buffer, where a pointer may not. */
TF_INLINE void tf_prefetch(const void *data, uintptr_t offset) {
    __builtin_prefetch(
        (const void *)((uintptr_t)data + offset)); // NOLINT(performance-no-int-to-ptr)
}

/* `entry` is a multiple of TF_CPU_BLOCK_ROWS. */
TF_INLINE void tf_prefetch_upcoming(const tf_upcoming_t *upcoming, int64_t entry) {
    for (int i = 0; i < upcoming->count; i++) {
        const uintptr_t step = (uintptr_t)upcoming->stream[i].step;
        const uintptr_t start = (uintptr_t)entry / TF_CPU_BLOCK_ROWS * step;
        tf_prefetch(upcoming->stream[i].data, start);
        for (uintptr_t at = TF_CPU_VECTOR_BYTES; at < step; at += TF_CPU_VECTOR_BYTES)
            tf_prefetch(upcoming->stream[i].data, start + at);
    }
}

TF_INLINE int64_t tf_type_bytes(tfold_data_type_t type) { return tf_type_bits((int)type) / 8; }

#endif
