/* partition_bins: scatters records into accumulators in local memory. The first groups take a
 * bucket each, unless it is crowded, and write the outputs. The others take the JOBS.
 *
 * Order  The words are exact, and steps merge in a fixed order.
 */
#include "gpu/kernels/partition_cells.cl"

TF_INLINE bool settles(const share_t *job) { return job->chunks == 1; }

TF_INLINE bool partial_at(const call_t *call, const share_t *job, uint bin, index_t *at) {
    *at = (group_id() - BUCKETS) * BUCKET_CELLS + bin;
    return bin < BUCKET_CELLS;
}

#include "gpu/kernels/bin_results.cl"

typedef struct {
    record_t record[EACH];
    uint place[EACH];
} tile_t;

TF_INLINE uint head_in(const tile_t *tile, int i) {
    return (uint)words_get(tile->record[i / WIDTH].word, 0, PAYLOAD_BYTES);
}

TF_INLINE uint bin_in(const tile_t *tile, int i) {
    return nth_cell(head_in(tile, i) & (FETCHES ? (1U << CELL_BITS) - 1 : ~0U), i % WIDTH);
}

TF_INLINE uint order_in(const tile_t *tile, int i) {
    return tile->place[i / WIDTH] / TILE * TILE + (head_in(tile, i) >> CELL_BITS);
}

TF_INLINE acc_t acc_in(const tile_t *tile, int i, const options_t *o) {
    const ulong update = words_get(tile->record[i / WIDTH].word, 1 + i % WIDTH, PAYLOAD_BYTES);
    return acc_of_update(FETCHES && !HOLDS_UPDATES ? tile->place[i / WIDTH] : update, 0, o);
}

/* Decoding again costs less than the registers for the results. */
TF_INLINE void forget_decoded(tile_t *tile) {
    TF_UNROLL for (int i = 0; i < EACH * RECORD_WORDS; i++) {
        uint *word = &tile->record[i / RECORD_WORDS].word[i % RECORD_WORDS];
        *word = computed_now(*word);
    }
}

#include "gpu/kernels/bin_owners.cl"
#include "gpu/kernels/partition_runs.cl"

TF_INLINE void load_tile(const call_t *call, tile_t *tile, slots_t slots,
                         const __local walk_room_t *room) {
    const uint spare = (uint)TILES * TILE + spare_bin() - BINS;
    TF_UNROLL for (int first = 0; first < EACH; first += BLOCK) {
        if (first < items_of_warp(slots)) {
            find_places(tile->place + first, first, slots, room);
            TF_UNROLL for (int j = 0; j < BLOCK; j++) {
                const int i = first + j;
                if (slot_of(slots, i) >= slots.items) tile->place[i] = spare;
                tile->record[i] = ((__global record_t *)RECORDS)[tile->place[i]];
            }
        } else {
            TF_UNROLL for (int j = 0; j < BLOCK; j++) {
                tile->place[first + j] = spare;
                tile->record[first + j] = spare_record(BINS);
            }
        }
    }
}

TF_INLINE void fold_runs(const call_t *call, owned_t *owned, __local uint *words, walk_t walk,
                         window_t window, __local walk_room_t *room, const options_t *o) {
    start_owned(owned, words, o);
    slots_t slots = start_steps(room);
    bool used = false;
    while (walk.tile < walk.end) {
        slots = step_over_runs(call, slots, &walk, &window, room);
        if (SKIPS_BARRIERS && slots.items == 0) continue;
        tile_t tile;
        load_tile(call, &tile, slots, room);
        if (PER_TILE && used) move_to_owned(owned, words, o);
        used = true;
        if (PER_TILE) local_barrier();
        deposit_tile(words, &tile, items_of_warp(slots) * WIDTH, o);
    }
    local_barrier();
}

TF_INLINE void settle_empty_bucket(const call_t *call, const job_t *job, const options_t *o) {
    acc_t acc[BATCH];
    rank_t count[BATCH] = {0};
    TF_UNROLL for (int i = 0; i < BATCH; i++) acc[i] = op_identity(o);
    for (uint first = 0; first < OWNED; first += BATCH)
        settle_bins(call, job, first, BATCH, acc, count, o);
}

KERNEL(partition_bins) {
    OPEN_CALL;
    report_earlier_check(call);
    __local uint words[WORDS * (BINS + SPARE_BINS)] __attribute__((aligned(16)));
    __local walk_room_t room;
    const options_t options = op_options(call), *const o = &options;
    const bool is_chunk = group_id() >= BUCKETS;
    const uint number = (uint)(group_id() - BUCKETS);
    walk_t walk = {group_id(), 0, is_chunk ? 0 : TILES};
    window_t window = load_window(call, walk);
    job_t job = {0};
    if (!is_chunk) job = job_of_bucket(call, group_id());
    if (is_chunk && number < *job_count(call)) job = ((__global job_t *)JOBS)[number];
    const bool idle = is_chunk ? job.chunks == 0 : job.chunks > 1;
    if (!idle) fetch_old_early(call, &job, BINS, job.items * WIDTH);
    if (SKIPS_BARRIERS && (idle || job.items == 0)) {
        if (!idle) settle_empty_bucket(call, &job, o);
        return;
    }
    if (is_chunk || !SKIPS_BARRIERS) {
        if (idle) job = (job_t){0, 0, 0, 1};
        walk = walk_of_chunk(call, job, is_chunk ? number - job.first_job : 0, &room);
        window = load_window(call, walk);
    }
    owned_t owned;
    fold_runs(call, &owned, words, walk, window, &room, o);
    if (!idle) store_owned(call, &job, &owned, words, o);
}
