/* The values of tensors as text: "src: 1 -0 nan 4*0x1p-149; dst: 2.5~16".
 *
 * Values are in row-major logical order, and a list that is shorter than its tensor repeats.
 * N*V stands for N copies of V. A comparison is exact, in the sign of zero too, except that V~B
 * allows a relative error of 2^-B.
 */
#ifndef TESTS_VALUES_H
#define TESTS_VALUES_H

#include "harness/tensor.h"

/* The list that follows "name:" in `text`, or NULL. */
const char *find_values(const char *text, const char *name);
void write_values(bd_tensor_t *tensor, const char *list);
bool compare_values(const bd_tensor_t *tensor, const char *name, const char *list,
                    bd_report_t *report);

#endif
