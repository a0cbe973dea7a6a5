/* A user's fold, in the manner of algebra/fold_*.inc, after own.cl. An element is its input's bits.
 *
 * Constants  HAS_FINALIZE  the user gives a finalizer
 */
#undef TF_KIND
#define TF_KIND TF_KIND_OWN

typedef struct __attribute__((aligned(4))) {
    OWN(acc_t) value;
} TF_ACC;

#if HAS_FINALIZE
typedef OWN(result_t) TF_OP(result_t);
#else
typedef OWN(acc_t) TF_OP(result_t);
#endif

/* A result, or without a finalize the accumulator, as the destination holds it. */
typedef union {
    TF_OP(result_t) value;
    TF_ACC acc;
    uchar byte[sizeof(TF_OP(result_t))];
} TF_OP(stored_t);

TF_INLINE ulong TF_OP(stored_element)(const TF_OP(stored_t) * stored, int element, int bytes) {
    ulong bits = 0;
    TF_UNROLL for (int i = 0; i < bytes; i++) bits |= (ulong)stored->byte[element * bytes + i]
                                                      << 8 * i;
    return bits;
}

TF_INLINE void TF_OP(set_stored_element)(TF_OP(stored_t) * stored, int element, int bytes,
                                         ulong bits) {
    TF_UNROLL for (int i = 0; i < bytes; i++) stored->byte[element * bytes + i] =
        (uchar)(bits >> 8 * i);
}

TF_INLINE TF_ACC TF_OP(identity)(const TF_OPTIONS *o) {
    TF_ACC acc = {0};
    OWN(identity)(&acc.value);
    return acc;
}

TF_INLINE TF_ACC TF_OP(merge)(TF_ACC a, TF_ACC b, const TF_OPTIONS *o) {
    OWN(fold)(&a.value, &b.value);
    return a;
}

TF_INLINE void TF_OP(add)(TF_ACC *acc, const ulong *bits, TF_POS position, const TF_OPTIONS *o) {
    TF_ACC element = TF_OP(identity)(o);
    if (TF_OP(map_own)(&element.value, bits, position, o)) *acc = TF_OP(merge)(*acc, element, o);
}

TF_INLINE TF_ACC TF_OP(fold)(TF_ACC acc, const TF_VAL *x, const TF_POS *pos, int n, tf_u32 valid,
                             const TF_OPTIONS *o) {
    TF_ACC block = TF_OP(identity)(o);
    TF_UNROLL for (int i = 0; i < n; i++) {
        if (valid >> i & 1U) TF_OP(add)(&block, &x[i], pos[i], o);
    }
    return TF_OP(merge)(acc, block, o);
}

TF_INLINE TF_OP(stored_t) TF_OP(finish_own)(TF_ACC acc, long count, const TF_OPTIONS *o) {
    TF_OP(stored_t) stored;
#if HAS_FINALIZE
    const TF_OP(params_bytes_t) params = TF_OP(params)(o);
    TF_UNROLL for (int i = 0; i < (int)sizeof stored.byte; i++) stored.byte[i] = 0;
    OWN(finalize)(&stored.value, &acc.value, count, &params.value);
#else
    stored.acc = acc;
#endif
    return stored;
}
