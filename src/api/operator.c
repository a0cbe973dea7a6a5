/* Users' operators. */
#include "common/operator.h"

#include <stdlib.h>
#include <string.h>

#include "algebra/integers.h"
#include "common/status.h"

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-."

static bool is_c_type(tfold_data_type_t type) {
    return tfold_data_type_name(type) && type != TFOLD_F16 && type != TFOLD_BF16 &&
           type != TFOLD_BOOLEAN;
}

static tfold_status_t check_layout(const char *name, const char *type, tfold_type_layout_t layout) {
    if (layout.size > TFOLD_MAX_OPERATOR_BYTES)
        return tf_invalid("the %s of %s has %zu bytes, more than %d", type, name, layout.size,
                          TFOLD_MAX_OPERATOR_BYTES);
    if (layout.size &&
        (layout.alignment == 0 || 8 % layout.alignment != 0 || layout.size % layout.alignment != 0))
        return tf_invalid("the %s of %s has alignment %zu, which must divide its size and 8", type,
                          name, layout.alignment);
    return TFOLD_SUCCESS;
}

static tfold_status_t check_steps(const tfold_operator_desc_t *desc) {
    const char *name = desc->name;
    if (desc->input_count < 0 || desc->input_count > TFOLD_MAX_INPUTS)
        return tf_invalid("%s has %d inputs, not 0 to %d", name, desc->input_count,
                          TFOLD_MAX_INPUTS);
    for (int i = 0; i < desc->input_count; i++)
        if (!is_c_type(desc->input_types[i]))
            return tf_invalid("input %d of %s must be f32, f64 or an integer type", i, name);
    if (!desc->has_map && (!desc->has_fold || desc->input_count != 1))
        return tf_invalid("%s has no map, so it needs a fold and one input", name);
    if (desc->acc.size == 0) return tf_invalid("the acc_t of %s has no size", name);
    if (desc->has_fold) return TFOLD_SUCCESS;
    if (desc->result.size) return tf_invalid("%s has a finalize but no fold", name);
    if (!is_c_type(desc->value_type) || tf_type_bits(desc->value_type) < 32 ||
        tfold_data_type_size(desc->value_type) != desc->acc.size)
        return tf_invalid("the values of the map %s must be its acc_t, of 32 or 64 bits", name);
    return TFOLD_SUCCESS;
}

tfold_status_t tfold_operator_create(tfold_operator_t **op, const tfold_operator_desc_t *desc) {
    TF_REQUIRE(op);
    *op = NULL;
    TF_REQUIRE(desc);
    TF_REQUIRE(desc->name);
    const size_t name_size = strspn(desc->name, NAME_CHARACTERS) + 1;
    if (name_size == 1 || name_size > 64 || desc->name[name_size - 1])
        return tf_invalid(
            "the operator's name \"%.64s\" is not 1 to 63 letters, digits, '_', '-' and '.'",
            desc->name);
    if (!desc->source && !desc->blocks[0])
        return tf_invalid("%s has neither source nor block loops", desc->name);
    TF_TRY(check_steps(desc));
    TF_TRY(check_layout(desc->name, "acc_t", desc->acc));
    TF_TRY(check_layout(desc->name, "result_t", desc->result));
    TF_TRY(check_layout(desc->name, "params_t", desc->params));

    const size_t source_size = desc->source ? strlen(desc->source) + 1 : 0;
    tfold_operator_t *made = malloc(sizeof *made + name_size + source_size);
    if (!made) return tf_no_memory("an operator");
    atomic_init(&made->references, 1);
    made->desc = *desc;
    made->desc.name = memcpy(made->texts, desc->name, name_size);
    if (desc->source)
        made->desc.source = memcpy(made->texts + name_size, desc->source, source_size);
    for (int level = 1; level < TFOLD_ISA_LEVELS; level++)
        if (!desc->blocks[level]) made->desc.blocks[level] = made->desc.blocks[level - 1];
    *op = made;
    return TFOLD_SUCCESS;
}

void tfold_operator_destroy(tfold_operator_t *op) {
    if (op && --op->references == 0) free(op);
}
