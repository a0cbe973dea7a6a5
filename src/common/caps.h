/* What a device can do: all that a plan may know of it. */
#ifndef TF_COMMON_CAPS_H
#define TF_COMMON_CAPS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    /* The CPU engine. Its plans read only `compute_units`, its threads, and only to choose between
     * strategies that give the same bits. */
    bool native;
    bool f64;
    /* NVIDIA's inline PTX: warps of 32 with shuffles, and a native f32 atomic add. */
    bool ptx;
    bool atomics32, atomics64;
    bool exact_division;
    /* Builds matter more than the last of the speed, so sizes stay out of kernels where they can.
     */
    bool few_builds;
    int compute_units;
    int max_group_size;
    int64_t local_bytes;
    /* All that a group alone on its compute unit can have, where that is more, or 0. */
    int64_t large_local_bytes;
    int64_t max_argument_bytes;
} tf_caps_t;

#endif
