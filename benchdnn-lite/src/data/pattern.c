#include "data/pattern.h"

#include "base/parallel.h"
#include "base/problem.h"
#include "base/random.h"
#include "base/walk.h"

static int signed_by(const bd_recipe_t *recipe, bool negative, int magnitude) {
    return magnitude * (1 - 2 * (negative & bd_types[recipe->type].is_signed));
}

static int small_value(uint64_t bits) { return (1 + (int)(bits & 3)) * (1 - (int)(bits >> 1 & 2)); }

bd_real_t bd_small_values(const bd_recipe_t *recipe, uint64_t line_key, int64_t position) {
    uint64_t bits = bd_hash(line_key, (uint64_t)position);
    if (recipe->type == TFOLD_BOOLEAN) return bits & 1;
    return signed_by(recipe, bits & 4, 1 + (int)(bits & 3));
}

/* The second half mirrors the first, rotated, so that no run or lane of elements cancels itself.
 * The last one or two have no partner. */
static int cancelling_value(const bd_recipe_t *recipe, uint64_t line_key, int64_t position) {
    int64_t half = (recipe->length - 1) / 2;
    if (position < half || position >= 2 * half)
        return small_value(bd_hash(line_key, (uint64_t)position));
    int64_t partner = 2 * half - 1 - position + bd_below(line_key, half);
    return -small_value(bd_hash(line_key, (uint64_t)(partner < half ? partner : partner - half)));
}

bd_real_t bd_cancelling_values(const bd_recipe_t *recipe, uint64_t line_key, int64_t position) {
    return cancelling_value(recipe, line_key, position);
}

bd_real_t bd_values_near_tie(const bd_recipe_t *recipe, uint64_t line_key, int64_t position) {
    int64_t half = (recipe->length - 1) / 2;
    int level = signed_by(recipe, line_key & 64, 8 + (int)(line_key & 63));
    int deviation = position < 2 * half ? cancelling_value(recipe, line_key, position) : 0;
    return level + deviation + (int)(position & 1);
}

static bool is_marked(const bd_recipe_t *recipe, uint64_t line_key, int64_t position) {
    uint64_t stretch = (uint64_t)position >> recipe->stretch_bits;
    uint64_t mask = ((uint64_t)1 << recipe->stretch_bits) - 1;
    return position == 0 || position == recipe->length - 1 ||
           ((bd_hash(~line_key, stretch) ^ (uint64_t)position) & mask) == 0;
}

/* Mostly -1 among the ones, so that an element that is dropped flips the sign. */
static bd_real_t factor(const bd_recipe_t *recipe, bool marked, uint64_t bits) {
    if (recipe->type == TFOLD_BOOLEAN) return !marked || (bits & 7);
    int unit = signed_by(recipe, bits & 7, 1);
    if (!marked) return unit;
    return bd_types[recipe->type].is_float && (bits & 8) ? unit * 0.5 : unit * 2;
}

bd_real_t bd_marked_values(const bd_recipe_t *recipe, uint64_t line_key, int64_t position) {
    bool marked = is_marked(recipe, line_key, position);
    uint64_t bits = bd_hash(line_key, (uint64_t)position);
    int mark = marked ? (int)bd_small_values(recipe, line_key, position) : 0;
    if (bd_is_bitwise(recipe->alg)) {
        uint64_t bit = (uint64_t)marked
                       << bd_below(bits, 8 * (int64_t)tfold_data_type_size(recipe->type));
        return bd_wrap(recipe->type, recipe->alg == TFOLD_ALG_BIT_AND ? ~bit : bit);
    }
    switch (recipe->alg) {
    case TFOLD_ALG_MUL: return factor(recipe, marked, bits);
    case TFOLD_ALG_ALL: return recipe->type == TFOLD_BOOLEAN ? 1 : signed_by(recipe, bits & 4, 2);
    case TFOLD_ALG_ANY: return bd_types[recipe->type].is_float && (bits & 1) ? -0.0 : 0;
    case TFOLD_ALG_VARIANCE:
    case TFOLD_ALG_STDDEV: return recipe->type == TFOLD_BOOLEAN ? mark : 100 + mark;
    case TFOLD_ALG_LOGSUMEXP:
        return (marked ? 40 + (int)(bits & 1) : 0) - (bd_types[recipe->type].is_signed ? 41 : 0);
    default: return mark;
    }
}

