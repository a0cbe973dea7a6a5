/* What the fuzz targets share. libFuzzer calls them, or else replay.c does. */
#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Aborts, which is a finding, unless the rule holds. */
void fuzz_require(bool holds, const char *rule);
#define REQUIRE(rule) fuzz_require(rule, #rule)

/* The input up to its first zero byte, for free(). */
char *fuzz_text(const uint8_t *data, size_t size);

/* Moves to an empty folder, which goes at exit, and saves the input there under this name. */
#define FUZZ_INPUT_FILE "input"
void fuzz_save_input(const uint8_t *data, size_t size);
/* Whether a path in the text could lead out of that folder. The slash of a shard cannot. */
bool fuzz_leaves_folder(const uint8_t *data, size_t size);

#endif
