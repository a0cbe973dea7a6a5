/* The reference: plain folds in wide precision, compared with a case's outputs on the host. */
#ifndef BD_REFERENCE_H
#define BD_REFERENCE_H

#include "harness/case.h"

bool bd_compare_reduction(const bd_case_t *run);
bool bd_compare_scatter(const bd_case_t *run);

/* What the library must report. The position is -1 if nothing, as for any reduction. */
tfold_index_status_t bd_first_bad_index(const bd_case_t *run);

#endif
