/* Valid problems from every corner of the contract, for finding wrong results. */
#include "sweep/dice.h"

#include <stdio.h>

#include "base/number.h"
#include "base/parallel.h"
#include "base/problem.h"

static void draw_axis_order(bd_dice_t *dice, int ndims, int *order) {
    bool shuffled = bd_one_in(dice, 2);
    for (int axis = 0; axis < ndims; axis++) {
        int other = shuffled ? bd_roll(dice, 0, axis) : axis;
        order[axis] = axis;
        order[axis] = order[other];
        order[other] = axis;
    }
}

static void draw_tag(bd_dice_t *dice, int ndims, int blocks, char tag[BD_WORD_SIZE]) {
    static const int block_sizes[] = {2, 3, 4, 8, 16};
    int order[TFOLD_MAX_NDIMS];
    unsigned blocked = 0;
    bd_text_t tiles = {0};
    draw_axis_order(dice, ndims, order);
    for (int block = 0; block < blocks; block++) {
        int axis = bd_roll(dice, 0, ndims - 1);
        /* Padding multiplies, so more blocks must be smaller. */
        int size = block_sizes[bd_roll(dice, 0, BD_LENGTH(block_sizes) - blocks)];
        blocked |= 1u << axis;
        bd_append(&tiles, "%d%c", size, 'a' + axis);
    }
    for (int i = 0; i < ndims; i++)
        tag[i] = (char)((blocked >> order[i] & 1 ? 'A' : 'a') + order[i]);
    snprintf(tag + ndims, (size_t)(BD_WORD_SIZE - ndims), "%.16s", tiles.chars);
}

/* Transposed and sliced; an input also reversed and broadcast. */
static void draw_strides(bd_dice_t *dice, const bd_shape_t *shape, bool is_input,
                         bd_shape_t *strides) {
    int order[TFOLD_MAX_NDIMS] = {0};
    draw_axis_order(dice, shape->ndims, order);
    *strides = (bd_shape_t){.ndims = shape->ndims};
    int64_t stride = bd_one_in(dice, 4) ? bd_roll(dice, 2, 3) : 1;
    for (int i = shape->ndims - 1; i >= 0; i--) {
        int twist = is_input ? bd_roll(dice, 0, 5) : -1;
        if (twist == 0) continue;
        strides->dims[order[i]] = twist == 1 ? -stride : stride;
        stride *= bd_max(shape->dims[order[i]], 1);
        if (bd_one_in(dice, 4)) stride += bd_roll(dice, 1, 5);
    }
}

static void draw_layout(bd_dice_t *dice, const bd_shape_t *shape, bool is_input,
                        bd_operand_t *operand) {
    int kind = shape->ndims ? bd_roll(dice, 0, 7) : 0;
    if (kind == 4) draw_tag(dice, shape->ndims, 0, operand->tag);
    if (kind == 5) draw_tag(dice, shape->ndims, bd_roll(dice, 1, 3), operand->tag);
    if (kind >= 6) draw_strides(dice, shape, is_input, &operand->strides);
}

static int draw_rank(bd_dice_t *dice, int lowest) {
    return bd_one_in(dice, 5) ? bd_roll(dice, lowest, TFOLD_MAX_NDIMS) : bd_roll(dice, 1, 4);
}

static tfold_data_type_t draw_type(bd_dice_t *dice, tfold_data_type_t first,
                                   tfold_data_type_t last) {
    return (tfold_data_type_t)bd_roll(dice, (int)first, (int)last);
}

/* Floats half the time, since they have the most ways to go wrong. */
static tfold_data_type_t draw_data_type(bd_dice_t *dice, bool may_be_boolean) {
    if (bd_one_in(dice, 2)) return draw_type(dice, TFOLD_F64, TFOLD_BF16);
    return draw_type(dice, TFOLD_S64, may_be_boolean ? TFOLD_BOOLEAN : TFOLD_U8);
}

