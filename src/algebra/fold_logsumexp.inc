/* logsumexp in one pass: the largest element, and the sum of exp(x - largest). */

#undef TF_KIND
#define TF_KIND TF_KIND_LOGSUMEXP

typedef struct {
    TF_REAL largest, sum;
} TF_ACC;

/* `largest` starts finite, so that -inf adds nothing instead of giving inf - inf. */
TF_INLINE TF_ACC TF_OP(identity)(const TF_OPTIONS *o) {
    (void)o;
    TF_ACC acc = {-TF_R(tf_largest_finite)(), 0};
    return acc;
}

/* What is subtracted: finite for the same reason. */
TF_INLINE TF_REAL TF_OP(shift)(TF_REAL largest) {
    return largest > TF_R(tf_largest_finite)() ? TF_R(tf_largest_finite)() : largest;
}

TF_INLINE TF_REAL TF_OP(sum_below)(TF_ACC acc, TF_REAL shift) {
    return acc.sum * TF_R(tf_exp_negative)(TF_OP(shift)(acc.largest) - shift);
}

TF_INLINE TF_ACC TF_OP(merge)(TF_ACC a, TF_ACC b, const TF_OPTIONS *o) {
    (void)o;
    const bool from_a = a.largest > b.largest;
    const TF_ACC lower = {from_a ? b.largest : a.largest, from_a ? b.sum : a.sum};
    TF_ACC acc = {from_a ? a.largest : b.largest, from_a ? a.sum : b.sum};
    acc.sum += TF_OP(sum_below)(lower, TF_OP(shift)(acc.largest));
    return acc;
}

TF_INLINE TF_ACC TF_OP(fold)(TF_ACC acc, const TF_VAL *x, const TF_POS *pos, int n, tf_u32 valid,
                             const TF_OPTIONS *o) {
    (void)pos;
    TF_ACC next = {acc.largest, 0};
    TF_UNROLL for (int i = 0; i < n; i++) {
        next.largest = TF_R(tf_larger)(next.largest, TF_OP(real_or)(-INFINITY, x, i, valid, o));
    }
    const TF_REAL shift = TF_OP(shift)(next.largest);
    TF_UNROLL for (int i = 0; i < n; i++) {
        const TF_REAL term =
            TF_R(tf_exp_negative)(TF_OP(real_or)(-INFINITY, x, i, valid, o) - shift);
        next.sum = i ? next.sum + term : term;
    }
    next.sum += TF_OP(sum_below)(acc, shift);
    return next;
}

TF_INLINE TF_RESULT TF_OP(finish)(TF_ACC acc, bool second, const TF_OPTIONS *o) {
    (void)second, (void)o;
    return TF_R(tf_inexact)(acc.largest + TF_R(tf_log)(acc.sum));
}
