/* Writes a group's bins: to the outputs, or as partial results to ACCS and TALLIES.
 *
 * Constants  SETTLES    groups may write the outputs
 *            HAS_TALLY  a count is kept, or for floats at least whether a bin was reached
 *            RUN        bins that a work-item takes side by side, which are then neighbours in src
 *                       and dst too. Above 1, there is no output but dst
 *            BATCH      the most bins in one call of store_bins()
 * The includer defines share_t, cell_of(), settles() and partial_at().
 */
#ifndef TF_KERNELS_BIN_RESULTS_CL
#define TF_KERNELS_BIN_RESULTS_CL

#define NO_BIN 0xffffffffU
#define BLOCK (ITEMS < 4 ? ITEMS : 4)

/* Shared bins have one more for each lane of a warp, which nobody reads. */
TF_INLINE uint spare_bin(void) { return BINS + local_id() % SPARE_BINS; }

/* A work-item's i-th bin. */
TF_INLINE uint owned_bin(uint i) { return (i / RUN * GROUP_SIZE + local_id()) * RUN + i % RUN; }

/* With few groups on a compute unit, loads at the end alone would leave the memory idle. */
TF_INLINE void fetch_old_early(const call_t *call, const share_t *share, uint bins, index_t items) {
    const bool reads_most = !FETCHES && WITH_OLD && items >= bins / (32 / DST_BYTES);
    if (!settles(share) || !HAS_SRC || !(is_written(call, 0) || reads_most)) return;
    const uint sector = RUN > 1 ? 32 / DST_BYTES : 1;
    for (uint bin = local_id() * sector; bin < bins; bin += GROUP_SIZE * sector) {
        const cell_t cell = cell_of(call, share, bin);
        if (cell.left > 0) fetch_early(slice_element(call, IN_SRC, cell.key, cell.w));
    }
}

#if SETTLES && RUN > 1

/* Whether a run is whole and aligned, which the functions below are told as a constant. */
TF_INLINE bool is_plain(const call_t *call, cell_t cell) {
    return (cell.left >= RUN) &
           is_aligned(slice_element(call, IN_DST, cell.key, cell.w), RUN * DST_BYTES) &
           (!HAS_SRC || is_aligned(slice_element(call, IN_SRC, cell.key, cell.w), RUN * DST_BYTES));
}

TF_INLINE packet_t load_old_run(const call_t *call, const share_t *share, uint bin, bool plain,
                                const acc_t *acc, const rank_t *count, const options_t *o) {
    const cell_t cell = cell_of(call, share, bin);
    bool needed = is_written(call, 0);
    TF_UNROLL for (int lane = 0; lane < RUN; lane++) needed |=
        !FETCHES && WITH_OLD && count[lane] > 0;
    packet_t old = empty_packet();
    if (HAS_SRC && needed && (plain || cell.left > 0)) {
        __global char *const at = slice_element(call, IN_SRC, cell.key, cell.w);
        old = plain              ? load_aligned(at, DST_BYTES, RUN)
              : cell.left >= RUN ? load_packet(at, DST_BYTES, RUN)
                                 : load_some(at, DST_BYTES, RUN, (1U << cell.left) - 1);
    }
#if FETCHES
    if (!plain && cell.left <= 0) return old;
    /* Under a branch of its own each load would be waited for, so the others read the first update.
     */
    packet_t update[RUN], mixed = empty_packet();
    TF_UNROLL for (int lane = 0; lane < RUN; lane++) {
        const cell_t its = cell_of(call, share, count[lane] > 0 ? bin + lane : bin);
        const acc_t named =
            HOLDS_UPDATES ? acc[lane] : op_merge(acc[lane], acc_of_update(0, 0, o), o);
        update[lane] = fetch(call, its.key, its.w, 1, named, o);
    }
    TF_UNROLL for (int lane = 0; lane < RUN; lane++) {
        packet_put(&mixed, lane, DST_BYTES,
                   count[lane] > 0 ? packet_get(&update[lane], 0, DST_BYTES)
                                   : packet_get(&old, lane, DST_BYTES));
    }
    old = mixed;
#endif
    return old;
}

