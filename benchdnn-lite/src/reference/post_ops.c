/* Interval arithmetic. Each step maps the ends of the range, and the points between them where
 * the function may turn or jump, and rounds outwards. A chain that is exact stays a single value,
 * and a later store can land on either side of a boundary only if the range spans it. */
#include "reference/post_ops.h"

#include "base/walk.h"

/* OpenCL allows its least accurate functions, pow and erf, 16 units in the last place. */
enum { FUNCTION_ULPS = 16 };

typedef struct {
    const bd_post_op_t *op;
    tfold_data_type_t work_type;
    /* The old destination or the second input. */
    bd_real_t operand;
} step_t;

/* A function's true value, and the magnitude that its evaluation error is proportional to. */
typedef struct {
    bd_real_t value, error_scale;
} image_t;

static image_t rounded_once(bd_real_t value) { return (image_t){value, 0}; }
static image_t approximated(bd_real_t value) { return (image_t){value, fabsl(value)}; }

/* factor * x + addend, where the product may or may not be rounded on its own. */
static image_t multiply_add(const step_t *step, bd_real_t factor, bd_real_t x, bd_real_t addend) {
    bd_real_t product = factor * x, rounded = bd_round(step->work_type, product);
    if (isinf(rounded)) return rounded_once(rounded + addend);
    return (image_t){product + addend, rounded == product ? 0 : fabsl(product) / FUNCTION_ULPS};
}

/* An intermediate value, which overflows as it would in the working type. */
static bd_real_t intermediate(const step_t *step, bd_real_t value) {
    bd_real_t rounded = bd_round(step->work_type, value);
    return isinf(rounded) ? rounded : value;
}

static bd_real_t clamp(bd_real_t x, bd_real_t low, bd_real_t high) {
    x = x < low ? low : x;
    return x > high ? high : x;
}

static bd_real_t logistic(bd_real_t x) { return 1 / (1 + expl(-x)); }
static bd_real_t softplus(bd_real_t x) { return x > 64 ? x : log1pl(expl(x)); }

static image_t hard_sigmoid(const step_t *step, bd_real_t x) {
    image_t line = multiply_add(step, step->op->alpha, x, step->op->beta);
    if (line.value < -1 || line.value > 2) line.error_scale = 0;
    return (image_t){clamp(line.value, 0, 1), line.error_scale};
}

static image_t eltwise(const step_t *step, bd_real_t x) {
    bd_real_t alpha = step->op->alpha, beta = step->op->beta;
    switch (step->op->eltwise) {
    case TFOLD_ELTWISE_RELU: return rounded_once(!(x <= 0) ? x : alpha == 0 ? 0 : alpha * x);
    case TFOLD_ELTWISE_LINEAR: return multiply_add(step, alpha, x, beta);
    case TFOLD_ELTWISE_CLIP: return rounded_once(clamp(x, alpha, beta));
    case TFOLD_ELTWISE_ROUND: return rounded_once(rintl(x));
    case TFOLD_ELTWISE_ABS: return rounded_once(fabsl(x));
    case TFOLD_ELTWISE_SQRT: return rounded_once(sqrtl(x));
    case TFOLD_ELTWISE_SQUARE: return rounded_once(x * x);
    case TFOLD_ELTWISE_POW: return approximated(alpha * intermediate(step, powl(x, beta)));
    case TFOLD_ELTWISE_EXP: return approximated(expl(x));
    case TFOLD_ELTWISE_LOG: return approximated(logl(x));
    case TFOLD_ELTWISE_TANH: return approximated(tanhl(x));
    case TFOLD_ELTWISE_LOGISTIC: return approximated(logistic(x));
    case TFOLD_ELTWISE_ELU: return x > 0 ? rounded_once(x) : approximated(alpha * expm1l(x));
    case TFOLD_ELTWISE_HARDSIGMOID: return hard_sigmoid(step, x);
    case TFOLD_ELTWISE_HARDSWISH: {
        image_t gate = hard_sigmoid(step, x);
        return (image_t){x * gate.value,
                         fabsl(x) * (gate.error_scale + gate.value / FUNCTION_ULPS)};
    }
    /* These gate x by a factor of at most 1, whose error is absolute where it cancels. */
    case TFOLD_ELTWISE_SWISH: return (image_t){x * logistic(alpha * x), fabsl(x)};
    case TFOLD_ELTWISE_MISH: return (image_t){x * tanhl(softplus(x)), fabsl(x)};
    case TFOLD_ELTWISE_GELU_ERF: return (image_t){x / 2 * (1 + erfl(x / sqrtl(2))), fabsl(x)};
    case TFOLD_ELTWISE_GELU_TANH: {
        bd_real_t inner = sqrtl(2 / acosl(-1)) * (x + 0.044715L * x * x * x);
        return (image_t){x / 2 * (1 + tanhl(inner)), fabsl(x)};
    }
    default: {
        bd_real_t soft_relu = softplus(intermediate(step, alpha * x)) / alpha;
        return (image_t){soft_relu, fabsl(soft_relu) + fabsl(1 / alpha)};
    }
    }
}

