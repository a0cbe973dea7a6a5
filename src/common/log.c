#include "common/log.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

#include "common/numbers.h"

int tf_log_verbosity(void) {
    const char *text = getenv("TFOLD_VERBOSE");
    return text ? (int)tf_clamp(strtol(text, NULL, 10), 0, TF_LOG_REFUSALS) : 0;
}

int64_t tf_nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

void tf_log(const char *event, const tfold_engine_t *engine, const char *name, int64_t since,
            const char *detail) {
    /* Printed from integers, so that no decimal comma adds a field. */
    const int64_t elapsed = tf_nanoseconds() - since;
    char milliseconds[32] = "";
    if (since != TF_UNTIMED)
        (void)sprintf(milliseconds, "%" PRId64 ".%04d", elapsed / 1000000,
                      (int)(elapsed % 1000000 / 100));
    (void)fprintf(stderr, "tfold,%s,%s,%s,%s,%s\n", event, engine->caps.native ? "cpu" : "ocl",
                  name, milliseconds, detail);
}

static bool save(const char *path, tf_bytes_t text) {
    FILE *file = fopen(path, "we");
    if (!file) return false;
    const bool written = fwrite(text.data, 1, text.size, file) == text.size;
    return fclose(file) == 0 && written;
}

void tf_dump(const char *name, tf_bytes_t text) {
    const char *folder = secure_getenv("TFOLD_DUMP");
    if (!folder || !*folder) return;
    (void)mkdir(folder, 0777);
    char path[PATH_MAX];
    errno = ENAMETOOLONG;
    if (snprintf(path, sizeof path, "%s/%s", folder, name) >= PATH_MAX || !save(path, text))
        (void)fprintf(stderr, "tfold: TFOLD_DUMP: cannot write %s: %s\n", path, strerror(errno));
}
