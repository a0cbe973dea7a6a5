/* Operators and passes that are refused, each with a message that names the cause. */
#include "operators/models.h"
#include "suites/suites.h"
#include "support/handles.h"

static const struct {
    tfold_operator_desc_t desc;
    const char *message;
} descriptions[] = {
    {{.source = ""}, "is NULL"},
    {{.name = "", .source = ""}, "1 to 63 letters"},
    {{.name = "two words", .source = ""}, "\"two words\""},
    {{.name = "op"}, "neither source nor block loops"},
    {{"op", "", .input_count = 5}, "has 5 inputs"},
    {{"op", "", .input_count = 1, .input_types = {TFOLD_F16}}, "input 0 of op"},
    {{"op", "", .input_count = 2, .has_fold = 1}, "needs a fold and one input"},
    {{"op", "", .has_map = 1, .has_fold = 1}, "has no size"},
    {{"op", "", .has_map = 1, .has_fold = 1, .acc = {260, 4}}, "260 bytes, more than 256"},
    {{"op", "", .has_map = 1, .has_fold = 1, .acc = {32, 16}}, "alignment 16"},
    {{"op", "", .has_map = 1, .has_fold = 1, .acc = {4, 4}, .params = {512, 4}}, "params_t of op"},
    {{"op", "", .has_map = 1, .acc = {4, 4}, .result = {4, 4}}, "a finalize but no fold"},
    {{"op", "", .has_map = 1, .value_type = TFOLD_F64, .acc = {4, 4}}, "must be its acc_t"},
};

START_TEST(description_is_refused) {
    tfold_operator_t *op = new_operator(&ramp_operator);
    INVALID(tfold_operator_create(&op, &descriptions[_i].desc), descriptions[_i].message);
    ck_assert_ptr_null(op);
}
END_TEST

/* The destinations are s32. A second one belongs to a built-in sum. */
static const struct {
    const tfold_operator_desc_t *desc;
    tfold_data_type_t input_type;
    bool accumulates;
    const char *inputs[2], *dsts[2], *message;
} passes[] = {
    {&span_operator, TFOLD_S32, false, {"4x3"}, {"4x1x4"}, "span takes 2 inputs, and has 1"},
    {&span_operator, TFOLD_F32, false, {"4x3", "4x3"}, {"4x1x4"}, "cannot take f32"},
    {&span_operator, TFOLD_S32, false, {"4x3", "4x2"}, {"4x1x4"}, "does not broadcast"},
    {&span_operator, TFOLD_S32, false, {"4x3", "3"}, {"4x1x4"}, "does not broadcast"},
    {&span_operator, TFOLD_S32, false, {"4x3", "1x3"}, {"4x1"}, "results of 16 bytes"},
    {&span_operator, TFOLD_S32, false, {"4x3", "1x3"}, {"4x1x3"}, "results of 16 bytes"},
    {&tally_operator, TFOLD_S32, false, {"4x3"}, {"2x1"}, "does not reduce the inputs"},
    {&tally_operator, TFOLD_S32, false, {"4x3"}, {"4x1", "1x3"}, "that the other parts do"},
    {&tally_operator, TFOLD_S32, true, {"4x3"}, {"4x1"}, "without a finalize"},
    {&shifted_sum_operator, TFOLD_S32, true, {"4x3"}, {"4x1", "4x1"}, "only an own fold"},
    {&ramp_operator, TFOLD_S32, false, {NULL}, {"1"}, "range"},
};

START_TEST(pass_is_refused) {
    const tfold_memory_desc_t *inputs[2] = {0};
    tfold_reduction_part_t parts[2] = {{.op = new_operator(passes[_i].desc)}};
    int input_count = 0, part_count = 0;
    for (int i = 0; i < 2; i++) {
        if (passes[_i].inputs[i])
            inputs[input_count++] = dense(passes[_i].inputs[i], passes[_i].input_type);
        if (passes[_i].dsts[i]) parts[part_count++].dst = dense(passes[_i].dsts[i], TFOLD_S32);
    }
    tfold_primitive_attr_t *attr = new_attr();
    OK(tfold_primitive_attr_set_accumulate(attr, passes[_i].accumulates));
    tfold_primitive_desc_t *pd;
    INVALID(tfold_fused_reduction_primitive_desc_create(&pd, test_engine, input_count, inputs, NULL,
                                                        part_count, parts, attr),
            passes[_i].message);
}
END_TEST

