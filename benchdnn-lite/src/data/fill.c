/* Chooses, for each input, the pattern on which a wrong result shows best. */
#include "data/fill.h"

#include "base/parallel.h"
#include "base/random.h"
#include "base/walk.h"
#include "data/indices.h"
#include "data/npy.h"
#include "data/pattern.h"

/* Timing data repeats after this many elements: a prime, so that no row or lane lines up. */
enum { TIMING_PERIOD = 1048573 };

/* The shape takes part, so that different problems get their plants in different places. */
static uint64_t data_key(const bd_problem_t *problem, int arg) {
    const bd_shape_t *shape =
        bd_is_scatter(problem) ? &problem->updates.shape : &problem->src.shape;
    uint64_t key = bd_hash(bd_hash(problem->seed, (uint64_t)arg), problem->alg);
    for (int axis = 0; axis < shape->ndims; axis++) key = bd_hash(key, (uint64_t)shape->dims[axis]);
    return key;
}

/* Spaces the marks so that `elements` hold at most `marks` of them. */
static void use_marks(bd_recipe_t *recipe, double elements, double marks) {
    recipe->pattern = bd_marked_values;
    while (recipe->stretch_bits < 62 && ldexp(marks, recipe->stretch_bits) < elements)
        recipe->stretch_bits++;
}

/* How many small values can add up in this type, with each one still showing. */
static double room_in(tfold_data_type_t type) { return ldexp(1, bd_types[type].digits - 2); }

static void choose_for_reduction(bd_recipe_t *recipe, const bd_problem_t *problem) {
    const bd_type_t *src = &bd_types[problem->src_type];
    tfold_alg_t alg = problem->alg;
    double length = (double)recipe->length, room = room_in(problem->dst_type);
    if (problem->post_ops.count) room = fmin(room, room_in(TFOLD_F32));
    bool rounds_mean = alg == TFOLD_ALG_MEAN && !bd_types[problem->dst_type].is_float &&
                       problem->src_type != TFOLD_BOOLEAN && (!src->is_float || length < 1 << 17);
    if (rounds_mean)
        recipe->pattern = bd_values_near_tie;
    else if (bd_is_additive(alg) && src->is_signed)
        recipe->pattern = bd_cancelling_values;
    else if (bd_is_additive(alg))
        use_marks(recipe, length, room);
    else if (bd_is_statistic(alg))
        use_marks(recipe, length, fmin(room / 4, 512));
    else if (alg == TFOLD_ALG_BIT_XOR)
        recipe->pattern = bd_random_values;
    else if (alg == TFOLD_ALG_MUL || bd_is_bitwise(alg))
        use_marks(recipe, length, 4);
    else {
        recipe->pattern = bd_is_logical(alg) ? bd_marked_values : bd_candidate_values;
        recipe->plants_decider = true;
    }
}

static void choose_for_updates(bd_recipe_t *recipe, const bd_problem_t *problem) {
    const bd_type_t *type = &bd_types[problem->src_type];
    double room = room_in(problem->src_type);
    if (problem->alg == TFOLD_ALG_MUL)
        use_marks(recipe, bd_peak_load(problem), 2);
    else if (problem->alg == TFOLD_ALG_SUM || problem->alg == TFOLD_ALG_SUB)
        /* Random signs make a sum grow with the root of its length. */
        use_marks(recipe, bd_mean_load(problem), type->is_signed ? room * room : room);
    else if (problem->alg != TFOLD_ALG_MEAN || !type->is_float)
        recipe->pattern = bd_candidate_values;
}

