/* argmin, argmax and a scatter's winner. */
#include "cpu/kernels/prelude.h"

#define TF_FOLD_IS_ARG 1
#define TF_SCATTERS 1
#define TF_GIVES_INTEGERS 1
#define FLAGS (TF_LOWEST | TF_IGNORE_NAN | TF_LAST_TIE | TF_SIGNED_ZERO | TF_UNORDERED)
#define BOTH_WAYS(X) X(highest, TF_VAL_TYPE, FLAGS, 0) X(lowest, TF_VAL_TYPE, FLAGS, TF_LOWEST)
#define TF_FOLD_FILE "algebra/fold_arg.inc"
#define TF_FOLD_KIND TF_FOLD_ARG

#define TF_NAME arg_f32
#define TF_VAL_NAME f32
#define TF_VARIANTS(X)                                                                             \
    TF_F32_ELEMENTS(X, highest, FLAGS, 0) TF_F32_ELEMENTS(X, lowest, FLAGS, TF_LOWEST)
#include "cpu/kernels/instance.inc"

#define TF_NAME arg_s32
#define TF_VAL_NAME s32
#define TF_VARIANTS(X)                                                                             \
    BOTH_WAYS(X)                                                                                   \
    TF_NARROW_ELEMENTS(X, highest, FLAGS, 0) TF_NARROW_ELEMENTS(X, lowest, FLAGS, TF_LOWEST)
#include "cpu/kernels/instance.inc"

#define TF_NAME arg_u32
#define TF_VAL_NAME u32
#define TF_VARIANTS(X) BOTH_WAYS(X)
#include "cpu/kernels/instance.inc"

#define TF_NAME arg_f64
#define TF_VAL_NAME f64
#define TF_VARIANTS(X) BOTH_WAYS(X)
#include "cpu/kernels/instance.inc"

#define TF_NAME arg_s64
#define TF_VAL_NAME s64
#define TF_VARIANTS(X) BOTH_WAYS(X)
#include "cpu/kernels/instance.inc"

#define TF_NAME arg_u64
#define TF_VAL_NAME u64
#define TF_VARIANTS(X) BOTH_WAYS(X)
#include "cpu/kernels/instance.inc"

const tf_fold_kernels_t *const TF_ISA(tf_args)[] = {&arg_f32, &arg_s32, &arg_u32, &arg_f64,
                                                    &arg_s64, &arg_u64, NULL};
