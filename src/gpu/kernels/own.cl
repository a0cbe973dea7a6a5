/* A user's map and parameters. The user's text stands at the top of the program.
 *
 * Constants  OWN(name)         what the user's `name` is called there
 *            HAS_MAP           the user gives a map
 *            HAS_PARAMS        the user's functions take parameters
 *            MAP_INPUTS(bits)  each input, converted from its bits, after a comma
 */
#if HAS_PARAMS
typedef OWN(params_t) TF_OP(params_t);
#else
typedef uchar TF_OP(params_t);
#endif

typedef union {
    TF_OP(params_t) value;
    uchar byte[sizeof(TF_OP(params_t))];
} TF_OP(params_bytes_t);

/* The compiler keeps what is used, and loads it once. */
TF_INLINE TF_OP(params_bytes_t) TF_OP(params)(const TF_OPTIONS *o) {
    TF_OP(params_bytes_t) params;
    TF_UNROLL for (int i = 0; i < (int)sizeof params.byte; i++) params.byte[i] =
        HAS_PARAMS ? o->params[i] : 0;
    return params;
}

TF_INLINE bool TF_OP(map_own)(OWN(acc_t) * out, const ulong *bits, TF_POS position,
                              const TF_OPTIONS *o) {
#if HAS_MAP
    const TF_OP(params_bytes_t) params = TF_OP(params)(o);
    return OWN(map)(out MAP_INPUTS(bits), position, &params.value);
#else
    *out = ((void)0 MAP_INPUTS(bits));
    return true;
#endif
}
