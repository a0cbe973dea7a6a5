#include "plan/reduction.h"

#include "common/numbers.h"

void tf_nest_select(tf_nest_t *selected, const tf_nest_t *nest, bool reduced) {
    selected->count = 0;
    for (int i = 0; i < nest->count; i++)
        if (nest->loop[i].reduced == reduced) tf_nest_add(selected, nest->loop[i]);
}

bool tf_nest_positions_rise(const tf_nest_t *nest) {
    int64_t reach = 0;
    for (int i = 0; i < nest->count; i++) {
        if (nest->loop[i].position <= reach) return false;
        reach += nest->loop[i].position * (nest->loop[i].extent - 1);
    }
    return true;
}

static bool is_inside(const tf_loop_t *a, const tf_loop_t *b) {
    return a->stride != 0 && (b->stride == 0 || a->stride < b->stride);
}

static void insert_loop(tf_reduction_t *problem, tf_loop_t loop) {
    if (loop.extent == 1) return;
    if (loop.stride < 0) {
        problem->src_base += (loop.extent - 1) * loop.stride;
        problem->position_base += (loop.extent - 1) * loop.position;
        loop.stride = -loop.stride;
        loop.weight = -loop.weight;
        loop.position = -loop.position;
    }
    tf_nest_t *nest = &problem->nest;
    int at = nest->count++;
    for (; at > 0 && is_inside(&loop, &nest->loop[at - 1]); at--)
        nest->loop[at] = nest->loop[at - 1];
    nest->loop[at] = loop;
}

/* One loop for each inner block of the axis and one over its tiles, each cut to what holds data. */
static void dissolve_axis(tf_reduction_t *problem, const tfold_layout_t *src, int axis,
                          bool reduced, int64_t position) {
    const int64_t extent = src->dims[axis];
    int64_t weight = 1;
    for (int block = src->inner_block_count - 1; block >= -1 && weight < extent; block--) {
        if (block >= 0 && src->inner_block_axes[block] != axis) continue;
        const int64_t needed = tf_ceil_div(extent, weight);
        const int64_t steps = block >= 0 ? tf_min(src->inner_blocks[block], needed) : needed;
        insert_loop(problem, (tf_loop_t){.extent = steps,
                                         .weight = weight,
                                         .axis = axis,
                                         .reduced = reduced,
                                         .stride = tf_layout_offset(src, axis, weight),
                                         .position = weight * position});
        weight *= steps;
    }
    tf_limits_t *limits = reduced ? &problem->reduced_limits : &problem->kept_limits;
    if (weight > extent) limits->limit[limits->count++] = (tf_limit_t){axis, extent};
}

static bool can_merge(const tf_reduction_t *problem, const tf_loop_t *inner,
                      const tf_loop_t *outer) {
    for (int i = 0; i < problem->reduced_limits.count; i++) {
        const int limited = problem->reduced_limits.limit[i].axis;
        if (inner->axis == limited || outer->axis == limited) return false;
    }
    return inner->reduced && outer->reduced && outer->stride == inner->extent * inner->stride &&
           outer->position == inner->extent * inner->position;
}

static void merge_reduced_loops(tf_reduction_t *problem) {
    tf_nest_t *nest = &problem->nest;
    int count = 0;
    for (int i = 0; i < nest->count; i++) {
        if (count > 0 && can_merge(problem, &nest->loop[count - 1], &nest->loop[i])) {
            nest->loop[count - 1].extent *= nest->loop[i].extent;
            nest->loop[count - 1].axis = -1;
        } else {
            nest->loop[count++] = nest->loop[i];
        }
    }
    nest->count = count;
}

void tf_reduction_init(tf_reduction_t *problem, const tf_descriptor_t *desc,
                       const tf_caps_t *caps) {
    const tfold_layout_t *src = &desc->md[TFOLD_ARG_SRC]->layout;
    const tfold_layout_t *dst = &desc->md[TFOLD_ARG_DST]->layout;
    problem->nest.count = problem->reduced_limits.count = problem->kept_limits.count = 0;
    problem->src_base = problem->position_base = 0;
    problem->second_output = desc->md[TFOLD_ARG_DST_VALUE]  ? TFOLD_ARG_DST_VALUE
                             : desc->md[TFOLD_ARG_DST_MEAN] ? TFOLD_ARG_DST_MEAN
                                                            : -1;
    const bool empty = desc->md[TFOLD_ARG_SRC]->elements == 0;
    problem->count = 1;
    for (int axis = src->ndims - 1; axis >= 0; axis--) {
        const bool reduced = src->dims[axis] != dst->dims[axis];
        const int64_t position = reduced && tf_alg_is_arg(desc->alg) ? problem->count : 0;
        if (!empty)
            dissolve_axis(problem, src, axis, reduced, position);
        else if (!reduced)
            tf_nest_add_axis(&problem->nest, axis, src->dims[axis]);
        if (reduced) problem->count *= src->dims[axis];
    }
    if (empty) tf_nest_add(&problem->nest, (tf_loop_t){.axis = -1, .reduced = true});
    merge_reduced_loops(problem);
    tf_op_init(&problem->op, desc, problem->count, caps);
}
