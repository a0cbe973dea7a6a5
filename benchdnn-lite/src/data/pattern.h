/* Patterns of values. A tensor is a set of lines, one for each output of a reduction, and a value
 * depends on its line's key and its position alone. */
#ifndef BD_PATTERN_H
#define BD_PATTERN_H

#include "harness/tensor.h"

typedef struct bd_recipe bd_recipe_t;
typedef bd_real_t bd_pattern_t(const bd_recipe_t *recipe, uint64_t line_key, int64_t position);

struct bd_recipe {
    bd_pattern_t *pattern;
    tfold_alg_t alg;
    tfold_data_type_t type;
    uint64_t key;
    /* The axes that a line runs along, and its length. */
    unsigned axes;
    int64_t length;
    /* A sparse pattern marks one element in each stretch of 2^stretch_bits. */
    int stretch_bits;
    /* Puts an element that decides the result somewhere in each line. */
    bool plants_decider;
    /* Plants special values at a line's edges, and in this share of the other places. */
    bool plants_specials;
    double special_share;
};

/* Non-zero integers of at most 4, with random signs where the type has them. */
bd_pattern_t bd_small_values;
/* Small values in pairs that cancel: each one shows in a sum that fits any type. */
bd_pattern_t bd_cancelling_values;
/* Integers whose mean lies at or next to a half, where one element changes the rounding. */
bd_pattern_t bd_values_near_tie;
/* A neutral value, but for the marks, so that each stretch shows in the result. */
bd_pattern_t bd_marked_values;
/* Integers up to 100, to choose among; all negative on some lines, all positive on others. */
bd_pattern_t bd_candidate_values;
bd_pattern_t bd_random_values;
bd_pattern_t bd_values_to_time;

void bd_follow_recipe(bd_tensor_t *tensor, const bd_recipe_t *recipe);

#endif
