/* Problem descriptors: SRC:DST or DST:INDICES:UPDATES, then perhaps _n"name". */
#ifndef BD_SHAPES_H
#define BD_SHAPES_H

#include "base/text.h"

/* Sets the shapes and the name. Unless `primitive_is_known`, their number sets the primitive. */
bool bd_parse_descriptor(const char *word, bool primitive_is_known, bd_problem_t *problem,
                         bd_text_t *error);

/* Finds the wrong calls that need no engine: tags, strides, and a reduction's extents. */
bool bd_check_layouts(const bd_problem_t *problem, bd_text_t *error);

#endif
