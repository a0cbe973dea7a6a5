/* One part of a kernel's operator, after its fold.
 *
 * Constants  what algebra/algebra.h lists; FLAGS, WORST; ACC_BYTES
 *            ELEMENT_TYPE, ELEMENT_BYTES  how the bits of an element are read
 *            HAS_OWN                      own.cl gives the elements
 * Values     COUNT, P, EPS, EPS_ROOT, CORRECTION, PARAMS
 */
typedef TF_OPTIONS TF_OP(options_t);

TF_INLINE TF_OPTIONS TF_OP(options)(const call_t *call) {
    const TF_OPTIONS options = {FLAGS, WORST,    COUNT,      P,
                                EPS,   EPS_ROOT, CORRECTION, (__global uchar *)PARAMS};
    return options;
}

TF_INLINE TF_VAL TF_OP(packet_value)(const packet_t *packet, int i) {
#if TF_PTX && TF_VAL_BITS == 32 && (ELEMENT_TYPE == TFOLD_S8 || ELEMENT_TYPE == TFOLD_U8)
    /* Bytes leave time for five instructions each. One pick extends the sign, or makes the byte the
     * low bits of 2^23, which spares the slow conversion unit. */
    const uint word = packet->word[i / 4], byte = i % 4, sign = ELEMENT_TYPE == TFOLD_S8 ? 0x80 : 0;
#if TF_VAL_IS_FLOAT
    return as_float(pick_bytes(word ^ sign * 0x01010101U, as_uint(0x1p23F), 0x7440 | byte)) -
           (0x1p23F + sign);
#else
    return (TF_VAL)pick_bytes(word, 0, sign ? 0x8880 + 0x1111 * byte : 0x4440 | byte);
#endif
#else
    return TF_OP(decode)(packet_get(packet, i, ELEMENT_BYTES), ELEMENT_TYPE);
#endif
}

TF_INLINE TF_ACC TF_OP(fold_block)(TF_ACC acc, block_t block, uint valid, const TF_OPTIONS *o) {
#if TF_KIND == TF_KIND_OWN
    TF_ACC folded = TF_OP(identity)(o);
#endif
    TF_VAL x[TF_MAX_BLOCK];
    TF_POS position[TF_MAX_BLOCK];
    TF_UNROLL for (int j = 0; j < block.count; j++) {
        const step_t *step = &block.step[j / block.each];
        const int lane = block.lane + j % block.each;
        position[j] = (TF_POS)block.position[j];
#if HAS_OWN
        ulong bits[INPUTS + 1];
        TF_UNROLL for (int i = 0; i < INPUTS; i++) bits[i] =
            packet_get(&step->input[i], lane, INPUT_BYTES(i));
#endif
#if TF_KIND == TF_KIND_OWN
        if (valid >> j & 1U) TF_OP(add)(&folded, bits, position[j], o);
#elif HAS_OWN
        x[j] = 0;
        if (!(valid >> j & 1U) || !TF_OP(map_own)(&x[j], bits, position[j], o)) valid &= ~(1U << j);
#else
        x[j] = TF_OP(packet_value)(&step->input[0], lane);
#endif
    }
#if TF_KIND == TF_KIND_OWN
    return TF_OP(merge)(acc, folded, o);
#else
    return TF_OP(fold)(acc, x, position, block.count, valid, o);
#endif
}
