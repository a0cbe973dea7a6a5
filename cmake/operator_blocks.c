/* The block loops of a user's operator, for one instruction set. tfold_add_operator() defines:
 *   OPERATOR_FILE, OPERATOR_NAME, OPERATOR_LEVEL
 *   INPUT_COUNT, and INPUT_0 to INPUT_3 as C types; HAS_MAP, HAS_FOLD, HAS_FINALIZE, HAS_PARAMS
 * Level 0 also holds the description, from OPERATOR_LABEL, OPERATOR_TEXT, INPUT_TYPE_0 to 3,
 * VALUE_TYPE and LEVEL_COUNT. */
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <tgmath.h>
/* From <complex.h>, which OpenCL C does not have. */
#undef I

#include <tfold/tfold_operator_blocks.h>

#include OPERATOR_FILE

#define TFOLD_INLINE static inline __attribute__((always_inline, unused))
#define TFOLD_PASTE(a, b, c) a##b##c
#define TFOLD_NAMED(name, what, level) TFOLD_PASTE(name, what, level)
#ifdef __clang__
#define TFOLD_EACH_LANE _Pragma("clang loop vectorize(assume_safety)")
#define TFOLD_UNROLL
#else
#define TFOLD_EACH_LANE _Pragma("GCC ivdep")
#define TFOLD_UNROLL _Pragma("GCC unroll 64")
#endif

enum {
    TFOLD_BLOCK_ROWS = 8,
    /* Several inputs share what a core can have in flight. */
    TFOLD_BYTES_AHEAD = INPUT_COUNT > 1 ? 4096 : 8192,
    TFOLD_LINE_BYTES = 64
};

#if HAS_PARAMS
typedef params_t tfold_params_t;
#else
typedef char tfold_params_t;
#endif

/* A row of each input, and its position. */
typedef struct {
    const INPUT_0 *x0;
    const INPUT_1 *x1;
    const INPUT_2 *x2;
    const INPUT_3 *x3;
    int64_t position;
} tfold_row_t;

/* A copy, which the compiler may keep in registers. */
TFOLD_INLINE void tfold_load_params(tfold_params_t *params, const void *bytes) {
    if (HAS_PARAMS) memcpy(params, bytes, sizeof *params);
}

TFOLD_INLINE tfold_row_t tfold_row(const tfold_block_t *block, int64_t r) {
    tfold_row_t row = {.position = block->row_position[r]};
    if (INPUT_COUNT > 0) row.x0 = (const INPUT_0 *)block->input[0] + block->row[0][r];
    if (INPUT_COUNT > 1) row.x1 = (const INPUT_1 *)block->input[1] + block->row[1][r];
    if (INPUT_COUNT > 2) row.x2 = (const INPUT_2 *)block->input[2] + block->row[2][r];
    if (INPUT_COUNT > 3) row.x3 = (const INPUT_3 *)block->input[3] + block->row[3][r];
    return row;
}

/* Asks for a row further on, taking rows to be evenly spaced. The hardware alone falls behind. */
TFOLD_INLINE void tfold_prefetch(const tfold_block_t *block, int64_t r) {
    const int64_t sizes[] = {sizeof(INPUT_0), sizeof(INPUT_1), sizeof(INPUT_2), sizeof(INPUT_3)};
    if (block->rows < 2) return;
    TFOLD_UNROLL for (int i = 0; i < INPUT_COUNT; i++) {
        const int64_t *row = block->row[i];
        const int64_t rows =
            TFOLD_BYTES_AHEAD >>
            (63 - __builtin_clzll((uint64_t)(block->lanes * sizes[i]) | TFOLD_LINE_BYTES));
        const int64_t ahead =
            row[r] + (rows < TFOLD_BLOCK_ROWS ? TFOLD_BLOCK_ROWS : rows) * (row[1] - row[0]);
        const uintptr_t start = (uintptr_t)block->input[i] + (uintptr_t)(ahead * sizes[i]);
        for (int64_t at = 0; at < block->lanes * sizes[i]; at += TFOLD_LINE_BYTES)
            __builtin_prefetch((const void *)(start + (uintptr_t)at));
    }
}

