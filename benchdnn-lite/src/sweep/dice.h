/* Random choices for the problem generators. */
#ifndef BD_DICE_H
#define BD_DICE_H

#include "base/text.h"

typedef struct {
    uint64_t key, throws;
} bd_dice_t;

/* From `low` to `high`, both included. */
int bd_roll(bd_dice_t *dice, int low, int high);
bool bd_one_in(bd_dice_t *dice, int n);
double bd_log_uniform(bd_dice_t *dice, double low, double high);
#define BD_PICK(dice, array) ((array)[bd_roll(dice, 0, BD_LENGTH(array) - 1)])

/* About `elements` in all, shared among the axes at random on a logarithmic scale. */
bd_shape_t bd_draw_shape(bd_dice_t *dice, int ndims, double elements);
/* Reduces a random set of the source's axes. */
void bd_draw_reduced_shape(bd_dice_t *dice, bd_problem_t *problem);
/* The shapes, kind and axis of a scatter whose larger tensor has about `elements`. */
void bd_draw_scatter_shapes(bd_dice_t *dice, int ndims, double elements, bd_problem_t *problem);

/* Each fills in a default problem so that it moves about `bytes`. */
void bd_draw_typical(bd_dice_t *dice, double bytes, bd_problem_t *problem);
void bd_draw_wide(bd_dice_t *dice, double bytes, bd_problem_t *problem);

#endif
