/* The options that describe a problem. One table reads and prints them. */
#ifndef BD_OPTIONS_H
#define BD_OPTIONS_H

#include "base/text.h"

/* Room for one setting of each option. */
enum { BD_MAX_OPTIONS = 40 };

int bd_option_count(void);
/* The number of the option whose name is the first `length` characters of `name`, or -1. */
int bd_find_option(const char *name, size_t length);
bool bd_option_applies(int option, tfold_primitive_kind_t primitive);
/* Whether, given on the command line, it outlasts `--reset`. */
bool bd_option_outlasts_reset(int option);
/* `value` is one item of a list, and not empty. */
bool bd_set_option(int option, const char *value, bd_problem_t *problem, bd_text_t *error);

#endif
