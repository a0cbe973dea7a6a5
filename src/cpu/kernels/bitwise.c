/* bit_and, bit_or and bit_xor, which also is a scatter's `sub` of booleans. */
#include "cpu/kernels/prelude.h"

#define TF_FOLD_IS_ARG 0
#define TF_SCATTERS 1
#define TF_GIVES_INTEGERS 1
#define TF_FOLD_FILE "algebra/fold_bits.inc"
#define TF_FOLD_KIND TF_FOLD_BITS

#define TF_NAME bits_u8
#define TF_VAL_NAME u8
#include "cpu/kernels/instance.inc"

#define TF_NAME bits_u16
#define TF_VAL_NAME u16
#include "cpu/kernels/instance.inc"

#define TF_NAME bits_u32
#define TF_VAL_NAME u32
#include "cpu/kernels/instance.inc"

#define TF_NAME bits_u64
#define TF_VAL_NAME u64
#include "cpu/kernels/instance.inc"

const tf_fold_kernels_t *const TF_ISA(tf_bitwise)[] = {&bits_u8, &bits_u16, &bits_u32, &bits_u64,
                                                       NULL};
