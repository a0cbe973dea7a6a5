/* The end of a reduction: finalizes accumulators, runs the post-ops and stores.
 *
 * Constants  DST_TYPE, DST_BYTES, DST_EXACT, and the same for SECOND with HAS_SECOND
 *            STORES_NEIGHBOURS  a work-item's outputs lie side by side in dst, and all exist
 * Addresses  DST_AT, SECOND_AT, of a kept index; EXISTS, false in the source's padding
 * POST_OPS(x, kept) is the chain, written with the post_ functions below.
 */
#include "gpu/kernels/operator.cl"

TF_INLINE TF_REAL post_operand(__global char *base, index_t offset, int type) {
    return TF_R(tf_decode)(load_element(base, offset, tf_type_bits(type) / 8), type);
}

TF_INLINE TF_REAL post_sum(TF_REAL x, TF_REAL scale, TF_REAL old) { return x + scale * old; }
#define post_eltwise TF_R(tf_eltwise)
#define post_binary TF_R(tf_binary)

TF_INLINE ulong result_bits(const call_t *call, acc_t acc, index_t kept, const TF_OPTIONS *o) {
#if HAS_SECOND
    const ulong second =
        TF_R(tf_encode_result)(op_finish(acc, true, o), SECOND_EXACT, SECOND_TYPE, FLAGS);
    store_element(SECOND, SECOND_AT(kept), SECOND_BYTES, second);
#endif
    TF_RESULT result = op_finish(acc, false, o);
    result.real = POST_OPS(result.real, kept);
    return TF_R(tf_encode_result)(result, DST_EXACT, DST_TYPE, FLAGS);
}

/* Stores the outputs first + lane, for lanes from `repeated` to `lanes`. */
TF_INLINE void store_results(const call_t *call, const acc_t *acc, int lanes, index_t first,
                             uint repeated, const TF_OPTIONS *o) {
    ulong bits[16];
    const bool together = STORES_NEIGHBOURS && repeated == 0;
    TF_UNROLL for (int lane = 0; lane < lanes; lane++) {
        const index_t kept = first + lane;
        const bool wanted = lane >= repeated && EXISTS(kept);
        bits[lane] = wanted ? result_bits(call, acc[lane], kept, o) : 0;
        if (wanted && !together) store_element(DST, DST_AT(kept), DST_BYTES, bits[lane]);
    }
    if (together)
        store_neighbours(element_at(DST, DST_AT(first), DST_BYTES), DST_BYTES, lanes, bits);
}
