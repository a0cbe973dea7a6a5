#include "operators/trial.h"

#include <stdlib.h>

#include "base/parallel.h"
#include "base/problem.h"
#include "base/random.h"
#include "base/walk.h"
#include "common/engine.h"

void begin_trial(own_trial_t *trial, int number) {
    static const int group_sizes[] = {1, 3, 49, 256, 0};
    *trial = (own_trial_t){.number = number,
                           .dice.key = bd_hash(test_seed(), (uint64_t)number),
                           .group_size = group_sizes[number % BD_LENGTH(group_sizes)],
                           .attr = new_attr()};
    OK(tfold_primitive_attr_set_group_size(trial->attr, trial->group_size));
}

void end_trial(own_trial_t *trial) {
    for (int arg = 0; arg < TFOLD_ARG_COUNT; arg++) {
        bd_tensor_destroy(&trial->tensors[arg]);
        tfold_memory_desc_destroy(trial->mds[arg]);
    }
    release_handles();
}

bd_shape_t draw_extents(own_trial_t *trial) {
    const int ndims = bd_roll(&trial->dice, 1, 4);
    const double most = (double)test_max_bytes() / 8;
    const double least = bd_one_in(&trial->dice, 4) ? 1 : most / 256;
    return bd_draw_shape(&trial->dice, ndims, bd_log_uniform(&trial->dice, least, most));
}

/* Half are row-major. The others start from any axis and have gaps, and inputs reversed axes. */
static bd_shape_t draw_strides(bd_dice_t *dice, const bd_shape_t *shape, int words, bool is_input) {
    bd_shape_t strides = {.ndims = shape->ndims};
    const bool plain = bd_one_in(dice, 2);
    const int rotation = plain ? 0 : bd_roll(dice, 0, shape->ndims - 1);
    int64_t stride = words;
    for (int i = shape->ndims - 1; i >= 0; i--) {
        const int axis = (i + rotation) % shape->ndims;
        if (!plain && bd_one_in(dice, 3)) stride += bd_roll(dice, 1, 3);
        strides.dims[axis] = !plain && is_input && bd_one_in(dice, 4) ? -stride : stride;
        stride *= bd_max(shape->dims[axis], 1);
    }
    return strides;
}

static bd_tensor_t *add_tensor(own_trial_t *trial, int arg, const bd_argument_t *argument) {
    bd_tensor_t *tensor = &trial->tensors[arg];
    bd_report_t report = {.outcome = BD_PASSED};
    const uint64_t offset = bd_one_in(&trial->dice, 4);
    OK(bd_create_desc(argument, &trial->mds[arg]));
    ck_assert_msg(bd_tensor_create(tensor, trial->mds[arg], offset, 0x7b, &report) &&
                      bd_tensor_attach(tensor, trial->mds[arg], test_engine, &report),
                  "%s", report.message.chars);
    return tensor;
}

bd_tensor_t *draw_tensor(own_trial_t *trial, int arg, bd_shape_t shape, tfold_data_type_t type,
                         int words) {
    bd_shape_t strides = draw_strides(&trial->dice, &shape, words, !bd_is_part_dst(arg));
    if (words > 1) {
        shape.dims[shape.ndims++] = words;
        strides.dims[strides.ndims++] = 1;
    }
    bd_tensor_t *tensor =
        add_tensor(trial, arg, &(bd_argument_t){type, {shape, .strides = strides}});
    const int lowest = bd_types[type].is_signed ? -9 : 0;
    for (int64_t i = 0; i < bd_count(&tensor->layout, BD_ALL_AXES); i++)
        bd_store(type, tensor->data, bd_offset_of_position(&tensor->layout, BD_ALL_AXES, i),
                 bd_roll(&trial->dice, lowest, 9));
    return tensor;
}

tfold_operator_t *draw_operator(own_trial_t *trial, const model_t *model, int part) {
    if (!model->desc) return NULL;
    parameters_t *parameters = &trial->parameters[part];
    parameters->floor = bd_roll(&trial->dice, -9, 9);
    parameters->weight = bd_roll(&trial->dice, 1, 100);
    const bd_argument_t pair = {TFOLD_S32, {.shape = {1, {2}}, .tag = "a"}};
    if (model->desc->params.size)
        memcpy(add_tensor(trial, TFOLD_ARG_PARAMS(part), &pair)->data, parameters,
               sizeof *parameters);
    return new_operator(model->desc);
}

void expect_group_size(const own_trial_t *trial, const tfold_primitive_desc_t *pd,
                       const char *phase, size_t acc_bytes) {
    static const char label[] = " groups of ";
    if (engine_is_cpu() || !trial->group_size) return;
    char plan[BD_TEXT_SIZE];
    tfold_primitive_desc_print_plan(pd, plan, sizeof plan);
    const char *line = strstr(plan, phase), *groups = line ? strstr(line, label) : NULL;
    const int64_t got = groups ? strtol(groups + strlen(label), NULL, 10) : 0;
    const tf_caps_t *caps = &test_engine->caps;
    const int64_t most = bd_min(trial->group_size, caps->max_group_size);
    const int64_t least = bd_max(bd_min(most, caps->local_bytes / (int64_t)acc_bytes), 1);
    ck_assert_msg(got >= least && got <= most, "trial %d asks for groups of %d:\n%s", trial->number,
                  trial->group_size, plan);
}

void execute_trial(own_trial_t *trial, tfold_primitive_desc_t *pd) {
    bd_report_t report = {.outcome = BD_PASSED};
    tfold_exec_arg_t args[TFOLD_ARG_COUNT];
    int count = 0;
    for (int arg = 0; arg < TFOLD_ARG_COUNT; arg++) {
        if (!trial->mds[arg]) continue;
        bd_tensor_upload(&trial->tensors[arg], test_stream, &report);
        args[count++] = (tfold_exec_arg_t){arg, trial->tensors[arg].memory};
    }
    OK(tfold_primitive_execute(new_primitive(pd), test_stream, count, args));
    OK(tfold_stream_wait(test_stream));
    for (int i = 0; i < count; i++) {
        bd_tensor_t *tensor = &trial->tensors[args[i].arg];
        if (bd_is_part_dst(args[i].arg) && bd_tensor_download(tensor, test_stream, &report))
            bd_tensor_check_guards(tensor, bd_argument_name(args[i].arg), &report);
    }
    ck_assert_msg(report.outcome == BD_PASSED, "trial %d: %s", trial->number, report.message.chars);
}

double value_at(const bd_tensor_t *tensor, const int64_t *coords) {
    return (double)bd_tensor_load(tensor, bd_offset(&tensor->layout, coords));
}

void expect_result(const own_trial_t *trial, const model_t *model, const bd_tensor_t *dst,
                   int64_t offset, const double *state) {
    for (int word = 0; word < model->words; word++) {
        const bd_real_t got = bd_tensor_load(dst, offset + word);
        const bd_real_t expected = bd_types[model->type].is_float
                                       ? state[word]
                                       : bd_wrap(model->type, (uint64_t)(int64_t)state[word]);
        /* Only a mean rounds. */
        const bd_real_t error = model->alg == TFOLD_ALG_MEAN ? 0x1p-16 * fabsl(expected) : 0;
        if (isnan(expected) ? isnan(got) : fabsl(got - expected) <= error) continue;
        ck_abort_msg("trial %d, model %d: word %d at offset %lld is %.10Lg, not %.10Lg",
                     trial->number, (int)(model - models), word, (long long)offset, got, expected);
    }
}