TF_INLINE void settle_run(const call_t *call, cell_t cell, bool plain, const acc_t *acc,
                          const rank_t *count, const packet_t *old, const options_t *o) {
    packet_t result = empty_packet();
    bool whole = plain || cell.left >= RUN;
    TF_UNROLL for (int lane = 0; lane < RUN; lane++) {
        TF_POS winner;
        packet_put(
            &result, lane, DST_BYTES,
            new_bits(call, acc[lane], count[lane], packet_get(old, lane, DST_BYTES), &winner, o));
    }
    __global char *const at = slice_element(call, IN_DST, cell.key, cell.w);
    if (!is_written(call, 0)) {
        TF_UNROLL for (int lane = 0; lane < RUN; lane++) whole &= count[lane] > 0;
    }
    if (whole) {
        if (plain)
            store_aligned(at, DST_BYTES, RUN, &result);
        else
            store_packet(at, DST_BYTES, RUN, &result);
        return;
    }
    TF_UNROLL for (int lane = 0; lane < RUN; lane++) {
        if ((plain || lane < cell.left) && is_written(call, count[lane]))
            store_bits(at + lane * DST_BYTES, DST_BYTES, packet_get(&result, lane, DST_BYTES));
    }
}

#elif SETTLES

TF_INLINE bool is_plain(const call_t *call, cell_t cell) { return false; }

TF_INLINE packet_t load_old_run(const call_t *call, const share_t *share, uint bin, bool plain,
                                const acc_t *acc, const rank_t *count, const options_t *o) {
    const cell_t cell = cell_of(call, share, bin);
    return cell.left > 0 ? load_old(call, cell.key, cell.w, 1, *acc, *count, o) : empty_packet();
}

TF_INLINE void settle_run(const call_t *call, cell_t cell, bool plain, const acc_t *acc,
                          const rank_t *count, const packet_t *old, const options_t *o) {
    settle(call, cell.key, cell.w, 1, acc, *count, old, o);
}

#endif

#if SETTLES
TF_INLINE void settle_runs(const call_t *call, const share_t *share, uint first, int bins,
                           bool plain, const acc_t *acc, const rank_t *count, const options_t *o) {
    packet_t old[BATCH / RUN];
    TF_UNROLL for (int i = 0; i < BATCH; i += RUN) {
        if (i >= bins) continue;
        old[i / RUN] =
            load_old_run(call, share, owned_bin(first + i), plain, &acc[i], &count[i], o);
    }
    TF_UNROLL for (int i = 0; i < BATCH; i += RUN) {
        const cell_t cell = cell_of(call, share, owned_bin(first + i));
        if (i < bins && (plain || cell.left > 0))
            settle_run(call, cell, plain, &acc[i], &count[i], &old[i / RUN], o);
    }
}
#endif

TF_INLINE void settle_bins(const call_t *call, const share_t *share, uint first, int bins,
                           const acc_t *acc, rank_t *count, const options_t *o) {
#if SETTLES
    bool plain = true;
    TF_UNROLL for (int i = 0; i < BATCH; i++) {
        if (i >= bins) continue;
        if (!HAS_TALLY) count[i] = (rank_t)count_from_acc(acc[i], o);
        if (i % RUN == 0) plain &= is_plain(call, cell_of(call, share, owned_bin(first + i)));
    }
    if (plain)
        settle_runs(call, share, first, bins, true, acc, count, o);
    else
        settle_runs(call, share, first, bins, false, acc, count, o);
#endif
}

typedef struct __attribute__((aligned(4 * RUN))) {
    acc_t lane[RUN];
} acc_run_t;

typedef struct __attribute__((aligned(4 * RUN))) {
    rank_t lane[RUN];
} tally_run_t;

/* Takes the work-item's bins from the `first` on, which is a multiple of RUN. */
TF_INLINE void store_bins(const call_t *call, const share_t *share, uint first, int bins,
                          const acc_t *acc, rank_t *count, const options_t *o) {
    if (settles(share)) {
        settle_bins(call, share, first, bins, acc, count, o);
        return;
    }
#ifdef ACCS
    TF_UNROLL for (int i = 0; i < BATCH; i += RUN) {
        if (i >= bins) continue;
        index_t at;
        if (!partial_at(call, share, owned_bin(first + i), &at)) continue;
        acc_run_t accs;
        tally_run_t tallies;
        TF_UNROLL for (int lane = 0; lane < RUN; lane++) {
            accs.lane[lane] = acc[i + lane];
            tallies.lane[lane] = count[i + lane];
        }
        *(__global acc_run_t *)((__global acc_t *)ACCS + at) = accs;
        if (HAS_TALLY) *(__global tally_run_t *)((__global rank_t *)TALLIES + at) = tallies;
    }
#endif
}

#endif
