/* Exact sums and means of integers, by the bits of their accumulator. */
#include "cpu/kernels/prelude.h"

#define TF_FOLD_IS_ARG 0
#define TF_SCATTERS 1
#define TF_GIVES_INTEGERS 1
#define S32_VARIANTS(X)                                                                            \
    TF_NARROW_ELEMENTS(X, from, TF_NARROW, TF_NARROW)                                              \
    X(from_boolean, TFOLD_BOOLEAN, TF_NARROW, TF_NARROW) X(plain, TFOLD_S32, TF_NARROW, 0)
#define TF_FOLD_FILE "algebra/fold_integer_sum.inc"
#define TF_FOLD_KIND TF_FOLD_INTEGER_SUM

#define TF_NAME sum32_s32
#define TF_VAL_NAME s32
#define TF_SUM_BITS 32
#define TF_VARIANTS(X) S32_VARIANTS(X)
#include "cpu/kernels/instance.inc"

#define TF_NAME sum64_s32
#define TF_VAL_NAME s32
#define TF_SUM_BITS 64
#define TF_WORD_BITS 64
#define TF_VARIANTS(X) S32_VARIANTS(X)
#include "cpu/kernels/instance.inc"

#define TF_NAME sum64_s64
#define TF_VAL_NAME s64
#define TF_SUM_BITS 64
#define TF_VARIANTS(X) X(from_u32, TFOLD_U32, 0, 0)
#include "cpu/kernels/instance.inc"

#define TF_NAME sum128_s64
#define TF_VAL_NAME s64
#define TF_SUM_BITS 128
#include "cpu/kernels/instance.inc"

#define TF_NAME sum128_u64
#define TF_VAL_NAME u64
#define TF_SUM_BITS 128
#include "cpu/kernels/instance.inc"

const tf_fold_kernels_t *const TF_ISA(tf_integer_sums)[] = {&sum32_s32,  &sum64_s32,  &sum64_s64,
                                                            &sum128_s64, &sum128_u64, NULL};
