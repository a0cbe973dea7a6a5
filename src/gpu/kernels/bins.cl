/* bins: scatters the updates of a group's lines into accumulators in local memory.
 *
 * Order  The words are exact, and tiles and partial results merge in a fixed order.
 */
#include "gpu/kernels/bin_lines.cl"

#define TILE (ITEMS * GROUP_SIZE)

typedef struct {
    uint bin[ITEMS];
    loaded_t loaded;
    uint first_item;
} tile_t;

TF_INLINE uint bin_in(const tile_t *tile, int i) { return tile->bin[i]; }
TF_INLINE uint order_in(const tile_t *tile, int i) { return tile->first_item + i * GROUP_SIZE; }
TF_INLINE void forget_decoded(tile_t *tile) {}

TF_INLINE acc_t acc_in(const tile_t *tile, int i, const options_t *o) {
    return acc_of_update(tile->loaded.bits[i], 0, o);
}

#include "gpu/kernels/bin_owners.cl"

TF_INLINE void load_tile(const call_t *call, tile_t *tile, const share_t *share, index_t first) {
    tile->first_item = (uint)first + local_id();
    if (load_bins(call, tile->bin, &tile->loaded, share, first)) return;
    TF_UNROLL for (int i = 0; i < ITEMS; i++) tile->bin[i] = min(tile->bin[i], spare_bin());
}

KERNEL(bins) {
    OPEN_CALL;
    __local uint words[WORDS * (BINS + SPARE_BINS)] __attribute__((aligned(16)));
    const options_t options = op_options(call), *const o = &options;
    const share_t share = share_of(call);
    fetch_old_early(call, &share, BINS, share.items);
    owned_t owned;
    start_owned(&owned, words, o);
    for (index_t first = 0; first < share.items; first += TILE) {
        tile_t tile;
        load_tile(call, &tile, &share, first);
        if (HAS_LEAD || first == 0 || !SKIPS_BARRIERS) local_barrier();
        deposit_tile(words, &tile, ITEMS, o);
        if (PER_TILE) local_barrier();
        if (PER_TILE && first + TILE < share.items) move_to_owned(&owned, words, o);
    }
    if (!PER_TILE) local_barrier();
    store_owned(call, &share, &owned, words, o);
    report_when_all_arrive(call);
}
