/* partition_split: reads the indices and updates of one tile, and writes its RECORDS and STARTS.
 *
 * Constants  ITEMS       for each work-item
 *            PAIR_ROOM   room for pairs of buckets, whose counts share a word
 * Values     PAIRS       pairs in a row of STARTS
 *            PAIR_SHARE  pairs that a work-item sums
 */
#include "gpu/kernels/group_sums.cl"
#include "gpu/kernels/indices.cl"
#include "gpu/kernels/partition.cl"

#define TILE_PACKETS (TILE * PAYLOAD_BYTES / 8)

typedef struct {
    union {
        uint pairs[PAIR_ROOM];
        ushort starts[2 * PAIR_ROOM];
        record_t records[TILE];
        uint4 packets[TILE_PACKETS > PAIR_ROOM / 4 ? TILE_PACKETS : PAIR_ROOM / 4];
    } in_turn;
    rank_t sums[SUM_ROOM];
} space_t;

typedef struct {
    /* The bucket, or BUCKETS for an item that is left out, below the item's rank in it; later its
     * slot in the tile. */
    uint place[ITEMS];
    /* Within the bucket, two to a register. */
    uint cells[ITEMS / 2];
    ulong update[ITEMS];
} items_t;

TF_INLINE uint cell_in_bucket(const items_t *items, int i) {
    return items->cells[i / 2] >> i % 2 * 16 & 0xffffU;
}

TF_INLINE index_t item_number(int i) { return group_id() * TILE + i * GROUP_SIZE + local_id(); }

TF_INLINE void set_cell(const call_t *call, items_t *items, int i, index_t item, rank_t target) {
    const index_t entry = BY_SLICE(item),
                  key = key_of(call, spot_of_entry(call, entry).batch, target);
    const index_t cell = (key - entry) * SLICE + item, bucket = BY_BUCKET_CELLS(cell);
    items->place[i] = (uint)bucket;
    const uint within = (uint)(cell - bucket * BUCKET_CELLS);
    items->cells[i / 2] =
        i % 2 ? computed_now(within << 16 | (items->cells[i / 2] & 0xffffU)) : within;
}

TF_INLINE ulong update_of(const call_t *call, index_t item) {
    const index_t entry = BY_SLICE(item);
    const spot_t spot = spot_of_entry(call, entry);
    return load_element(UPDATES, OFFSET_IN(UPDATES, spot, item - entry * SLICE), UPDATE_BYTES);
}

TF_INLINE bool is_whole(const call_t *call) { return (group_id() + 1) * TILE <= ENTRIES * SLICE; }

TF_INLINE void load_updates(const call_t *call, items_t *items) {
    if (is_whole(call)) {
        TF_UNROLL for (int i = 0; i < ITEMS; i++) items->update[i] =
            update_of(call, item_number(i));
    } else {
        TF_UNROLL for (int i = 0; i < ITEMS; i++) items->update[i] =
            update_of(call, min(item_number(i), ENTRIES * SLICE - 1));
    }
}

/* Items whose indices are in registers together. */
#define ROUND (ITEMS <= 4 ? ITEMS : TUPLE > 1 ? 4 : 8)

TF_INLINE void load_round(const call_t *call, items_t *items, int first) {
    const index_t end = ENTRIES * SLICE;
    const bool whole = is_whole(call);
    tuple_t tuple[ROUND];
    if (whole) {
        TF_UNROLL for (int i = 0; i < ROUND; i++) tuple[i] =
            load_tuple(call, spot_of_entry(call, BY_SLICE(item_number(first + i))));
    } else {
        TF_UNROLL for (int i = 0; i < ROUND; i++) tuple[i] =
            load_tuple(call, spot_of_entry(call, BY_SLICE(min(item_number(first + i), end - 1))));
    }
    if (are_plain(call, tuple, ROUND) & whole) {
        TF_UNROLL for (int i = 0; i < ROUND; i++) set_cell(
            call, items, first + i, item_number(first + i), plain_target_of(call, &tuple[i]));
        return;
    }
    TF_UNROLL for (int i = 0; i < ROUND; i++) {
        const index_t item = item_number(first + i);
        const rank_t target =
            item < end ? target_of(call, &tuple[i], spot_of_entry(call, BY_SLICE(item))) : NOWHERE;
        set_cell(call, items, first + i, item, target);
        if (target == NOWHERE) items->place[first + i] = (uint)BUCKETS;
    }
}

/* Counts items in, and gives in its low half the number of those before them. */
TF_INLINE uint count_in(__local uint *pairs, uint bucket, uint count) {
    const uint shift = bucket % 2 * 16;
    return atomic_add(pairs + bucket / 2, count << shift) >> shift;
}

#if HAS_WARPS
/* Sorted or equal indices would queue on one word. Where DROPS_LOSERS is set, an item that its
 * neighbour overwrites is also left out. */
