/* Exact products of integers of up to 32 bits, for a store of at most 32: a magnitude that
 * saturates or wraps as the store does, and a sign. */

#undef TF_KIND
#define TF_KIND TF_KIND_NARROW_PRODUCT

typedef struct {
    tf_u32 magnitude, negative;
} TF_ACC;

TF_INLINE TF_ACC TF_OP(identity)(const TF_OPTIONS *o) {
    (void)o;
    TF_ACC acc = {1, 0};
    return acc;
}

TF_INLINE TF_ACC TF_OP(merge)(TF_ACC a, TF_ACC b, const TF_OPTIONS *o) {
    const tf_u64 product = (tf_u64)a.magnitude * b.magnitude;
    a.magnitude = product >> 32 && !(o->flags & TF_WRAP) ? 0xffffffffU : (tf_u32)product;
    a.negative ^= b.negative;
    return a;
}

TF_INLINE TF_ACC TF_OP(fold)(TF_ACC acc, const TF_VAL *x, const TF_POS *pos, int n, tf_u32 valid,
                             const TF_OPTIONS *o) {
    (void)pos;
    TF_UNROLL for (int i = 0; i < n; i++) {
        const TF_VAL term = valid >> i & 1U ? x[i] : 1;
        const bool negative = tf_wide_is_negative(TF_OP(as_wide)(term));
        const TF_ACC factor = {negative ? -(tf_u32)term : (tf_u32)term, negative};
        acc = TF_OP(merge)(acc, factor, o);
    }
    return acc;
}

TF_INLINE TF_RESULT TF_OP(finish)(TF_ACC acc, bool second, const TF_OPTIONS *o) {
    (void)second, (void)o;
    return TF_R(tf_exact)(tf_wide_signed(acc.negative ? -(tf_s64)acc.magnitude : acc.magnitude));
}
