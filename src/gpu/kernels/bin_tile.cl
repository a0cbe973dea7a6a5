/* Bins that a whole group shares: tiles of items go into their words.
 *
 * Constants  ITEMS  for each work-item in a tile, which it takes in blocks of BLOCK
 * The includer defines tile_t, and bin_in(), acc_in(), order_in() and forget_decoded() for it. An
 * item that does not exist goes to a spare bin, which saves a branch at each atomic.
 */
#include "gpu/kernels/bin_words.cl"

TF_INLINE uint lead_in(const tile_t *tile, int i, const options_t *o) {
    return lead_of(acc_in(tile, i, o), order_in(tile, i));
}

TF_INLINE void raise_block(__local uint *words, const tile_t *tile, int first, const options_t *o) {
    TF_UNROLL for (int i = 0; i < BLOCK; i++)
        atomic_max(words + bin_in(tile, first + i), lead_in(tile, first + i, o));
}

TF_INLINE void deposit_block(__local uint *words, const tile_t *tile, int first,
                             const options_t *o) {
    /* No load may pass an atomic, so the loads come first. */
    uint lead[BLOCK];
    TF_UNROLL for (int i = 0; i < BLOCK; i++) {
        __local uint *bin = words + bin_in(tile, first + i);
        const uint counted = COUNTS ? atomic_inc(WORD_OF(bin, COUNT_PLANE)) : 0;
        lead[i] = COUNTS && COUNT_PLANE == 0 ? counted : HAS_LEAD ? *bin : 0;
    }
    TF_UNROLL for (int i = 0; i < BLOCK; i++) {
        __local uint *bin = words + bin_in(tile, first + i);
        const uint own_lead = lead_in(tile, first + i, o);
        uint word[VALUE_WORDS];
        words_of(word, acc_in(tile, first + i, o), own_lead, lead[i]);
        if (!LAST_WINS) join_words(bin, word);
        if (LAST_WINS && lead[i] == own_lead) *WORD_OF(bin, 1) = word[HAS_LEAD];
    }
}

#if HAS_WARPS

/* Skewed, sorted or equal indices would queue on one word, so the lanes that have the middle one's
 * bin join first, and leave the atomics to it. */
#define LEADER (WARP / 2)

TF_INLINE bool follows_leader(uint bin) { return bin == warp_read(bin, LEADER, 0); }

TF_INLINE bool is_hot(const tile_t *tile) {
    return popcount(warp_ballot(follows_leader(bin_in(tile, 0)))) +
               popcount(warp_ballot(follows_leader(bin_in(tile, BLOCK - 1)))) >=
           WARP / 2;
}

TF_INLINE void raise_together(__local uint *words, const tile_t *tile, int first,
                              const options_t *o) {
    TF_UNROLL for (int i = 0; i < BLOCK; i++) {
        const uint bin = bin_in(tile, first + i), lead = lead_in(tile, first + i, o);
        const bool follows = follows_leader(bin);
        const uint joined = warp_max(follows ? lead : 0);
        atomic_max(words + (follows && local_id() % WARP != LEADER ? spare_bin() : bin),
                   follows ? joined : lead);
    }
    /* A later lead would wipe the marks of a follower. */
    if (HAS_MARKS) warp_barrier();
}

TF_INLINE void deposit_together(__local uint *words, const tile_t *tile, int first,
                                const options_t *o) {
    uint lead[BLOCK];
    TF_UNROLL for (int i = 0; i < BLOCK; i++) lead[i] =
        HAS_LEAD ? words[bin_in(tile, first + i)] : 0;
    TF_UNROLL for (int i = 0; i < BLOCK; i++) {
        const uint bin = bin_in(tile, first + i);
        const bool follows = follows_leader(bin);
        uint word[VALUE_WORDS];
        words_of(word, acc_in(tile, first + i, o), lead_in(tile, first + i, o), lead[i]);
        join_in_warp(word, follows);
        /* Increments of one word join by themselves. */
        if (COUNTS) atomic_inc(WORD_OF(words + bin, COUNT_PLANE));
        join_words(words + (follows && local_id() % WARP != LEADER ? spare_bin() : bin), word);
    }
}

#else

TF_INLINE bool is_hot(const tile_t *tile) { return false; }
#define raise_together raise_block
#define deposit_together deposit_block

#endif

TF_INLINE void mark_bins(__local uint *words, tile_t *tile, const options_t *o) {
#if HAS_MARKS
    bool any = false;
    TF_UNROLL for (int i = 0; i < ITEMS; i++) any |= has_marks(acc_in(tile, i, o));
    if (!any) return;
    forget_decoded(tile);
    TF_UNROLL for (int i = 0; i < ITEMS; i++) {
        mark_bin(words + bin_in(tile, i), acc_in(tile, i, o), o);
    }
#endif
}

/* The whole group must call it. A warp looks at the blocks that start before its `items`. */
TF_INLINE void deposit_tile(__local uint *words, tile_t *tile, uint items, const options_t *o) {
    const bool hot = is_hot(tile);
    if (HAS_LEAD && hot) {
        TF_UNROLL for (int first = 0; first < ITEMS; first += BLOCK) {
            if (first < items) raise_together(words, tile, first, o);
        }
    } else if (HAS_LEAD) {
        TF_UNROLL for (int first = 0; first < ITEMS; first += BLOCK) {
            if (first < items) raise_block(words, tile, first, o);
        }
    }
    mark_bins(words, tile, o);
    if (HAS_LEAD) local_barrier();
    forget_decoded(tile);
    if (hot && !LAST_WINS) {
        TF_UNROLL for (int first = 0; first < ITEMS; first += BLOCK) {
            if (first < items) deposit_together(words, tile, first, o);
        }
    } else {
        TF_UNROLL for (int first = 0; first < ITEMS; first += BLOCK) {
            if (first < items) deposit_block(words, tile, first, o);
        }
    }
}
