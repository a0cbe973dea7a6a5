/* partition_split: reads the indices and updates of one tile, and writes its RECORDS and STARTS.
 *
 * Constants  PAIR_ROOM   room for pairs of buckets, whose counts share a word
 * Values     PAIRS       pairs in a row of STARTS
 *            PAIR_SHARE  pairs that a work-item sums
 */
#include "gpu/kernels/group_sums.cl"
#include "gpu/kernels/partition_ranks.cl"

#define TILE_PACKETS (TILE * RECORD_WORDS / 4)

typedef struct {
    union {
        uint pairs[PAIR_ROOM];
        ushort starts[2 * PAIR_ROOM];
        record_t records[TILE];
        uint4 packets[TILE_PACKETS > PAIR_ROOM / 4 ? TILE_PACKETS : PAIR_ROOM / 4];
    } in_turn;
    rank_t sums[SUM_ROOM];
} space_t;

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
    load_items(call, &items);
    local_barrier();
    rank_items(call, &items, space.in_turn.pairs);
    local_barrier();
    lay_out_tile(call, &space);
    local_barrier();
    TF_UNROLL for (int i = 0; i < EACH; i++) {
        items.place[i] = space.in_turn.starts[items.place[i] & 0xffffU] + (items.place[i] >> 16);
    }
    const uint packets = (space.in_turn.starts[BUCKETS] * RECORD_WORDS + 3) / 4;
    __global uint4 *starts = (__global uint4 *)STARTS + group_id() * (PAIRS / 4);
    for (uint i = local_id(); i < PAIRS / 4; i += GROUP_SIZE) starts[i] = space.in_turn.packets[i];
    local_barrier();
    const uint worker = computed_now(local_id());
    TF_UNROLL for (int i = 0; i < EACH; i++) {
        const uint order = FETCHES ? place_in_tile(worker, i) << CELL_BITS : 0;
        record_t record = {{cell_in_bucket(&items, i) | order}};
        TF_UNROLL for (int j = 0; j < WIDTH; j++)
            words_put(record.word, 1 + j, PAYLOAD_BYTES, items.update[i][j]);
        space.in_turn.records[items.place[i]] = record;
    }
    local_barrier();
    __global uint4 *tile = (__global uint4 *)RECORDS + (size_t)group_id() * TILE_PACKETS;
    TF_UNROLL for (uint first = 0; first < TILE_PACKETS; first += GROUP_SIZE) {
        if (first + local_id() < packets)
            tile[first + local_id()] = space.in_turn.packets[first + local_id()];
    }
}
