/* The one fold of a kernel, under the names op_identity(), op_fold() and so on.
 *
 * Constants  FOLD_FILE and what algebra/algebra.h lists; FOLD_IS_<NAME>
 *            ELEMENT_TYPE, ELEMENT_BYTES  how an element's bits are read
 *            ACC_BYTES                    the size that the plan assumed
 *            FLAGS, WORST
 * Values     COUNT, P, EPS, EPS_ROOT, CORRECTION
 */
#ifndef TF_KERNELS_OPERATOR_CL
#define TF_KERNELS_OPERATOR_CL

#include "algebra/algebra.h"
#include "gpu/kernels/packets.cl"

#define TF_OP(name) op_##name
#define TF_REAL_NAME REAL_NAME
#include "algebra/element.inc"
#include FOLD_FILE

typedef op_acc_t acc_t;
typedef char acc_has_planned_size[sizeof(acc_t) == ACC_BYTES ? 1 : -1];

/* An accumulator as words, to move it whatever it holds. */
#define ACC_WORDS (ACC_BYTES / 4)
typedef union {
    acc_t acc;
    uint word[ACC_WORDS];
} acc_words_t;

#if TF_PTX
TF_INLINE acc_t acc_from_above(acc_t acc, uint distance) {
    acc_words_t moved = {acc};
    TF_UNROLL for (int i = 0; i < ACC_WORDS; i++) moved.word[i] =
        shuffle_down(moved.word[i], distance);
    return moved.acc;
}
#endif

#define REAL(i) TF_R(tf_from_bits)((TF_REAL_UNSIGNED)WIDE(i))

TF_INLINE TF_OPTIONS options_of(const call_t *call) {
    const TF_OPTIONS options = {FLAGS, WORST, COUNT, P, EPS, EPS_ROOT, CORRECTION};
    return options;
}

TF_INLINE TF_VAL value_of(ulong bits) {
#if TF_VAL_IS_FLOAT && TF_VAL_BITS == 32 && ELEMENT_BYTES <= 2
    /* A small integer as the low bits of 2^23 spares the slow conversion unit. */
    const uint bias = (uint)-tf_integer_min(ELEMENT_TYPE);
    if (!tf_type_is_float(ELEMENT_TYPE) && ELEMENT_TYPE != TFOLD_BOOLEAN)
        return as_float((uint)bits ^ (bias | as_uint(0x1p23F))) - (0x1p23F + (float)bias);
#endif
    return op_decode(bits, ELEMENT_TYPE);
}

#endif
