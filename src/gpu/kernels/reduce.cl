/* reduce: one phase of a reduction, for rows, columns and partial results alike.
 *
 * Constants  FIRST, LAST     the phase reads the source, or stores results
 *            ATOMIC_COMBINE  groups merge into PARTIALS_OUT, at ATOMIC_AT, with atomics
 *            LAST_GROUP      the group that finishes last merges the splits and stores (PTX)
 * Work       A slot is one kept index, or a vector of them. Its STEPS are cut into SPLITS chunks,
 *            and a team takes one chunk of one slot: member i folds steps i, i + TEAM, ...
 *            Partial results lie as [split][kept index].
 * Order      Fixed by the plan alone, unless atomics add floats.
 */
#include "gpu/kernels/vectors.cl"

#define LANES (ALONG_REDUCED ? 1 : VECTOR)
#include "gpu/kernels/team.cl"

#if ATOMIC_COMBINE
#include "gpu/kernels/atomic_merge.cl"
#endif

#if FIRST
#include "gpu/kernels/fold_source.cl"
#else
TF_INLINE void fold_share(const call_t *call, acc_t *acc, index_t kept, index_t begin, index_t end,
                          uint member, const options_t *o) {
    const __global acc_t *partials = (const __global acc_t *)PARTIALS_IN + PARTIALS_KEPT(kept);
    for (index_t base = begin + member; base < end; base += TEAM * UNROLL) {
        acc_t partial[UNROLL];
        TF_UNROLL for (int i = 0; i < UNROLL; i++) {
            partial[i] = op_identity(o);
            if (base + i * TEAM < end) partial[i] = partials[PARTIALS_REDUCED(base + i * TEAM)];
        }
        TF_UNROLL for (int i = 1; i < UNROLL; i++) partial[0] = op_merge(partial[0], partial[i], o);
        *acc = op_merge(*acc, partial[0], o);
    }
}
#endif

#if !LAST || LAST_GROUP
TF_INLINE void store_partials(const call_t *call, const acc_t *acc, index_t split, vector_t kept) {
    __global acc_t *partials = (__global acc_t *)PARTIALS_OUT;
    TF_UNROLL for (int lane = 0; lane < LANES; lane++) {
        if (lane < kept.repeated) continue;
#if ATOMIC_COMBINE
        atomic_merge(partials + ATOMIC_AT(kept.first + lane), acc[lane]);
#else
        partials[split * KEPT + kept.first + lane] = acc[lane];
#endif
    }
}
#endif

#if LAST_GROUP
/* Whether every other split of this block of slots has stored. */
TF_INLINE bool finishes_last(const call_t *call, index_t block, __local uint *is_last) {
    local_barrier();
    if (local_id() == 0) *is_last = arrives_last((__global uint *)COUNTERS + block, (uint)SPLITS);
    local_barrier();
    return *is_last;
}

#define SPLITS_IN_FLIGHT (LANES > 1 ? 2 : ACC_WORDS > 2 ? 4 : 8)

/* Volatile reads pass the cache, which other groups' stores did not reach. */
TF_INLINE void merge_splits(const call_t *call, acc_t *acc, index_t kept, index_t splits,
                            uint member, const options_t *o) {
    TF_UNROLL for (int lane = 0; lane < LANES; lane++) acc[lane] = op_identity(o);
    for (index_t base = member; base < splits; base += TEAM * SPLITS_IN_FLIGHT) {
        acc_words_t partial[SPLITS_IN_FLIGHT * LANES];
        TF_UNROLL for (int i = 0; i < SPLITS_IN_FLIGHT * LANES; i++) {
            const index_t split = base + i / LANES * TEAM;
            const volatile __global uint *words =
                (__global uint *)PARTIALS_OUT + (split * KEPT + kept + i % LANES) * ACC_WORDS;
            partial[i].acc = op_identity(o);
            TF_UNROLL for (int w = 0; w < ACC_WORDS; w++) {
                if (split < splits) partial[i].word[w] = words[w];
            }
        }
        TF_UNROLL for (int i = 0; i < SPLITS_IN_FLIGHT * LANES; i++) {
            acc[i % LANES] = op_merge(acc[i % LANES], partial[i].acc, o);
        }
    }
}
#endif

KERNEL(reduce) {
    OPEN_CALL;
    __local acc_t buffer[TEAM_BUFFER_SIZE];
    const options_t options = op_options(call), *const o = &options;
    const seat_t seat = seat_of(call);
    const index_t split = BY_BLOCKS(group_id()), block = group_id() - split * BLOCKS;
    const index_t slot = slot_of(call, seat, block, SLOTS);
    const bool works = slot < SLOTS, stores = works && seat.member == 0;
    const vector_t kept = ALONG_REDUCED ? (vector_t){slot, 0} : vector_at(call, slot);

    acc_t acc[LANES];
    TF_UNROLL for (int lane = 0; lane < LANES; lane++) acc[lane] = op_identity(o);
    const index_t begin = split * CHUNK, end = works ? min(begin + CHUNK, (index_t)STEPS) : 0;
    fold_share(call, acc, kept.first, begin, end, seat.member, o);
    merge_team(call, acc, seat, buffer, o);

#if !LAST || LAST_GROUP
    if (stores) store_partials(call, acc, split, kept);
#endif
#if LAST_GROUP
    __local uint is_last;
    if (!finishes_last(call, block, &is_last)) return;
    merge_splits(call, acc, kept.first, works ? SPLITS : 0, seat.member, o);
    merge_team(call, acc, seat, buffer, o);
#endif
#if LAST
    if (stores) op_store_results(call, acc, LANES, kept.first, kept.repeated, o);
#endif
}
