/* Loads a work-item's share of a tile, and finds the buckets and cells. */
#include "gpu/kernels/indices.cl"
#include "gpu/kernels/partition.cl"

#define ALL_ITEMS (WIDTH > 1 ? ENTRIES : ENTRIES * SLICE)

#if PAYLOAD_BYTES == 8
typedef ulong update_t;
#else
typedef uint update_t;
#endif

typedef struct {
    /* The bucket, or BUCKETS for an item that is left out, below the item's rank in it; later its
     * slot in the tile. */
    uint place[EACH];
    /* Within the bucket, two to a register. */
    uint cells[EACH / 2];
    update_t update[EACH][WIDTH];
} items_t;

/* Unpacked at each use, or the compiler would keep the halves apart. */
TF_INLINE uint cell_in_bucket(const items_t *items, int i) {
    return computed_now(items->cells[i / 2]) >> i % 2 * 16 & 0xffffU;
}

/* A warp moves on by a row with each item. Were they a power of two apart, so would the cells of
 * equal segments be, and meet in one bank. */
TF_INLINE uint place_in_tile(uint worker, int i) {
    return i * GROUP_SIZE + (worker + i * WARP) % GROUP_SIZE;
}

TF_INLINE index_t item_number(int i) { return group_id() * TILE + place_in_tile(local_id(), i); }

/* Of the item's first element. */
TF_INLINE index_t place_in_slice(const call_t *call, index_t item) {
    return WIDTH > 1 ? 0 : item - BY_SLICE(item) * SLICE;
}

TF_INLINE spot_t spot_of_item(const call_t *call, index_t item) {
    return spot_of_entry(call, WIDTH > 1 ? item : BY_SLICE(item));
}

TF_INLINE void set_cell(const call_t *call, items_t *items, int i, index_t item, rank_t target) {
    const index_t key = key_of(call, spot_of_item(call, item).batch, target);
    const index_t cell = key * SLICE + place_in_slice(call, item), bucket = BY_BUCKET_CELLS(cell);
    items->place[i] = (uint)bucket;
    const uint within = turned((uint)(cell - bucket * BUCKET_CELLS));
    items->cells[i / 2] =
        i % 2 ? computed_now(within << 16 | (items->cells[i / 2] & 0xffffU)) : within;
}

TF_INLINE void load_slice_of(const call_t *call, items_t *items, int i, index_t item) {
    const spot_t spot = spot_of_item(call, item);
    const uint turn = TURNS > 1 ? cell_in_bucket(items, i) % TURNS : 0;
    TF_UNROLL for (int j = 0; j < WIDTH; j++) {
        const index_t w = place_in_slice(call, item) + nth_cell(turn, j);
        items->update[i][j] = load_element(UPDATES, OFFSET_IN(UPDATES, spot, w), UPDATE_BYTES);
    }
}

/* Items whose indices are in registers together. */
#define ROUND (EACH <= 4 ? EACH : TUPLE > 1 ? 4 : 8)

TF_INLINE void load_round(const call_t *call, items_t *items, int first) {
    const index_t end = ALL_ITEMS;
    const bool whole = (group_id() + 1) * TILE <= end;
    tuple_t tuple[ROUND];
    if (whole) {
        TF_UNROLL for (int i = 0; i < ROUND; i++) tuple[i] =
            load_tuple(call, spot_of_item(call, item_number(first + i)));
    } else {
        TF_UNROLL for (int i = 0; i < ROUND; i++) tuple[i] =
            load_tuple(call, spot_of_item(call, min(item_number(first + i), end - 1)));
    }
    if (are_plain(call, tuple, ROUND) & whole) {
        TF_UNROLL for (int i = 0; i < ROUND; i++) set_cell(
            call, items, first + i, item_number(first + i), plain_target_of(call, &tuple[i]));
        return;
    }
    TF_UNROLL for (int i = 0; i < ROUND; i++) {
        const index_t item = item_number(first + i);
        const rank_t target =
            item < end ? target_of(call, &tuple[i], spot_of_item(call, item)) : NOWHERE;
        set_cell(call, items, first + i, item, target);
        if (target == NOWHERE) items->place[first + i] = (uint)BUCKETS;
    }
}

TF_INLINE void load_items(const call_t *call, items_t *items) {
    /* NVIDIA's compiler would not unroll this as a loop. */
    load_round(call, items, 0);
    if (EACH > ROUND) load_round(call, items, ROUND);
    if (EACH > 2 * ROUND) load_round(call, items, 2 * ROUND);
    if (EACH > 3 * ROUND) load_round(call, items, 3 * ROUND);
    /* The numbers are computed again, which costs less than the registers for them. */
    const uint worker = computed_now(local_id());
    TF_UNROLL for (int i = 0; i < EACH; i++) load_slice_of(
        call, items, i, min(group_id() * TILE + place_in_tile(worker, i), ALL_ITEMS - 1));
}
