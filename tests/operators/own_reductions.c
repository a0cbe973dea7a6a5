/* Seeded passes of own and built-in parts, against their serial models. */
#include <stdlib.h>

#include "base/parallel.h"
#include "base/walk.h"
#include "operators/trial.h"
#include "suites/suites.h"

typedef struct {
    own_trial_t trial;
    bool accumulates;
    int part_count, input_count;
    const model_t *models[TFOLD_MAX_PARTS];
    /* The domain's extents, the reduced axes, and the extents that they leave. */
    bd_shape_t shape, kept;
    unsigned axes;
} pass_t;

static void draw_domain(pass_t *pass, bool empty) {
    bd_dice_t *dice = &pass->trial.dice;
    pass->shape = draw_extents(&pass->trial);
    const int ndims = pass->shape.ndims, hollow = bd_roll(dice, 0, ndims - 1);
    pass->axes = bd_one_in(dice, 24) ? 0 : (unsigned)bd_roll(dice, 1, (1 << ndims) - 1);
    if (empty) {
        pass->shape.dims[hollow] = 0;
        if (!bd_one_in(dice, 4)) pass->axes |= 1U << hollow;
    }
    pass->kept = pass->shape;
    for (int axis = 0; axis < ndims; axis++)
        if (pass->axes >> axis & 1) pass->kept.dims[axis] = 1;
}

static int inputs_of(const model_t *model) { return model->desc ? model->desc->input_count : 1; }

static tfold_data_type_t draw_input_type(pass_t *pass, int input) {
    static const tfold_data_type_t integers[] = {TFOLD_S32, TFOLD_S32, TFOLD_S64,
                                                 TFOLD_S16, TFOLD_S8,  TFOLD_U8};
    static const tfold_data_type_t floats[] = {TFOLD_F32, TFOLD_F32, TFOLD_F16, TFOLD_BF16};
    bool integer = bd_one_in(&pass->trial.dice, 4);
    for (int part = 0; part < pass->part_count; part++) {
        const tfold_operator_desc_t *desc = pass->models[part]->desc;
        integer |=
            desc && input < desc->input_count && !bd_types[desc->input_types[input]].is_float;
    }
    return integer ? BD_PICK(&pass->trial.dice, integers) : BD_PICK(&pass->trial.dice, floats);
}

/* Returns whether the inputs alone span the domain. */
static bool draw_inputs(pass_t *pass) {
    unsigned spanned = 0;
    for (int part = 0; part < pass->part_count; part++)
        pass->input_count = (int)bd_max(pass->input_count, inputs_of(pass->models[part]));
    for (int input = 0; input < pass->input_count; input++) {
        bd_shape_t shape = pass->shape;
        for (int axis = 0; axis < shape.ndims; axis++) {
            if (bd_one_in(&pass->trial.dice, 5))
                shape.dims[axis] = 1;
            else
                spanned |= 1U << axis;
        }
        draw_tensor(&pass->trial, TFOLD_ARG_INPUT(input), shape, draw_input_type(pass, input), 1);
    }
    return spanned == (1U << pass->shape.ndims) - 1;
}

static tfold_primitive_desc_t *describe(pass_t *pass) {
    own_trial_t *trial = &pass->trial;
    const bool needs_range = !draw_inputs(pass);
    const tfold_memory_desc_t *inputs[TFOLD_MAX_INPUTS];
    for (int i = 0; i < TFOLD_MAX_INPUTS; i++) inputs[i] = trial->mds[TFOLD_ARG_INPUT(i)];
    tfold_reduction_part_t parts[TFOLD_MAX_PARTS];
    size_t acc_bytes = 0;
    for (int part = 0; part < pass->part_count; part++) {
        const model_t *model = pass->models[part];
        draw_tensor(trial, TFOLD_ARG_PART_DST(part), pass->kept, model->type, model->words);
        parts[part] = (tfold_reduction_part_t){model->alg, draw_operator(trial, model, part),
                                               .dst = trial->mds[TFOLD_ARG_PART_DST(part)]};
        /* No less than the library's own count. */
        acc_bytes += 16 + (model->desc ? model->desc->acc.size : 0);
    }
    bd_text_t extents = {0};
    bd_append_shape(&extents, &pass->shape);
    tfold_primitive_desc_t *pd;
    OK(tfold_primitive_attr_set_accumulate(trial->attr, pass->accumulates));
    OK(tfold_fused_reduction_primitive_desc_create(
        &pd, test_engine, pass->input_count, inputs,
        needs_range ? dense(extents.chars, TFOLD_U8) : NULL, pass->part_count, parts, trial->attr));
    if (bd_count(tfold_memory_desc_get_layout(parts[0].dst), BD_ALL_AXES) > 0)
        expect_group_size(trial, pd, "\n  fold", acc_bytes);
    return pd;
}

