/* Walks through a job's runs in steps. A step lays runs end to end, and deals their records out as
 * slots: a warp takes STRETCH slots in a row for each BLOCK of its items.
 *
 * Constants  RUNS  tiles that a work-item looks at, side by side
 */
#include "gpu/kernels/group_sums.cl"
#include "gpu/kernels/partition.cl"

#define WINDOW (RUNS * GROUP_SIZE)
#define STRETCH (BLOCK * WARP)

/* The runs of one bucket in some tiles. */
typedef struct {
    index_t bucket, tile, end;
} walk_t;

typedef struct {
    index_t first_tile;
    packet_t starts, ends;
} window_t;

typedef struct {
    uint items, turn;
    /* The work-item's first slot. */
    uint first;
} slots_t;

typedef struct __attribute__((aligned(16))) {
    /* A bit for each slot that starts a run. Steps take the two in turn. */
    uint heads[2][TILE / WARP + 4];
    /* For each stretch, the runs that start before it. */
    uint earlier[TILE / STRETCH + 1];
    /* For each run that has items, from 1 on: how far its records lie from its slots. */
    uint shifts[1 + WINDOW];
    rank_t sums[2][SUM_ROOM];
    /* Where a step ends whose runs do not all fit. */
    uint items, tile;
} walk_room_t;

TF_INLINE window_t load_window(const call_t *call, walk_t walk) {
    window_t window = {(walk.tile / RUNS + local_id()) * RUNS, empty_packet(), empty_packet()};
    if (window.first_tile >= walk.end) return window;
    const index_t at = walk.bucket * COLUMN_LENGTH + window.first_tile;
    window.starts = load_aligned(element_at(COLUMNS, at, 2), 2, RUNS);
    window.ends = load_aligned(element_at(COLUMNS, at + COLUMN_LENGTH, 2), 2, RUNS);
    return window;
}

/* Gives their sum. */
TF_INLINE uint measure_runs(const window_t *window, walk_t walk, uint *length) {
    TF_UNROLL for (int i = 0; i < RUNS; i++) length[i] =
        (uint)(packet_get(&window->ends, i, 2) - packet_get(&window->starts, i, 2));
    if (window->first_tile < walk.tile || window->first_tile + RUNS > walk.end) {
        TF_UNROLL for (int i = 0; i < RUNS; i++) {
            if (window->first_tile + i - walk.tile >= walk.end - walk.tile) length[i] = 0;
        }
    }
    uint sum = 0;
    TF_UNROLL for (int i = 0; i < RUNS; i++) sum += length[i];
    return sum;
}

/* A chunk has the runs that start within its share of the bucket's items. */
TF_INLINE walk_t walk_of_chunk(const call_t *call, job_t job, uint chunk,
                               __local walk_room_t *room) {
    const uint share = (job.items + job.chunks - 1) / job.chunks;
    const uint low = chunk * share;
    /* Each work-item takes whole packets of tiles. */
    const index_t each = (TILES + 8 * GROUP_SIZE - 1) / (8 * GROUP_SIZE) * 8;
    const index_t begin = min(local_id() * each, (index_t)COLUMN_LENGTH),
                  end = min(begin + each, (index_t)COLUMN_LENGTH);
    const __global char *column = element_at(COLUMNS, job.bucket * COLUMN_LENGTH, 2);
    uint start = 0, below_low = 0, below_high = 0;
    rank_t first, last;
    /* The first pass finds the items before them. */
    for (int pass = 0; pass < 2; pass++) {
        below_low = below_high = 0;
        for (index_t tile = begin; tile < end; tile += 8) {
            const packet_t starts = load_aligned(column + 2 * tile, 2, 8),
                           ends = load_aligned(column + 2 * (COLUMN_LENGTH + tile), 2, 8);
            TF_UNROLL for (int i = 0; i < 8; i++) {
                below_low += start < low;
                below_high += start < low + share;
                start += (uint)(packet_get(&ends, i, 2) - packet_get(&starts, i, 2));
            }
        }
        if (pass == 0) start = (uint)sum_before(start, &first, room->sums[1]);
    }
    sum_before(below_low, &first, room->sums[0]);
    sum_before(below_high, &last, room->sums[1]);
    return (walk_t){job.bucket, (index_t)first, min((index_t)last, (index_t)TILES)};
}

TF_INLINE void clear_heads(__local walk_room_t *room, uint turn) {
    if (local_id() < TILE / WARP) room->heads[turn][local_id()] = 0;
}

