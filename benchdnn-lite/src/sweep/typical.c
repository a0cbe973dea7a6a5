/* Problems of the families that the suites hold, for finding slow cases. */
#include "sweep/dice.h"

#include <math.h>
#include <stdio.h>

#include "base/parallel.h"
#include "base/problem.h"

enum { CHANNEL_BLOCK = 16, LARGEST_MATRIX_BITS = 26 };

/* 2^i x 2^(26-i) and its odd neighbours, along either axis; smaller where the size demands. */
static void draw_matrix(bd_dice_t *dice, double elements, bd_problem_t *problem) {
    int bits = (int)bd_min(LARGEST_MATRIX_BITS, bd_max(2, ilogb(fmax(elements, 1))));
    int row_bits = bd_roll(dice, 1, bits - 1), nudge = bd_roll(dice, -1, 1);
    int64_t rows = (int64_t)1 << (bits - row_bits), columns = ((int64_t)1 << row_bits) + nudge;
    problem->src.shape = problem->dst.shape = (bd_shape_t){2, {rows, columns}};
    problem->dst.shape.dims[bd_roll(dice, 0, 1)] = 1;
}

static void draw_tensor(bd_dice_t *dice, double elements, bd_problem_t *problem) {
    bd_operand_t *src = &problem->src;
    src->shape = bd_draw_shape(dice, bd_roll(dice, 1, 5), elements);
    int layout = src->shape.ndims < 3 ? 0 : bd_roll(dice, 0, 3);
    if (layout == 2) snprintf(src->tag, sizeof src->tag, "axb");
    if (layout == 3 && src->shape.dims[1] >= CHANNEL_BLOCK) {
        /* Padding would be read, but not counted in the floor. */
        src->shape.dims[1] -= src->shape.dims[1] % CHANNEL_BLOCK;
        snprintf(src->tag, sizeof src->tag, "aBx%db", CHANNEL_BLOCK);
    }
    bd_draw_reduced_shape(dice, problem);
}

static void draw_reduction(bd_dice_t *dice, double bytes, bd_problem_t *problem) {
    static const tfold_alg_t algs[] = {
        TFOLD_ALG_SUM,       TFOLD_ALG_MEAN,       TFOLD_ALG_MIN, TFOLD_ALG_MAX,
        TFOLD_ALG_ARGMIN,    TFOLD_ALG_ARGMAX,     TFOLD_ALG_ANY, TFOLD_ALG_VARIANCE,
        TFOLD_ALG_LOGSUMEXP, TFOLD_ALG_NORM_LP_SUM};
    static const tfold_data_type_t types[] = {TFOLD_F64,  TFOLD_F32, TFOLD_F16,
                                              TFOLD_BF16, TFOLD_S8,  TFOLD_U8};
    problem->alg = BD_PICK(dice, algs);
    problem->src_type = problem->alg == TFOLD_ALG_ANY ? TFOLD_BOOLEAN : BD_PICK(dice, types);
    problem->dst_type = bd_natural_dst_type(problem->alg, problem->src_type);
    if (bd_is_norm(problem->alg)) problem->p = 2;
    double elements = bytes / (double)tfold_data_type_size(problem->src_type);
    (bd_one_in(dice, 5) ? draw_matrix : draw_tensor)(dice, elements, problem);
}

static void draw_scatter(bd_dice_t *dice, double bytes, bd_problem_t *problem) {
    static const tfold_alg_t algs[] = {TFOLD_ALG_SUM, TFOLD_ALG_MEAN, TFOLD_ALG_MAX, TFOLD_ALG_MUL,
                                       TFOLD_ALG_UPDATE};
    static const tfold_data_type_t types[] = {TFOLD_F32, TFOLD_F16, TFOLD_BF16, TFOLD_S32};
    problem->alg = BD_PICK(dice, algs);
    problem->src_type = BD_PICK(dice, types);
    problem->distribution = (bd_indices_t)bd_roll(dice, BD_INDICES_UNIFORM, BD_INDICES_ZIPF);
    problem->inplace = bd_one_in(dice, 8);
    double elements = bytes / 2 / (double)tfold_data_type_size(problem->src_type);
    bd_draw_scatter_shapes(dice, bd_roll(dice, 1, 5), elements, problem);
}

void bd_draw_typical(bd_dice_t *dice, double bytes, bd_problem_t *problem) {
    (bd_is_scatter(problem) ? draw_scatter : draw_reduction)(dice, bytes, problem);
}
