/* Float sums, means and L1 norms. */
#include "cpu/kernels/prelude.h"

#define TF_FOLD_IS_ARG 0
#define TF_SCATTERS 1
#define TF_GIVES_INTEGERS 0
#define FLAGS (TF_IGNORE_NAN | TF_MAGNITUDE)
#define TF_FOLD_FILE "algebra/fold_sum.inc"
#define TF_FOLD_KIND TF_FOLD_SUM

#define TF_NAME sum_f32
#define TF_VAL_NAME f32
#define TF_VARIANTS(X)                                                                             \
    TF_F32_ELEMENTS(X, plain, FLAGS, 0) TF_F32_ELEMENTS(X, magnitude, FLAGS, TF_MAGNITUDE)
#include "cpu/kernels/instance.inc"

#define TF_NAME sum_f64
#define TF_VAL_NAME f64
#define TF_VARIANTS(X)                                                                             \
    X(plain, TFOLD_F64, FLAGS, 0)                                                                  \
    X(from_f32, TFOLD_F32, FLAGS, 0) X(magnitude, TFOLD_F64, FLAGS, TF_MAGNITUDE)
#include "cpu/kernels/instance.inc"

#define TF_NAME counted_sum_f32
#define TF_VAL_NAME f32
#define TF_COUNTED 1
#include "cpu/kernels/instance.inc"

#define TF_NAME counted_sum_f64
#define TF_VAL_NAME f64
#define TF_COUNTED 1
#include "cpu/kernels/instance.inc"

#define TF_NAME compensated_sum
#define TF_VAL_NAME f64
#define TF_COMPENSATED 1
#include "cpu/kernels/instance.inc"

#define TF_NAME counted_compensated_sum
#define TF_VAL_NAME f64
#define TF_COUNTED 1
#define TF_COMPENSATED 1
#include "cpu/kernels/instance.inc"

const tf_fold_kernels_t *const TF_ISA(tf_float_sums)[] = {&sum_f32,
                                                          &sum_f64,
                                                          &counted_sum_f32,
                                                          &counted_sum_f64,
                                                          &compensated_sum,
                                                          &counted_compensated_sum,
                                                          NULL};
