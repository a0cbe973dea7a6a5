/* The operator of a kernel, under the names op_identity(), op_merge() and so on: its one part, or
 * the tuple of several.
 *
 * Constants  PARTS, INPUTS   how many there are of each
 *            OPERATOR_PARTS  for each part, the constants of part.cl and the files that it needs
 *            PLANNED_BYTES   the room that the plan left for an accumulator
 */
#ifndef TF_KERNELS_OPERATOR_CL
#define TF_KERNELS_OPERATOR_CL

#include "algebra/algebra.h"
#include "gpu/kernels/packets.cl"

#define REAL(i) TF_R(tf_from_bits)((TF_REAL_UNSIGNED)WIDE(i))

/* A vector of each input. */
typedef struct {
    packet_t input[INPUTS ? INPUTS : 1];
} step_t;

/* Element j is lane `lane + j % each` of step j / each. Only the positions are no constants. */
typedef struct {
    const step_t *step;
    const index_t *position;
    int count, lane, each;
} block_t;

#include OPERATOR_PARTS
#if PARTS > 1
#include "gpu/kernels/tuple.cl"
#endif

typedef op_acc_t acc_t;
typedef op_options_t options_t;
typedef char acc_has_planned_size
    [sizeof(acc_t) == PLANNED_BYTES || (PARTS > 1 && sizeof(acc_t) < PLANNED_BYTES) ? 1 : -1];

/* An accumulator as words, to move it whatever it holds. */
#define ACC_WORDS ((int)sizeof(acc_t) / 4)
typedef union {
    acc_t acc;
    uint word[ACC_WORDS];
} acc_words_t;

#if TF_PTX
TF_INLINE acc_t acc_from_above(acc_t acc, uint distance) {
    acc_words_t moved = {acc};
    TF_UNROLL for (int i = 0; i < ACC_WORDS; i++) {
        moved.word[i] = shuffle_down(moved.word[i], distance);
    }
    return moved.acc;
}
#endif

#endif
