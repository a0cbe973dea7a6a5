#include "common/status.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

/* Long enough for the start of a compiler's log. */
static _Thread_local char message[4096];

void tf_set_error(const char *format, ...) {
    va_list args;
    va_start(args, format);
    (void)vsnprintf(message, sizeof message, format, args);
    va_end(args);
}

const char *tfold_last_error(void) { return message; }

const char *tfold_version(void) { return TF_VERSION; }

tfold_status_t tf_report_index(const tfold_index_status_t *status) {
    if (status->position < 0) return TFOLD_SUCCESS;
    return tf_fail(TFOLD_INDEX_OUT_OF_BOUNDS,
                   "index %" PRId64 " at position %" PRId64 " of the indices is outside the valid "
                   "range [%" PRId64 ", %" PRId64 ")",
                   status->index, status->position, -status->extent, status->extent);
}
