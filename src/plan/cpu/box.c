#include "plan/cpu/box.h"

#include "plan/cpu/tuning.h"

void tf_box_of_problem(tf_box_t *box, const tf_reduction_t *problem) {
    *box = (tf_box_t){
        .nest = problem->nest, .offset = problem->src_base, .position = problem->position_base};
}

static tf_loop_t *heaviest_loop(tf_nest_t *nest, int axis) {
    tf_loop_t *heaviest = NULL;
    for (tf_loop_t *loop = nest->loop; loop < nest->loop + nest->count; loop++)
        if (loop->axis == axis && loop->extent > 1 &&
            (!heaviest || loop->weight > heaviest->weight))
            heaviest = loop;
    return heaviest;
}

/* The limit is a number whose digits are the axis's loops: each digit that is not 0 gives a box. */
static int split_from(tf_box_t *boxes, tf_box_t rest, const tf_limits_t *limits, int first) {
    if (first == limits->count) {
        *boxes = rest;
        return 1;
    }
    const tf_limit_t limit = limits->limit[first];
    int count = 0;
    for (tf_loop_t *loop; (loop = heaviest_loop(&rest.nest, limit.axis)); loop->extent = 1) {
        loop->extent = (limit.extent - rest.origin[limit.axis]) / loop->weight;
        if (loop->extent > 0) count += split_from(boxes + count, rest, limits, first + 1);
        rest.origin[limit.axis] += loop->extent * loop->weight;
        rest.offset += loop->extent * loop->stride;
        rest.position += loop->extent * loop->position;
    }
    return count;
}

int tf_box_split(tf_box_t *boxes, const tf_box_t *whole, const tf_limits_t *limits) {
    return split_from(boxes, *whole, limits, 0);
}

static bool continues(const tf_loop_t *inner, const tf_loop_t *outer) {
    for (int i = 0; i < TFOLD_MAX_INPUTS; i++)
        if (outer->input[i] != inner->extent * inner->input[i]) return false;
    return outer->stride == inner->extent * inner->stride &&
           outer->position == inner->extent * inner->position;
}

/* As the channels of an image in an argmax over all of it. */
static bool can_fold_inner(const tf_shape_t *shape) {
    return shape->inner.extent == 1 && shape->near.stride == 1 &&
           shape->near.extent < TF_CPU_MAX_FLAT_LANES / 4 && shape->far.count > 0 &&
           shape->far.loop[0].stride == shape->near.extent &&
           shape->near.extent * shape->far.loop[0].extent >= 4 * TF_CPU_MAX_FLAT_LANES;
}

void tf_shape_init(tf_shape_t *shape, const tf_box_t *box, const tf_reduction_t *problem) {
    shape->inner = shape->near = (tf_loop_t){.extent = 1, .stride = 1};
    shape->far.count = shape->groups.count = 0;
    shape->element_bytes = problem->element_bytes;
    for (int i = 0; i < box->nest.count; i++) {
        const tf_loop_t *loop = &box->nest.loop[i];
        if (loop->extent == 1) continue;
        tf_loop_t *first = loop->reduced ? &shape->near : &shape->inner;
        tf_nest_t *others = loop->reduced ? &shape->far : &shape->groups;
        const bool open = others->count == 0 && (loop->reduced || shape->near.extent == 1);
        if (open && first->extent == 1)
            *first = *loop;
        else if (open && continues(first, loop))
            first->extent *= loop->extent;
        else
            tf_nest_add(others, *loop);
    }
    shape->folds_inner = !problem->op.own && can_fold_inner(shape);
    if (!shape->folds_inner) return;
    shape->inner = shape->near;
    shape->near = shape->far.loop[0];
    shape->far.count--;
    for (int i = 0; i < shape->far.count; i++) shape->far.loop[i] = shape->far.loop[i + 1];
}
