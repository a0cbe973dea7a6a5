/* The examples' error handling. */
#ifndef EXAMPLES_CHECK_STATUS_H
#define EXAMPLES_CHECK_STATUS_H

#include <stdio.h>
#include <stdlib.h>

#include <tfold/tfold.h>

static inline void check(tfold_status_t status) {
    if (status == TFOLD_SUCCESS) return;
    (void)fprintf(stderr, "%s: %s\n", tfold_status_name(status), tfold_last_error());
    exit(EXIT_FAILURE);
}

#endif
