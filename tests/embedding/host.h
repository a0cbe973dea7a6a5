/* What the embedding suites share: a host's side of things. */
#ifndef TESTS_HOST_H
#define TESTS_HOST_H

#include "embedding/job.h"
#include "support/handles.h"

enum { DEFAULT_CAPACITY = 1024 };

/* A second engine on the device under test, with TFOLD_VERBOSE set to `verbosity`. */
tfold_engine_t *another_engine(const char *verbosity);

tfold_cache_stats_t cache_stats(tfold_cache_kind_t kind);
uint64_t build_count(void);
void reset_caches(void);

/* Takes what is written to standard error between the two calls. */
void start_capture(void);
const char *end_capture(void);
/* What a shell command writes to either output. It must succeed. */
BD_PRINTF(1) const char *output_of(const char *format, ...);
int count_lines(const char *text, const char *start);

/* The primitive's blob, for free(). */
uint8_t *export_blob(const tfold_primitive_t *primitive, size_t *size);

/* The fixture of a sweep: the caches are off, and OpenCL's functions are intercepted. */
void begin_faults(void);
void end_faults(void);
/* Takes a scenario that releases what it makes, fails each of its allocations and OpenCL calls in
 * turn, and requires a status, a message, no leak, and that it then works. With `may_recover` it
 * may also succeed at once. */
void sweep_faults(tfold_status_t (*scenario)(void), bool may_recover);

#endif
