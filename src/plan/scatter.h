/* A scatter of either kind, in one form.
 *
 * There are `batches` independent scatters, along whose axes the indices vary. Each has `length`
 * indices (or tuples) into `targets` places, and each index moves a slice of `width` elements.
 * An entry is one index of one batch, and a key is one target of one batch:
 *     entry = batch * length + along    key = batch * targets + target
 * or, with `batch_inner`, so that neighbours in the indices have neighbouring numbers,
 *     entry = along * batches + batch   key = target * batches + batch
 */
#ifndef TF_PLAN_SCATTER_H
#define TF_PLAN_SCATTER_H

#include "plan/address.h"
#include "plan/operator.h"

/* An element's offset is the sum of the three. `along` takes a target in a tensor of the
 * destination's shape. In the indices, `slice` takes the number of a coordinate in its tuple. */
typedef struct {
    tf_address_t batch, along, slice;
} tf_operand_t;

/* The tensors that have a tf_operand_t are the arguments below this. */
#define TF_SCATTER_OPERANDS (TFOLD_ARG_DST_WINNER + 1)

typedef struct {
    tf_op_t op;
    int64_t batches, length, targets, width;
    int64_t entries, keys;
    bool batch_inner;
    /* Coordinates in an index, and their extents. The target is their row-major number. */
    int tuple;
    int64_t bound[TFOLD_MAX_NDIMS];
    /* False where the updates are smaller than the destination off the axis. */
    bool covers_dst;
    /* `update`: the result is the bits of the update with the highest `along`. */
    bool fetches;
    /* The old value is folded in; without a source it is 0. */
    bool with_old;
    /* The bits written where nothing lands and there is no source. */
    uint64_t blank;
    /* By TFOLD_ARG_ value, for those that the descriptor has. */
    tf_operand_t operand[TF_SCATTER_OPERANDS];
    /* An index's row-major position in the indices, for reports. */
    tf_operand_t position;
} tf_scatter_t;

void tf_scatter_init(tf_scatter_t *problem, const tf_descriptor_t *desc, const tf_caps_t *caps);

/* The extent that the index at a row-major position of the indices must lie within. */
static inline int64_t tf_scatter_bound_at(const tf_scatter_t *problem, int64_t position) {
    return problem->bound[position % problem->tuple];
}

#endif
