/* Writes constants. Floats go as bits and integers are spelled here, so no locale reaches a kernel,
 * and a primitive for a new size costs a few microseconds. */
#include "jit/emit.h"

#include "algebra/target.h"

void tf_put_number(tf_kernel_t *k, int64_t number) {
    char digits[21], *at = digits + sizeof digits;
    for (uint64_t rest = number < 0 ? -(uint64_t)number : (uint64_t)number;
         rest || at == digits + sizeof digits; rest /= 10)
        *--at = (char)('0' + rest % 10);
    if (number < 0) *--at = '-';
    tf_text_append(&k->constants, at, (size_t)(digits + sizeof digits - at));
}

static inline void put_numbered(tf_kernel_t *k, const char *before, int64_t number,
                                const char *after) {
    tf_put(k, before);
    tf_put_number(k, number);
    tf_put(k, after);
}

static inline void begin(tf_kernel_t *k, const char *prefix, const char *name, const char *suffix) {
    tf_put(k, "\n#define ");
    tf_put(k, prefix);
    tf_put(k, name);
    tf_put(k, suffix);
}

/* Values past the limit are counted and dropped; the kernel is then refused. */
static int add_word(tf_kernel_t *k, uint64_t value) {
    if (k->word_count < TF_JIT_MAX_WORDS) k->word[k->word_count] = value;
    return k->word_count++;
}

static int add_wide(tf_kernel_t *k, int buffer, uint64_t value) {
    k->wide[k->wide_count] = (tf_wide_value_t){buffer, value};
    return k->wide_count++;
}

void tf_put_word(tf_kernel_t *k, int64_t value) {
    put_numbered(k, "WORD(", add_word(k, (uint64_t)value), ")");
}

void tf_put_real(tf_kernel_t *k, double value, tfold_data_type_t real) {
    const uint64_t bits = real == TFOLD_F64 ? tf_bits_f64(value) : tf_bits_f32((float)value);
    put_numbered(k, "REAL(", add_wide(k, -1, bits), ")");
}

void tf_put_place(tf_kernel_t *k, tf_region_t region) {
    int buffer = 0;
    while (buffer < k->buffer_count && k->buffer[buffer] != region.arg) buffer++;
    if (buffer == k->buffer_count) k->buffer[k->buffer_count++] = region.arg;
    put_numbered(k, "PLACE(", buffer, ", ");
    put_numbered(k, "", add_wide(k, buffer, (uint64_t)region.offset), ")");
}

/* Ends an expression that began with "DIVIDE(" and the dividend. */
static void put_divisor(tf_kernel_t *k, int64_t divisor) {
    const int shift = tf_ceil_log2(divisor);
    __extension__ const unsigned __int128 excess = ((uint64_t)1 << shift) - (uint64_t)divisor;
    put_numbered(k, ", ",
                 add_word(k, (uint64_t)((excess << 8 * k->index_bytes) / (uint64_t)divisor) + 1),
                 ")");
    add_word(k, (uint64_t)shift);
}

static void put_term(tf_kernel_t *k, const tf_step_t *step, const tf_step_t *origin);

static void put_dividend(tf_kernel_t *k, const tf_step_t *step, const tf_step_t *origin) {
    if (step->role != TF_STEP_BLOCK) {
        tf_put(k, "(index_t)(x)");
        return;
    }
    tf_put(k, "(");
    tf_put_word(k, origin->factor);
    for (const tf_step_t *part = origin + 1; part->role == TF_STEP_COORDINATE; part++)
        put_term(k, part, origin);
    tf_put(k, ")");
}

/* NOLINTNEXTLINE(misc-no-recursion): a block's coordinate has no blocks itself */
static void put_term(tf_kernel_t *k, const tf_step_t *step, const tf_step_t *origin) {
    tf_put(k, step->divisor > 1 ? " + DIVIDE(" : " + ");
    put_dividend(k, step, origin);
    if (step->divisor > 1) put_divisor(k, step->divisor);
    if (step->factor == 1 && !k->general) return;
    tf_put(k, " * ");
    tf_put_word(k, step->factor);
}