TF_INLINE slots_t start_steps(__local walk_room_t *room) {
    clear_heads(room, 0);
    if (local_id() == 0) room->earlier[0] = 0;
    return (slots_t){0, 1, 0};
}

/* For the work-item at whose runs the tile is full. It keeps those that fit. */
TF_INLINE void end_step(const window_t *window, uint slot, uint *length,
                        __local walk_room_t *room) {
    uint fitting = 0;
    TF_UNROLL for (int i = 0; i < RUNS; i++) {
        const bool fits = fitting == i && slot + length[i] <= TILE;
        length[i] = fits ? length[i] : 0;
        slot += length[i];
        fitting += fits;
    }
    room->items = slot;
    room->tile = (uint)window->first_tile + fitting;
}

/* Lists the work-item's runs, which fill the slots from `slot` on, after `run` others. */
TF_INLINE void list_runs(const window_t *window, const uint *length, uint slot, uint run,
                         __local uint *heads, __local walk_room_t *room) {
    TF_UNROLL for (int i = 0; i < RUNS; slot += length[i++]) {
        const uint tile = (uint)window->first_tile + i;
        run += length[i] > 0;
        if (length[i] > 0)
            room->shifts[run] = tile * TILE + (uint)packet_get(&window->starts, i, 2) - slot;
        atomic_or(heads + slot / WARP, (uint)(length[i] > 0) << slot % WARP);
        const uint first = slot / STRETCH + 1, last = (slot + length[i]) / STRETCH;
        if (first <= last) room->earlier[last] = run;
        /* Nothing else runs meanwhile, so a long run is filled in from both ends. */
        _Pragma("unroll 1") for (uint step = 0; first + 2 * step < last; step++) {
            room->earlier[first + step] = room->earlier[last - 1 - step] = run;
        }
    }
}

/* Takes as many whole runs of the window as fit in a tile, so that the order within a run decides
 * nothing. The next window's load is then under way. */
TF_INLINE slots_t step_over_runs(const call_t *call, slots_t last, walk_t *walk, window_t *window,
                                 __local walk_room_t *room) {
    uint length[RUNS], filled = 0;
    const uint mine = measure_runs(window, *walk, length), turn = last.turn ^ 1;
    TF_UNROLL for (int i = 0; i < RUNS; i++) filled += length[i] > 0;
    rank_t items, runs;
    const uint slot = (uint)sum_before(mine, &items, room->sums[0]);
    const uint run = (uint)sum_before(filled, &runs, room->sums[1]);
    clear_heads(room, last.turn);
    if (mine > 0 && slot <= TILE) {
        if (slot + mine > TILE) end_step(window, slot, length, room);
        list_runs(window, length, slot, run, room->heads[turn], room);
    }
    local_barrier();
    walk->tile = items > TILE ? room->tile : walk->tile / RUNS * RUNS + WINDOW;
    *window = load_window(call, *walk);
    /* As a loop's invariant, it would have a register for each of the slots. */
    const uint first = computed_now(local_id() / WARP * STRETCH + local_id() % WARP);
    return (slots_t){items > TILE ? room->items : (uint)items, turn, first};
}

TF_INLINE uint slot_of(slots_t slots, int i) {
    return slots.first + (i / BLOCK * BLOCK * GROUP_SIZE + i % BLOCK * WARP);
}

/* The work-item's items in the blocks where its warp has any. */
TF_INLINE uint items_of_warp(slots_t slots) {
    const uint stretches = (slots.items + STRETCH - 1) / STRETCH, warps = GROUP_SIZE / WARP;
    return (stretches + warps - 1 - slots.first / STRETCH) / warps * BLOCK;
}

/* In RECORDS, of the block of items from `first` on. */
TF_INLINE void find_places(uint *place, int first, slots_t slots, const __local walk_room_t *room) {
    const uint own = slots.first / STRETCH, block = first / BLOCK * (GROUP_SIZE / WARP);
    const uint4 four = ((const __local uint4 *)room->heads[slots.turn] + own)[block];
    const uint heads[BLOCK] = {four.x, four.y, four.z, four.w};
    const __local uint *shifts = room->shifts + (room->earlier + own)[block];
    TF_UNROLL for (int i = 0; i < BLOCK; shifts += popcount(heads[i++])) {
        place[i] = shifts[popcount(heads[i] & (lanes_below() * 2 + 1))] + slot_of(slots, first + i);
    }
}
