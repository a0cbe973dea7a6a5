/* What every fold needs to know of its element type. */

#if TF_VAL_IS_FLOAT

TF_INLINE TF_VAL TF_OP(decode)(tf_u64 bits, int type) { return TF_V(tf_decode)(bits, type); }
TF_INLINE bool TF_OP(is_nan)(TF_VAL x) { return x != x; }
TF_INLINE TF_RESULT TF_OP(as_result)(TF_VAL x) { return TF_R(tf_inexact)((TF_REAL)x); }

/* Where the search for an extreme starts. */
TF_INLINE TF_VAL TF_OP(worst)(const TF_OPTIONS *o) {
    return o->flags & TF_LOWEST ? INFINITY : -INFINITY;
}

#else

TF_INLINE TF_VAL TF_OP(decode)(tf_u64 bits, int type) {
    return (TF_VAL)tf_decode_integer(bits, type);
}

TF_INLINE bool TF_OP(is_nan)(TF_VAL x) {
    (void)x;
    return false;
}

TF_INLINE tf_wide_t TF_OP(as_wide)(TF_VAL x) {
#if TF_VAL_IS_SIGNED
    return tf_wide_signed(x);
#else
    return tf_wide(x, 0);
#endif
}

TF_INLINE TF_RESULT TF_OP(as_result)(TF_VAL x) {
    TF_RESULT result = {(TF_REAL)x, TF_OP(as_wide)(x)};
    return result;
}

TF_INLINE TF_VAL TF_OP(worst)(const TF_OPTIONS *o) { return (TF_VAL)o->worst; }

#endif

/* Whether element i of a block takes part. */
TF_INLINE bool TF_OP(keeps)(const TF_VAL *x, int i, tf_u32 valid, const TF_OPTIONS *o) {
    return (valid >> i & 1U) & !(((o->flags & TF_IGNORE_NAN) != 0) & TF_OP(is_nan)(x[i]));
}

/* Element i as a real, or `neutral` if it takes no part. */
TF_INLINE TF_REAL TF_OP(real_or)(TF_REAL neutral, const TF_VAL *x, int i, tf_u32 valid,
                                 const TF_OPTIONS *o) {
    return TF_OP(keeps)(x, i, valid, o) ? (TF_REAL)x[i] : neutral;
}

/* The largest |x| of a block, or `least`. It may or may not notice a NaN. */
TF_INLINE TF_REAL TF_OP(largest_magnitude)(TF_REAL least, const TF_VAL *x, int n, tf_u32 valid,
                                           const TF_OPTIONS *o) {
    TF_UNROLL for (int i = 0; i < n; i++) {
        least = TF_R(tf_larger)(least, TF_MATH(fabs)(TF_OP(real_or)(0, x, i, valid, o)));
    }
    return least;
}

/* The biased exponent that a block's squares are measured in. */
TF_INLINE TF_REAL_SIGNED TF_OP(block_scale)(const TF_VAL *x, int n, tf_u32 valid,
                                            const TF_OPTIONS *o) {
    if (o->flags & TF_MODERATE) return TF_BIAS;
    return TF_R(tf_scale_of)(TF_OP(largest_magnitude)(0, x, n, valid, o));
}
