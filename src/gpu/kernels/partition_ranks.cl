/* Ranks a tile's items within their buckets.
 *
 * Constants  JOINS  updates of neighbouring lanes may be joined
 */
#include "gpu/kernels/partition_items.cl"
#if JOINS
#include "gpu/kernels/partition_neighbours.cl"
#endif

/* Counts items in, and gives in its low half the number of those before them. */
TF_INLINE uint count_in(__local uint *pairs, uint bucket, uint count) {
    const uint shift = bucket % 2 * 16;
    return atomic_add(pairs + bucket / 2, count << shift) >> shift;
}

#if HAS_WARPS
/* The lanes whose cell the next lane has too. */
TF_INLINE uint lanes_that_repeat(uint cell) {
    return warp_ballot(shuffle_down(cell, 1) == cell) & ~0U >> 1;
}

/* Sorted or equal indices would queue on one word. An item that is left out gets no rank. */
TF_INLINE void rank_together(const call_t *call, items_t *items, int i, bool joins,
                             __local uint *pairs) {
    const uint bucket = items->place[i], lane = local_id() % WARP;
    if (!warp_agrees(bucket)) {
        items->place[i] = computed_now(bucket | count_in(pairs, bucket, 1) << 16);
        return;
    }
    uint left_out = 0;
#if JOINS
    if (joins) {
        left_out = lanes_that_repeat(cell_in_bucket(items, i));
        items->update[i][0] = join_neighbours(call, items->update[i][0], left_out);
    }
#endif
    const uint before = lane == 0 ? count_in(pairs, bucket, popcount(~left_out)) : 0;
    const uint rank = warp_read(before, 0, 0) + popcount(~left_out & lanes_below());
    items->place[i] = computed_now(left_out >> lane & 1U ? (uint)BUCKETS : bucket | rank << 16);
}

/* For a warp whose items all have one bucket, and few cells. Records side by side then come from
 * places far apart, so that sorted indices do not queue in partition_bins either. */
TF_INLINE void rank_at_once(uint *place, __local uint *pairs) {
    const uint lane = local_id() % WARP;
    const uint before = lane == 0 ? count_in(pairs, place[0], WARP * EACH) : 0;
    const uint first = warp_read(before, 0, 0) + lane * EACH;
    TF_UNROLL for (int i = 0; i < EACH; i++) {
        place[i] |= (first + (i + lane * EACH * RECORD_WORDS / 32) % EACH) << 16;
    }
}
#endif

TF_INLINE void rank_items(const call_t *call, items_t *items, __local uint *pairs) {
    uint *place = items->place;
#if HAS_WARPS
    if (warp_agrees(place[EACH / 2])) {
        uint differs = 0;
        TF_UNROLL for (int i = 0; i < EACH; i++) differs |= place[i] ^ place[EACH / 2];
        const uint repeats = popcount(lanes_that_repeat(cell_in_bucket(items, EACH / 2)));
        const bool joins = JOINS && repeats >= WARP / 4;
        if (!joins && repeats >= WARP * 3 / 4 && !warp_may_hold(differs)) {
            rank_at_once(place, pairs);
            return;
        }
        TF_UNROLL for (int i = 0; i < EACH; i++) rank_together(call, items, i, joins, pairs);
        return;
    }
#endif
    TF_UNROLL for (int i = 0; i < EACH; i++) place[i] =
        computed_now(place[i] | count_in(pairs, place[i], 1) << 16);
}
