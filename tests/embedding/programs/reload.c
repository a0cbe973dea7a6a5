/* tfold-reload LIBRARY: loads the library, computes on a thread that outlives it, and unloads it,
 * again and again. The program links neither tfold nor OpenMP. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>

#include "tfold/tfold.h"

enum { ROUNDS = 5, LOADS = 4, ELEMENTS = 1 << 22 };

#define FIND(library, name) (__extension__(__typeof__(&(name))) dlsym(library, #name))

static bool sums_ones(void *library) {
    const float one = 1;
    float sum = 0;
    tfold_memory_desc_t *src = NULL, *dst = NULL;
    const tfold_dim_t many = ELEMENTS, single = 1, stride = 0;
    const bool failed =
        FIND(library, tfold_memory_desc_create_with_strides)(&src, 1, &many, TFOLD_F32, &stride) ||
        FIND(library, tfold_memory_desc_create_with_strides)(&dst, 1, &single, TFOLD_F32, NULL) ||
        FIND(library, tfold_reduce)(TFOLD_ALG_SUM, src, &one, dst, &sum, 0, 0, NULL);
    if (failed) puts(FIND(library, tfold_last_error)());
    FIND(library, tfold_memory_desc_destroy)(src);
    FIND(library, tfold_memory_desc_destroy)(dst);
    return sum == ELEMENTS;
}

/* Gives NULL on a failure. */
static void *reload(void *path) {
    for (int load = 0; load < LOADS; load++) {
        void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
        if (!library) puts(dlerror());
        if (!library || !sums_ones(library) || dlclose(library) != 0) return NULL;
    }
    return path;
}

int main(int argc, char **argv) {
    void *result = argc == 2 ? argv[1] : NULL;
    for (int round = 0; round < ROUNDS && result; round++) {
        pthread_t thread;
        if (pthread_create(&thread, NULL, reload, result) || pthread_join(thread, &result))
            return 1;
    }
    return result == NULL;
}
