/* Float products. */

#undef TF_KIND
#define TF_KIND TF_KIND_PRODUCT

typedef struct {
    TF_REAL product;
} TF_ACC;

TF_INLINE TF_ACC TF_OP(identity)(const TF_OPTIONS *o) {
    (void)o;
    TF_ACC acc = {1};
    return acc;
}

TF_INLINE TF_ACC TF_OP(merge)(TF_ACC a, TF_ACC b, const TF_OPTIONS *o) {
    (void)o;
    a.product *= b.product;
    return a;
}

TF_INLINE TF_ACC TF_OP(fold)(TF_ACC acc, const TF_VAL *x, const TF_POS *pos, int n, tf_u32 valid,
                             const TF_OPTIONS *o) {
    (void)pos;
    TF_UNROLL for (int i = 0; i < n; i++) acc.product *= TF_OP(real_or)(1, x, i, valid, o);
    return acc;
}

TF_INLINE TF_RESULT TF_OP(finish)(TF_ACC acc, bool second, const TF_OPTIONS *o) {
    (void)second, (void)o;
    return TF_R(tf_inexact)(acc.product);
}
