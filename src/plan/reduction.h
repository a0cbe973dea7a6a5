/* A reduction as a loop nest over its source, in which layouts and blocks have dissolved. */
#ifndef TF_PLAN_REDUCTION_H
#define TF_PLAN_REDUCTION_H

#include "plan/address.h"
#include "plan/operator.h"

/* A padded axis, or a loop that a plan has split unevenly: only coordinates below `extent` exist.
 */
typedef struct {
    int axis;
    int64_t extent;
} tf_limit_t;

#define TF_MAX_LIMITS (TFOLD_MAX_INNER_BLOCKS + 1)

typedef struct {
    int count;
    tf_limit_t limit[TF_MAX_LIMITS];
} tf_limits_t;

typedef struct {
    /* The one part's operator, or the tuple of all. */
    tf_op_t op;
    int part_count, input_count;
    tf_op_t part[TFOLD_MAX_PARTS];
    /* Of the widest input. */
    int element_bytes;
    /* By rising stride, none negative, and broadcast loops last. Reduced loops are merged where
     * they are contiguous (in position too, for an arg reduction) and have no limit; the axis of a
     * merged loop is -1. If `count` is 0, the only reduced loop has extent 0. */
    tf_nest_t nest;
    /* The source offset and the logical position at index 0. */
    int64_t src_base, position_base, input_base[TFOLD_MAX_INPUTS];
    /* Elements that each output folds, padding aside. */
    int64_t count;
    /* The source's padding. On kept axes it may be read and folded, but has no output. */
    tf_limits_t reduced_limits, kept_limits;
    /* TFOLD_ARG_DST_VALUE, TFOLD_ARG_DST_MEAN or -1. */
    int second_output;
    /* The first word of each record of a partial result: the version, then the operator. */
    uint64_t record_signature;
} tf_reduction_t;

void tf_reduction_init(tf_reduction_t *problem, const tf_descriptor_t *desc, const tf_caps_t *caps);

/* The layout of a partial result's first words, in words. */
void tf_records_layout(tfold_layout_t *layout, const tf_descriptor_t *desc);
/* The same loop, `factor` steps at a time. */
tf_loop_t tf_loop_scaled(tf_loop_t loop, int64_t factor);
/* The loops that are reduced, or kept, in their order. */
void tf_nest_select(tf_nest_t *selected, const tf_nest_t *nest, bool reduced);
/* Whether the logical position rises with the flat index of these loops. */
bool tf_nest_positions_rise(const tf_nest_t *nest);

#endif
