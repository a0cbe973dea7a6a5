/* bins_private: local bins for any fold. Each work-item has its own, so it needs no atomics.
 *
 * Constants  ITEMS  updates that are loaded together
 *            BINS   room for GROUP_SIZE copies of a line's targets
 * Work       TEAM work-items share a line's chunk: member i folds updates i, i + TEAM, ...
 *            Their copies of a bin then merge.
 * Order      Fixed by the indices.
 */
#include "gpu/kernels/bin_lines.cl"

/* Between the targets of a work-item. Neighbours should meet in no bank when they read back. */
#define PITCH (GROUP_SIZE + !LINES_INNER)
#define COPIES (BINS / GROUP_SIZE * PITCH)

typedef struct {
    acc_t acc[COPIES];
    ushort count[HAS_TALLY ? COPIES : 1];
} copies_t;

TF_INLINE void fold_update(__local copies_t *copies, rank_t target, ulong bits, index_t along,
                           const options_t *o) {
    const uint at = (uint)target * PITCH + local_id();
    copies->acc[at] = op_merge(copies->acc[at], acc_of_update(bits, along, o), o);
    if (HAS_TALLY) copies->count[at] = COUNTS ? copies->count[at] + 1 : 1;
}

TF_INLINE void fold_line(const call_t *call, __local copies_t *copies, const share_t *share,
                         const options_t *o) {
    const item_t seat = item_of(call, share, local_id(), BY_TEAM((index_t)local_id()), TEAM);
    const index_t end = seat.exists ? min(share->first_along + CHUNK, (index_t)LENGTH) : 0;
    for (index_t first = share->first_along + seat.spot.along; first < end; first += ITEMS * TEAM) {
        const bool whole = first + (ITEMS - 1) * TEAM < end;
        loaded_t loaded;
        if (whole) {
            TF_UNROLL for (int i = 0; i < ITEMS; i++)
                load_item(call, &loaded, i, (spot_t){seat.spot.batch, first + i * TEAM}, seat.w);
        } else {
            TF_UNROLL for (int i = 0; i < ITEMS; i++)
                load_item(call, &loaded, i,
                          (spot_t){seat.spot.batch, min(first + i * TEAM, end - 1)}, seat.w);
        }
        if (are_plain(call, loaded.tuple, ITEMS)) {
            TF_UNROLL for (int i = 0; i < ITEMS; i++) {
                if (first + i * TEAM < end)
                    fold_update(copies, plain_target_of(call, &loaded.tuple[i]), loaded.bits[i],
                                first + i * TEAM, o);
            }
            continue;
        }
        TF_UNROLL for (int i = 0; i < ITEMS; i++) {
            const spot_t spot = {seat.spot.batch, first + i * TEAM};
            const rank_t target =
                spot.along < end ? target_of(call, &loaded.tuple[i], spot) : NOWHERE;
            if (target != NOWHERE) fold_update(copies, target, loaded.bits[i], spot.along, o);
        }
    }
}

/* Merges the copies of the work-item's bins from the `first` on. */
TF_INLINE void merge_copies(const call_t *call, const __local copies_t *copies,
                            const share_t *share, uint first, acc_t *acc, rank_t *count,
                            const options_t *o) {
    uint at[BATCH];
    TF_UNROLL for (int i = 0; i < BATCH; i++) {
        const index_t bin = owned_bin(first + i);
        const item_t item = item_of(call, share, bin, BY_TARGETS(bin), TARGETS);
        at[i] = item.exists ? (uint)(item.spot.along * PITCH + item.line * (LINES_INNER ? 1 : TEAM))
                            : NO_BIN;
        acc[i] = op_identity(o);
        count[i] = 0;
    }
    for (uint member = 0; member < TEAM; member++) {
        TF_UNROLL for (int i = 0; i < BATCH; i++) {
            if (at[i] == NO_BIN) continue;
            const uint copy = at[i] + member * (uint)(LINES_INNER ? GROUP_LINES : 1);
            acc[i] = op_merge(acc[i], copies->acc[copy], o);
            if (HAS_TALLY) count[i] += copies->count[copy];
        }
    }
}

KERNEL(bins_private) {
    OPEN_CALL;
    __local copies_t copies;
    const options_t options = op_options(call), *const o = &options;
    const share_t share = share_of(call);
    const uint bins = (uint)(GROUP_LINES * TARGETS);
    fetch_old_early(call, &share, bins, share.items);
    for (uint target = 0; target < TARGETS; target++) {
        copies.acc[target * PITCH + local_id()] = op_identity(o);
        if (HAS_TALLY) copies.count[target * PITCH + local_id()] = 0;
    }
    fold_line(call, &copies, &share, o);
    local_barrier();
    for (uint first = 0; owned_bin(first) < bins; first += BATCH) {
        acc_t acc[BATCH];
        rank_t count[BATCH];
        merge_copies(call, &copies, &share, first, acc, count, o);
        store_bins(call, &share, first, BATCH, acc, count, o);
    }
    report_when_all_arrive(call);
}