TFOLD_INLINE bool tfold_map(acc_t *out, const tfold_row_t *row, int64_t l,
                            const int64_t *lane_position, const tfold_params_t *params) {
#if HAS_MAP
    return map(out,
#if INPUT_COUNT > 0
               row->x0[l],
#endif
#if INPUT_COUNT > 1
               row->x1[l],
#endif
#if INPUT_COUNT > 2
               row->x2[l],
#endif
#if INPUT_COUNT > 3
               row->x3[l],
#endif
               row->position + lane_position[l], params);
#else
    (void)lane_position, (void)params;
    *out = (acc_t)row->x0[l];
    return true;
#endif
}

#if HAS_FOLD

enum { TFOLD_WORD = _Alignof(acc_t) < 8 ? 4 : 8 };

typedef struct {
    _Alignas(TFOLD_WORD) acc_t value;
} tfold_acc_t;

TFOLD_INLINE void tfold_load(tfold_acc_t *acc, tfold_planes_t planes, int64_t l) {
    TFOLD_UNROLL for (int64_t k = 0; k < (int64_t)sizeof *acc / TFOLD_WORD; k++) {
        memcpy((char *)acc + k * TFOLD_WORD, planes.data + k * planes.pitch + l * TFOLD_WORD,
               TFOLD_WORD);
    }
}

TFOLD_INLINE void tfold_store(const tfold_acc_t *acc, tfold_planes_t planes, int64_t l) {
    TFOLD_UNROLL for (int64_t k = 0; k < (int64_t)sizeof *acc / TFOLD_WORD; k++) {
        memcpy(planes.data + k * planes.pitch + l * TFOLD_WORD, (const char *)acc + k * TFOLD_WORD,
               TFOLD_WORD);
    }
}

/* Zeroed first, so that padding is the same on every run. */
TFOLD_INLINE tfold_acc_t tfold_identity(void) {
    tfold_acc_t acc;
    memset(&acc, 0, sizeof acc);
    identity(&acc.value);
    return acc;
}

TFOLD_INLINE void tfold_fold_into(tfold_planes_t planes, int64_t l, const tfold_acc_t *other) {
    tfold_acc_t acc;
    tfold_load(&acc, planes, l);
    fold(&acc.value, &other->value);
    tfold_store(&acc, planes, l);
}

TFOLD_INLINE void tfold_fold_rows(tfold_planes_t acc, const tfold_block_t *block, int64_t first,
                                  int rows, const tfold_params_t *params) {
    tfold_row_t row[TFOLD_BLOCK_ROWS];
    TFOLD_UNROLL for (int r = 0; r < rows; r++) {
        row[r] = tfold_row(block, first + r);
        tfold_prefetch(block, first + r);
    }
    const int64_t lanes = block->lanes, *const lane_position = block->lane_position;
    TFOLD_EACH_LANE for (int64_t l = 0; l < lanes; l++) {
        tfold_acc_t folded = tfold_identity();
        TFOLD_UNROLL for (int r = 0; r < rows; r++) {
            tfold_acc_t element = tfold_identity();
            if (tfold_map(&element.value, &row[r], l, lane_position, params))
                fold(&folded.value, (const acc_t *)&element.value);
        }
        tfold_fold_into(acc, l, &folded);
    }
}

static void tfold_fold_block(tfold_planes_t acc, int fresh, const tfold_block_t *block) {
    tfold_params_t params;
    tfold_load_params(&params, block->params);
    const tfold_acc_t start = tfold_identity();
    for (int64_t l = 0, lanes = fresh ? block->lanes : 0; l < lanes; l++)
        tfold_store(&start, acc, l);
    int64_t r = 0;
    for (; r + TFOLD_BLOCK_ROWS <= block->rows; r += TFOLD_BLOCK_ROWS)
        tfold_fold_rows(acc, block, r, TFOLD_BLOCK_ROWS, &params);
    for (; r < block->rows; r++) tfold_fold_rows(acc, block, r, 1, &params);
}

