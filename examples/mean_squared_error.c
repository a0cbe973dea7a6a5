/* The mean squared error of two tensors, and the largest, in one pass and with no tensor of
 * differences: built-in folds follow an own map. */
#include "device.h"

enum { SAMPLES = 300, FEATURES = 400 };

extern const tfold_operator_desc_t squared_error_operator;

int main(int argc, char **argv) {
    /* The errors are 0, 1, 2 and 3 in turn. */
    static float predicted[SAMPLES * FEATURES], wanted[SAMPLES * FEATURES];
    for (int i = 0; i < SAMPLES * FEATURES; i++) {
        wanted[i] = (float)(i % 17);
        predicted[i] = wanted[i] + (float)(i % 4);
    }

    const device_t device = open_device(argc, argv);
    const tfold_dim_t shape[] = {SAMPLES, FEATURES}, reduced[] = {1, 1};
    tfold_memory_t *prediction = new_tensor(device, 2, shape, TFOLD_F32, predicted);
    tfold_memory_t *target = new_tensor(device, 2, shape, TFOLD_F32, wanted);
    tfold_memory_t *mean = new_tensor(device, 2, reduced, TFOLD_F32, NULL);
    tfold_memory_t *largest = new_tensor(device, 2, reduced, TFOLD_F32, NULL);

    tfold_operator_t *op;
    check(tfold_operator_create(&op, &squared_error_operator));
    const tfold_memory_desc_t *inputs[] = {tfold_memory_get_memory_desc(prediction),
                                           tfold_memory_get_memory_desc(target)};
    const tfold_reduction_part_t parts[] = {
        {.op = op, .alg = TFOLD_ALG_MEAN, .dst = tfold_memory_get_memory_desc(mean)},
        {.op = op, .alg = TFOLD_ALG_MAX, .dst = tfold_memory_get_memory_desc(largest)}};
    tfold_primitive_desc_t *pd;
    check(tfold_fused_reduction_primitive_desc_create(&pd, device.engine, LENGTH(inputs), inputs,
                                                      NULL, LENGTH(parts), parts, NULL));
    const tfold_exec_arg_t args[] = {{TFOLD_ARG_INPUT(0), prediction},
                                     {TFOLD_ARG_INPUT(1), target},
                                     {TFOLD_ARG_PART_DST(0), mean},
                                     {TFOLD_ARG_PART_DST(1), largest}};
    run_once(device, pd, LENGTH(args), args);

    float results[2];
    check(tfold_memory_read(mean, device.stream, 0, sizeof(float), &results[0]));
    check(tfold_memory_read(largest, device.stream, 0, sizeof(float), &results[1]));
    expect("the mean", results[0], 3.5, 0);
    expect("the largest", results[1], 9, 0);
    printf("mean %g, largest %g\n", results[0], results[1]);

    tfold_primitive_desc_destroy(pd);
    tfold_operator_destroy(op);
    destroy_arguments(LENGTH(args), args);
    close_device(device);
    return 0;
}
