/* Variance, standard deviation and logsumexp. */
#include "cpu/kernels/prelude.h"

#define TF_FOLD_IS_ARG 0
#define TF_SCATTERS 0
#define TF_GIVES_INTEGERS 0
#define TF_FOLD_FILE "algebra/fold_moments.inc"
#define TF_FOLD_KIND TF_FOLD_MOMENTS

#define TF_NAME moments_f32
#define TF_VAL_NAME f32
#define TF_VARIANTS(X) TF_SQUARED_ELEMENTS(X)
#include "cpu/kernels/instance.inc"

#define TF_NAME moments_f64
#define TF_VAL_NAME f64
#define TF_VARIANTS(X) X(plain, TFOLD_F64, TF_IGNORE_NAN, 0)
#include "cpu/kernels/instance.inc"

#define TF_NAME moments_s64
#define TF_VAL_NAME s64
#include "cpu/kernels/instance.inc"

#define TF_NAME moments_u64
#define TF_VAL_NAME u64
#include "cpu/kernels/instance.inc"

#undef TF_FOLD_FILE
#undef TF_FOLD_KIND
#define TF_FOLD_FILE "algebra/fold_logsumexp.inc"
#define TF_FOLD_KIND TF_FOLD_LOGSUMEXP

#define TF_NAME logsumexp_f32
#define TF_VAL_NAME f32
#define TF_VARIANTS(X)                                                                             \
    TF_F32_ELEMENTS(X, plain, TF_IGNORE_NAN, 0)                                                    \
    X(plain_s8, TFOLD_S8, TF_IGNORE_NAN, 0) X(plain_u8, TFOLD_U8, TF_IGNORE_NAN, 0)
#include "cpu/kernels/instance.inc"

#define TF_NAME logsumexp_f64
#define TF_VAL_NAME f64
#define TF_VARIANTS(X) X(plain, TFOLD_F64, TF_IGNORE_NAN, 0)
#include "cpu/kernels/instance.inc"

const tf_fold_kernels_t *const TF_ISA(tf_statistics)[] = {
    &moments_f32, &moments_f64, &moments_s64, &moments_u64, &logsumexp_f32, &logsumexp_f64, NULL};
