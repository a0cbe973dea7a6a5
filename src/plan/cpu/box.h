/* Boxes: parts of a reduction's loop nest that hold no padding, so that no kernel needs a mask. */
#ifndef TF_PLAN_CPU_BOX_H
#define TF_PLAN_CPU_BOX_H

#include "plan/reduction.h"

/* Each inner block at most doubles their number. */
#define TF_MAX_BOXES (1 << TFOLD_MAX_INNER_BLOCKS)

typedef struct {
    tf_nest_t nest;
    /* The source offset, the logical position and the coordinates at index 0. */
    int64_t offset, position, origin[TFOLD_MAX_NDIMS];
} tf_box_t;

/* The whole problem, padding included. */
void tf_box_of_problem(tf_box_t *box, const tf_reduction_t *problem);
/* Cuts `whole` into the boxes that lie within the limits, and gives their number. */
int tf_box_split(tf_box_t *boxes, const tf_box_t *whole, const tf_limits_t *limits);

/* A box as the strategies see it, from the inside out. */
typedef struct {
    /* The innermost loops, as far as they are kept and contiguous, or an extent of 1. */
    tf_loop_t inner;
    /* The innermost reduced loop, or an extent of 1. */
    tf_loop_t near;
    /* The other reduced loops, and the other kept ones. */
    tf_nest_t far, groups;
    int64_t element_bytes;
    /* Whether `inner` is reduced after all. It is then a short loop that only its positions keep
     * apart from `near`. */
    bool folds_inner;
} tf_shape_t;

void tf_shape_init(tf_shape_t *shape, const tf_box_t *box, const tf_reduction_t *problem);

/* Whether `inner` and `near` together cover one stretch of memory. */
static inline bool tf_shape_is_flat(const tf_shape_t *shape) {
    return shape->inner.stride == 1 && shape->near.stride == shape->inner.extent;
}

#endif
