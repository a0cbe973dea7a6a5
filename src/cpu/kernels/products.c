/* Products of floats, and exact ones of integers. */
#include "cpu/kernels/prelude.h"

#define TF_FOLD_IS_ARG 0
#define TF_SCATTERS 1
#define TF_GIVES_INTEGERS 1
#define TF_FOLD_FILE "algebra/fold_product.inc"
#define TF_FOLD_KIND TF_FOLD_PRODUCT

#define TF_NAME product_f32
#define TF_VAL_NAME f32
#define TF_VARIANTS(X) TF_F32_ELEMENTS(X, plain, TF_IGNORE_NAN, 0)
#include "cpu/kernels/instance.inc"

#define TF_NAME product_f64
#define TF_VAL_NAME f64
#define TF_VARIANTS(X) X(plain, TFOLD_F64, TF_IGNORE_NAN, 0)
#include "cpu/kernels/instance.inc"

#undef TF_FOLD_FILE
#undef TF_FOLD_KIND
#define TF_FOLD_FILE "algebra/fold_integer_product.inc"
#define TF_FOLD_KIND TF_FOLD_INTEGER_PRODUCT

#define TF_NAME product_s32
#define TF_VAL_NAME s32
#define TF_WORD_BITS 64
#define TF_VARIANTS(X) X(narrow, TFOLD_S32, TF_NARROW, TF_NARROW)
#include "cpu/kernels/instance.inc"

#define TF_NAME product_s64
#define TF_VAL_NAME s64
#include "cpu/kernels/instance.inc"

#define TF_NAME product_u64
#define TF_VAL_NAME u64
#include "cpu/kernels/instance.inc"

const tf_fold_kernels_t *const TF_ISA(tf_products)[] = {&product_f32, &product_f64, &product_s32,
                                                        &product_s64, &product_u64, NULL};
