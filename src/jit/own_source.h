/* Users' texts in a program. */
#ifndef TF_JIT_OWN_SOURCE_H
#define TF_JIT_OWN_SOURCE_H

#include "common/operator.h"
#include "common/text.h"

/* Writes the operator's text with its own line numbers, and checks of its types' layouts. What it
 * declares gets the prefix "own<number>_", and its macros end with it, so that it meets neither the
 * kernel's names nor another operator's. */
void tf_jit_own_source(tf_text_t *text, const tfold_operator_t *own, int number);

#endif
