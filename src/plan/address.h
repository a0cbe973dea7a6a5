/* Addresses: functions from the flat index of a loop nest to an offset in one tensor.
 *
 * Over loops of extents e0, e1, ... and strides s0, s1, ..., the offset of index x is
 *     s0 * x + (s1 - e0 * s0) * (x / e0) + (s2 - e1 * s1) * (x / (e0 * e1)) + ...
 * so an address is a sum of steps, factor * (x / divisor), and loops that are contiguous in this
 * tensor cost no step at all. Where the loops do not line up with a tensor's blocks, steps first
 * gather the coordinate along the blocked axis, and further steps divide that. Arithmetic wraps.
 */
#ifndef TF_PLAN_ADDRESS_H
#define TF_PLAN_ADDRESS_H

#include "common/memory_desc.h"

/* Axes, their inner blocks, and the splits that a plan adds. */
#define TF_MAX_LOOPS (TFOLD_MAX_NDIMS + TFOLD_MAX_INNER_BLOCKS + 4)
#define TF_MAX_STEPS (2 * TF_MAX_LOOPS + 6 * TFOLD_MAX_INNER_BLOCKS)

typedef struct {
    int64_t extent;
    /* A step moves the coordinate along `axis` by `weight`. A loop of negative weight runs
     * backwards, so that its last step adds 0. An axis of -1 moves no coordinate. */
    int64_t weight;
    int axis;
    /* Reductions only: whether the loop is reduced, and what a step adds to the source's offset
     * and to the logical position. */
    bool reduced;
    int64_t stride, position;
    /* What it adds to the offset of each input. One of them is the source. */
    int64_t input[TFOLD_MAX_INPUTS];
} tf_loop_t;

/* The innermost loop is first. */
typedef struct {
    int count;
    tf_loop_t loop[TF_MAX_LOOPS];
} tf_nest_t;

typedef enum {
    TF_STEP_OFFSET,     /* offset += factor * (x / divisor) */
    TF_STEP_ORIGIN,     /* coordinate = factor */
    TF_STEP_COORDINATE, /* coordinate += factor * (x / divisor) */
    TF_STEP_BLOCK,      /* offset += factor * (coordinate / divisor) */
} tf_step_role_t;

typedef struct {
    int64_t divisor, factor;
    tf_step_role_t role;
} tf_step_t;

/* The offset steps come first, by rising divisor. */
typedef struct {
    int64_t base;
    int count;
    tf_step_t step[TF_MAX_STEPS];
} tf_address_t;

static inline void tf_nest_add(tf_nest_t *nest, tf_loop_t loop) {
    if (loop.extent != 1) nest->loop[nest->count++] = loop;
}

/* Adds a loop over the first `extent` coordinates of an axis. */
static inline void tf_nest_add_axis(tf_nest_t *nest, int axis, int64_t extent) {
    tf_nest_add(nest, (tf_loop_t){.extent = extent, .weight = 1, .axis = axis});
}

int64_t tf_nest_size(const tf_nest_t *nest);

/* base + stride * x. */
void tf_address_linear(tf_address_t *address, int64_t base, int64_t stride);
/* The loops' own `stride` or `position`, from 0. */
void tf_address_of_strides(tf_address_t *address, const tf_nest_t *nest);
void tf_address_of_positions(tf_address_t *address, const tf_nest_t *nest);
void tf_address_of_input(tf_address_t *address, const tf_nest_t *nest, int input);
/* What the loops add to the coordinate along an axis. */
void tf_address_of_coordinate(tf_address_t *address, const tf_nest_t *nest, int axis);
/* The element's offset from element zero. An axis of extent 1 in the layout broadcasts, unless it
 * is padded and `origin` is given. `origin`, which may be NULL, is added to each coordinate. */
void tf_address_of_layout(tf_address_t *address, const tf_nest_t *nest,
                          const tfold_layout_t *layout, const int64_t *origin);

static inline int64_t tf_address_at(const tf_address_t *address, int64_t x) {
    uint64_t offset = (uint64_t)address->base, coordinate = 0;
    for (const tf_step_t *step = address->step; step < address->step + address->count; step++) {
        const uint64_t from = step->role == TF_STEP_BLOCK ? coordinate : (uint64_t)x;
        const uint64_t term =
            (uint64_t)step->factor * (step->divisor == 1 ? from : from / (uint64_t)step->divisor);
        if (step->role == TF_STEP_ORIGIN)
            coordinate = (uint64_t)step->factor;
        else
            *(step->role == TF_STEP_COORDINATE ? &coordinate : &offset) += term;
    }
    return (int64_t)offset;
}

/* Between multiples of this length the offset moves by tf_address_stride() with each index. It is
 * INT64_MAX for an address that is linear throughout. */
int64_t tf_address_run(const tf_address_t *address);
int64_t tf_address_stride(const tf_address_t *address);
/* Whether each `length` indices from a multiple of `length` lie side by side, from an offset that
 * is a multiple of `length` too. */
bool tf_address_holds_vectors(const tf_address_t *address, int64_t length);

#endif
