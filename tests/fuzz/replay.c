/* Stands for libFuzzer: gives the target each file that is named, and every prefix of it. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fuzz.h"

static void replay(const char *path) {
    static uint8_t bytes[1 << 16];
    FILE *file = fopen(path, "rb");
    fuzz_require(file != NULL, path);
    const size_t size = fread(bytes, 1, sizeof bytes, file);
    REQUIRE(feof(file) && fclose(file) == 0);
    for (size_t length = 1; length <= size; length++) {
        /* A block of its own lets AddressSanitizer see a read past the end. */
        uint8_t *prefix = malloc(length);
        if (!prefix) abort();
        LLVMFuzzerTestOneInput(memcpy(prefix, bytes, length), length);
        free(prefix);
    }
}

int main(int argc, char **argv) {
    REQUIRE(argc > 1);
    for (int i = 1; i < argc; i++) replay(argv[i]);
    return 0;
}
