/* min, max, any, all and the infinity norm. */
#include "cpu/kernels/prelude.h"

#define TF_FOLD_IS_ARG 0
#define TF_SCATTERS 1
#define TF_GIVES_INTEGERS 1
#define TF_FOLD_FILE "algebra/fold_extreme.inc"
#define TF_FOLD_KIND TF_FOLD_EXTREME

#define TF_NAME extreme_f32
#define TF_VAL_NAME f32
#define TF_VARIANTS(X)                                                                             \
    TF_F32_ELEMENTS(X, plain, TF_MAGNITUDE, 0)                                                     \
    TF_F32_ELEMENTS(X, magnitude, TF_MAGNITUDE, TF_MAGNITUDE)
#include "cpu/kernels/instance.inc"

#define TF_NAME extreme_f64
#define TF_VAL_NAME f64
#define TF_VARIANTS(X) X(plain, TFOLD_F64, TF_MAGNITUDE, 0)
#include "cpu/kernels/instance.inc"

#define TF_NAME extreme_s8
#define TF_VAL_NAME s8
#include "cpu/kernels/instance.inc"

#define TF_NAME extreme_u8
#define TF_VAL_NAME u8
#include "cpu/kernels/instance.inc"

#define TF_NAME extreme_s16
#define TF_VAL_NAME s16
#include "cpu/kernels/instance.inc"

#define TF_NAME extreme_u16
#define TF_VAL_NAME u16
#include "cpu/kernels/instance.inc"

#define TF_NAME extreme_s32
#define TF_VAL_NAME s32
#define TF_VARIANTS(X) TF_NARROW_ELEMENTS(X, from, 0, 0)
#include "cpu/kernels/instance.inc"

#define TF_NAME extreme_u32
#define TF_VAL_NAME u32
#include "cpu/kernels/instance.inc"

#define TF_NAME extreme_s64
#define TF_VAL_NAME s64
#include "cpu/kernels/instance.inc"

#define TF_NAME extreme_u64
#define TF_VAL_NAME u64
#include "cpu/kernels/instance.inc"

const tf_fold_kernels_t *const TF_ISA(tf_extremes)[] = {
    &extreme_f32, &extreme_f64, &extreme_s8,  &extreme_u8,  &extreme_s16, &extreme_u16,
    &extreme_s32, &extreme_u32, &extreme_s64, &extreme_u64, NULL};
