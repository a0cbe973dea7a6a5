#include "fuzz.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void fuzz_require(bool holds, const char *rule) {
    if (holds) return;
    (void)fprintf(stderr, "broken: %s\n", rule);
    abort();
}

char *fuzz_text(const uint8_t *data, size_t size) {
    char *text = strndup((const char *)data, size);
    REQUIRE(text != NULL);
    return text;
}

static char folder[] = "/tmp/tfold-fuzz-XXXXXX";

static void remove_folder(void) {
    (void)remove(FUZZ_INPUT_FILE);
    (void)remove(folder);
}

void fuzz_save_input(const uint8_t *data, size_t size) {
    static bool entered;
    if (!entered) REQUIRE(mkdtemp(folder) && chdir(folder) == 0 && atexit(remove_folder) == 0);
    entered = true;
    /* Some file systems flush a file that is truncated and rewritten. */
    (void)remove(FUZZ_INPUT_FILE);
    FILE *file = fopen(FUZZ_INPUT_FILE, "wb");
    REQUIRE(file && fwrite(data, 1, size, file) == size && fclose(file) == 0);
}

bool fuzz_leaves_folder(const uint8_t *data, size_t size) {
    for (size_t at = 0; at < size; at++)
        if (data[at] == '/' && (at == 0 || !isdigit(data[at - 1]))) return true;
    return false;
}
