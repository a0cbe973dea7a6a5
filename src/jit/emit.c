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

void tf_put_choice(tf_kernel_t *k, const char *variable, int value) {
    tf_put(k, "(");
    tf_put(k, variable);
    put_numbered(k, ") == ", value, " ? ");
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
