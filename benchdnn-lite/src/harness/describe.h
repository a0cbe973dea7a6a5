/* From a problem to the library's descriptors. */
#ifndef BD_DESCRIBE_H
#define BD_DESCRIBE_H

#include "benchdnn.h"

typedef struct {
    /* By TFOLD_ARG_; NULL where the problem has no such tensor. */
    tfold_memory_desc_t *mds[TFOLD_ARG_COUNT];
    tfold_primitive_desc_t *pd;
} bd_descriptors_t;

/* All but the scratchpad mode. `mds` is by TFOLD_ARG_. */
tfold_status_t bd_set_attributes(tfold_primitive_attr_t *attr, const bd_problem_t *problem,
                                 tfold_memory_desc_t *const *mds);

/* Release `descriptors` whether or not this succeeds. */
bool bd_describe(bd_descriptors_t *descriptors, const bd_problem_t *problem, tfold_engine_t *engine,
                 bool user_scratchpad, bd_report_t *report);
void bd_release_descriptors(bd_descriptors_t *descriptors);

#endif
