/* How each kind of phase writes its kernel's constants. */
#ifndef TF_JIT_EMIT_H
#define TF_JIT_EMIT_H

#include "jit/kernel.h"

/* Compile-time. */
void tf_emit_constant(tf_kernel_t *k, const char *name, int64_t value);
/* STEP_IS_<name> for each of `names`. */
void tf_emit_step(tf_kernel_t *k, const char *const *names, int count, int step);
/* NAME_TYPE and NAME_BYTES. */
void tf_emit_type(tf_kernel_t *k, const char *name, tfold_data_type_t type);

/* Run-time. */
void tf_emit_value(tf_kernel_t *k, const char *name, int64_t value);
void tf_emit_bits(tf_kernel_t *k, const char *name, uint64_t bits);
/* NAME, and BY_NAME(x) to divide by it. */
void tf_emit_divisor(tf_kernel_t *k, const char *name, int64_t value);
/* The same, but a value of 1 is a constant: one more build, and less arithmetic. */
void tf_emit_extent(tf_kernel_t *k, const char *name, int64_t value);
void tf_emit_region(tf_kernel_t *k, const char *name, tf_region_t region);
void tf_emit_buffer(tf_kernel_t *k, const char *name, int arg);
/* The macro NAME<suffix>(x). */
void tf_emit_address(tf_kernel_t *k, const char *name, const char *suffix,
                     const tf_address_t *address);

/* Parts of a line. */
static inline void tf_put(tf_kernel_t *k, const char *text) { tf_text_puts(&k->constants, text); }
void tf_put_number(tf_kernel_t *k, int64_t number);
void tf_put_word(tf_kernel_t *k, int64_t value);
void tf_put_real(tf_kernel_t *k, double value, tfold_data_type_t real);
void tf_put_place(tf_kernel_t *k, tf_region_t region);
/* "(variable) == value ? " */
void tf_put_choice(tf_kernel_t *k, const char *variable, int value);
/* An expression of `x`. */
void tf_put_address(tf_kernel_t *k, const tf_address_t *address);

/* operator.cl. Between these two come each part and the files that follow it. */
void tf_emit_operator_begin(tf_kernel_t *k, const tf_descriptor_t *desc, const tf_op_t *op,
                            int inputs);
void tf_emit_operator_end(tf_kernel_t *k);
void tf_emit_part(tf_kernel_t *k, const tf_descriptor_t *desc, int number, const tf_op_t *op,
                  unsigned more_flags, int64_t count);
void tf_emit_include(tf_kernel_t *k, const char *path);

/* What vectors.cl and team.cl need. */
void tf_emit_vectors(tf_kernel_t *k, int vector, int64_t run);
void tf_emit_team(tf_kernel_t *k, const tf_team_t *team);

void tf_emit_reduce(tf_kernel_t *k, const tf_plan_t *plan, const tf_phase_t *phase);
void tf_emit_scatter(tf_kernel_t *k, const tf_plan_t *plan, const tf_phase_t *phase);

#endif
