/* The constants of operator.cl and of each of its parts. */
#include "algebra/integers.h"
#include "jit/emit.h"
#include "jit/own_source.h"

static void emit_text(tf_kernel_t *k, const char *name, const char *text) {
    tf_put(k, "\n#define ");
    tf_put(k, name);
    tf_put(k, " ");
    tf_put(k, text);
}

static void emit_real(tf_kernel_t *k, const char *name, double value, tfold_data_type_t real) {
    emit_text(k, name, "");
    tf_put_real(k, value, real);
}

void tf_emit_include(tf_kernel_t *k, const char *path) {
    tf_put(k, "\n#include \"");
    tf_put(k, path);
    tf_put(k, "\"");
}

static tfold_data_type_t input_type(const tf_descriptor_t *desc, int input) {
    const bool scatter = desc->kind == TFOLD_PRIMITIVE_SCATTER;
    return desc->md[scatter ? TFOLD_ARG_UPDATES : TFOLD_ARG_INPUT(input)]->layout.data_type;
}

static void emit_own(tf_kernel_t *k, const tf_descriptor_t *desc, const tfold_operator_desc_t *own,
                     int number) {
    tf_text_printf(&k->constants, "\n#define OWN(name) own%d_##name\n#define MAP_INPUTS(bits)",
                   number);
    for (int i = 0; i < own->input_count; i++) {
        const char *type = tfold_data_type_name(own->input_types[i]);
        tf_text_printf(&k->constants, ", (tf_%s)tf_decode_%s((bits)[%d], %d)", type,
                       tf_type_is_float(own->input_types[i]) ? type : "integer", i,
                       input_type(desc, i));
    }
    tf_emit_constant(k, "HAS_MAP", own->has_map != 0);
    tf_emit_constant(k, "HAS_FINALIZE", own->result.size > 0);
    tf_emit_constant(k, "HAS_PARAMS", own->params.size > 0);
    tf_emit_include(k, "gpu/kernels/own.cl");
}

void tf_emit_operator_begin(tf_kernel_t *k, const tf_descriptor_t *desc, const tf_op_t *op,
                            int inputs) {
    const int parts = tf_desc_part_count(desc);
    tf_emit_constant(k, "PARTS", parts);
    tf_emit_constant(k, "PLANNED_BYTES", tf_op_acc_bytes(op));
    tf_emit_constant(k, "INPUTS", inputs);
    tf_put(k, "\n#define INPUT_BYTES(i) (");
    for (int i = 0; i < inputs; i++) {
        tf_put_choice(k, "i", i);
        tf_put_number(k, (int64_t)tfold_data_type_size(input_type(desc, i)));
        tf_put(k, " : ");
    }
    tf_put(k, "1)");
    if (parts > 1) tf_put(k, "\n#define EACH_PART(F)");
    for (int part = 0; parts > 1 && part < parts; part++)
        tf_text_printf(&k->constants, " F(%d)", part);
    tf_put(k, "\n");

    k->sources.begin = k->constants.length;
    for (int part = 0; part < parts; part++)
        if (tf_desc_operator(desc, part))
            tf_jit_own_source(&k->constants, tf_desc_operator(desc, part), part);
    k->sources.end = k->parts.begin = k->constants.length;
}

void tf_emit_part(tf_kernel_t *k, const tf_descriptor_t *desc, int number, const tf_op_t *op,
                  unsigned more_flags, int64_t count) {
    if (number > 0) tf_emit_include(k, "gpu/kernels/part_end.cl");
    if (tf_desc_part_count(desc) == 1)
        emit_text(k, "TF_OP(name)", "op_##name");
    else
        tf_text_printf(&k->constants, "\n#define TF_OP(name) part%d_##name", number);
    emit_text(k, "TF_VAL_NAME", tfold_data_type_name(op->value));
    emit_text(k, "TF_REAL_NAME", tfold_data_type_name(op->real));
    emit_text(k, "TF_POS_NAME", tfold_data_type_name(op->position));
    tf_emit_constant(k, "TF_SUM_BITS", op->sum_bits);
    tf_emit_constant(k, "TF_COUNTED", op->counted);
    tf_emit_type(k, "ELEMENT", op->element);
    tf_emit_constant(k, "ACC_BYTES", tf_op_acc_bytes(op));
    tf_emit_constant(k, "FLAGS", op->flags | more_flags);
    tf_text_printf(&k->constants, "\n#define WORST %#llxUL", (unsigned long long)op->worst);
    tf_emit_value(k, "COUNT", count);
    emit_real(k, "P", op->p, op->real);
    emit_real(k, "EPS", op->eps, op->real);
    emit_real(k, "EPS_ROOT", op->eps_root, op->real);
    emit_real(k, "CORRECTION", op->correction, op->real);
    if (desc->md[TFOLD_ARG_PARAMS(number)])
        tf_emit_buffer(k, "PARAMS", TFOLD_ARG_PARAMS(number));
    else
        tf_emit_constant(k, "PARAMS", 0);
    tf_emit_constant(k, "HAS_OWN", op->own != NULL);

    tf_emit_include(k, "algebra/element.inc");
    if (op->own) emit_own(k, desc, &op->own->desc, number);
    tf_put(k, op->fold == TF_FOLD_OWN ? "\n#include \"gpu/kernels/fold_"
                                      : "\n#include \"algebra/fold_");
    tf_put(k, tf_fold_name(op->fold));
    tf_put(k, op->fold == TF_FOLD_OWN ? ".cl\"" : ".inc\"");
    tf_emit_include(k, "gpu/kernels/part.cl");
}

void tf_emit_operator_end(tf_kernel_t *k) {
    tf_put(k, "\n");
    k->parts.end = k->constants.length;
}
