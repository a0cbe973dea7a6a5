/* What TFOLD_VERBOSE and TFOLD_DUMP ask for. */
#ifndef TF_COMMON_LOG_H
#define TF_COMMON_LOG_H

#include "common/engine.h"

/* Values of an engine's `verbosity`. */
enum { TF_LOG_WORK = 1, TF_LOG_REFUSALS = 2 };

int tf_log_verbosity(void);

#define TF_UNTIMED (-1)
int64_t tf_nanoseconds(void);

/* Writes "tfold,EVENT,ENGINE,NAME,MILLISECONDS,DETAIL" to standard error. The time runs from
 * `since`, which may be TF_UNTIMED. */
void tf_log(const char *event, const tfold_engine_t *engine, const char *name, int64_t since,
            const char *detail);

/* Saves the text under this name, if TFOLD_DUMP names a folder. */
void tf_dump(const char *name, tf_bytes_t text);

#endif
