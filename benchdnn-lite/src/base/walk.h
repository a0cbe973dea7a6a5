/* From logical positions to element offsets. A set of axes is a bit mask, and a position within
 * it is row-major. Offsets add up across axes, in blocked layouts too. */
#ifndef BD_WALK_H
#define BD_WALK_H

#include <stdbool.h>

#include "tfold/tfold.h"

enum { BD_ALL_AXES = (1 << TFOLD_MAX_NDIMS) - 1, BD_BATCH = 512 };

int64_t bd_count(const tfold_layout_t *layout, unsigned axes);
/* Sets the coordinates of `axes`, and leaves the others. */
void bd_unravel(const tfold_layout_t *layout, unsigned axes, int64_t position, int64_t *coords);
int64_t bd_ravel(const tfold_layout_t *layout, const int64_t *coords);
/* An axis of extent 1 broadcasts. */
int64_t bd_offset(const tfold_layout_t *layout, const int64_t *coords);
int64_t bd_offset_of_position(const tfold_layout_t *layout, unsigned axes, int64_t position);

/* An odometer over some axes. It divides only when it steps to another block. */
typedef struct {
    const tfold_layout_t *layout;
    int axis_count, axes[TFOLD_MAX_NDIMS];
    int64_t coords[TFOLD_MAX_NDIMS], shares[TFOLD_MAX_NDIMS];
    int64_t offset;
    /* Along the last axis, offsets rise by `step` to the end of a `block` (0: of the axis). */
    int64_t step, block;
} bd_walk_t;

void bd_walk_start(bd_walk_t *walk, const tfold_layout_t *layout, unsigned axes, int64_t base,
                   int64_t position);
void bd_walk_take(bd_walk_t *walk, int count, int64_t *offsets);

/* Up to BD_BATCH neighbours of one line. */
typedef struct {
    int64_t line, first;
    int count;
    int64_t offsets[BD_BATCH];
} bd_batch_t;

typedef void bd_visitor_t(void *context, const bd_batch_t *batch);

/* Visits every element once. A line runs along `axes`, and the other axes number the lines. */
void bd_visit(const tfold_layout_t *layout, unsigned axes, bool in_parallel, bd_visitor_t *visitor,
              void *context);

#endif