static bd_real_t binary(tfold_binary_t kind, bd_real_t x, bd_real_t y) {
    switch (kind) {
    case TFOLD_BINARY_ADD: return x + y;
    case TFOLD_BINARY_SUB: return x - y;
    case TFOLD_BINARY_MUL: return x * y;
    case TFOLD_BINARY_DIV: return x / y;
    case TFOLD_BINARY_MIN: return y < x ? y : x;
    case TFOLD_BINARY_MAX: return y > x ? y : x;
    case TFOLD_BINARY_GE: return x >= y;
    case TFOLD_BINARY_GT: return x > y;
    case TFOLD_BINARY_LE: return x <= y;
    case TFOLD_BINARY_LT: return x < y;
    case TFOLD_BINARY_EQ: return x == y;
    default: return x != y;
    }
}

static image_t evaluate(const step_t *step, bd_real_t x) {
    switch (step->op->kind) {
    case BD_POST_OP_SUM: return multiply_add(step, step->op->alpha, step->operand, x);
    case BD_POST_OP_BINARY: return rounded_once(binary(step->op->binary, x, step->operand));
    default: return eltwise(step, x);
    }
}

/* Allows the numbers of the working type on both sides of `value`. */
static void allow_rounded(bd_expected_t *expected, tfold_data_type_t type, bd_real_t value) {
    bd_real_t nearest = bd_round(type, value);
    bd_allow(expected, nearest);
    if (nearest == value || !isfinite(nearest)) return;
    float toward = nearest < value ? INFINITY : -INFINITY;
    bd_allow(expected, type == TFOLD_F64 ? nextafter((double)nearest, toward)
                                         : nextafterf((float)nearest, toward));
}

static void allow_image(bd_expected_t *expected, const step_t *step, bd_real_t x) {
    tfold_data_type_t type = step->work_type;
    image_t image = evaluate(step, x);
    if (!isfinite(image.value) || !(image.error_scale > 0)) {
        allow_rounded(expected, type, image.value);
        return;
    }
    /* An intermediate value may underflow, so the error has a floor. */
    bd_real_t error = image.error_scale * FUNCTION_ULPS * ldexp(1, 1 - bd_types[type].digits) +
                      bd_types[type].least_normal;
    allow_rounded(expected, type, image.value - error);
    allow_rounded(expected, type, image.value + error);
}

static bd_expected_t no_result_yet(bd_real_t value) {
    return (bd_expected_t){value, NAN, NAN, false, false};
}

static bd_expected_t apply_step(const step_t *step, const bd_expected_t *input) {
    bd_expected_t output = no_result_yet(evaluate(step, input->value).value);
    if (input->may_be_nan) allow_image(&output, step, NAN);
    if (isnan(input->low)) return output;
    allow_image(&output, step, input->low);
    if (input->low == input->high && input->low != 0) return output;
    const bd_real_t points[] = {input->high, input->value, -0.0L, 0.0L, step->operand};
    for (int i = 0; i < BD_LENGTH(points); i++)
        if (points[i] >= input->low && points[i] <= input->high)
            allow_image(&output, step, points[i]);
    return output;
}

bd_expected_t bd_apply_post_ops(const bd_case_t *run, tfold_data_type_t work_type,
                                const int64_t *coords, bd_expected_t expected) {
    const bd_post_ops_t *chain = &run->problem->post_ops;
    if (chain->count == 0) return expected;
    bd_expected_t current = no_result_yet(expected.value);
    current.may_be_nan = expected.may_be_nan;
    allow_rounded(&current, work_type, expected.low);
    allow_rounded(&current, work_type, expected.high);

    for (int i = 0; i < chain->count; i++) {
        /* A few points cannot stand for the whole line. */
        if (current.low == -INFINITY && current.high == INFINITY) return bd_anything();
        step_t step = {&chain->ops[i], work_type, 0};
        const bd_tensor_t *input =
            step.op->kind == BD_POST_OP_SUM ? &run->old_dst : &run->tensors[TFOLD_ARG_POST_OP(i)];
        if (input->block) step.operand = bd_tensor_load(input, bd_offset(&input->layout, coords));
        current = apply_step(&step, &current);
    }
    return current;
}
