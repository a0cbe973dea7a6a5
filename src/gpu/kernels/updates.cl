/* A scatter's updates as elements of its fold, and its last step.
 *
 * Constants  DST_TYPE, DST_BYTES        how a result is stored
 *            DST_EXACT                  it is stored from its integer form
 *            FETCHES                    `update`: the fold finds the last coordinate, whose bits
 *                                       are then copied. With CARRIES_VALUES, the place of a pair
 *                                       in CARRIED stands for the coordinate, and its second half,
 *                                       of PAYLOAD_BYTES, is the update
 *            HOLDS_UPDATES              the accumulator is the update itself
 *            HAS_SRC, WITH_OLD, BLANK   as in plan/scatter.h
 *            COUNT_BYTES, WINNER_BYTES  of the optional outputs, or 0
 *            STARTED                    the outputs already hold what they do where nothing lands
 */
#include "gpu/kernels/bad_index.cl"
#include "gpu/kernels/operator.cl"
#include "gpu/kernels/slices.cl"

#ifndef HOLDS_UPDATES
#define HOLDS_UPDATES 0
#endif

#if TF_KIND == TF_KIND_OWN
TF_INLINE ulong settled_bits(acc_t acc, index_t count, ulong old, TF_POS *winner,
                             const options_t *o) {
    op_stored_t stored = {.acc = op_identity(o)};
    if (WITH_OLD && HAS_FINALIZE) op_add(&stored.acc, &old, -1, o);
    if (WITH_OLD && !HAS_FINALIZE) op_set_stored_element(&stored, 0, DST_BYTES, old);
    stored = op_finish_own(op_merge(stored.acc, acc, o), (long)count + WITH_OLD, o);
    return op_stored_element(&stored, 0, DST_BYTES);
}
#else
#include "algebra/settle.inc"

TF_INLINE ulong settled_bits(acc_t acc, index_t count, ulong old, TF_POS *winner,
                             const options_t *o) {
    const TF_RESULT result =
        op_settle(acc, count, op_decode(old, ELEMENT_TYPE), WITH_OLD, winner, o);
    return TF_R(tf_encode_result)(result, DST_EXACT, DST_TYPE, FLAGS);
}
#endif

TF_INLINE ulong load_update(const call_t *call, spot_t spot, index_t w) {
    return FETCHES && !HOLDS_UPDATES
               ? spot.along
               : load_element(UPDATES, OFFSET_IN(UPDATES, spot, w), DST_BYTES);
}

TF_INLINE acc_t acc_of_update(ulong bits, index_t along, const options_t *o) {
#if HOLDS_UPDATES
    const acc_t held = {(int)bits};
    return held;
#endif
    const TF_VAL x = op_decode(bits, ELEMENT_TYPE);
    const TF_POS position = (TF_POS)along;
    return op_fold(op_identity(o), &x, &position, 1, 1, o);
}

/* As warp_read(). */
TF_INLINE acc_t acc_of_lane(acc_t acc, uint lane, __local uint *exchange) {
    acc_words_t other = {acc};
    TF_UNROLL for (int i = 0; i < ACC_WORDS; i++) other.word[i] =
        warp_read(other.word[i], lane, exchange);
    return other.acc;
}

/* For a strategy that keeps no counts: 0 or 1. The plan allows it where an accumulator that still
 * holds the identity leaves the old value as it is. */
TF_INLINE index_t count_from_acc(acc_t acc, const options_t *o) {
    const acc_words_t now = {acc}, start = {op_identity(o)};
    bool moved = false;
    TF_UNROLL for (int i = 0; i < ACC_WORDS; i++) moved |= now.word[i] != start.word[i];
    return moved;
}

/* Whether an element of dst is written. */
TF_INLINE bool is_written(const call_t *call, index_t count) {
    return count > 0 || !(STARTED || call->values.in_place);
}

#if FETCHES
/* The update that `acc` names. */
TF_INLINE packet_t fetch(const call_t *call, spot_t key, index_t w, int lanes, acc_t acc,
                         const options_t *o) {
    const spot_t last = {key.batch, (index_t)op_finish(acc, false, o).integer.low};
#if HOLDS_UPDATES
    packet_t packet = empty_packet();
    packet_put(&packet, 0, DST_BYTES, (uint)acc.key);
    return packet;
#elif CARRIES_VALUES
    packet_t packet = empty_packet();
    packet_put(&packet, 0, DST_BYTES,
               load_bits(CARRIED + ((size_t)last.along * 2 + 1) * PAYLOAD_BYTES, PAYLOAD_BYTES));
    return packet;
#else
    return load_slice(call, IN_UPDATES, last, w, lanes);
#endif
}
#endif

/* What settle() needs from memory: the old bits, or for FETCHES the last update's, which `acc`
 * must then already name. Either way it is one load, which can be in flight early. */
TF_INLINE packet_t load_old(const call_t *call, spot_t key, index_t w, int lanes, acc_t acc,
                            index_t count, const options_t *o) {
#if FETCHES
    if (count > 0) return fetch(call, key, w, lanes, acc, o);
#endif
    const bool needed = HAS_SRC && (count > 0 ? WITH_OLD : is_written(call, count));
    return needed ? load_slice(call, IN_SRC, key, w, lanes) : empty_packet();
}

/* An element of dst, from what load_old() gave for it. */
TF_INLINE ulong new_bits(const call_t *call, acc_t acc, index_t count, ulong old, TF_POS *winner,
                         const options_t *o) {
    *winner = -1;
    /* A branch costs more than most folds, but less than a division. An own fold must see no empty
     * result. */
    if ((TF_KIND == TF_KIND_OWN || (FLAGS & TF_MEAN)) && count == 0) return HAS_SRC ? old : BLANK;
    const ulong fetched = DST_TYPE == TFOLD_BOOLEAN ? old != 0 : old;
    const ulong reached = FETCHES ? fetched : settled_bits(acc, count, old, winner, o);
    *winner = count > 0 ? *winner : -1;
    return count > 0 ? reached : HAS_SRC ? old : BLANK;
}

/* Writes `lanes` elements of the slice, from w on, that `count` updates reached. */
TF_INLINE void settle(const call_t *call, spot_t key, index_t w, int lanes, const acc_t *acc,
                      index_t count, const packet_t *old, const options_t *o) {
    packet_t result = empty_packet();
    TF_POS winner[16];
    TF_UNROLL for (int lane = 0; lane < lanes; lane++) {
        packet_put(
            &result, lane, DST_BYTES,
            new_bits(call, acc[lane], count, packet_get(old, lane, DST_BYTES), &winner[lane], o));
    }
    if (is_written(call, count)) store_slice(call, key, w, lanes, &result);
    if (count == 0 && STARTED) return;
    TF_UNROLL for (int lane = 0; lane < lanes; lane++) {
        if (!lane_exists(call, w, lane)) break;
#if COUNT_BYTES
        store_element(DST_COUNT, OFFSET_IN(DST_COUNT, key, lane_at(call, w, lane)), COUNT_BYTES,
                      count);
#endif
#if WINNER_BYTES
        store_element(DST_WINNER, OFFSET_IN(DST_WINNER, key, lane_at(call, w, lane)), WINNER_BYTES,
                      (ulong)(long)winner[lane]);
#endif
    }
}