static void check_part(const pass_t *pass, int part, const unsigned char *old_dst) {
    const own_trial_t *trial = &pass->trial;
    const model_t *model = pass->models[part];
    const bd_tensor_t *dst = &trial->tensors[TFOLD_ARG_PART_DST(part)];
    tfold_layout_t domain = {.ndims = pass->shape.ndims};
    memcpy(domain.dims, pass->shape.dims, sizeof domain.dims);
    const int64_t length = bd_count(&domain, pass->axes);
    for (int64_t output = 0; output < bd_count(&domain, ~pass->axes); output++) {
        int64_t coords[TFOLD_MAX_NDIMS] = {0};
        bd_unravel(&domain, ~pass->axes, output, coords);
        const int64_t offset = bd_offset(&dst->layout, coords);
        state_t state = model->start;
        for (int word = 0; pass->accumulates && word < model->words; word++)
            state.word[word] = (double)bd_load(model->type, old_dst, offset + word);
        for (int64_t position = 0; position < length; position++) {
            element_t element = {.position = (double)position,
                                 .parameters = trial->parameters[part]};
            bd_unravel(&domain, pass->axes, position, coords);
            for (int i = 0; i < inputs_of(model); i++)
                element.x[i] = value_at(&trial->tensors[TFOLD_ARG_INPUT(i)], coords);
            model->add(state.word, &element);
        }
        if (model->finish) model->finish(state.word, (double)length, trial->parameters[part]);
        expect_result(trial, model, dst, offset, state.word);
    }
}

/* The caller has chosen the parts. */
static void check_pass(pass_t *pass, bool empty) {
    draw_domain(pass, empty);
    tfold_primitive_desc_t *pd = describe(pass);
    unsigned char *old[TFOLD_MAX_PARTS] = {0};
    const int part_count = pass->part_count;
    for (int part = 0; part < part_count; part++) {
        const bd_tensor_t *dst = &pass->trial.tensors[TFOLD_ARG_PART_DST(part)];
        old[part] = bd_allocate(dst->size);
        ck_assert_ptr_nonnull(old[part]);
        bd_copy_bytes(old[part], dst->data, dst->size);
    }
    execute_trial(&pass->trial, pd);
    for (int part = 0; part < part_count; part++) {
        check_part(pass, part, old[part]);
        free(old[part]);
    }
    end_trial(&pass->trial);
}

/* Models and group sizes both go in turn, so that a few trials meet them all. */
START_TEST(single_parts_match) {
    for (int number = 0; number < problem_count(); number++) {
        const int model = number % MODEL_COUNT;
        pass_t pass = {.part_count = 1, .models = {&models[model]}};
        begin_trial(&pass.trial, number);
        pass.accumulates = model < BLEND && bd_one_in(&pass.trial.dice, 2);
        check_pass(&pass, number % 13 == 5);
    }
}
END_TEST

START_TEST(mixed_parts_match) {
    for (int number = 0; number < (problem_count() + 3) / 4; number++) {
        pass_t pass = {.accumulates = number % 4 == 2};
        begin_trial(&pass.trial, problem_count() + number);
        pass.part_count = bd_roll(&pass.trial.dice, 2, TFOLD_MAX_PARTS);
        for (int part = 0; part < pass.part_count; part++)
            pass.models[part] =
                &models[bd_roll(&pass.trial.dice, 0, (pass.accumulates ? BLEND : MODEL_COUNT) - 1)];
        check_pass(&pass, number % 13 == 5);
    }
}
END_TEST

START_TEST(operators_may_share_helper_names) {
    pass_t pass = {.part_count = 2, .models = {&models[SPAN], &models[RAMP]}};
    begin_trial(&pass.trial, 2);
    check_pass(&pass, false);
}
END_TEST

START_TEST(empty_range_gives_the_identity) {
    pass_t pass = {.part_count = 1, .models = {&models[RAMP]}};
    begin_trial(&pass.trial, 1);
    check_pass(&pass, true);
}
END_TEST

void add_own_reductions(TCase *tests) {
    tcase_add_test(tests, single_parts_match);
    tcase_add_test(tests, mixed_parts_match);
    tcase_add_test(tests, operators_may_share_helper_names);
    tcase_add_test(tests, empty_range_gives_the_identity);
}
