#include "base/problem.h"

#include <stdio.h>
#include <string.h>

#include "base/number.h"

bd_problem_t bd_default_problem(tfold_primitive_kind_t primitive) {
    return (bd_problem_t){
        .primitive = primitive,
        .alg = TFOLD_ALG_SUM,
        .src_type = TFOLD_F32,
        .dst_type = TFOLD_F32,
        .index_type = TFOLD_S64,
        .src.tag = "abx",
        .dst.tag = "any",
        .indices.tag = "abx",
        .updates.tag = "abx",
        .p = 1,
        .deterministic = true,
    };
}

static tfold_data_type_t part_type(const bd_problem_t *problem, int part) {
    tfold_alg_t alg = bd_part_alg(problem, part);
    bool natural =
        problem->dst_type == TFOLD_DATA_TYPE_COUNT || (problem->further_count && bd_is_arg(alg));
    return natural ? bd_natural_dst_type(alg, problem->src_type) : problem->dst_type;
}

bd_problem_t bd_part(const bd_problem_t *problem, int part) {
    bd_problem_t alone = *problem;
    alone.alg = bd_part_alg(problem, part);
    alone.dst_type = part_type(problem, part);
    alone.further_count = 0;
    return alone;
}

bool bd_has_source(const bd_problem_t *problem) {
    return !bd_is_scatter(problem) || problem->init == TFOLD_INIT_INCLUDE ||
           problem->init == TFOLD_INIT_EXCLUDE;
}

bool bd_runs_in_place(const bd_problem_t *problem) {
    return bd_is_scatter(problem) && problem->inplace && bd_has_source(problem);
}

bool bd_reads_destination(const bd_problem_t *problem) {
    for (int i = 0; i < problem->post_ops.count; i++)
        if (problem->post_ops.ops[i].kind == BD_POST_OP_SUM) return true;
    return bd_runs_in_place(problem);
}

static bool part_may_vary(const bd_problem_t *problem) {
    bool float_source = bd_types[problem->src_type].is_float;
    if (problem->alg != TFOLD_ALG_MUL) return float_source && bd_is_additive(problem->alg);
    return float_source || problem->post_ops.count ||
           (!bd_is_scatter(problem) && bd_types[problem->dst_type].is_float);
}

bool bd_may_vary(const bd_problem_t *problem) {
    for (int number = 0; number < bd_part_count(problem) && !problem->deterministic; number++) {
        const bd_problem_t part = bd_part(problem, number);
        if (part_may_vary(&part)) return true;
    }
    return false;
}

unsigned bd_reduced_axes(const bd_problem_t *problem) {
    unsigned axes = 0;
    for (int axis = 0; axis < problem->src.shape.ndims; axis++)
        if (problem->dst.shape.dims[axis] == 1) axes |= 1u << axis;
    return axes;
}

int bd_scatter_axis(const bd_problem_t *problem) {
    return problem->axis < 0 ? problem->axis + problem->dst.shape.ndims : problem->axis;
}

int bd_tuple_length(const bd_problem_t *problem) {
    return (int)problem->indices.shape.dims[problem->indices.shape.ndims - 1];
}

tfold_data_type_t bd_natural_dst_type(tfold_alg_t alg, tfold_data_type_t src_type) {
    if (bd_is_arg(alg)) return TFOLD_S64;
    if (bd_is_logical(alg)) return TFOLD_BOOLEAN;
    if (bd_types[src_type].is_float) return src_type;
    if (alg == TFOLD_ALG_SUM || alg == TFOLD_ALG_MUL)
        return src_type == TFOLD_U64 ? TFOLD_U64 : TFOLD_S64;
    return alg == TFOLD_ALG_MEAN || bd_is_statistic(alg) ? TFOLD_F32 : src_type;
}

static void resolve_any(bd_operand_t *operand) {
    if (!strcmp(operand->tag, "any")) strcpy(operand->tag, "abx");
}

/* In place there is one layout: the destination's if it names one, else the source's. */
static bd_operand_t scatter_operand(const bd_problem_t *problem, int arg) {
    bool dst_has_layout = problem->dst.strides.ndims || strcmp(problem->dst.tag, "any");
    bool as_dst = bd_runs_in_place(problem) ? dst_has_layout : arg == TFOLD_ARG_DST;
    bd_operand_t operand = as_dst ? problem->dst : problem->src;
    operand.shape = problem->dst.shape;
    return operand;
}

static tfold_data_type_t optional_output_type(const bd_problem_t *problem, int arg) {
    if (arg == TFOLD_ARG_DST_VALUE) return problem->src_type;
    tfold_data_type_t dst_type = part_type(problem, 0);
    if (arg == TFOLD_ARG_DST_MEAN) return bd_types[dst_type].is_float ? dst_type : TFOLD_F32;
    return tfold_data_type_size(problem->index_type) == 8 ? TFOLD_S64 : TFOLD_S32;
}

