#include "plan/address.h"

#include "common/numbers.h"

int64_t tf_nest_size(const tf_nest_t *nest) {
    int64_t size = 1;
    for (int i = 0; i < nest->count; i++) size *= nest->loop[i].extent;
    return size;
}

static void add_step(tf_address_t *address, tf_step_role_t role, int64_t divisor, int64_t factor) {
    if (factor != 0 || role == TF_STEP_ORIGIN)
        address->step[address->count++] = (tf_step_t){divisor, factor, role};
}

static int64_t carry_factor(int64_t stride, int64_t inner_extent, int64_t inner_stride) {
    return (int64_t)((uint64_t)stride - (uint64_t)inner_extent * (uint64_t)inner_stride);
}

static void add_loops(tf_address_t *address, tf_step_role_t role, const tf_nest_t *nest,
                      const int64_t *strides) {
    int64_t divisor = 1;
    for (int i = 0; i < nest->count && divisor > 0; divisor *= nest->loop[i++].extent)
        add_step(address, role, divisor,
                 i ? carry_factor(strides[i], nest->loop[i - 1].extent, strides[i - 1])
                   : strides[0]);
}

static void set_loops(tf_address_t *address, int64_t base, const tf_nest_t *nest,
                      const int64_t *strides) {
    address->base = base;
    address->count = 0;
    add_loops(address, TF_STEP_OFFSET, nest, strides);
}

void tf_address_linear(tf_address_t *address, int64_t base, int64_t stride) {
    address->base = base;
    address->count = 0;
    add_step(address, TF_STEP_OFFSET, 1, stride);
}

void tf_address_of_strides(tf_address_t *address, const tf_nest_t *nest) {
    int64_t strides[TF_MAX_LOOPS];
    for (int i = 0; i < nest->count; i++) strides[i] = nest->loop[i].stride;
    set_loops(address, 0, nest, strides);
}

void tf_address_of_positions(tf_address_t *address, const tf_nest_t *nest) {
    int64_t strides[TF_MAX_LOOPS];
    for (int i = 0; i < nest->count; i++) strides[i] = nest->loop[i].position;
    set_loops(address, 0, nest, strides);
}

void tf_address_of_input(tf_address_t *address, const tf_nest_t *nest, int input) {
    int64_t strides[TF_MAX_LOOPS];
    for (int i = 0; i < nest->count; i++) strides[i] = nest->loop[i].input[input];
    set_loops(address, 0, nest, strides);
}

/* Gives each loop's weight along the axis, and the coordinate at index 0. */
static int64_t weights_along(const tf_nest_t *nest, int axis, int64_t *weights) {
    int64_t first = 0;
    for (int i = 0; i < nest->count; i++) {
        weights[i] = nest->loop[i].axis == axis ? nest->loop[i].weight : 0;
        first -= tf_min(weights[i], 0) * (nest->loop[i].extent - 1);
    }
    return first;
}

void tf_address_of_coordinate(tf_address_t *address, const tf_nest_t *nest, int axis) {
    int64_t weights[TF_MAX_LOOPS];
    const int64_t first = weights_along(nest, axis, weights);
    set_loops(address, first, nest, weights);
}

/* Whether no sum of steps carries from one block into the next, so that each loop has a stride. */
static bool lines_up(const tf_nest_t *nest, const int64_t *weights, int64_t first,
                     const tfold_layout_t *layout, int axis) {
    int64_t boundary = 1;
    for (int block = layout->inner_block_count - 1; block >= 0; block--) {
        if (layout->inner_block_axes[block] != axis) continue;
        boundary *= layout->inner_blocks[block];
        int64_t within = first % boundary;
        for (int i = 0; i < nest->count; i++) {
            if (weights[i] < 0) return false;
            within += weights[i] % boundary * (nest->loop[i].extent - 1);
        }
        if (within >= boundary) return false;
    }
    return true;
}

static void add_blocks(tf_address_t *address, const tfold_layout_t *layout, int axis) {
    int64_t divisor = 1, stride = 1, inner_extent = 0, inner_stride = 0;
    for (int block = layout->inner_block_count - 1; block >= 0; block--) {
        if (layout->inner_block_axes[block] == axis) {
            add_step(address, TF_STEP_BLOCK, divisor,
                     carry_factor(stride, inner_extent, inner_stride));
            inner_extent = layout->inner_blocks[block];
            inner_stride = stride;
            divisor *= inner_extent;
        }
        stride *= layout->inner_blocks[block];
    }
    add_step(address, TF_STEP_BLOCK, divisor,
             carry_factor(layout->strides[axis], inner_extent, inner_stride));
}

void tf_address_of_layout(tf_address_t *address, const tf_nest_t *nest,
                          const tfold_layout_t *layout, const int64_t *origin) {
    int64_t strides[TF_MAX_LOOPS] = {0}, weights[TF_MAX_LOOPS], base = 0;
    unsigned gathered = 0;
    for (int axis = 0; axis < layout->ndims; axis++) {
        if ((origin ? layout->padded_dims : layout->dims)[axis] == 1) continue;
        const int64_t first = weights_along(nest, axis, weights) + (origin ? origin[axis] : 0);
        if (!lines_up(nest, weights, first, layout, axis)) {
            gathered |= 1U << axis;
            continue;
        }
        base += tf_layout_offset(layout, axis, first);
        for (int i = 0; i < nest->count; i++)
            if (weights[i]) strides[i] = tf_layout_offset(layout, axis, weights[i]);
    }
    set_loops(address, base, nest, strides);
    for (int axis = 0; axis < layout->ndims; axis++) {
        if (!(gathered >> axis & 1U)) continue;
        const int64_t first = weights_along(nest, axis, weights) + (origin ? origin[axis] : 0);
        add_step(address, TF_STEP_ORIGIN, 1, first);
        add_loops(address, TF_STEP_COORDINATE, nest, weights);
        add_blocks(address, layout, axis);
    }
}

int64_t tf_address_run(const tf_address_t *address) {
    int64_t run = INT64_MAX;
    for (const tf_step_t *step = address->step; step < address->step + address->count; step++)
        if (step->divisor > 1 ? step->role != TF_STEP_BLOCK : step->role == TF_STEP_COORDINATE)
            run = tf_min(run, step->divisor);
    return run;
}

int64_t tf_address_stride(const tf_address_t *address) {
    const tf_step_t *first = address->step;
    return address->count && first->role == TF_STEP_OFFSET && first->divisor == 1 ? first->factor
                                                                                  : 0;
}

bool tf_address_holds_vectors(const tf_address_t *address, int64_t length) {
    if (length == 1) return true;
    if (tf_address_stride(address) != 1 || address->base % length != 0) return false;
    for (const tf_step_t *step = address->step + 1; step < address->step + address->count; step++) {
        const bool moves_offset = step->role == TF_STEP_OFFSET || step->role == TF_STEP_BLOCK;
        const bool divides_index = step->role == TF_STEP_OFFSET || step->role == TF_STEP_COORDINATE;
        if (moves_offset && step->factor % length != 0) return false;
        if (divides_index && step->divisor % length != 0) return false;
    }
    return true;
}
