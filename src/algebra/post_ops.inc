/* Post-ops in the type TF_REAL_NAME, with oneDNN's formulas. NaN in gives NaN out. */

TF_INLINE TF_REAL TF_R(tf_clip)(TF_REAL x, TF_REAL least, TF_REAL most) {
    x = x < least ? least : x;
    return x > most ? most : x;
}

TF_INLINE TF_REAL TF_R(tf_logistic)(TF_REAL x) { return 1 / (1 + TF_MATH(exp)(-x)); }

/* log(1 + exp(x)), without the overflow. */
TF_INLINE TF_REAL TF_R(tf_soft_plus)(TF_REAL x) {
    return (x > 0 ? x : 0) + TF_MATH(log1p)(TF_MATH(exp)(-TF_MATH(fabs)(x)));
}

TF_INLINE TF_REAL TF_R(tf_eltwise)(int kind, TF_REAL x, TF_REAL alpha, TF_REAL beta) {
    /* Each constant is a float and its remainder, as a device may lack f64 literals. */
    const TF_REAL root_half = (TF_REAL)0x1.6a09e6p-1F + (TF_REAL)0x1.9fcef4p-27F;
    const TF_REAL root_two_over_pi = (TF_REAL)0x1.988454p-1F - (TF_REAL)0x1.857936p-26F;
    const TF_REAL cubic = (TF_REAL)44715 / 1000000;
    switch (kind) {
    case TFOLD_ELTWISE_RELU: return x > 0 || x != x ? x : alpha == 0 ? 0 : alpha * x;
    case TFOLD_ELTWISE_LINEAR: return alpha * x + beta;
    case TFOLD_ELTWISE_CLIP: return TF_R(tf_clip)(x, alpha, beta);
    case TFOLD_ELTWISE_ROUND: return TF_MATH(rint)(x);
    case TFOLD_ELTWISE_POW: return alpha * TF_MATH(pow)(x, beta);
    case TFOLD_ELTWISE_ABS: return TF_MATH(fabs)(x);
    case TFOLD_ELTWISE_SQRT: return TF_MATH(sqrt)(x);
    case TFOLD_ELTWISE_SQUARE: return x * x;
    case TFOLD_ELTWISE_EXP: return TF_MATH(exp)(x);
    case TFOLD_ELTWISE_LOG: return TF_MATH(log)(x);
    case TFOLD_ELTWISE_TANH: return TF_MATH(tanh)(x);
    case TFOLD_ELTWISE_LOGISTIC: return TF_R(tf_logistic)(x);
    case TFOLD_ELTWISE_SWISH: return x * TF_R(tf_logistic)(alpha * x);
    case TFOLD_ELTWISE_HARDSWISH: return x * TF_R(tf_clip)(alpha * x + beta, 0, 1);
    case TFOLD_ELTWISE_HARDSIGMOID: return TF_R(tf_clip)(alpha * x + beta, 0, 1);
    /* erfc and the logistic form avoid 1 + erf and 1 + tanh, which cancel for negative x. */
    case TFOLD_ELTWISE_GELU_ERF: return x / 2 * TF_MATH(erfc)(-x * root_half);
    case TFOLD_ELTWISE_GELU_TANH:
        return x * TF_R(tf_logistic)(2 * root_two_over_pi * x * (1 + cubic * x * x));
    case TFOLD_ELTWISE_ELU: return x > 0 ? x : alpha * TF_MATH(expm1)(x);
    case TFOLD_ELTWISE_SOFT_RELU: return TF_R(tf_soft_plus)(alpha * x) / alpha;
    default: return x * TF_MATH(tanh)(TF_R(tf_soft_plus)(x));
    }
}

TF_INLINE TF_REAL TF_R(tf_binary)(int kind, TF_REAL x, TF_REAL y) {
    switch (kind) {
    case TFOLD_BINARY_ADD: return x + y;
    case TFOLD_BINARY_SUB: return x - y;
    case TFOLD_BINARY_MUL: return x * y;
    case TFOLD_BINARY_DIV: return x / y;
    case TFOLD_BINARY_MIN: return x < y || x != x ? x : y;
    case TFOLD_BINARY_MAX: return x > y || x != x ? x : y;
    case TFOLD_BINARY_GE: return x >= y;
    case TFOLD_BINARY_GT: return x > y;
    case TFOLD_BINARY_LE: return x <= y;
    case TFOLD_BINARY_LT: return x < y;
    case TFOLD_BINARY_EQ: return x == y;
    default: return x != y;
    }
}