bd_real_t bd_candidate_values(const bd_recipe_t *recipe, uint64_t line_key, int64_t position) {
    uint64_t bits = bd_hash(line_key, (uint64_t)position);
    if (recipe->type == TFOLD_BOOLEAN)
        return recipe->plants_decider ? bd_seeks_least(recipe->alg) : bits & 1;
    bool one_sign = recipe->plants_decider && (line_key & 2);
    return signed_by(recipe, (one_sign ? line_key : bits) & 1, 2 + (int)bd_below(bits, 99));
}

static bd_real_t random_float(const bd_recipe_t *recipe, uint64_t line_key, uint64_t bits) {
    double centred = 2 * bd_unit(bits) - 1, scale = (1 << (line_key >> 8 & 7)) / 16.0;
    switch (line_key & 7) {
    case 0: return 0.1;
    case 1: return scale * (centred + 1);
    case 2: return scale * (centred + (bd_is_spread(recipe->alg) ? 1000 : -3));
    case 3: return scale * centred * (1 << (bits & 7));
    default: return scale * centred;
    }
}

bd_real_t bd_random_values(const bd_recipe_t *recipe, uint64_t line_key, int64_t position) {
    const bd_type_t *type = &bd_types[recipe->type];
    uint64_t bits = bd_hash(line_key, (uint64_t)position);
    if (recipe->alg == TFOLD_ALG_MUL) {
        /* More than a few factors away from 1 would leave the range of any type. */
        bd_real_t unit = factor(recipe, false, bits);
        if (!is_marked(recipe, line_key, position)) return unit;
        return unit * (type->is_float ? 0.5 + 1.25 * bd_unit(bits) : (double)bd_below(bits, 4));
    }
    if (type->is_float) return random_float(recipe, line_key, bits);
    if (recipe->type == TFOLD_BOOLEAN) return bits & 1;
    /* Half the lines span the whole type. */
    int narrowing = line_key & 1 ? 0 : (int)bd_below(line_key, type->digits);
    return bd_wrap(recipe->type, (uint64_t)(bd_load_integer(recipe->type, &bits, 0) >> narrowing));
}

bd_real_t bd_values_to_time(const bd_recipe_t *recipe, uint64_t line_key, int64_t position) {
    const bd_type_t *type = &bd_types[recipe->type];
    uint64_t bits = bd_hash(line_key, (uint64_t)position);
    if (bd_is_logical(recipe->alg)) return recipe->alg == TFOLD_ALG_ALL;
    if (recipe->type == TFOLD_BOOLEAN) return bits & 1;
    /* Products stay out of the subnormals, which some processors take far longer over. */
    if (recipe->alg == TFOLD_ALG_MUL)
        return type->is_float ? 1 + signed_by(recipe, bits & 1, 1) * 0x1p-7
                              : signed_by(recipe, bits & 1, 1);
    if (type->is_float) return 2 * bd_unit(bits) - 1;
    return signed_by(recipe, bits & 1, (int)bd_below(bits, 128));
}

static bd_real_t special_value(const bd_recipe_t *recipe, uint64_t bits) {
    const bd_type_t *type = &bd_types[recipe->type];
    const bd_real_t values[] = {0,        type->highest, type->lowest, 1,   -0.0L,
                                INFINITY, NAN,           -INFINITY,    NAN, type->least_normal / 4};
    return values[bd_below(bits, type->is_float ? BD_LENGTH(values) : 4)];
}

/* Where kernels go wrong: the ends, the tail, either side of a power of two, or anywhere. */
static int64_t edge_position(uint64_t bits, int64_t length) {
    int64_t anywhere = bd_below(bits, length);
    switch (bits & 7) {
    case 0: return 0;
    case 1: return length - 1;
    case 2: return bd_max(0, length - 1 - (int64_t)(bits >> 8 & 15));
    case 3:
    case 4: {
        int shift = 2 + (int)(bits >> 8 & 15);
        return bd_max(0, (anywhere >> shift << shift) - (int64_t)(bits & 1));
    }
    default: return anywhere;
    }
}

typedef struct {
    bd_tensor_t *tensor;
    const bd_recipe_t *recipe;
} filling_t;

