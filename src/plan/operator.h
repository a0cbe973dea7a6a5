/* An algorithm with its types and options, as one of the folds of src/algebra. */
#ifndef TF_PLAN_OPERATOR_H
#define TF_PLAN_OPERATOR_H

#include "algebra/flags.h"
#include "common/caps.h"
#include "common/descriptor.h"

/* One for each fold_*.inc. */
typedef enum {
    TF_FOLD_SUM,
    TF_FOLD_INTEGER_SUM,
    TF_FOLD_PRODUCT,
    TF_FOLD_INTEGER_PRODUCT,
    TF_FOLD_EXTREME,
    TF_FOLD_ARG,
    TF_FOLD_BITS,
    TF_FOLD_SQUARES,
    TF_FOLD_POWERS,
    TF_FOLD_MOMENTS,
    TF_FOLD_LOGSUMEXP,
    /* On OpenCL, where a byte leaves time for about five instructions. */
    TF_FOLD_BYTE_ARG,
    TF_FOLD_BYTE_MOMENTS,
    /* On OpenCL, where 64-bit products are slow. */
    TF_FOLD_NARROW_PRODUCT,
    /* A user's fold, and the folds of several parts together. These have no file. */
    TF_FOLD_OWN,
    TF_FOLD_TUPLE,
} tf_fold_t;

typedef struct {
    tf_fold_t fold;
    /* How an element's bits are read: the source's type, or an unsigned one of its size where only
     * being zero matters. */
    tfold_data_type_t element;
    /* TF_VAL_NAME, of 32 or 64 bits; TF_REAL_NAME; TF_POS_NAME. */
    tfold_data_type_t value, real, position;
    /* What post-ops work in. Wide integers make `real` f64, but not this. */
    tfold_data_type_t post;
    /* TF_SUM_BITS and TF_COUNTED. */
    int sum_bits;
    bool counted;
    /* Whether the result, and the optional second one, are stored from their integer form. */
    bool exact, second_exact;
    /* The fields of TF_OPTIONS. */
    unsigned flags;
    uint64_t worst;
    double p, eps, eps_root, correction;
    /* The user's fold, or the map that gives the elements; else NULL. */
    const tfold_operator_t *own;
    /* For TF_FOLD_OWN and TF_FOLD_TUPLE: at least the size of the accumulator. */
    int acc_bytes;
} tf_op_t;

/* Chooses the fold for at most `count` elements an output. A scatter's `update` becomes the
 * maximum of the updates' coordinates, and the engine then fetches that update. */
void tf_op_init(tf_op_t *op, const tf_descriptor_t *desc, int64_t count, const tf_caps_t *caps);

/* "sum", "integer_sum" and so on: the file is fold_NAME.inc. */
const char *tf_fold_name(tf_fold_t fold);
/* The size of acc_t, for these types. */
int tf_op_acc_bytes(const tf_op_t *op);
/* Whether every order of folding gives the same bits. */
bool tf_op_is_order_free(const tf_op_t *op);
/* Whether the result stays the same with more elements whose bits are zero, or with the last few
 * folded once more. */
bool tf_op_ignores_zeros(const tf_op_t *op);
bool tf_op_ignores_repeats(const tf_op_t *op);

#endif
