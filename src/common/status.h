/* Failure: the code that sees the cause writes this thread's message, once. */
#ifndef TF_COMMON_STATUS_H
#define TF_COMMON_STATUS_H

#include "tfold/tfold.h"

#define TF_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#define TF_COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

TF_PRINTF(1) void tf_set_error(const char *format, ...);

/* Sets the message and gives `status`. */
#define tf_fail(status, ...) (tf_set_error(__VA_ARGS__), (status))
#define tf_invalid(...) tf_fail(TFOLD_INVALID_ARGUMENTS, __VA_ARGS__)
#define tf_no_memory(what) tf_fail(TFOLD_OUT_OF_MEMORY, "out of memory for %s", what)

/* Returns a failure to the caller. */
#define TF_TRY(call)                                                                               \
    do {                                                                                           \
        const tfold_status_t tried = (call);                                                       \
        if (tried != TFOLD_SUCCESS) return tried;                                                  \
    } while (0)

#define TF_REQUIRE(pointer)                                                                        \
    do {                                                                                           \
        if (!(pointer)) return tf_invalid("%s: `%s` is NULL", __func__, #pointer);                 \
    } while (0)

/* Gives TFOLD_INDEX_OUT_OF_BOUNDS with its message, or success if the status holds no index. */
tfold_status_t tf_report_index(const tfold_index_status_t *status);

#endif
