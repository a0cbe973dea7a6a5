/* Each work-item clears and reads back a share of the group's bins.
 *
 * Constants  PER_TILE  the words serve one tile, and what they held before is in registers.
 *                      Otherwise they take all the group's items
 */
#include "gpu/kernels/bin_tile.cl"

#define OWNED (BINS / GROUP_SIZE)

typedef struct __attribute__((aligned(SPARE_BINS % RUN ? 4 : 4 * RUN))) {
    uint lane[RUN];
} run_words_t;

typedef struct {
    acc_t acc[PER_TILE ? OWNED : 1];
    rank_t count[PER_TILE ? OWNED : 1];
} owned_t;

/* The words of the work-item's first bin. Hidden from the compiler, it leaves the others at
 * constant distances, not in registers of their own. */
TF_INLINE __local uint *first_owned(__local uint *words) {
    return (__local uint *)((__local run_words_t *)words + computed_now(local_id()));
}

TF_INLINE __local run_words_t *run_at(__local uint *mine, int first, int plane) {
    return (__local run_words_t *)WORD_OF(mine + first * GROUP_SIZE, plane);
}

TF_INLINE void start_owned(owned_t *owned, __local uint *words, const options_t *o) {
    TF_UNROLL for (int i = 0; i < (PER_TILE ? OWNED : 0); i++) {
        owned->acc[i] = op_identity(o);
        owned->count[i] = 0;
    }
    __local uint *mine = first_owned(words);
    TF_UNROLL for (int plane = 0; plane < WORDS; plane++) {
        TF_UNROLL for (int i = 0; i < OWNED; i += RUN) * run_at(mine, i, plane) =
            (run_words_t){{0}};
        if (local_id() < SPARE_BINS) *WORD_OF(words + spare_bin(), plane) = 0;
    }
}

/* All that a run of the work-item's bins, from the `first` on, has taken. */
TF_INLINE void read_run(const owned_t *owned, __local uint *mine, int first, acc_t *acc,
                        rank_t *count, const options_t *o) {
    uint word[RUN][WORDS];
    TF_UNROLL for (int plane = 0; plane < WORDS; plane++) {
        const run_words_t run = *run_at(mine, first, plane);
        TF_UNROLL for (int i = 0; i < RUN; i++) word[i][plane] = run.lane[i];
    }
    TF_UNROLL for (int i = 0; i < RUN; i++) {
        acc[i] = collect(word[i], o);
        count[i] = count_in(word[i]);
    }
#ifdef MARKS
    uint all = 0;
    TF_UNROLL for (int i = 0; i < RUN; i++) all |= word[i][COUNT_PLANE];
    if (all & MARKS) {
        TF_UNROLL for (int i = 0; i < RUN; i++) {
            const uint marks = computed_now(word[i][COUNT_PLANE]) & MARKS;
            if (marks) acc[i] = with_marks(acc[i], marks);
        }
    }
#endif
    TF_UNROLL for (int i = 0; i < (PER_TILE ? RUN : 0); i++) {
        acc[i] = op_merge(owned->acc[first + i], acc[i], o);
        if (COUNTS) count[i] += owned->count[first + i];
    }
}

/* Readies the words for another tile. A sum that keeps no count leaves 1, which is below any
 * lead, in a bin that was reached. */
TF_INLINE void move_to_owned(owned_t *owned, __local uint *words, const options_t *o) {
    __local uint *mine = first_owned(words);
    TF_UNROLL for (int first = 0; first < (PER_TILE ? OWNED : 0); first += RUN) {
        acc_t acc[RUN];
        rank_t count[RUN];
        read_run(owned, mine, first, acc, count, o);
        run_words_t reached;
        TF_UNROLL for (int i = 0; i < RUN; i++) {
            owned->acc[first + i] = acc[i];
            owned->count[first + i] = count[i];
            reached.lane[i] = HAS_TALLY && !COUNTS ? (uint)count[i] : 0;
        }
        *run_at(mine, first, 0) = reached;
        TF_UNROLL for (int plane = 1; plane < WORDS; plane++) * run_at(mine, first, plane) =
            (run_words_t){{0}};
    }
}

TF_INLINE void store_owned(const call_t *call, const share_t *share, const owned_t *owned,
                           __local uint *words, const options_t *o) {
    __local uint *mine = first_owned(words);
    /* Other compilers take far longer over the unrolled form. */
#if PER_TILE || TF_PTX
    TF_UNROLL
#else
    _Pragma("unroll 1")
#endif
    for (int first = 0; first < OWNED; first += BATCH) {
        const int bins = OWNED % BATCH && OWNED - first < BATCH ? OWNED - first : BATCH;
        acc_t acc[BATCH];
        rank_t count[BATCH];
        TF_UNROLL for (int i = 0; i < BATCH; i += RUN) {
            if (i < bins) read_run(owned, mine, first + i, &acc[i], &count[i], o);
        }
        store_bins(call, share, first, bins, acc, count, o);
    }
}
