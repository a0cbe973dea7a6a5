/* What the examples of own operators and partial results share. first_sum.c shows each step. */
#ifndef EXAMPLES_DEVICE_H
#define EXAMPLES_DEVICE_H

#include <math.h>
#include <stdbool.h>
#include <string.h>

#include <tfold/tfold_operator.h>

#include "check_status.h"

#define LENGTH(array) ((int)(sizeof(array) / sizeof((array)[0])))

typedef struct {
    tfold_engine_t *engine;
    tfold_stream_t *stream;
} device_t;

/* The program's argument names the engine: cpu (the default), gpu[:N] or ocl[:N]. */
static inline device_t open_device(int argc, char **argv) {
    static const char *const kinds[] = {
        [TFOLD_ENGINE_CPU] = "cpu", [TFOLD_ENGINE_GPU] = "gpu", [TFOLD_ENGINE_OCL] = "ocl"};
    const char *name = argc > 1 ? argv[1] : "cpu", *colon = strchr(name, ':');
    int kind = 0;
    while (kind < LENGTH(kinds) && strncmp(name, kinds[kind], 3) != 0) kind++;
    device_t device;
    check(tfold_engine_create(&device.engine, (tfold_engine_kind_t)kind,
                              colon ? strtoul(colon + 1, NULL, 10) : 0));
    check(tfold_stream_create(&device.stream, device.engine));
    return device;
}

static inline void close_device(device_t device) {
    tfold_stream_destroy(device.stream);
    tfold_engine_destroy(device.engine);
}

/* A row-major tensor on the device, with a copy of `data` unless that is NULL. */
static inline tfold_memory_t *new_tensor(device_t device, int ndims, const tfold_dim_t *dims,
                                         tfold_data_type_t type, const void *data) {
    tfold_memory_desc_t *md;
    tfold_memory_t *memory;
    check(tfold_memory_desc_create_with_strides(&md, ndims, dims, type, NULL));
    check(tfold_memory_create(&memory, md, device.engine, TFOLD_MEMORY_ALLOCATE));
    if (data)
        check(tfold_memory_write(memory, device.stream, 0, tfold_memory_desc_get_size(md), data));
    tfold_memory_desc_destroy(md);
    return memory;
}

/* A real host would keep the primitive for its next call. */
static inline void run_once(device_t device, const tfold_primitive_desc_t *pd, int count,
                            const tfold_exec_arg_t *args) {
    tfold_primitive_t *primitive;
    check(tfold_primitive_create(&primitive, pd));
    check(tfold_primitive_execute(primitive, device.stream, count, args));
    check(tfold_stream_wait(device.stream));
    tfold_primitive_destroy(primitive);
}

static inline void destroy_arguments(int count, const tfold_exec_arg_t *args) {
    for (int i = 0; i < count; i++) tfold_memory_destroy(args[i].memory);
}

/* Ends the program unless `got` is within `error` of `expected`. */
static inline void expect(const char *what, double got, double expected, double error) {
    if (fabs(got - expected) <= error) return;
    (void)fprintf(stderr, "%s is %.9g, not %.9g\n", what, got, expected);
    exit(EXIT_FAILURE);
}

#endif