static void fill_to_check(const bd_problem_t *problem, int arg, bd_tensor_t *tensor,
                          bd_recipe_t *recipe) {
    bool scatter = bd_is_scatter(problem), reduced = !scatter && arg == TFOLD_ARG_SRC;
    bool folded = arg == TFOLD_ARG_SRC || arg == TFOLD_ARG_UPDATES;
    recipe->pattern = bd_small_values;
    recipe->axes = reduced ? bd_reduced_axes(problem) : BD_ALL_AXES;
    recipe->length = bd_count(&tensor->layout, recipe->axes);
    if (reduced) choose_for_reduction(recipe, problem);
    if (scatter) choose_for_updates(recipe, problem);
    /* An old value must show beside the updates, and leave an unsigned `sub` something. */
    if (scatter && arg == TFOLD_ARG_SRC) {
        recipe->pattern = problem->alg == TFOLD_ALG_MUL ? bd_marked_values : bd_candidate_values;
        recipe->stretch_bits = 0;
    }
    if (folded && problem->data != BD_DATA_EXACT) {
        if (!bd_is_logical(problem->alg)) recipe->pattern = bd_random_values;
        recipe->plants_decider = bd_is_logical(problem->alg);
        recipe->plants_specials = problem->data == BD_DATA_SPECIAL;
        if (scatter)
            recipe->special_share = 1 / (4 + (arg == TFOLD_ARG_SRC ? 4 : bd_mean_load(problem)));
    }
    bd_follow_recipe(tensor, recipe);
}

/* Fills the tensor's bytes as one vector, whatever its layout. */
static void fill_to_time(bd_tensor_t *tensor, bd_recipe_t *recipe) {
    bd_tensor_t vector = *tensor;
    recipe->pattern = bd_values_to_time;
    recipe->axes = BD_ALL_AXES;
    recipe->length = bd_min((int64_t)(tensor->size / tensor->element_size), TIMING_PERIOD);
    vector.layout = (tfold_layout_t){.ndims = 1, .dims = {recipe->length}, .strides = {1}};
    vector.data = tensor->bytes;
    bd_follow_recipe(&vector, recipe);
    for (size_t done = (size_t)recipe->length * tensor->element_size; done < tensor->size;
         done *= 2)
        bd_copy_bytes(tensor->bytes + done, tensor->bytes,
                      (size_t)bd_min((int64_t)done, (int64_t)(tensor->size - done)));
}

static bool read_file(bd_case_t *run, const char *path, bd_tensor_t *tensor) {
    if (bd_npy_read_data(path, tensor, &run->report->message)) return true;
    run->report->outcome = BD_INVALID;
    return false;
}

bool bd_fill_values(bd_case_t *run, bd_purpose_t purpose) {
    const bd_problem_t leading = bd_part(run->problem, run->leading_part), *problem = &leading;
    for (int arg = 0; arg < TFOLD_ARG_COUNT; arg++) {
        bd_tensor_t *tensor = arg == TFOLD_ARG_DST ? &run->old_dst : &run->tensors[arg];
        if (!tensor->block || arg == TFOLD_ARG_INDICES ||
            (arg != TFOLD_ARG_DST && !bd_is_input(arg)))
            continue;
        const char *file = arg == TFOLD_ARG_SRC       ? problem->src.file
                           : arg == TFOLD_ARG_UPDATES ? problem->updates.file
                                                      : NULL;
        bd_recipe_t recipe = {
            .alg = problem->alg, .type = tensor->layout.data_type, .key = data_key(problem, arg)};
        if (file) {
            if (!read_file(run, file, tensor)) return false;
        } else if (purpose == BD_FILL_TO_CHECK)
            fill_to_check(problem, arg, tensor, &recipe);
        else
            fill_to_time(tensor, &recipe);
    }
    return true;
}

bool bd_fill(bd_case_t *run, bd_purpose_t purpose) {
    const bd_problem_t *problem = run->problem;
    if (!bd_fill_values(run, purpose)) return false;
    if (!bd_is_scatter(problem)) return true;
    if (problem->indices.file)
        return read_file(run, problem->indices.file, &run->tensors[TFOLD_ARG_INDICES]);
    return bd_fill_indices(run, data_key(problem, TFOLD_ARG_INDICES));
}

bool bd_case_start(bd_case_t *run, bd_purpose_t purpose) {
    return bd_case_open(run, false) && bd_fill(run, purpose) && bd_case_upload(run) &&
           bd_succeeded(run->report, bd_case_bind(run));
}
