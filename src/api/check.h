/* The parts of tf_check_descriptor(). */
#ifndef TF_API_CHECK_H
#define TF_API_CHECK_H

#include "common/descriptor.h"

/* One reduction with a built-in fold, whose extents are known to fit. */
tfold_status_t tf_check_algorithm(const tf_descriptor_t *desc);
/* Also sets the domain. */
tfold_status_t tf_check_fused(tf_descriptor_t *desc);
tfold_status_t tf_check_partial(const tf_descriptor_t *desc);
tfold_status_t tf_check_own_scatter(const tf_descriptor_t *desc);

#endif
