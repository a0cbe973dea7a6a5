/* Where a scatter's updates land. Both kinds are seen alike: each entry, an index or a tuple,
 * sends one slice of the updates to one slice of the destination. */
#ifndef BD_LANDINGS_H
#define BD_LANDINGS_H

#include "harness/case.h"

typedef struct {
    /* The row-major position in `dst` of the slice's first element. */
    int64_t target;
    /* The offset in `updates` of the slice's first element. */
    int64_t source;
    /* What the winner output calls this entry. */
    int64_t label;
} bd_landing_t;

typedef struct {
    /* The axes that a slice spans, as `dst` and as `updates` number them. */
    unsigned dst_slice_axes, update_slice_axes;
    /* The valid entries by target, and in their own order within one. Release with free(). */
    bd_landing_t *landings;
    int64_t count;
} bd_landings_t;

bool bd_find_landings(const bd_case_t *run, bd_landings_t *found);

#endif
