/* bit_or, bit_and and bit_xor. */

#undef TF_KIND
#define TF_KIND TF_KIND_BITS

typedef struct {
    TF_VAL bits;
} TF_ACC;

/* For AND, `worst` holds all ones in the source's type. */
TF_INLINE TF_ACC TF_OP(identity)(const TF_OPTIONS *o) {
    TF_ACC acc = {TF_OP(worst)(o)};
    return acc;
}

TF_INLINE TF_ACC TF_OP(merge)(TF_ACC a, TF_ACC b, const TF_OPTIONS *o) {
    /* OR keeps the bits that both have and those that one has; the others keep one kind. */
    const TF_VAL both = (TF_VAL)(o->flags & TF_BITS_XOR ? 0 : -1);
    const TF_VAL one = (TF_VAL)(o->flags & TF_BITS_AND ? 0 : -1);
    a.bits = (TF_VAL)((a.bits & b.bits & both) | ((a.bits ^ b.bits) & one));
    return a;
}

TF_INLINE TF_ACC TF_OP(fold)(TF_ACC acc, const TF_VAL *x, const TF_POS *pos, int n, tf_u32 valid,
                             const TF_OPTIONS *o) {
    (void)pos;
    TF_UNROLL for (int i = 0; i < n; i++) {
        const TF_ACC element = {valid >> i & 1U ? x[i] : TF_OP(worst)(o)};
        acc = TF_OP(merge)(acc, element, o);
    }
    return acc;
}

TF_INLINE TF_RESULT TF_OP(finish)(TF_ACC acc, bool second, const TF_OPTIONS *o) {
    (void)second, (void)o;
    return TF_OP(as_result)(acc.bits);
}
