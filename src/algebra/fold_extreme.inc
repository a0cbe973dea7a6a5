/* min, max, any, all and the infinity norm, as the maximum of signed integer keys, which atomics
 * can take in any order.
 *
 * A float's key orders -0 below +0. The NaNs lie at both ends of that order, so a shift that wraps
 * around brings them all to the top, where they win, or to the bottom, below the identity. */

#undef TF_KIND
#define TF_KIND TF_KIND_EXTREME

typedef struct {
    TF_VAL_SIGNED key;
} TF_ACC;

TF_INLINE TF_VAL_UNSIGNED TF_OP(flip)(const TF_OPTIONS *o) {
    return (TF_VAL_UNSIGNED)(o->flags & TF_LOWEST ? -1 : 0);
}

#if TF_VAL_IS_FLOAT

TF_INLINE TF_VAL_UNSIGNED TF_OP(nan_shift)(const TF_OPTIONS *o) {
    const TF_VAL_UNSIGNED nans = ((TF_VAL_UNSIGNED)1 << TF_V(TF_MANTISSA)) - 1;
    return o->flags & TF_IGNORE_NAN ? nans : -nans;
}

/* Between sign and magnitude, and two's complement. Its own inverse. */
TF_INLINE TF_VAL_UNSIGNED TF_OP(reflect)(TF_VAL_UNSIGNED bits) {
    return bits ^ (TF_VAL_UNSIGNED)((TF_VAL_SIGNED)bits >> (TF_VAL_BITS - 1)) >> 1;
}

TF_INLINE TF_VAL_SIGNED TF_OP(key_of)(TF_VAL x, const TF_OPTIONS *o) {
    const TF_VAL_UNSIGNED ordered = TF_OP(reflect)(TF_V(tf_bits)(x)) ^ TF_OP(flip)(o);
    return (TF_VAL_SIGNED)(ordered + TF_OP(nan_shift)(o));
}

TF_INLINE TF_VAL TF_OP(value_of)(TF_VAL_SIGNED key, const TF_OPTIONS *o) {
    const TF_VAL_UNSIGNED ordered = (TF_VAL_UNSIGNED)key - TF_OP(nan_shift)(o);
    return TF_V(tf_from_bits)(TF_OP(reflect)(ordered ^ TF_OP(flip)(o)));
}

TF_INLINE TF_VAL TF_OP(map)(TF_VAL x, const TF_OPTIONS *o) {
    return o->flags & TF_MAGNITUDE ? TF_V(TF_MATH)(fabs)(x) : x;
}

#else

TF_INLINE TF_VAL_UNSIGNED TF_OP(reorder)(TF_VAL_UNSIGNED bits, const TF_OPTIONS *o) {
#if !TF_VAL_IS_SIGNED
    bits ^= (TF_VAL_UNSIGNED)1 << (TF_VAL_BITS - 1);
#endif
    return bits ^ TF_OP(flip)(o);
}

TF_INLINE TF_VAL_SIGNED TF_OP(key_of)(TF_VAL x, const TF_OPTIONS *o) {
    return (TF_VAL_SIGNED)TF_OP(reorder)((TF_VAL_UNSIGNED)x, o);
}

TF_INLINE TF_VAL TF_OP(value_of)(TF_VAL_SIGNED key, const TF_OPTIONS *o) {
    return (TF_VAL)TF_OP(reorder)((TF_VAL_UNSIGNED)key, o);
}

TF_INLINE TF_VAL TF_OP(map)(TF_VAL x, const TF_OPTIONS *o) {
    (void)o;
    return x;
}

#endif

TF_INLINE TF_ACC TF_OP(identity)(const TF_OPTIONS *o) {
    TF_ACC acc = {TF_OP(key_of)(TF_OP(worst)(o), o)};
    return acc;
}

TF_INLINE TF_ACC TF_OP(merge)(TF_ACC a, TF_ACC b, const TF_OPTIONS *o) {
    (void)o;
    a.key = a.key > b.key ? a.key : b.key;
    return a;
}

TF_INLINE TF_ACC TF_OP(fold)(TF_ACC acc, const TF_VAL *x, const TF_POS *pos, int n, tf_u32 valid,
                             const TF_OPTIONS *o) {
    (void)pos;
#if TF_CAT(TF_HAS_EXACT_MAX_, TF_VAL_NAME)
    TF_VAL best = -INFINITY;
    TF_UNROLL for (int i = 0; i < n; i++) {
        const TF_VAL value = o->flags & TF_LOWEST ? -TF_OP(map)(x[i], o) : TF_OP(map)(x[i], o);
        best =
            TF_V(tf_exact_max)(best, valid >> i & 1U ? value : best, !(o->flags & TF_IGNORE_NAN));
    }
    const TF_ACC block = {TF_OP(key_of)(o->flags & TF_LOWEST ? -best : best, o)};
    return TF_OP(merge)(acc, block, o);
#else
    TF_UNROLL for (int i = 0; i < n; i++) {
        const TF_VAL_SIGNED key = TF_OP(key_of)(TF_OP(map)(x[i], o), o);
        const TF_ACC element = {valid >> i & 1U ? key : acc.key};
        acc = TF_OP(merge)(acc, element, o);
    }
    return acc;
#endif
}

TF_INLINE TF_RESULT TF_OP(finish)(TF_ACC acc, bool second, const TF_OPTIONS *o) {
    (void)second;
    const TF_VAL value = TF_OP(value_of)(acc.key, o);
    const bool positive = value > 0 || TF_OP(is_nan)(value);
    if (o->flags & TF_TRUTH) return TF_R(tf_exact)(tf_wide(positive, 0));
    return TF_OP(as_result)((o->flags & TF_NORM) && !positive ? 0 : value);
}
