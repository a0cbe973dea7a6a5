/* Post-ops on a set of allowed results. */
#ifndef BD_POST_OPS_H
#define BD_POST_OPS_H

#include "reference/expect.h"

/* Runs the case's chain for the output at `coords`, with the rounding errors of `work_type`. */
bd_expected_t bd_apply_post_ops(const bd_case_t *run, tfold_data_type_t work_type,
                                const int64_t *coords, bd_expected_t expected);

#endif
