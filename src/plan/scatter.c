#include "plan/scatter.h"

#include "algebra/algebra.h"
#include "common/numbers.h"
#include "plan/cpu/tuning.h"

/* The loops of one tensor's three addresses. */
typedef struct {
    tf_nest_t batch, along, slice;
} nests_t;

typedef struct {
    nests_t indices, updates, dst;
} shapes_t;

static void set_operand(tf_operand_t *operand, const nests_t *nests, const tfold_layout_t *layout) {
    tf_address_of_layout(&operand->batch, &nests->batch, layout, NULL);
    tf_address_of_layout(&operand->along, &nests->along, layout, NULL);
    tf_address_of_layout(&operand->slice, &nests->slice, layout, NULL);
}

/* A stride of 0, as in an expanded PyTorch tensor, broadcasts as an extent of 1 does. */
static bool broadcasts(const tfold_layout_t *indices, int axis) {
    return indices->dims[axis] == 1 || (indices->dims[axis] > 1 && indices->strides[axis] == 0);
}

/* Slices that span the axis lie in pieces. The CPU engine is faster with each piece as a batch,
 * unless the pieces are narrow and the batches sparse or tiny. An index plan knows only the
 * indices' batches. */
static bool splits_slices(const tf_descriptor_t *desc, const tf_caps_t *caps, int64_t piece) {
    const int64_t length = desc->md[TFOLD_ARG_UPDATES]->layout.dims[desc->axis];
    const int64_t targets = desc->md[TFOLD_ARG_DST]->layout.dims[desc->axis];
    return caps->native && !desc->settings.prepared && !desc->own && length > 1 &&
           (piece >= TF_CPU_VECTOR_BYTES || (targets / TF_CPU_KEYS_PER_ENTRY <= length &&
                                             tf_max(targets, length) >= 2 * TF_CPU_BLOCK_ROWS));
}

static void dissolve_elements(tf_scatter_t *problem, shapes_t *shapes, const tf_descriptor_t *desc,
                              const tf_caps_t *caps) {
    const tfold_layout_t *indices = &desc->md[TFOLD_ARG_INDICES]->layout;
    const tfold_layout_t *updates = &desc->md[TFOLD_ARG_UPDATES]->layout;
    const tfold_layout_t *dst = &desc->md[TFOLD_ARG_DST]->layout;
    tf_nest_t *batch = &shapes->updates.batch, *slice = &shapes->updates.slice;
    int by_indices[TFOLD_MAX_NDIMS], by_updates[TFOLD_MAX_NDIMS];
    tf_layout_order(indices, by_indices);
    tf_layout_order(updates, by_updates);
    int within_axis = 0;
    for (int i = dst->ndims - 1; i >= 0; i--) {
        if (by_indices[i] == desc->axis)
            problem->batch_inner = batch->count > 0;
        else if (!broadcasts(indices, by_indices[i]))
            tf_nest_add_axis(batch, by_indices[i], updates->dims[by_indices[i]]);
        if (by_updates[i] == desc->axis)
            within_axis = slice->count;
        else if (broadcasts(indices, by_updates[i]))
            tf_nest_add_axis(slice, by_updates[i], updates->dims[by_updates[i]]);
        if (i != desc->axis && updates->dims[i] != dst->dims[i]) problem->covers_dst = false;
    }
    tf_nest_t piece = *slice;
    piece.count = within_axis;
    if (splits_slices(desc, caps, tf_nest_size(&piece))) {
        for (int i = within_axis; i < slice->count; i++) tf_nest_add(batch, slice->loop[i]);
        *slice = piece;
    }
    tf_nest_add_axis(&shapes->updates.along, desc->axis, updates->dims[desc->axis]);
    shapes->indices.batch = shapes->dst.batch = *batch;
    shapes->indices.along = shapes->updates.along;
    shapes->dst.slice = *slice;
    tf_nest_add_axis(&shapes->dst.along, desc->axis, dst->dims[desc->axis]);
    problem->tuple = 1;
    problem->bound[0] = dst->dims[desc->axis];
}

static void dissolve_tuples(tf_scatter_t *problem, shapes_t *shapes, const tf_descriptor_t *desc) {
    const tfold_layout_t *indices = &desc->md[TFOLD_ARG_INDICES]->layout;
    const tfold_layout_t *dst = &desc->md[TFOLD_ARG_DST]->layout;
    const int last = indices->ndims - 1;
    problem->tuple = (int)indices->dims[last];
    tf_nest_add_axis(&shapes->indices.slice, last, problem->tuple);
    for (int axis = last - 1; axis >= 0; axis--)
        tf_nest_add_axis(&shapes->indices.along, axis, indices->dims[axis]);
    shapes->updates.along = shapes->indices.along;
    for (int axis = dst->ndims - 1; axis >= problem->tuple; axis--) {
        tf_nest_add_axis(&shapes->dst.slice, axis, dst->dims[axis]);
        tf_nest_add_axis(&shapes->updates.slice, axis - problem->tuple + last, dst->dims[axis]);
    }
    for (int axis = problem->tuple - 1; axis >= 0; axis--) {
        tf_nest_add_axis(&shapes->dst.along, axis, dst->dims[axis]);
        problem->bound[axis] = dst->dims[axis];
    }
}

static void set_positions(tf_scatter_t *problem, const nests_t *nests,
                          const tfold_layout_t *indices) {
    tfold_layout_t row_major = *indices;
    row_major.inner_block_count = 0;
    int64_t stride = 1;
    for (int axis = indices->ndims - 1; axis >= 0; stride *= indices->dims[axis--])
        row_major.strides[axis] = stride;
    set_operand(&problem->position, nests, &row_major);
}

void tf_scatter_init(tf_scatter_t *problem, const tf_descriptor_t *desc, const tf_caps_t *caps) {
    shapes_t shapes = {0};
    problem->covers_dst = true;
    problem->batch_inner = false;
    if (desc->scatter_kind == TFOLD_SCATTER_ND)
        dissolve_tuples(problem, &shapes, desc);
    else
        dissolve_elements(problem, &shapes, desc, caps);
    problem->batches = tf_nest_size(&shapes.updates.batch);
    problem->length = tf_nest_size(&shapes.updates.along);
    problem->width = tf_nest_size(&shapes.updates.slice);
    problem->targets = tf_nest_size(&shapes.dst.along);
    problem->entries = problem->batches * problem->length;
    problem->keys = problem->batches * problem->targets;

    for (int arg = 0; arg < TF_SCATTER_OPERANDS; arg++) {
        const nests_t *nests = arg == TFOLD_ARG_INDICES   ? &shapes.indices
                               : arg == TFOLD_ARG_UPDATES ? &shapes.updates
                                                          : &shapes.dst;
        if (desc->md[arg]) set_operand(&problem->operand[arg], nests, &desc->md[arg]->layout);
    }
    set_positions(problem, &shapes.indices, &desc->md[TFOLD_ARG_INDICES]->layout);

    const tfold_init_t init = desc->settings.init;
    const bool blank_is_one = init == TFOLD_INIT_NONE && desc->alg == TFOLD_ALG_MUL;
    problem->fetches = desc->alg == TFOLD_ALG_UPDATE;
    problem->with_old = init == TFOLD_INIT_INCLUDE || init == TFOLD_INIT_ZERO;
    problem->blank = tf_encode_f64(blank_is_one, desc->md[TFOLD_ARG_DST]->layout.data_type);
    tf_op_init(&problem->op, desc, problem->length + 1, caps);
}
