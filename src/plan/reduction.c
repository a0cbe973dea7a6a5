#include "plan/reduction.h"

#include <string.h>

#include "algebra/target.h"
#include "common/blob.h"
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

tf_loop_t tf_loop_scaled(tf_loop_t loop, int64_t factor) {
    loop.weight *= factor;
    loop.stride *= factor;
    loop.position *= factor;
    for (int i = 0; i < TFOLD_MAX_INPUTS; i++) loop.input[i] *= factor;
    return loop;
}

void tf_records_layout(tfold_layout_t *layout, const tf_descriptor_t *desc) {
    *layout = desc->md[TFOLD_ARG_DST]->layout;
    layout->inner_block_count = 0;
    int64_t stride = TFOLD_PARTIAL_RECORD_BYTES / 8;
    for (int axis = layout->ndims - 1; axis >= 0; stride *= layout->dims[axis--])
        layout->strides[axis] = stride;
}

static bool is_inside(const tf_loop_t *a, const tf_loop_t *b) {
    return a->stride != 0 && (b->stride == 0 || a->stride < b->stride);
}

static void insert_loop(tf_reduction_t *problem, tf_loop_t loop) {
    if (loop.extent == 1) return;
    if (loop.stride < 0) {
        problem->src_base += (loop.extent - 1) * loop.stride;
        problem->position_base += (loop.extent - 1) * loop.position;
        for (int i = 0; i < TFOLD_MAX_INPUTS; i++)
            problem->input_base[i] += (loop.extent - 1) * loop.input[i];
        loop = tf_loop_scaled(loop, -1);
    }
    tf_nest_t *nest = &problem->nest;
    int at = nest->count++;
    for (; at > 0 && is_inside(&loop, &nest->loop[at - 1]); at--)
        nest->loop[at] = nest->loop[at - 1];
    nest->loop[at] = loop;
}

/* One loop for each inner block of the axis and one over its tiles, each cut to what holds data. */
static void dissolve_axis(tf_reduction_t *problem, const tf_descriptor_t *desc, int axis,
                          bool reduced, int64_t position) {
    const tfold_layout_t *src = &tf_desc_domain(desc)->layout;
    const int64_t extent = src->dims[axis];
    int64_t weight = 1;
    for (int block = src->inner_block_count - 1; block >= -1 && weight < extent; block--) {
        if (block >= 0 && src->inner_block_axes[block] != axis) continue;
        const int64_t needed = tf_ceil_div(extent, weight);
        const int64_t steps = block >= 0 ? tf_min(src->inner_blocks[block], needed) : needed;
        tf_loop_t loop = {.extent = steps,
                          .weight = weight,
                          .axis = axis,
                          .reduced = reduced,
                          .stride = tf_layout_offset(src, axis, weight),
                          .position = weight * position};
        for (int i = 0; i < problem->input_count; i++) {
            const tfold_layout_t *input = &desc->md[TFOLD_ARG_INPUT(i)]->layout;
            loop.input[i] = input->dims[axis] == 1 ? 0 : tf_layout_offset(input, axis, weight);
        }
        insert_loop(problem, loop);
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
    for (int i = 0; i < problem->input_count; i++)
        if (outer->input[i] != inner->extent * inner->input[i]) return false;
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

static void choose_operators(tf_reduction_t *problem, const tf_descriptor_t *desc,
                             const tf_caps_t *caps) {
    const int64_t positions = tf_desc_positions(desc);
    tf_op_init(&problem->op, desc, positions, caps);
    problem->part[0] = problem->op;
    for (int number = 1; number < problem->part_count; number++) {
        tf_descriptor_t part;
        tf_desc_part(&part, desc, number);
        tf_op_init(&problem->part[number], &part, positions, caps);
    }
    if (problem->part_count == 1) return;
    problem->op = (tf_op_t){.fold = TF_FOLD_TUPLE, .position = problem->op.position};
    /* Each member starts on a multiple of its alignment, which is at most its size. */
    bool all_words = true;
    for (int number = 0; number < problem->part_count; number++)
        all_words &= tf_op_acc_bytes(&problem->part[number]) == 4;
    for (int number = 0; number < problem->part_count; number++)
        problem->op.acc_bytes +=
            (int)tf_round_up(tf_op_acc_bytes(&problem->part[number]), all_words ? 4 : 8);
}

static uint64_t record_signature(const tf_op_t *op, const tf_descriptor_t *desc) {
    const uint64_t traits[] = {desc->alg,   op->fold,
                               op->element, desc->md[TFOLD_ARG_DST]->layout.data_type,
                               op->flags,   tf_bits_f64(op->p)};
    return tf_checksum((tf_bytes_t){TF_VERSION, strlen(TF_VERSION)}) << 32 |
           (uint32_t)tf_checksum((tf_bytes_t){(const char *)traits, sizeof traits});
}

static bool needs_positions(const tf_descriptor_t *desc) {
    bool needed = tf_alg_is_arg(desc->alg);
    for (int i = 0; i < desc->fusion.part_count; i++) {
        const tf_part_t *part = &desc->fusion.part[i];
        needed |= tf_alg_is_arg((tfold_alg_t)part->alg) || (part->own && part->own->desc.has_map);
    }
    return needed;
}

void tf_reduction_init(tf_reduction_t *problem, const tf_descriptor_t *desc,
                       const tf_caps_t *caps) {
    const tfold_memory_desc_t *domain = tf_desc_domain(desc);
    *problem =
        (tf_reduction_t){.part_count = tf_desc_part_count(desc),
                         .input_count = desc->fusion.part_count ? desc->fusion.input_count : 1,
                         .element_bytes = (int)tf_md_element_bytes(domain),
                         .count = 1,
                         .second_output = desc->md[TFOLD_ARG_DST_VALUE]  ? TFOLD_ARG_DST_VALUE
                                          : desc->md[TFOLD_ARG_DST_MEAN] ? TFOLD_ARG_DST_MEAN
                                                                         : -1};
    for (int i = 0; i < problem->input_count; i++)
        problem->element_bytes =
            (int)tf_max(problem->element_bytes, tf_md_element_bytes(desc->md[TFOLD_ARG_INPUT(i)]));
    int64_t position = needs_positions(desc);
    for (int axis = domain->layout.ndims - 1; axis >= 0; axis--) {
        const bool reduced = tf_desc_reduces(desc, axis);
        if (domain->elements > 0)
            dissolve_axis(problem, desc, axis, reduced, reduced ? position : 0);
        else if (!reduced)
            tf_nest_add_axis(&problem->nest, axis, domain->layout.dims[axis]);
        if (!reduced) continue;
        problem->count *= domain->layout.dims[axis];
        problem->position_base += desc->shard.origin[axis] * position;
        position *= tf_desc_whole_extent(desc, axis);
    }
    if (domain->elements == 0)
        tf_nest_add(&problem->nest, (tf_loop_t){.axis = -1, .reduced = true});
    merge_reduced_loops(problem);
    choose_operators(problem, desc, caps);
    if (desc->settings.partial) problem->record_signature = record_signature(&problem->op, desc);
}
