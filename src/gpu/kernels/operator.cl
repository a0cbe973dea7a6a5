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

TF_INLINE TF_VAL value_of(ulong bits) { return op_decode(bits, ELEMENT_TYPE); }

TF_INLINE TF_VAL packet_value(const packet_t *packet, int i) {
#if TF_PTX && TF_VAL_BITS == 32 && (ELEMENT_TYPE == TFOLD_S8 || ELEMENT_TYPE == TFOLD_U8)
    /* Bytes leave time for five instructions each. One pick extends the sign, or makes the byte the
     * low bits of 2^23, which spares the slow conversion unit. */
    const uint word = packet->word[i / 4], byte = i % 4, sign = ELEMENT_TYPE == TFOLD_S8 ? 0x80 : 0;
#if TF_VAL_IS_FLOAT
    return as_float(pick_bytes(word ^ sign * 0x01010101U, as_uint(0x1p23F), 0x7440 | byte)) -
           (0x1p23F + sign);
#else
    return (TF_VAL)pick_bytes(word, 0, sign ? 0x8880 + 0x1111 * byte : 0x4440 | byte);
#endif
#else
    return value_of(packet_get(packet, i, ELEMENT_BYTES));
#endif
}

#endif
