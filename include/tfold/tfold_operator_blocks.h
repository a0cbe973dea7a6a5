/**
 * The block loops through which the CPU engine runs a user's operator. tfold_add_operator() writes
 * them; a host that generates operators at run time supplies its own.
 *
 * Accumulators lie in planes, so that loops over lanes vectorise. An acc_t is cut into words of 8
 * bytes if it is aligned to 8, else of 4, and word k of lane l is at `data + k * pitch + l * word`.
 * Each loop touches exactly the lanes that it is given, and many threads call them at once.
 */
#ifndef TFOLD_OPERATOR_BLOCKS_H
#define TFOLD_OPERATOR_BLOCKS_H

#include "tfold/tfold_operator.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    char *data;
    int64_t pitch;
} tfold_planes_t;

/** The element in row r and lane l has `input[i][row[i][r] + l]`, in the types that the map takes,
 * at the position `row_position[r] + lane_position[l]`. */
typedef struct {
    int64_t rows, lanes;
    const void *input[TFOLD_MAX_INPUTS];
    const int64_t *row[TFOLD_MAX_INPUTS];
    const int64_t *row_position, *lane_position;
    const void *params;
} tfold_block_t;

struct tfold_operator_blocks {
    /** For a map alone: writes element r * pitch + l of `values`, and returns whether the map kept
     *  all. If not, it also writes that element of `kept`: 1, or 0 for no contribution. */
    int (*map)(void *values, uint8_t *kept, int64_t pitch, const tfold_block_t *block);

    /** For a fold: folds each lane's rows into its accumulator, or with `fresh` into the identity.
     *  For accuracy, it should fold about eight rows together before it meets the accumulator. */
    void (*fold)(tfold_planes_t acc, int fresh, const tfold_block_t *block);
    /** Folds `from`, which has the same pitch, into `into`. */
    void (*merge)(tfold_planes_t into, const char *from, int64_t lanes);
    /** Writes each lane's result_t, or without a finalize its acc_t, side by side. */
    void (*finish)(void *results, tfold_planes_t acc, int64_t lanes, const int64_t *counts,
                   const void *params);
};

#ifdef __cplusplus
}
#endif

#endif
