#include "base/walk.h"

#include "base/parallel.h"

int64_t bd_count(const tfold_layout_t *layout, unsigned axes) {
    /* Unsigned, since the extents of an empty tensor may have any product. */
    uint64_t count = 1;
    for (int axis = 0; axis < layout->ndims; axis++)
        if (axes >> axis & 1) count *= (uint64_t)layout->dims[axis];
    return (int64_t)count;
}

void bd_unravel(const tfold_layout_t *layout, unsigned axes, int64_t position, int64_t *coords) {
    for (int axis = layout->ndims - 1; axis >= 0; axis--) {
        if (!(axes >> axis & 1)) continue;
        int64_t extent = layout->dims[axis];
        int64_t carry = position < extent || extent == 0 ? 0 : position / extent;
        coords[axis] = position - carry * extent;
        position = carry;
    }
}

int64_t bd_ravel(const tfold_layout_t *layout, const int64_t *coords) {
    int64_t position = 0;
    for (int axis = 0; axis < layout->ndims; axis++)
        position = position * layout->dims[axis] + coords[axis];
    return position;
}

static int64_t axis_share(const tfold_layout_t *layout, int axis, int64_t coord) {
    int64_t within_tile = 0, step = 1;
    for (int block = layout->inner_block_count - 1; block >= 0; block--) {
        if (layout->inner_block_axes[block] == axis) {
            within_tile += coord % layout->inner_blocks[block] * step;
            coord /= layout->inner_blocks[block];
        }
        step *= layout->inner_blocks[block];
    }
    return within_tile + coord * layout->strides[axis];
}

int64_t bd_offset(const tfold_layout_t *layout, const int64_t *coords) {
    int64_t offset = 0;
    for (int axis = 0; axis < layout->ndims; axis++)
        if (layout->dims[axis] > 1) offset += axis_share(layout, axis, coords[axis]);
    return offset;
}

int64_t bd_offset_of_position(const tfold_layout_t *layout, unsigned axes, int64_t position) {
    int64_t coords[TFOLD_MAX_NDIMS] = {0};
    bd_unravel(layout, axes, position, coords);
    return bd_offset(layout, coords);
}

void bd_walk_start(bd_walk_t *walk, const tfold_layout_t *layout, unsigned axes, int64_t base,
                   int64_t position) {
    walk->layout = layout;
    walk->axis_count = 0;
    walk->offset = base;
    bd_unravel(layout, axes, position, walk->coords);
    for (int axis = 0; axis < layout->ndims; axis++) {
        if (!(axes >> axis & 1) || layout->dims[axis] <= 1) continue;
        walk->axes[walk->axis_count++] = axis;
        walk->shares[axis] = axis_share(layout, axis, walk->coords[axis]);
        walk->offset += walk->shares[axis];
    }
    if (walk->axis_count == 0) return;
    int last = walk->axes[walk->axis_count - 1];
    walk->step = axis_share(layout, last, 1);
    walk->block = 0;
    for (int block = 0; block < layout->inner_block_count; block++)
        if (layout->inner_block_axes[block] == last) walk->block = layout->inner_blocks[block];
}

static void advance(bd_walk_t *walk, int64_t steps) {
    for (int level = walk->axis_count - 1; level >= 0 && steps; level--) {
        int axis = walk->axes[level];
        walk->coords[axis] += steps;
        steps = walk->coords[axis] == walk->layout->dims[axis];
        if (steps) walk->coords[axis] = 0;
        int64_t share = axis_share(walk->layout, axis, walk->coords[axis]);
        walk->offset += share - walk->shares[axis];
        walk->shares[axis] = share;
    }
}

void bd_walk_take(bd_walk_t *walk, int count, int64_t *offsets) {
    if (walk->axis_count == 0) {
        offsets[0] = walk->offset;
        return;
    }
    int last = walk->axes[walk->axis_count - 1];
    for (int64_t taken = 0; taken < count;) {
        int64_t coord = walk->coords[last], start = walk->offset, step = walk->step;
        int64_t run = bd_min(count - taken, walk->layout->dims[last] - coord);
        if (walk->block) run = bd_min(run, walk->block - coord % walk->block);
        for (int64_t i = 0; i < run; i++) offsets[taken++] = start + i * step;
        advance(walk, run);
    }
}

typedef struct {
    const tfold_layout_t *layout;
    unsigned axes;
    int64_t lines, length;
    bd_visitor_t *visitor;
    void *context;
} visit_t;

/* Consecutive batches belong to neighbouring lines, so that columns share their cache lines. */
static void visit_batches(void *context, int64_t begin, int64_t end) {
    const visit_t *visit = context;
    bd_batch_t batch;
    batch.line = begin % visit->lines;
    batch.first = begin / visit->lines * BD_BATCH;
    for (int64_t number = begin; number < end; number++) {
        bd_walk_t walk;
        int64_t base = bd_offset_of_position(visit->layout, ~visit->axes, batch.line);
        batch.count = (int)bd_min(BD_BATCH, visit->length - batch.first);
        bd_walk_start(&walk, visit->layout, visit->axes, base, batch.first);
        bd_walk_take(&walk, batch.count, batch.offsets);
        visit->visitor(visit->context, &batch);
        if (++batch.line < visit->lines) continue;
        batch.line = 0;
        batch.first += BD_BATCH;
    }
}

void bd_visit(const tfold_layout_t *layout, unsigned axes, bool in_parallel, bd_visitor_t *visitor,
              void *context) {
    if (bd_count(layout, BD_ALL_AXES) == 0) return;
    visit_t visit = {layout,  axes,   bd_count(layout, ~axes), bd_count(layout, axes),
                     visitor, context};
    int64_t batches = visit.lines * ((visit.length + BD_BATCH - 1) / BD_BATCH);
    int64_t grain = in_parallel ? bd_grain_for(bd_min(visit.length, BD_BATCH)) : batches;
    bd_parallel_for(batches, grain, visit_batches, &visit);
}
