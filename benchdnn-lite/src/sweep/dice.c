/* Each throw is a statement of its own, since C leaves the order of a call's arguments open and a
 * seed must give the same problems with any compiler. */
#include "sweep/dice.h"

#include <math.h>

#include "base/parallel.h"
#include "base/problem.h"
#include "base/random.h"

enum { ATTEMPTS = 1000 };

static uint64_t throw_dice(bd_dice_t *dice) { return bd_hash(dice->key, dice->throws++); }

int bd_roll(bd_dice_t *dice, int low, int high) {
    return low + (int)bd_below(throw_dice(dice), high - low + 1);
}

bool bd_one_in(bd_dice_t *dice, int n) { return bd_roll(dice, 1, n) == 1; }

double bd_log_uniform(bd_dice_t *dice, double low, double high) {
    return low * pow(high / low, bd_unit(throw_dice(dice)));
}

bd_shape_t bd_draw_shape(bd_dice_t *dice, int ndims, double elements) {
    bd_shape_t shape = {.ndims = ndims};
    double weights[TFOLD_MAX_NDIMS], remaining = 0;
    for (int axis = 0; axis < ndims; axis++) {
        weights[axis] = log(bd_log_uniform(dice, 1.1, 1000));
        remaining += weights[axis];
    }
    /* Real tensors often have round extents, and kernels have other paths for them. */
    bool round_extents = bd_one_in(dice, 2);
    for (int axis = 0; axis < ndims; axis++) {
        double extent = pow(fmax(elements, 1), fmin(weights[axis] / remaining, 1));
        shape.dims[axis] = llround(extent);
        if (round_extents && extent > 12) shape.dims[axis] = 8 * llround(extent / 8);
        elements /= (double)shape.dims[axis];
        remaining -= weights[axis];
    }
    return shape;
}

void bd_draw_reduced_shape(bd_dice_t *dice, bd_problem_t *problem) {
    int ndims = problem->src.shape.ndims, axes = ndims ? bd_roll(dice, 1, (1 << ndims) - 1) : 0;
    problem->dst.shape = problem->src.shape;
    for (int axis = 0; axis < ndims; axis++)
        if (axes >> axis & 1) problem->dst.shape.dims[axis] = 1;
}

/* From a few hot destinations to many that no update reaches. Returns the updates for each. */
static double draw_load(bd_dice_t *dice) {
    return bd_one_in(dice, 3) ? bd_log_uniform(dice, 16, 1e6) : bd_log_uniform(dice, 1 / 16.0, 16);
}

static int64_t scaled(int64_t extent, double factor) {
    return bd_max(1, llround((double)extent * fmin(factor, 1)));
}

static void draw_elements(bd_dice_t *dice, bd_problem_t *problem) {
    bd_shape_t *dst = &problem->dst.shape, *updates = &problem->updates.shape;
    int form = bd_roll(dice, 0, 3), axis = form == 0 ? 0 : bd_roll(dice, 0, dst->ndims - 1);
    double load = draw_load(dice);
    problem->axis = axis;
    *updates = *dst;
    updates->dims[axis] = scaled(dst->dims[axis], load);
    dst->dims[axis] = scaled(dst->dims[axis], 1 / load);
    problem->indices.shape = *updates;
    /* Half have one index for each whole slice, as index_add does. */
    for (int other = 0; other < dst->ndims && form < 2; other++)
        if (other != axis) problem->indices.shape.dims[other] = 1;
}

static void draw_tuples(bd_dice_t *dice, bd_problem_t *problem) {
    bd_shape_t *dst = &problem->dst.shape, *updates = &problem->updates.shape;
    int length = bd_roll(dice, 1, (int)bd_min(dst->ndims, 4));
    double load = draw_load(dice);
    int64_t slices = 1;
    for (int axis = 0; axis < length; axis++) {
        slices *= dst->dims[axis];
        dst->dims[axis] = scaled(dst->dims[axis], pow(load, -1.0 / length));
    }
    problem->scatter_kind = TFOLD_SCATTER_ND;
    problem->indices.shape = (bd_shape_t){2, {scaled(slices, load), length}};
    *updates = (bd_shape_t){1, {scaled(slices, load)}};
    for (int axis = length; axis < dst->ndims; axis++)
        updates->dims[updates->ndims++] = dst->dims[axis];
}

void bd_draw_scatter_shapes(bd_dice_t *dice, int ndims, double elements, bd_problem_t *problem) {
    problem->dst.shape = bd_draw_shape(dice, ndims, elements);
    if (bd_one_in(dice, 4))
        draw_tuples(dice, problem);
    else
        draw_elements(dice, problem);
}

bd_problem_t bd_draw_problem(const bd_sweep_t *sweep, uint64_t index) {
    double most = sweep->max_bytes
                      ? (double)sweep->max_bytes
                      : fmax(sweep->wide ? 0x1p18 : 0x1p30, 2 * (double)sweep->min_bytes);
    double least = sweep->min_bytes ? (double)sweep->min_bytes
                   : sweep->wide    ? 0
                                    : fmin(0x1p12, most / 2);
    bd_dice_t dice = {bd_hash(bd_hash(sweep->seed, sweep->primitive), index), 0};
    bd_problem_t problem;
    /* The generators only aim at a size. In a range too narrow to hit, the last try stands. */
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        double aim = bd_log_uniform(&dice, fmax(least, fmin(64, most)), most);
        problem = bd_default_problem(sweep->primitive);
        (sweep->wide ? bd_draw_wide : bd_draw_typical)(&dice, aim, &problem);
        double bytes = bd_problem_bytes(&problem);
        if (bytes >= least && bytes <= most) break;
    }
    problem.seed = sweep->seed;
    return problem;
}
