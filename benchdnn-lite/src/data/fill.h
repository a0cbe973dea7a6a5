/* Gives a case's inputs their contents, on the host. */
#ifndef BD_FILL_H
#define BD_FILL_H

#include "harness/case.h"

typedef enum {
    /* What the problem's `data` asks for. Padding keeps its poison. */
    BD_FILL_TO_CHECK,
    /* Plain random values, made quickly. */
    BD_FILL_TO_TIME,
} bd_purpose_t;

/* An operand that names a file is read from it instead. */
bool bd_fill(bd_case_t *run, bd_purpose_t purpose);
/* The same, but for the indices. */
bool bd_fill_values(bd_case_t *run, bd_purpose_t purpose);

/* Opens, fills and binds a case that will be run unchecked. */
bool bd_case_start(bd_case_t *run, bd_purpose_t purpose);

#endif
