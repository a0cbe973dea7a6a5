/* The bounding box of each of two point clouds, with a struct as the accumulator. */
#include <stdint.h>

#include "device.h"
#include "operators/box.h"

enum { CLOUDS = 2, POINTS = 10000, SIDES = sizeof(acc_t) / sizeof(float) };

extern const tfold_operator_desc_t box_operator;

int main(int argc, char **argv) {
    /* Grids of 100 x 100 points, the second one moved. Each lacks its last row. */
    static float x[CLOUDS][POINTS], y[CLOUDS][POINTS];
    for (int cloud = 0; cloud < CLOUDS; cloud++) {
        for (int i = 0; i < POINTS; i++) {
            const int row = i / 100, column = i % 100;
            x[cloud][i] = row == 99 ? NAN : (float)(column - 200 * cloud);
            y[cloud][i] = (float)(row + 5 * cloud);
        }
    }

    const device_t device = open_device(argc, argv);
    tfold_memory_t *xs = new_tensor(device, 2, (tfold_dim_t[]){CLOUDS, POINTS}, TFOLD_F32, x);
    tfold_memory_t *ys = new_tensor(device, 2, (tfold_dim_t[]){CLOUDS, POINTS}, TFOLD_F32, y);
    /* One more axis holds the struct. */
    tfold_memory_t *dst = new_tensor(device, 3, (tfold_dim_t[]){CLOUDS, 1, SIDES}, TFOLD_F32, NULL);

    tfold_reduction_part_t part = {.dst = tfold_memory_get_memory_desc(dst)};
    check(tfold_operator_create(&part.op, &box_operator));
    const tfold_memory_desc_t *inputs[] = {tfold_memory_get_memory_desc(xs),
                                           tfold_memory_get_memory_desc(ys)};
    tfold_primitive_desc_t *pd;
    check(tfold_fused_reduction_primitive_desc_create(&pd, device.engine, 2, inputs, NULL, 1, &part,
                                                      NULL));
    const tfold_exec_arg_t args[] = {
        {TFOLD_ARG_INPUT(0), xs}, {TFOLD_ARG_INPUT(1), ys}, {TFOLD_ARG_DST, dst}};
    run_once(device, pd, LENGTH(args), args);

    acc_t boxes[CLOUDS];
    check(tfold_memory_read(dst, device.stream, 0, sizeof boxes, boxes));
    for (int cloud = 0; cloud < CLOUDS; cloud++) {
        const acc_t *box = &boxes[cloud];
        expect("left", box->left, -200 * cloud, 0);
        expect("bottom", box->bottom, 5 * cloud, 0);
        expect("right", box->right, 99 - 200 * cloud, 0);
        expect("top", box->top, 98 + 5 * cloud, 0);
        printf("x from %g to %g, y from %g to %g\n", box->left, box->right, box->bottom, box->top);
    }

    destroy_arguments(LENGTH(args), args);
    tfold_primitive_desc_destroy(pd);
    tfold_operator_destroy(part.op);
    close_device(device);
    return 0;
}
