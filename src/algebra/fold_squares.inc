/* The norms with p = 2. Squares are summed in units of a power of two near the largest element,
 * so that nothing overflows or underflows on the way and the scaling itself is exact. */

#undef TF_KIND
#define TF_KIND TF_KIND_SQUARES

typedef struct {
    TF_REAL_SIGNED scale;
    TF_REAL sum;
} TF_ACC;

TF_INLINE TF_ACC TF_OP(identity)(const TF_OPTIONS *o) {
    TF_ACC acc = {o->flags & TF_MODERATE ? TF_BIAS : 1, 0};
    return acc;
}

TF_INLINE TF_ACC TF_OP(at_least)(TF_ACC acc, TF_REAL_SIGNED scale) {
    scale = scale > acc.scale ? scale : acc.scale;
    const TF_REAL factor = TF_R(tf_rescale)(acc.scale, scale);
    TF_ACC rescaled = {scale, acc.sum * factor * factor};
    return rescaled;
}

TF_INLINE TF_ACC TF_OP(merge)(TF_ACC a, TF_ACC b, const TF_OPTIONS *o) {
    (void)o;
    a = TF_OP(at_least)(a, b.scale);
    a.sum += TF_OP(at_least)(b, a.scale).sum;
    return a;
}

TF_INLINE TF_ACC TF_OP(fold)(TF_ACC acc, const TF_VAL *x, const TF_POS *pos, int n, tf_u32 valid,
                             const TF_OPTIONS *o) {
    (void)pos;
    acc = TF_OP(at_least)(acc, TF_OP(block_scale)(x, n, valid, o));
    const TF_REAL inverse = TF_R(tf_inverse_scale)(acc.scale);
    TF_REAL block = 0;
    TF_UNROLL for (int i = 0; i < n; i++) {
        const TF_REAL scaled = TF_OP(real_or)(0, x, i, valid, o) * inverse;
        block = i ? block + scaled * scaled : scaled * scaled;
    }
    acc.sum += block;
    return acc;
}

TF_INLINE TF_RESULT TF_OP(finish)(TF_ACC acc, bool second, const TF_OPTIONS *o) {
    (void)second;
    if (!(o->flags & TF_ROOT)) {
        const TF_REAL unit = TF_R(tf_power_of_two)(acc.scale);
        return TF_R(tf_inexact)(TF_R(tf_apply_eps)(acc.sum * unit * unit, o));
    }
    acc = TF_OP(at_least)(acc, TF_R(tf_scale_of)(o->eps_root));
    const TF_REAL inverse = TF_R(tf_inverse_scale)(acc.scale);
    TF_OPTIONS scaled = *o;
    scaled.eps = o->eps * inverse * inverse;
    return TF_R(tf_inexact)(TF_MATH(sqrt)(TF_R(tf_apply_eps)(acc.sum, &scaled)) *
                            TF_R(tf_power_of_two)(acc.scale));
}
