/* sort_move: the last step of a stable radix pass. It moves keys and payloads to their digit's
 * place, and drops keys that are NOWHERE.
 *
 * Constants  DIGITS          room for digits; DIGIT_MASK may use fewer
 *            ITEMS           entries for each work-item in a tile
 *            SCANNED         sort_scan has run; otherwise each group sums the table itself
 *            FIRST_PASS      the payload is made: the entry, or with CARRIES_VALUES its update
 *            WRITES_RANGES   this is the only pass, so each digit's place is its range
 * Work       A group takes its SPAN entries tile by tile. A warp ranks 32 neighbours a round, by a
 *            mask for each digit of the work-items that hold it. The tile is then ordered in local
 *            memory, so that the stores are coalesced.
 */
#include "gpu/kernels/entries.cl"

#define WARP (GROUP_SIZE < 32 ? GROUP_SIZE : 32)
#define WARPS (GROUP_SIZE / WARP)
#define TILE (GROUP_SIZE * ITEMS)
/* Each work-item looks after this many neighbouring digits. */
#define OWNED (DIGITS / GROUP_SIZE)
#define SCAN_ROW (GROUP_SIZE < 16 ? GROUP_SIZE : 16)

typedef union {
    /* The mask of this round, and the count of earlier ones. */
    uint2 tally[WARPS][DIGITS];
    struct {
        rank_t key[TILE], payload[TILE];
    } ordered;
} workspace_t;

typedef struct {
    rank_t value[GROUP_SIZE / SCAN_ROW][SCAN_ROW + 1];
} scan_t;

/* The sum of `x` over the work-items before this one. A barrier must come before the next call. */
TF_INLINE rank_t sum_before(rank_t x, rank_t *total, __local scan_t *scan) {
    const uint row = local_id() / SCAN_ROW, column = local_id() % SCAN_ROW;
    scan->value[row][column] = x;
    local_barrier();
    if (local_id() < GROUP_SIZE / SCAN_ROW) {
        rank_t value[SCAN_ROW], sum = 0;
        TF_UNROLL for (int i = 0; i < SCAN_ROW; i++) value[i] = scan->value[local_id()][i];
        TF_UNROLL for (int i = 0; i < SCAN_ROW; i++) {
            scan->value[local_id()][i] = sum;
            sum += value[i];
        }
        scan->value[local_id()][SCAN_ROW] = sum;
    }
    local_barrier();
    rank_t before = scan->value[row][column];
    *total = 0;
    TF_UNROLL for (int i = 0; i < GROUP_SIZE / SCAN_ROW; i++) {
        before += i < row ? scan->value[i][SCAN_ROW] : 0;
        *total += scan->value[i][SCAN_ROW];
    }
    return before;
}

/* Where this group's first key of each owned digit goes. */
TF_INLINE void find_places(const call_t *call, rank_t *place, __local scan_t *scan) {
    const __global rank_t *table = (__global rank_t *)TABLE + local_id() * OWNED;
    rank_t total[OWNED], owned = 0, all;
    TF_UNROLL for (int i = 0; i < OWNED; i++) {
        place[i] = SCANNED ? table[group_id() * DIGITS + i] : 0;
        total[i] = SCANNED ? table[GROUPS * DIGITS + i] : 0;
    }
    _Pragma("unroll 8") for (index_t group = 0; group < (SCANNED ? 0 : GROUPS); group++) {
        TF_UNROLL for (int i = 0; i < OWNED; i++) {
            place[i] += group < group_id() ? table[group * DIGITS + i] : 0;
            total[i] += table[group * DIGITS + i];
        }
    }
    TF_UNROLL for (int i = 0; i < OWNED; i++) owned += total[i];
    rank_t start = sum_before(owned, &all, scan);
    if (FIRST_PASS && global_id() == 0) *(__global rank_t *)SORTED_COUNT = all;
    TF_UNROLL for (int i = 0; i < OWNED; i++) {
        const uint digit = local_id() * OWNED + i;
        if (WRITES_RANGES && group_id() == 0 && digit < RANGE_COUNT) {
            ((__global rank_t *)RANGES)[2 * digit] = start;
            ((__global rank_t *)RANGES)[2 * digit + 1] = start + total[i];
        }
        place[i] += start;
        start += total[i];
    }
}

TF_INLINE uint digit_of(const call_t *call, rank_t key) { return key >> SHIFT & DIGIT_MASK; }