static bool get_post_op_input(const bd_problem_t *problem, int position, bd_argument_t *argument) {
    const bd_post_op_t *op = &problem->post_ops.ops[position];
    if (position >= problem->post_ops.count || op->kind != BD_POST_OP_BINARY) return false;
    *argument = (bd_argument_t){op->type, {.shape = problem->dst.shape}};
    for (int axis = 0; axis < problem->dst.shape.ndims; axis++)
        if (!(op->mask >> axis & 1)) argument->operand.shape.dims[axis] = 1;
    snprintf(argument->operand.tag, sizeof argument->operand.tag, "%s", *op->tag ? op->tag : "abx");
    resolve_any(&argument->operand);
    return true;
}

bool bd_get_argument(const bd_problem_t *problem, int arg, bd_argument_t *argument) {
    bool scatter = bd_is_scatter(problem);
    if (arg >= TFOLD_ARG_POST_OP_0)
        return get_post_op_input(problem, arg - TFOLD_ARG_POST_OP_0, argument);
    for (int part = 1; part < bd_part_count(problem); part++) {
        if (arg != TFOLD_ARG_PART_DST(part)) continue;
        *argument = (bd_argument_t){part_type(problem, part), problem->dst};
        return true;
    }
    switch (arg) {
    case TFOLD_ARG_SRC:
        argument->type = problem->src_type;
        argument->operand = scatter ? scatter_operand(problem, arg) : problem->src;
        return bd_has_source(problem);
    case TFOLD_ARG_DST:
        argument->type = scatter ? problem->src_type : part_type(problem, 0);
        argument->operand = scatter ? scatter_operand(problem, arg) : problem->dst;
        return true;
    case TFOLD_ARG_INDICES:
        *argument = (bd_argument_t){problem->index_type, problem->indices};
        return scatter;
    case TFOLD_ARG_UPDATES:
        *argument = (bd_argument_t){problem->src_type, problem->updates};
        return scatter;
    case TFOLD_ARG_DST_VALUE:
    case TFOLD_ARG_DST_MEAN:
    case TFOLD_ARG_DST_COUNT:
    case TFOLD_ARG_DST_WINNER:
        *argument = (bd_argument_t){optional_output_type(problem, arg), problem->dst};
        argument->operand.strides.ndims = 0;
        resolve_any(&argument->operand);
        return problem->outputs >> (arg - bd_output_arg(0)) & 1;
    default: return false;
    }
}

const char *bd_argument_name(int arg) {
    static const char *const names[TFOLD_ARG_POST_OP_0] = {
        [TFOLD_ARG_SRC] = "src",
        [TFOLD_ARG_DST] = "dst",
        [TFOLD_ARG_INDICES] = "indices",
        [TFOLD_ARG_UPDATES] = "updates",
        [TFOLD_ARG_DST_VALUE] = "value",
        [TFOLD_ARG_DST_MEAN] = "mean",
        [TFOLD_ARG_DST_COUNT] = "count",
        [TFOLD_ARG_DST_WINNER] = "winner",
        [TFOLD_ARG_INDEX_PLAN] = "index plan",
        [TFOLD_ARG_SCRATCHPAD] = "scratchpad",
        [TFOLD_ARG_INDEX_STATUS] = "index status",
        [TFOLD_ARG_PART_DST(1)] = "dst_1",
        [TFOLD_ARG_PART_DST(2)] = "dst_2",
        [TFOLD_ARG_PART_DST(3)] = "dst_3",
    };
    return arg < TFOLD_ARG_POST_OP_0 ? names[arg] : "post-op input";
}

tfold_status_t bd_create_desc(const bd_argument_t *argument, tfold_memory_desc_t **md) {
    const bd_operand_t *operand = &argument->operand;
    const bd_shape_t *shape = &operand->shape;
    if (operand->strides.ndims)
        return tfold_memory_desc_create_with_strides(md, shape->ndims, shape->dims, argument->type,
                                                     operand->strides.dims);
    return tfold_memory_desc_create_with_tag(md, shape->ndims, shape->dims, argument->type,
                                             operand->tag);
}

double bd_shape_count(const bd_shape_t *shape) {
    double count = 1;
    for (int axis = 0; axis < shape->ndims; axis++) count *= (double)shape->dims[axis];
    return count;
}

static double distinct_elements(const bd_operand_t *operand) {
    bd_shape_t shape = operand->shape;
    for (int axis = 0; axis < operand->strides.ndims; axis++)
        if (operand->strides.dims[axis] == 0 && shape.dims[axis] > 1) shape.dims[axis] = 1;
    return bd_shape_count(&shape);
}

double bd_problem_bytes(const bd_problem_t *problem) {
    bool in_place = bd_runs_in_place(problem);
    double bytes = 0;
    for (int arg = 0; arg < TFOLD_ARG_COUNT; arg++) {
        bd_argument_t argument;
        if (!bd_get_argument(problem, arg, &argument) || (in_place && arg == TFOLD_ARG_SRC))
            continue;
        double elements = distinct_elements(&argument.operand);
        if (arg == TFOLD_ARG_DST && bd_reads_destination(problem))
            elements =
                in_place ? fmin(elements, bd_shape_count(&problem->updates.shape)) : 2 * elements;
        bytes += elements * (double)tfold_data_type_size(argument.type);
    }
    return bytes;
}
