/* bins_ordered: local bins for any fold. One warp owns them, so it needs no atomics.
 *
 * Constants  ITEMS     rounds that are loaded together
 *            BINS      room for bins
 *            BIN_BITS  enough for a bin's number
 * Work       In a round each work-item has one update. Those with one bin merge in a tree along
 *            their lanes, and the first of them merges the result into the bin.
 * Order      Fixed by the indices.
 */
#include "gpu/kernels/bin_lines.cl"

/* The merge of this lane's accumulator with those of its higher peers. */
TF_INLINE acc_t merge_peers(acc_t acc, uint peers, __local uint *exchange, const options_t *o) {
    const uint above = peers & ~lanes_below() & ~(1U << local_id());
    uint next = above ? popcount(above ^ (above - 1)) - 1 : local_id();
    for (uint reach = 1; reach < WARP && warp_may_hold(next != local_id()); reach *= 2) {
        const acc_t other = acc_of_lane(acc, next, exchange);
        const uint after = warp_read(next, next, exchange);
        if (next != local_id()) acc = op_merge(acc, other, o);
        next = after == next ? local_id() : after;
    }
    return acc;
}

KERNEL(bins_ordered) {
    OPEN_CALL;
    __local acc_t accs[BINS];
    __local rank_t counts[HAS_TALLY ? BINS : 1];
    __local uint exchange[GROUP_SIZE];
    const options_t options = op_options(call), *const o = &options;
    const share_t share = share_of(call);
    const uint bins = (uint)(GROUP_LINES * TARGETS);
    fetch_old_early(call, &share, bins, share.items);
    for (uint bin = local_id(); bin < bins; bin += GROUP_SIZE) {
        accs[bin] = op_identity(o);
        if (HAS_TALLY) counts[bin] = 0;
    }
    for (index_t tile = 0; tile < share.items; tile += ITEMS * GROUP_SIZE) {
        const index_t first = tile + local_id();
        loaded_t loaded;
        uint found[ITEMS];
        load_bins(call, found, &loaded, &share, tile);
        TF_UNROLL for (int i = 0; i < ITEMS; i++) {
            const index_t number = first + i * GROUP_SIZE;
            const uint bin = found[i];
            const uint peers = warp_peers(bin, BIN_BITS, bin != NO_BIN, exchange);
            const acc_t mine =
                acc_of_update(loaded.bits[i], update_of(call, &share, number).spot.along, o);
            const acc_t acc = merge_peers(mine, bin != NO_BIN ? peers : 0, exchange, o);
            warp_barrier();
            if (bin == NO_BIN || (peers & lanes_below())) continue;
            accs[bin] = op_merge(accs[bin], acc, o);
            if (HAS_TALLY) counts[bin] += popcount(peers);
        }
    }
    warp_barrier();
    for (uint first = 0; first * GROUP_SIZE < bins; first += BATCH) {
        acc_t acc[BATCH];
        rank_t count[BATCH];
        TF_UNROLL for (int i = 0; i < BATCH; i++) {
            const uint bin = owned_bin(first + i);
            acc[i] = bin < bins ? accs[bin] : op_identity(o);
            count[i] = HAS_TALLY && bin < bins ? counts[bin] : 0;
        }
        store_bins(call, &share, first, BATCH, acc, count, o);
    }
    report_when_all_arrive(call);
}