TF_INLINE uint rank_together(const call_t *call, uint bucket, uint cell, __local uint *pairs) {
    if (!warp_agrees(bucket)) return bucket | count_in(pairs, bucket, 1) << 16;
    const bool loses =
        DROPS_LOSERS && shuffle_down(cell, 1) == cell && local_id() % WARP < WARP - 1;
    const uint kept = DROPS_LOSERS ? warp_ballot(!loses) : ~0U;
    const uint before = local_id() % WARP == 0 ? count_in(pairs, bucket, popcount(kept)) : 0;
    const uint rank = warp_read(before, 0, 0) + popcount(kept & lanes_below());
    return loses ? (uint)BUCKETS : bucket | rank << 16;
}

/* For a warp whose items all have one bucket. Records side by side then come from places far
 * apart, so that sorted indices do not queue in partition_bins either. */
TF_INLINE void rank_at_once(uint *place, __local uint *pairs) {
    const uint lane = local_id() % WARP;
    const uint before = lane == 0 ? count_in(pairs, place[0], WARP * ITEMS) : 0;
    const uint first = warp_read(before, 0, 0) + lane * ITEMS;
    TF_UNROLL for (int i = 0; i < ITEMS; i++) {
        place[i] |= (first + (i + lane * ITEMS * PAYLOAD_BYTES / 64) % ITEMS) << 16;
    }
}
#endif

TF_INLINE void rank_items(const call_t *call, items_t *items, __local uint *pairs) {
    uint *place = items->place;
#if HAS_WARPS
    if (warp_agrees(place[ITEMS / 2])) {
        uint differs = 0;
        TF_UNROLL for (int i = 0; i < ITEMS; i++) differs |= place[i] ^ place[ITEMS / 2];
        if (!DROPS_LOSERS && !warp_may_hold(differs)) {
            rank_at_once(place, pairs);
            return;
        }
        TF_UNROLL for (int i = 0; i < ITEMS; i++) place[i] =
            computed_now(rank_together(call, place[i], cell_in_bucket(items, i), pairs));
        return;
    }
#endif
    TF_UNROLL for (int i = 0; i < ITEMS; i++) place[i] =
        computed_now(place[i] | count_in(pairs, place[i], 1) << 16);
}

/* Turns counts into starts. */
TF_INLINE void lay_out_tile(const call_t *call, __local space_t *space) {
    __local uint *pairs = space->in_turn.pairs;
    const uint begin = local_id() * (uint)PAIR_SHARE,
               end = min(begin + (uint)PAIR_SHARE, (uint)PAIRS);
    uint both = 0;
    for (uint pair = begin; pair < end; pair++) both += pairs[pair];
    rank_t total;
    uint start = (uint)sum_before((both & 0xffffU) + (both >> 16), &total, space->sums);
    for (uint pair = begin; pair < end; pair++) {
        const uint counts = pairs[pair], middle = start + (counts & 0xffffU);
        pairs[pair] = start | middle << 16;
        start = middle + (counts >> 16);
    }
}

KERNEL(partition_split) {
    OPEN_CALL;
    __local space_t space;
    for (uint i = local_id(); i < PAIRS / 4; i += GROUP_SIZE) space.in_turn.packets[i] = 0;
    for (index_t i = global_id(); i <= 2 * PAIRS; i += TILES * GROUP_SIZE)
        ((__global uint *)COLUMN_SUMS)[i] = 0;
    items_t items;
    /* NVIDIA's compiler would not unroll this as a loop. */
    load_round(call, &items, 0);
    if (ITEMS > ROUND) load_round(call, &items, ROUND);
    if (ITEMS > 2 * ROUND) load_round(call, &items, 2 * ROUND);
    if (ITEMS > 3 * ROUND) load_round(call, &items, 3 * ROUND);
    load_updates(call, &items);
    local_barrier();
    rank_items(call, &items, space.in_turn.pairs);
    local_barrier();
    lay_out_tile(call, &space);
    local_barrier();
    TF_UNROLL for (int i = 0; i < ITEMS; i++) {
        items.place[i] = space.in_turn.starts[items.place[i] & 0xffffU] + (items.place[i] >> 16);
    }
    const uint packets = (space.in_turn.starts[BUCKETS] * PAYLOAD_BYTES + 7) / 8;
    __global uint4 *starts = (__global uint4 *)STARTS + group_id() * (PAIRS / 4);
    for (uint i = local_id(); i < PAIRS / 4; i += GROUP_SIZE) starts[i] = space.in_turn.packets[i];
    local_barrier();
    TF_UNROLL for (int i = 0; i < ITEMS; i++) {
        const uint order = FETCHES ? (i * GROUP_SIZE + local_id()) << CELL_BITS : 0;
        space.in_turn.records[items.place[i]] =
            record_of(cell_in_bucket(&items, i) | order, items.update[i]);
    }
    local_barrier();
    __global uint4 *tile = (__global uint4 *)RECORDS + (size_t)group_id() * TILE_PACKETS;
    TF_UNROLL for (uint first = 0; first < TILE_PACKETS; first += GROUP_SIZE) {
        if (first + local_id() < packets)
            tile[first + local_id()] = space.in_turn.packets[first + local_id()];
    }
}