static tfold_status_t describe_sums(int input_count, int part_count,
                                    const tfold_primitive_attr_t *attr) {
    const tfold_memory_desc_t *src = dense("8", TFOLD_F32), *inputs[] = {src, src, src, src, src};
    const tfold_reduction_part_t sum = {.dst = dense("1", TFOLD_F32)},
                                 parts[] = {sum, sum, sum, sum, sum};
    tfold_primitive_desc_t *pd;
    return tfold_fused_reduction_primitive_desc_create(&pd, test_engine, input_count, inputs, NULL,
                                                       part_count, parts, attr);
}

START_TEST(counts_and_attributes_are_checked) {
    INVALID(describe_sums(5, 1, NULL), "5");
    INVALID(describe_sums(1, 5, NULL), "5");
    INVALID(describe_sums(1, 0, NULL), "0");
    tfold_primitive_attr_t *attr = new_attr();
    INVALID(tfold_primitive_attr_set_group_size(attr, -1), "group size");
    OK(tfold_primitive_attr_append_sum(attr, 1));
    FAILS(describe_sums(1, 2, attr), TFOLD_UNIMPLEMENTED, "need a single part");
}
END_TEST

static tfold_status_t describe_scatter(const tfold_operator_desc_t *desc, tfold_data_type_t type) {
    tfold_primitive_attr_t *attr = new_attr();
    OK(tfold_primitive_attr_set_operator(attr, new_operator(desc)));
    const tfold_memory_desc_t *data = dense("4", type);
    tfold_primitive_desc_t *pd;
    return tfold_scatter_primitive_desc_create(&pd, test_engine, TFOLD_SCATTER_ELEMENTS,
                                               TFOLD_ALG_SUM, 0, data, dense("4", TFOLD_S32), data,
                                               data, attr);
}

START_TEST(scatter_needs_one_element_in_and_out) {
    INVALID(describe_scatter(&ramp_operator, TFOLD_S32), "a fold and one input");
    INVALID(describe_scatter(&histogram_operator, TFOLD_S32),
            "256 bytes, which is not one element");
    INVALID(describe_scatter(&tally_operator, TFOLD_F32), "cannot take f32");
}
END_TEST

START_TEST(parameters_must_be_given_whole) {
    const tfold_memory_desc_t *one = dense("1", TFOLD_U32);
    const tfold_reduction_part_t part = {.op = new_operator(&ramp_operator), .dst = one};
    tfold_primitive_desc_t *pd;
    OK(tfold_fused_reduction_primitive_desc_create(&pd, test_engine, 0, NULL, dense("8", TFOLD_U8),
                                                   1, &part, NULL));
    const tfold_primitive_t *primitive = new_primitive(pd);
    const tfold_exec_arg_t args[] = {{TFOLD_ARG_DST, new_memory(one, NULL)},
                                     {TFOLD_ARG_PARAMS(0), new_memory(one, NULL)}};
    INVALID(tfold_primitive_execute(primitive, test_stream, 1, args), "params");
    INVALID(tfold_primitive_execute(primitive, test_stream, 2, args), "params");
}
END_TEST

START_TEST(operator_must_suit_the_engine) {
    tfold_operator_desc_t desc = shifted_sum_operator;
    if (engine_is_cpu())
        memset(desc.blocks, 0, sizeof desc.blocks);
    else
        desc.source = NULL;
    const tfold_memory_desc_t *src = dense("8", TFOLD_S32);
    const tfold_reduction_part_t part = {.op = new_operator(&desc), .dst = dense("1", TFOLD_S32)};
    tfold_primitive_desc_t *pd;
    ck_assert_int_ne(tfold_fused_reduction_primitive_desc_create(&pd, test_engine, 1, &src, NULL, 1,
                                                                 &part, NULL),
                     TFOLD_SUCCESS);
    ck_assert_ptr_nonnull(strstr(tfold_last_error(), desc.name));
}
END_TEST

void add_bad_operators(TCase *tests) {
    tcase_add_loop_test(tests, description_is_refused, 0, BD_LENGTH(descriptions));
    tcase_add_loop_test(tests, pass_is_refused, 0, BD_LENGTH(passes));
    tcase_add_test(tests, counts_and_attributes_are_checked);
    tcase_add_test(tests, scatter_needs_one_element_in_and_out);
    tcase_add_test(tests, parameters_must_be_given_whole);
    tcase_add_test(tests, operator_must_suit_the_engine);
}