static void draw_post_op(bd_dice_t *dice, int ndims, bd_post_op_t *op) {
    static const float scalars[] = {0.25f, 0.5f, 1, 2, -0.5f, 0.1f, 3};
    op->kind = bd_one_in(dice, 5)
                   ? BD_POST_OP_SUM
                   : (bd_post_op_kind_t)bd_roll(dice, BD_POST_OP_ELTWISE, BD_POST_OP_BINARY);
    if (op->kind == BD_POST_OP_BINARY) {
        op->binary = (tfold_binary_t)bd_roll(dice, 0, TFOLD_BINARY_COUNT - 1);
        op->type = draw_data_type(dice, false);
        op->mask = (unsigned)bd_roll(dice, 0, (1 << ndims) - 1);
        if (ndims && bd_one_in(dice, 3)) draw_tag(dice, ndims, bd_roll(dice, 0, 1), op->tag);
        return;
    }
    op->alpha = BD_PICK(dice, scalars);
    if (op->kind == BD_POST_OP_SUM) return;
    op->eltwise = (tfold_eltwise_t)bd_roll(dice, 0, TFOLD_ELTWISE_COUNT - 1);
    op->beta = BD_PICK(dice, scalars);
    if (op->eltwise == TFOLD_ELTWISE_CLIP) op->beta = op->alpha + fabsf(op->beta);
}

static void draw_reduction_types(bd_dice_t *dice, bd_problem_t *problem) {
    tfold_alg_t alg = problem->alg;
    problem->src_type = bd_is_bitwise(alg) ? draw_type(dice, TFOLD_S64, TFOLD_U8)
                                           : draw_data_type(dice, !bd_is_statistic(alg));
    problem->dst_type = bd_natural_dst_type(alg, problem->src_type);
    if (bd_is_arg(alg) && bd_one_in(dice, 2)) problem->dst_type = TFOLD_S32;
    if (bd_is_arg(alg) || bd_is_logical(alg) || bd_is_bitwise(alg) ||
        problem->src_type == TFOLD_BOOLEAN)
        return;
    int choice = bd_roll(dice, 0, 3);
    if (choice == 0) problem->dst_type = problem->src_type;
    if (choice == 1) problem->dst_type = draw_data_type(dice, false);
    if (bd_one_in(dice, 4)) problem->post_ops.count = bd_roll(dice, 1, 3);
}

static void draw_reduction(bd_dice_t *dice, double bytes, bd_problem_t *problem) {
    static const double powers[] = {1, 2, 2, 1.5, 3, 7, INFINITY}, epsilons[] = {0, 0, 0.5, 1e-6};
    static const double corrections[] = {0, 1, 1, 2.5};
    tfold_alg_t alg = problem->alg = (tfold_alg_t)bd_roll(dice, 0, TFOLD_ALG_LOGSUMEXP);
    draw_reduction_types(dice, problem);
    if (bd_is_norm(alg)) {
        problem->p = powers[bd_roll(dice, 0, BD_LENGTH(powers) - 2 + bd_is_rooted_norm(alg))];
        problem->eps = BD_PICK(dice, epsilons);
    }
    if (bd_is_spread(alg)) problem->correction = BD_PICK(dice, corrections);
    if (bd_is_spread(alg) && bd_one_in(dice, 2)) problem->outputs = BD_OUTPUT_MEAN;
    if (bd_is_arg(alg) && bd_one_in(dice, 2)) problem->outputs = BD_OUTPUT_VALUE;
    if (bd_is_arg(alg) && bd_one_in(dice, 2)) problem->ties = TFOLD_TIES_LAST;

    bd_shape_t *shape = &problem->src.shape;
    *shape = bd_draw_shape(dice, draw_rank(dice, 0),
                           bytes / (double)tfold_data_type_size(problem->src_type));
    if (shape->ndims && bd_one_in(dice, 16)) shape->dims[bd_roll(dice, 0, shape->ndims - 1)] = 0;
    bd_draw_reduced_shape(dice, problem);
    if (bd_one_in(dice, 32)) problem->dst.shape = *shape;
    for (int i = 0; i < problem->post_ops.count; i++)
        draw_post_op(dice, shape->ndims, &problem->post_ops.ops[i]);
    draw_layout(dice, shape, true, &problem->src);
}

/* Updates smaller than the destination, indices that broadcast here and there, and empty axes. */
static void vary_elements(bd_dice_t *dice, bd_problem_t *problem) {
    bd_shape_t *indices = &problem->indices.shape, *updates = &problem->updates.shape;
    bd_shape_t *dst = &problem->dst.shape;
    for (int axis = 0; axis < dst->ndims; axis++) {
        if (bd_one_in(dice, 8)) indices->dims[axis] = 1;
        if (bd_one_in(dice, 8)) dst->dims[axis] += bd_roll(dice, 1, 2);
    }
    if (bd_one_in(dice, 16)) {
        int axis = bd_roll(dice, 0, dst->ndims - 1);
        indices->dims[axis] = updates->dims[axis] = 0;
        if (bd_one_in(dice, 2)) dst->dims[axis] = 0;
    }
    if (bd_one_in(dice, 4)) problem->axis -= dst->ndims;
}