void tf_put_address(tf_kernel_t *k, const tf_address_t *address) {
    tf_put(k, "(");
    if (address->base)
        tf_put_word(k, address->base);
    else
        tf_put(k, "(index_t)0");
    const tf_step_t *origin = address->step;
    if (k->general && address->count == 0) put_term(k, &(tf_step_t){.divisor = 1}, origin);
    for (const tf_step_t *step = address->step; step < address->step + address->count; step++) {
        if (step->role == TF_STEP_ORIGIN) origin = step;
        if (step->role == TF_STEP_OFFSET || step->role == TF_STEP_BLOCK) put_term(k, step, origin);
    }
    tf_put(k, ")");
}

void tf_emit_address(tf_kernel_t *k, const char *name, const char *suffix,
                     const tf_address_t *address) {
    begin(k, name, suffix, "(x) ");
    tf_put_address(k, address);
}

void tf_emit_constant(tf_kernel_t *k, const char *name, int64_t value) {
    begin(k, "", name, " ");
    tf_put_number(k, value);
}

void tf_emit_step(tf_kernel_t *k, const char *const *names, int count, int step) {
    for (int i = 0; i < count; i++) begin(k, "STEP_IS_", names[i], i == step ? " 1" : " 0");
}

void tf_emit_type(tf_kernel_t *k, const char *name, tfold_data_type_t type) {
    begin(k, "", name, "_TYPE ");
    tf_put_number(k, type);
    begin(k, "", name, "_BYTES ");
    tf_put_number(k, (int64_t)tfold_data_type_size(type));
}

void tf_emit_value(tf_kernel_t *k, const char *name, int64_t value) {
    begin(k, "", name, " ");
    tf_put_word(k, value);
}

void tf_emit_bits(tf_kernel_t *k, const char *name, uint64_t bits) {
    begin(k, "", name, " ");
    put_numbered(k, "WIDE(", add_wide(k, -1, bits), ")");
}

void tf_emit_divisor(tf_kernel_t *k, const char *name, int64_t value) {
    tf_emit_value(k, name, value);
    begin(k, "BY_", name, "(x) DIVIDE(x");
    put_divisor(k, tf_max(value, 1));
}

void tf_emit_extent(tf_kernel_t *k, const char *name, int64_t value) {
    if (value != 1 || k->general) {
        tf_emit_divisor(k, name, value);
        return;
    }
    begin(k, "", name, " ((index_t)1)");
    begin(k, "BY_", name, "(x) (x)");
}

void tf_emit_region(tf_kernel_t *k, const char *name, tf_region_t region) {
    begin(k, "", name, " ");
    tf_put_place(k, region);
}

void tf_emit_buffer(tf_kernel_t *k, const char *name, int arg) {
    tf_emit_region(k, name, (tf_region_t){arg, 0});
}

static void emit_real(tf_kernel_t *k, const char *name, double value, tfold_data_type_t real) {
    begin(k, "", name, " ");
    tf_put_real(k, value, real);
}

void tf_emit_operator(tf_kernel_t *k, const tf_op_t *op, unsigned more_flags, int64_t count) {
    k->fold = tf_fold_name(op->fold);
    begin(k, "", "FOLD_FILE \"algebra/fold_", k->fold);
    tf_put(k, ".inc\"");
    tf_emit_constant(k, "FOLD_IS_SUM", op->fold == TF_FOLD_SUM);
    tf_emit_constant(k, "FOLD_IS_INTEGER_SUM", op->fold == TF_FOLD_INTEGER_SUM);
    tf_emit_constant(k, "FOLD_IS_EXTREME", op->fold == TF_FOLD_EXTREME);
    tf_emit_constant(k, "TF_FOLD_IS_ARG", op->fold == TF_FOLD_ARG);
    begin(k, "", "TF_VAL_NAME ", tfold_data_type_name(op->value));
    begin(k, "", "REAL_NAME ", tfold_data_type_name(op->real));
    begin(k, "", "TF_POS_NAME ", tfold_data_type_name(op->position));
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
}

void tf_emit_vectors(tf_kernel_t *k, int vector, int64_t run) {
    tf_emit_constant(k, "VECTOR", vector);
    tf_emit_constant(k, "RAGGED", run % vector != 0);
    if (run % vector == 0) return;
    tf_emit_value(k, "RUN", run);
    tf_emit_divisor(k, "RUN_VECTORS", tf_ceil_div(run, vector));
}

void tf_emit_team(tf_kernel_t *k, const tf_team_t *team) {
    tf_emit_extent(k, "WIDTH", team->width);
    tf_emit_extent(k, "TEAM", team->size);
    tf_emit_value(k, "BANDS", team->bands);
    tf_emit_value(k, "WARP_TEAM", team->warp_size);
}
