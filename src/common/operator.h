/* A user's operator. It never changes, so its address stands for it in cache keys. */
#ifndef TF_COMMON_OPERATOR_H
#define TF_COMMON_OPERATOR_H

#include <stdatomic.h>
#include <stdbool.h>

#include "tfold/tfold_operator.h"

struct tfold_operator {
    atomic_long references;
    /* Its texts point into `texts`. */
    tfold_operator_desc_t desc;
    char texts[];
};

/* Accepts NULL. */
static inline tfold_operator_t *tf_operator_retain(tfold_operator_t *op) {
    if (op) op->references++;
    return op;
}

static inline bool tf_operator_folds(const tfold_operator_t *op) { return op && op->desc.has_fold; }

/* What an own fold stores for each output. */
static inline size_t tf_operator_result_bytes(const tfold_operator_t *op) {
    return op->desc.result.size ? op->desc.result.size : op->desc.acc.size;
}

#endif
