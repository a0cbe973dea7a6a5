/* tfold-operator-time [ENGINE]: times an own sum beside the built-in one, and a dot product beside
 * its memory floor. Each reads 256 MiB of f32. */
#include "base/random.h"
#include "device.h"
#include "timing/clock.h"
#include "timing/timing.h"

enum { BYTES = 256 << 20, ELEMENTS = BYTES / sizeof(float), CHUNK = 1 << 16 };

extern const tfold_operator_desc_t sum_operator, product_operator;

typedef struct {
    device_t device;
    tfold_primitive_t *primitive;
    int arg_count;
    tfold_exec_arg_t args[3];
} call_t;

static bool execute(void *context, int64_t calls) {
    const call_t *call = context;
    for (int64_t i = 0; i < calls; i++)
        check(tfold_primitive_execute(call->primitive, call->device.stream, call->arg_count,
                                      call->args));
    check(tfold_stream_wait(call->device.stream));
    return true;
}

static tfold_memory_t *random_vector(device_t device, tfold_dim_t length) {
    static float values[CHUNK];
    for (int i = 0; i < CHUNK; i++) values[i] = (float)(2 * bd_unit(bd_hash(1, (uint64_t)i)) - 1);
    tfold_memory_t *vector = new_tensor(device, 1, &length, TFOLD_F32, NULL);
    for (size_t done = 0; done < (size_t)length * sizeof(float); done += sizeof values)
        check(tfold_memory_write(vector, device.stream, done, sizeof values, values));
    return vector;
}

/* Microseconds for the sum of what `own` maps or folds, or with NULL for the built-in sum. */
static double time_sum(device_t device, const tfold_operator_desc_t *own) {
    const int input_count = own ? own->input_count : 1;
    tfold_memory_t *dst = new_tensor(device, 1, &(tfold_dim_t){1}, TFOLD_F32, NULL);
    call_t call = {device, .arg_count = 1, .args = {{TFOLD_ARG_DST, dst}}};
    const tfold_memory_desc_t *inputs[2] = {0};
    for (int i = 0; i < input_count; i++) {
        tfold_memory_t *input = random_vector(device, ELEMENTS / input_count);
        inputs[i] = tfold_memory_get_memory_desc(input);
        call.args[call.arg_count++] = (tfold_exec_arg_t){TFOLD_ARG_INPUT(i), input};
    }

    tfold_reduction_part_t part = {.alg = TFOLD_ALG_SUM, .dst = tfold_memory_get_memory_desc(dst)};
    tfold_primitive_desc_t *pd;
    if (own) {
        check(tfold_operator_create(&part.op, own));
        check(tfold_fused_reduction_primitive_desc_create(&pd, device.engine, input_count, inputs,
                                                          NULL, 1, &part, NULL));
    } else {
        check(tfold_reduction_primitive_desc_create(&pd, device.engine, part.alg, inputs[0],
                                                    part.dst, 0, 0, NULL));
    }
    check(tfold_primitive_create(&call.primitive, pd));
    double microseconds = 0;
    bd_measure(execute, &call, 0.5, &microseconds);

    tfold_primitive_destroy(call.primitive);
    tfold_primitive_desc_destroy(pd);
    tfold_operator_destroy(part.op);
    destroy_arguments(call.arg_count, call.args);
    return microseconds;
}

int main(int argc, char **argv) {
    const device_t device = open_device(argc, argv);
    bd_floor_t memory_floor;
    bd_report_t report = {.outcome = BD_PASSED};
    if (!bd_measure_floor(device.engine, device.stream, &memory_floor, &report)) {
        (void)fprintf(stderr, "%s\n", report.message.chars);
        return EXIT_FAILURE;
    }
    const double floor_us = bd_floor_us(&memory_floor, BYTES);
    const double built_in = time_sum(device, NULL);
    const double own = time_sum(device, &sum_operator);
    const double dot = time_sum(device, &product_operator);
    printf("%s\n", tfold_engine_get_name(device.engine));
    printf("floor        %10.1f us\n", floor_us);
    printf("built-in sum %10.1f us  %.2fx the floor\n", built_in, built_in / floor_us);
    printf("own sum      %10.1f us  %.2fx the built-in\n", own, own / built_in);
    printf("dot product  %10.1f us  %.2fx the floor\n", dot, dot / floor_us);
    close_device(device);
    return 0;
}
