/* Exact products of integers: the low 64 bits of the magnitude, and what else a saturating or a
 * wrapping store must know. */

#undef TF_KIND
#define TF_KIND TF_KIND_INTEGER_PRODUCT

#ifndef TF_PRODUCT_NEGATIVE
#define TF_PRODUCT_NEGATIVE 1U
#define TF_PRODUCT_OVERFLOWED 2U
#define TF_PRODUCT_ZERO 4U
#endif

typedef struct {
    tf_u64 magnitude, marks;
} TF_ACC;

TF_INLINE TF_ACC TF_OP(identity)(const TF_OPTIONS *o) {
    (void)o;
    TF_ACC acc = {1, 0};
    return acc;
}

TF_INLINE TF_ACC TF_OP(merge)(TF_ACC a, TF_ACC b, const TF_OPTIONS *o) {
    (void)o;
    a.marks = (a.marks | b.marks) ^ (a.marks & b.marks & TF_PRODUCT_NEGATIVE);
    a.marks |= tf_mul_high(a.magnitude, b.magnitude) ? TF_PRODUCT_OVERFLOWED : 0;
    a.magnitude *= b.magnitude;
    return a;
}

TF_INLINE TF_ACC TF_OP(factor)(tf_wide_t x) {
    const bool negative = tf_wide_is_negative(x);
    TF_ACC acc = {negative ? -x.low : x.low, x.low == 0 ? TF_PRODUCT_ZERO : negative};
    return acc;
}

TF_INLINE TF_ACC TF_OP(fold)(TF_ACC acc, const TF_VAL *x, const TF_POS *pos, int n, tf_u32 valid,
                             const TF_OPTIONS *o) {
    (void)pos;
    /* Three narrow values multiply in 64 bits with no check. */
    const bool narrow = TF_VAL_BITS <= 16 || (TF_VAL_BITS == 32 && (o->flags & TF_NARROW));
    tf_s64 run = 1;
    TF_UNROLL for (int i = 0; i < n; i++) {
        const TF_VAL term = valid >> i & 1U ? x[i] : 1;
        if (!narrow) {
            acc = TF_OP(merge)(acc, TF_OP(factor)(TF_OP(as_wide)(term)), o);
            continue;
        }
        run = (i % 3 ? run : 1) * (tf_s64)term;
        if (i % 3 == 2 || i == n - 1)
            acc = TF_OP(merge)(acc, TF_OP(factor)(tf_wide_signed(run)), o);
    }
    return acc;
}

TF_INLINE TF_RESULT TF_OP(finish)(TF_ACC acc, bool second, const TF_OPTIONS *o) {
    (void)second, (void)o;
    const bool beyond = (acc.marks & ~(tf_u64)TF_PRODUCT_NEGATIVE) == TF_PRODUCT_OVERFLOWED;
    const tf_wide_t magnitude = tf_wide(acc.magnitude, beyond);
    return TF_R(tf_exact)(acc.marks & TF_PRODUCT_NEGATIVE ? tf_wide_negate(magnitude) : magnitude);
}
