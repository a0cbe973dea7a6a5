/* Pi as an integral: a sum over a plain range, with no input tensor and run-time parameters. */
#include <stdint.h>

#include "device.h"
#include "operators/strip.h"

enum { STRIPS = 1 << 20 };

extern const tfold_operator_desc_t strip_operator;

int main(int argc, char **argv) {
    const device_t device = open_device(argc, argv);
    const params_t interval = {.start = 0, .width = 1.0f / STRIPS};
    tfold_memory_t *params =
        new_tensor(device, 1, &(tfold_dim_t){sizeof interval}, TFOLD_U8, &interval);
    tfold_memory_t *dst = new_tensor(device, 1, &(tfold_dim_t){1}, TFOLD_F32, NULL);

    /* Only the extents of a range matter. */
    tfold_memory_desc_t *range;
    check(tfold_memory_desc_create_with_tag(&range, 1, &(tfold_dim_t){STRIPS}, TFOLD_F32, "a"));
    tfold_reduction_part_t sum = {.alg = TFOLD_ALG_SUM, .dst = tfold_memory_get_memory_desc(dst)};
    check(tfold_operator_create(&sum.op, &strip_operator));
    tfold_primitive_desc_t *pd;
    check(tfold_fused_reduction_primitive_desc_create(&pd, device.engine, 0, NULL, range, 1, &sum,
                                                      NULL));
    const tfold_exec_arg_t args[] = {{TFOLD_ARG_PARAMS(0), params}, {TFOLD_ARG_DST, dst}};
    run_once(device, pd, LENGTH(args), args);

    float area;
    check(tfold_memory_read(dst, device.stream, 0, sizeof area, &area));
    const double pi = acos(-1);
    expect("the integral", area, pi, 0x1p-16 * pi);
    printf("%.3f\n", area);

    tfold_memory_desc_destroy(range);
    tfold_operator_destroy(sum.op);
    tfold_primitive_desc_destroy(pd);
    destroy_arguments(LENGTH(args), args);
    close_device(device);
    return 0;
}