static void tfold_merge_lanes(tfold_planes_t into, const char *from, int64_t lanes) {
    TFOLD_EACH_LANE for (int64_t l = 0; l < lanes; l++) {
        tfold_acc_t other;
        tfold_load(&other, (tfold_planes_t){(char *)from, into.pitch}, l);
        tfold_fold_into(into, l, &other);
    }
}

static void tfold_finish_lanes(void *results, tfold_planes_t planes, int64_t lanes,
                               const int64_t *counts, const void *params_bytes) {
    tfold_params_t params;
    tfold_load_params(&params, params_bytes);
    for (int64_t l = 0; l < lanes; l++) {
        tfold_acc_t acc;
        tfold_load(&acc, planes, l);
#if HAS_FINALIZE
        result_t result;
        memset(&result, 0, sizeof result);
        finalize(&result, (const acc_t *)&acc.value, counts[l], &params);
        memcpy((result_t *)results + l, &result, sizeof result);
#else
        (void)counts;
        memcpy((acc_t *)results + l, &acc.value, sizeof acc.value);
#endif
    }
}

const tfold_operator_blocks_t TFOLD_NAMED(OPERATOR_NAME, _blocks_, OPERATOR_LEVEL) = {
    .fold = tfold_fold_block, .merge = tfold_merge_lanes, .finish = tfold_finish_lanes};

#else

/* Most maps keep all, so which they kept is written only in a second round. */
static int tfold_map_block(void *values, uint8_t *kept, int64_t pitch, const tfold_block_t *block) {
    tfold_params_t params;
    tfold_load_params(&params, block->params);
    const int64_t rows = block->rows,
                  lanes = block->lanes, *const lane_position = block->lane_position;
    int all = 1;
    for (int64_t r = 0; r < rows; r++) {
        const tfold_row_t row = tfold_row(block, r);
        acc_t *const out = (acc_t *)values + r * pitch;
        tfold_prefetch(block, r);
        TFOLD_EACH_LANE for (int64_t l = 0; l < lanes; l++) {
            acc_t value = 0;
            all &= tfold_map(&value, &row, l, lane_position, &params);
            out[l] = value;
        }
    }
    for (int64_t r = 0; !all && r < rows; r++) {
        const tfold_row_t row = tfold_row(block, r);
        TFOLD_EACH_LANE for (int64_t l = 0; l < lanes; l++) {
            acc_t value = 0;
            kept[r * pitch + l] = tfold_map(&value, &row, l, lane_position, &params);
        }
    }
    return all;
}

const tfold_operator_blocks_t TFOLD_NAMED(OPERATOR_NAME, _blocks_,
                                          OPERATOR_LEVEL) = {.map = tfold_map_block};

#endif

#if OPERATOR_LEVEL == 0

#define TFOLD_LAYOUT(type)                                                                         \
    { sizeof(type), _Alignof(type) }

extern const tfold_operator_blocks_t TFOLD_NAMED(OPERATOR_NAME, _blocks_, 1),
    TFOLD_NAMED(OPERATOR_NAME, _blocks_, 2);

static const char tfold_source[] = {
#include OPERATOR_TEXT
};

const tfold_operator_desc_t TFOLD_NAMED(OPERATOR_NAME, _operator, ) = {
    .name = OPERATOR_LABEL,
    .source = tfold_source,
    .blocks[0] = &TFOLD_NAMED(OPERATOR_NAME, _blocks_, 0),
#if LEVEL_COUNT == 3
    .blocks[1] = &TFOLD_NAMED(OPERATOR_NAME, _blocks_, 1),
    .blocks[2] = &TFOLD_NAMED(OPERATOR_NAME, _blocks_, 2),
#endif
    .input_count = INPUT_COUNT,
    .input_types = {INPUT_TYPE_0, INPUT_TYPE_1, INPUT_TYPE_2, INPUT_TYPE_3},
    .has_map = HAS_MAP,
    .has_fold = HAS_FOLD,
    .value_type = VALUE_TYPE,
    .acc = TFOLD_LAYOUT(acc_t),
#if HAS_FINALIZE
    .result = TFOLD_LAYOUT(result_t),
#endif
#if HAS_PARAMS
    .params = TFOLD_LAYOUT(params_t),
#endif
};

#endif