/* No tuples, one bare tuple, or tuples on two axes. */
static void vary_tuples(bd_dice_t *dice, bd_problem_t *problem) {
    bd_shape_t *indices = &problem->indices.shape, *updates = &problem->updates.shape;
    int choice = bd_roll(dice, 0, 11);
    if (choice == 0) indices->dims[0] = updates->dims[0] = 0;
    bd_shape_t *shapes[] = {indices, updates};
    bool splits = choice >= 8 && updates->ndims < TFOLD_MAX_NDIMS;
    int rows = bd_roll(dice, 1, 3);
    for (int i = 0; i < BD_LENGTH(shapes); i++) {
        int64_t *dims = shapes[i]->dims;
        if (choice == 1) memmove(dims, dims + 1, (size_t)--shapes[i]->ndims * sizeof *dims);
        if (!splits) continue;
        memmove(dims + 1, dims, (size_t)shapes[i]->ndims++ * sizeof *dims);
        dims[0] = rows;
        dims[1] = (dims[1] + rows - 1) / rows;
    }
}

static void draw_scatter(bd_dice_t *dice, double bytes, bd_problem_t *problem) {
    static const tfold_alg_t algs[] = {TFOLD_ALG_UPDATE, TFOLD_ALG_SUM, TFOLD_ALG_SUB,
                                       TFOLD_ALG_MUL,    TFOLD_ALG_MIN, TFOLD_ALG_MAX,
                                       TFOLD_ALG_MEAN};
    tfold_alg_t alg = problem->alg = BD_PICK(dice, algs);
    problem->src_type = draw_data_type(dice, alg != TFOLD_ALG_MEAN);
    if (bd_one_in(dice, 2)) problem->index_type = draw_type(dice, TFOLD_S64, TFOLD_U8);
    problem->distribution = (bd_indices_t)bd_roll(dice, BD_INDICES_UNIFORM, BD_INDICES_WILD);
    problem->init = (tfold_init_t)bd_roll(dice, TFOLD_INIT_INCLUDE, TFOLD_INIT_NONE);
    if (bd_one_in(dice, 2)) problem->bounds = TFOLD_BOUNDS_SKIP;
    problem->inplace = bd_has_source(problem) && bd_one_in(dice, 3);
    problem->prepared = bd_one_in(dice, 5);
    if (bd_one_in(dice, 4)) problem->outputs |= BD_OUTPUT_COUNT;
    if ((alg == TFOLD_ALG_MIN || alg == TFOLD_ALG_MAX) && bd_one_in(dice, 2))
        problem->outputs |= BD_OUTPUT_WINNER;

    double elements = bytes / 2 / (double)tfold_data_type_size(problem->src_type);
    bd_draw_scatter_shapes(dice, draw_rank(dice, 1), elements, problem);
    (problem->scatter_kind == TFOLD_SCATTER_ND ? vary_tuples : vary_elements)(dice, problem);
    if (bd_has_source(problem) && !problem->inplace)
        draw_layout(dice, &problem->dst.shape, true, &problem->src);
    draw_layout(dice, &problem->indices.shape, true, &problem->indices);
    draw_layout(dice, &problem->updates.shape, true, &problem->updates);
}

void bd_draw_wide(bd_dice_t *dice, double bytes, bd_problem_t *problem) {
    (bd_is_scatter(problem) ? draw_scatter : draw_reduction)(dice, bytes, problem);
    draw_layout(dice, &problem->dst.shape, false, &problem->dst);
    problem->data = (bd_data_t)bd_roll(dice, BD_DATA_EXACT, BD_DATA_SPECIAL);
    if (!bd_types[problem->src_type].is_float) {
        if (bd_one_in(dice, 4)) problem->overflow = TFOLD_OVERFLOW_WRAP;
    } else if (problem->alg != TFOLD_ALG_UPDATE && bd_one_in(dice, 4))
        problem->nan = TFOLD_NAN_IGNORE;
    problem->deterministic = !bd_one_in(dice, 5);
    if (bd_one_in(dice, 4)) problem->scratchpad = BD_SCRATCHPAD_LIBRARY;
    if (bd_one_in(dice, 3)) problem->offset = (uint64_t)bd_roll(dice, 1, 15);
}
