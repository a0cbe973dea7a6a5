/* Norms with a finite p above 1. */
#include "cpu/kernels/prelude.h"

#define TF_FOLD_IS_ARG 0
#define TF_SCATTERS 0
#define TF_GIVES_INTEGERS 0
#define TF_FOLD_FILE "algebra/fold_squares.inc"
#define TF_FOLD_KIND TF_FOLD_SQUARES

#define TF_NAME squares_f32
#define TF_VAL_NAME f32
#define TF_VARIANTS(X) TF_SQUARED_ELEMENTS(X)
#include "cpu/kernels/instance.inc"

#define TF_NAME squares_f64
#define TF_VAL_NAME f64
#define TF_VARIANTS(X) X(plain, TFOLD_F64, TF_IGNORE_NAN, 0)
#include "cpu/kernels/instance.inc"

#undef TF_FOLD_FILE
#undef TF_FOLD_KIND
#define TF_FOLD_FILE "algebra/fold_powers.inc"
#define TF_FOLD_KIND TF_FOLD_POWERS

#define TF_NAME powers_f32
#define TF_VAL_NAME f32
#include "cpu/kernels/instance.inc"

#define TF_NAME powers_f64
#define TF_VAL_NAME f64
#include "cpu/kernels/instance.inc"

const tf_fold_kernels_t *const TF_ISA(tf_norms)[] = {&squares_f32, &squares_f64, &powers_f32,
                                                     &powers_f64, NULL};