TF_INLINE rank_t payload_of(const call_t *call, index_t entry) {
#if FIRST_PASS && CARRIES_VALUES
    const spot_t spot = spot_of_entry(call, entry);
    return (rank_t)load_element(UPDATES, OFFSET_IN(UPDATES, spot, (index_t)0), UPDATE_BYTES);
#else
    return FIRST_PASS ? (rank_t)entry : ((__global rank_t *)PAYLOADS_IN)[entry];
#endif
}

/* How many earlier keys of this warp, in this tile, have the key's digit. */
TF_INLINE uint rank_in_warp(const call_t *call, rank_t key, __local uint2 *tallies) {
    __local uint2 *tally = tallies + digit_of(call, key);
    const uint lane_bit = 1U << local_id() % WARP;
    if (key != NOWHERE) atomic_or((__local uint *)tally, lane_bit);
    warp_barrier();
    const uint2 seen = *tally;
    warp_barrier();
    const uint earlier = popcount(seen.x & (lane_bit - 1));
    if (key != NOWHERE && earlier == 0) *tally = (uint2)(0, seen.y + popcount(seen.x));
    warp_barrier();
    return seen.y + earlier;
}

/* Turns the warps' counts into their first slots of the ordered tile, notes in `shift` how far each
 * digit's slots lie from its places, and gives the number of slots. */
TF_INLINE uint lay_out_tile(rank_t *place, __local workspace_t *space, __local rank_t *shift,
                            __local scan_t *scan) {
    rank_t owned = 0, slots;
    TF_UNROLL for (int i = 0; i < OWNED * WARPS; i++) {
        owned += space->tally[i % WARPS][local_id() * OWNED + i / WARPS].y;
    }
    uint slot = (uint)sum_before(owned, &slots, scan);
    TF_UNROLL for (int i = 0; i < OWNED; i++) {
        const uint digit = local_id() * OWNED + i, first = slot;
        shift[digit] = place[i] - first;
        TF_UNROLL for (int warp = 0; warp < WARPS; warp++) {
            const uint count = space->tally[warp][digit].y;
            space->tally[warp][digit].y = slot;
            slot += count;
        }
        place[i] += slot - first;
    }
    return (uint)slots;
}

KERNEL(sort_move) {
    OPEN_CALL;
    __local workspace_t space;
    __local rank_t shift[DIGITS];
    __local scan_t scan;
    const uint warp = local_id() / WARP;
    const index_t entries = FIRST_PASS ? ENTRIES : *(__global rank_t *)SORTED_COUNT;
    const index_t begin = group_id() * SPAN, end = min(begin + SPAN, entries);
    rank_t place[OWNED];
    find_places(call, place, &scan);

    for (index_t tile = begin; tile < end; tile += TILE) {
        const index_t first = tile + warp * (WARP * ITEMS) + local_id() % WARP;
        rank_t key[ITEMS], payload[ITEMS];
        uint slot[ITEMS];
        TF_UNROLL for (int i = 0; i < ITEMS; i++) {
            key[i] =
                first + i * WARP < end ? ((__global rank_t *)KEYS_IN)[first + i * WARP] : NOWHERE;
            payload[i] = first + i * WARP < end ? payload_of(call, first + i * WARP) : 0;
        }
        local_barrier();
        TF_UNROLL for (int i = 0; i < DIGITS / WARP; i++) {
            space.tally[warp][i * WARP + local_id() % WARP] = (uint2)(0, 0);
        }
        warp_barrier();
        TF_UNROLL for (int i = 0; i < ITEMS; i++) slot[i] =
            rank_in_warp(call, key[i], space.tally[warp]);
        local_barrier();
        const uint slots = lay_out_tile(place, &space, shift, &scan);
        local_barrier();
        TF_UNROLL for (int i = 0; i < ITEMS; i++) slot[i] +=
            space.tally[warp][digit_of(call, key[i])].y;
        local_barrier();
        TF_UNROLL for (int i = 0; i < ITEMS; i++) {
            if (key[i] == NOWHERE) continue;
            space.ordered.key[slot[i]] = key[i];
            space.ordered.payload[slot[i]] = payload[i];
        }
        local_barrier();
        TF_UNROLL for (int i = 0; i < ITEMS; i++) {
            const uint at = i * GROUP_SIZE + local_id();
            if (at >= slots) continue;
            const rank_t moved = space.ordered.key[at], to = at + shift[digit_of(call, moved)];
            ((__global rank_t *)KEYS_OUT)[to] = moved;
            ((__global rank_t *)PAYLOADS_OUT)[to] = space.ordered.payload[at];
        }
    }
}
