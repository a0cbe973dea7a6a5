/* The norms with any other finite p: the largest |x|, and the sum of (|x| / largest)^p. */

#undef TF_KIND
#define TF_KIND TF_KIND_POWERS

typedef struct {
    TF_REAL largest, sum;
} TF_ACC;

TF_INLINE TF_ACC TF_OP(identity)(const TF_OPTIONS *o) {
    (void)o;
    TF_ACC acc = {0, 0};
    return acc;
}

/* (x / largest)^p for x <= largest; 1 where they are equal, zero and infinity included. */
TF_INLINE TF_REAL TF_OP(share)(TF_REAL x, TF_REAL largest, const TF_OPTIONS *o) {
    const TF_REAL power = TF_R(tf_exp_negative)(o->p * TF_R(tf_log)(x / largest));
    return x == largest ? 1 : power;
}

TF_INLINE TF_ACC TF_OP(merge)(TF_ACC a, TF_ACC b, const TF_OPTIONS *o) {
    const TF_REAL largest = TF_R(tf_larger)(a.largest, b.largest);
    TF_ACC acc = {largest, a.sum * TF_OP(share)(a.largest, largest, o) +
                               b.sum * TF_OP(share)(b.largest, largest, o)};
    return acc;
}

TF_INLINE TF_ACC TF_OP(fold)(TF_ACC acc, const TF_VAL *x, const TF_POS *pos, int n, tf_u32 valid,
                             const TF_OPTIONS *o) {
    (void)pos;
    TF_ACC next = {TF_OP(largest_magnitude)(acc.largest, x, n, valid, o), 0};
    TF_UNROLL for (int i = 0; i < n; i++) {
        const TF_REAL magnitude = TF_MATH(fabs)(TF_OP(real_or)(0, x, i, valid, o));
        next.sum += TF_OP(share)(magnitude, next.largest, o);
    }
    next.sum += acc.sum * TF_OP(share)(acc.largest, next.largest, o);
    return next;
}

TF_INLINE TF_RESULT TF_OP(finish)(TF_ACC acc, bool second, const TF_OPTIONS *o) {
    (void)second;
    if (!(o->flags & TF_ROOT)) {
        const TF_REAL half_power = TF_MATH(pow)(acc.largest, o->p / 2);
        return TF_R(tf_inexact)(TF_R(tf_apply_eps)(half_power * acc.sum * half_power, o));
    }
    const TF_ACC eps = {o->eps_root, 1};
    if (!(o->flags & TF_EPS_MAX)) acc = TF_OP(merge)(acc, eps, o);
    const TF_REAL norm = acc.largest * TF_MATH(pow)(acc.sum, 1 / o->p);
    return TF_R(tf_inexact)(norm < o->eps_root ? o->eps_root : norm);
}