static void put(const filling_t *filling, int64_t offset, bd_real_t value) {
    tfold_data_type_t type = filling->recipe->type;
    /* Any non-zero byte is true, so use many. */
    if (type == TFOLD_BOOLEAN && value != 0) value = 1 << (offset & 7);
    bd_store(type, filling->tensor->data, offset, value);
}

static bd_real_t value_among_specials(const bd_recipe_t *recipe, uint64_t line_key,
                                      int64_t position) {
    uint64_t bits = bd_hash(line_key + 1, (uint64_t)position);
    /* Some lines hold one special value throughout, and some only zeros of both signs. */
    int line_kind = recipe->special_share > 0 ? -1 : (int)(line_key >> 16 & 15);
    if (line_kind == 0 || line_kind == 1) return special_value(recipe, line_key);
    if (line_kind == 2) return bits & 1 ? -0.0 : 0.0;
    if (bd_unit(bits) < recipe->special_share) return special_value(recipe, bd_hash(bits, 0));
    return recipe->pattern(recipe, line_key, position);
}

static void fill_batch(void *context, const bd_batch_t *batch) {
    const filling_t *filling = context;
    const bd_recipe_t *recipe = filling->recipe;
    bd_pattern_t *pattern = recipe->plants_specials ? value_among_specials : recipe->pattern;
    uint64_t line_key = bd_hash(recipe->key, (uint64_t)batch->line);
    for (int i = 0; i < batch->count; i++)
        put(filling, batch->offsets[i], pattern(recipe, line_key, batch->first + i));
}

/* Beats every candidate value, even on a line whose values all have the other sign. */
static bd_real_t decider(const bd_recipe_t *recipe, uint64_t line_key) {
    bool least = bd_seeks_least(recipe->alg);
    if (bd_is_logical(recipe->alg)) return recipe->alg == TFOLD_ALG_ANY;
    if (recipe->type == TFOLD_BOOLEAN) return !least;
    if (!bd_types[recipe->type].is_signed) return least ? 1 : 101 + (int)(line_key >> 8 & 15);
    bool wrong_side = (line_key & 2) && (bool)(line_key & 1) != least;
    return signed_by(recipe, least, wrong_side ? -1 : 101 + (int)(line_key >> 8 & 15));
}

static void plant_lines(void *context, int64_t begin, int64_t end) {
    const filling_t *filling = context;
    const bd_recipe_t *recipe = filling->recipe;
    const tfold_layout_t *layout = &filling->tensor->layout;
    bool two_valued = bd_is_logical(recipe->alg) || recipe->type == TFOLD_BOOLEAN;
    for (int64_t line = begin; line < end; line++) {
        uint64_t line_key = bd_hash(recipe->key, (uint64_t)line);
        int64_t base = bd_offset_of_position(layout, ~recipe->axes, line);
        int plants = recipe->plants_specials  ? (int)(line_key >> 24 & 3)
                     : bd_is_arg(recipe->alg) ? 2
                     : two_valued             ? line == 0 || (line_key & 4)
                                              : 1;
        for (int plant = 0; plant < plants; plant++) {
            uint64_t bits = bd_hash(line_key + 2, (uint64_t)plant);
            int64_t position = edge_position(bits, recipe->length);
            /* The second plant of an arg reduction, and every other special one, is a tie. */
            bd_real_t value =
                recipe->plants_specials
                    ? special_value(recipe, bd_hash(line_key + 3, (uint64_t)plant / 2))
                    : decider(recipe, line_key);
            put(filling, base + bd_offset_of_position(layout, recipe->axes, position), value);
        }
    }
}

void bd_follow_recipe(bd_tensor_t *tensor, const bd_recipe_t *recipe) {
    if (bd_count(&tensor->layout, BD_ALL_AXES) == 0) return;
    filling_t filling = {tensor, recipe};
    /* Where elements share an address, the last write must be the same one every time. */
    bd_visit(&tensor->layout, recipe->axes, !tensor->may_overlap, fill_batch, &filling);
    int64_t lines = bd_count(&tensor->layout, ~recipe->axes);
    if (recipe->plants_decider || recipe->plants_specials)
        bd_parallel_for(lines, tensor->may_overlap ? lines : BD_GRAIN, plant_lines, &filling);
}
