/* Which updates a group with local bins takes, and which element of dst each bin stands for.
 *
 * A line is one element of the slice in one batch. The group takes CHUNK updates of GROUP_LINES
 * lines as its items, with a bin for RANGE targets of each. Neighbouring groups read the same
 * updates for each of the RANGES, which the cache then serves; they then have one line. LINES_INNER
 * says that neighbouring lines, not neighbouring updates, are close in memory.
 */
#include "gpu/kernels/indices.cl"
#include "gpu/kernels/updates.cl"

typedef struct {
    index_t items, chunk, first_line, first_along, first_target;
    /* The items before this all exist. */
    index_t whole_items;
} share_t;

TF_INLINE share_t share_of(const call_t *call) {
    const index_t reader = BY_RANGES(group_id()), range = group_id() - reader * RANGES;
    const index_t chunk = BY_LINE_BLOCKS(reader), block = reader - chunk * LINE_BLOCKS;
    const index_t updates = LINES_INNER ? min((index_t)CHUNK, LENGTH - chunk * CHUNK) : CHUNK;
    const bool whole =
        (block + 1) * GROUP_LINES <= BATCHES * SLICE && chunk * CHUNK + updates <= LENGTH;
    const share_t share = {updates * GROUP_LINES, chunk,         block * GROUP_LINES,
                           chunk * CHUNK,         range * RANGE, whole ? updates * GROUP_LINES : 0};
    return share;
}

typedef struct {
    spot_t spot;
    index_t line, w;
    bool exists;
} item_t;

/* Item or bin `number` of a group that has `extent` of them for each line. */
TF_INLINE item_t item_of(const call_t *call, const share_t *share, index_t number,
                         index_t by_extent, index_t extent) {
    const index_t by_lines = BY_GROUP_LINES(number);
    const index_t line = LINES_INNER ? number - by_lines * GROUP_LINES : by_extent;
    const index_t along = LINES_INNER ? by_lines : number - by_extent * extent;
    const index_t batch = BY_SLICE(share->first_line + line);
    const item_t item = {{batch, along},
                         line,
                         share->first_line + line - batch * SLICE,
                         batch < BATCHES && line < GROUP_LINES && along < extent};
    return item;
}

TF_INLINE cell_t cell_of(const call_t *call, const share_t *share, uint bin) {
    const index_t targets = RANGES > 1 ? min((index_t)RANGE, TARGETS - share->first_target) : RANGE;
    item_t item = item_of(call, share, bin, BY_RANGE((index_t)bin), targets);
    const index_t lines = min((index_t)GROUP_LINES, BATCHES * SLICE - share->first_line);
    const index_t left = !LINES_INNER || GROUP_LINES == 1 ? lines * targets - bin
                         : item.exists                    ? lines - item.line
                                                          : 0;
    item.spot.along += share->first_target;
    return (cell_t){item.spot, item.w, (offset_t)left};
}

TF_INLINE bool settles(const share_t *share) { return SETTLES; }

/* Gives whether the bin has a partial result. */
TF_INLINE bool partial_at(const call_t *call, const share_t *share, uint bin, index_t *at) {
    const cell_t cell = cell_of(call, share, bin);
    const index_t key = key_of(call, cell.key.batch, cell.key.along);
    *at = (share->chunk * BATCHES * TARGETS + key) * SLICE + cell.w;
    return cell.left > 0;
}

#include "gpu/kernels/bin_results.cl"

/* What was loaded for ITEMS items, before any of it is looked at. */
typedef struct {
    tuple_t tuple[ITEMS];
    ulong bits[ITEMS];
} loaded_t;

TF_INLINE void load_item(const call_t *call, loaded_t *loaded, int i, spot_t spot, index_t w) {
    /* Once for each sector, since a request takes as long as a load. */
    const __global char *update = slice_element(call, IN_UPDATES, spot, w);
    if (FETCHES && !HOLDS_UPDATES && SETTLES && is_aligned(update, 32)) fetch_early(update);
    loaded->tuple[i] = load_tuple(call, spot);
    loaded->bits[i] = load_update(call, spot, w);
}

TF_INLINE item_t update_of(const call_t *call, const share_t *share, index_t number) {
    item_t item = item_of(call, share, number, BY_CHUNK(number), CHUNK);
    item.spot.along += share->first_along;
    item.exists &= item.spot.along < LENGTH;
    return item;
}

TF_INLINE uint bin_of(const call_t *call, const share_t *share, index_t line, rank_t target) {
    target -= (rank_t)share->first_target;
    return (uint)(LINES_INNER ? target * GROUP_LINES + line : line * RANGE + target);
}

/* Loads the work-item's share of the tile of items from `tile` on, GROUP_SIZE apart, and finds
 * their bins. Gives false if some may have NO_BIN, or one beyond the range. */
TF_INLINE bool load_bins(const call_t *call, uint *bin, loaded_t *loaded, const share_t *share,
                         index_t tile) {
    const index_t first = tile + local_id();
    const bool whole = tile + ITEMS * GROUP_SIZE <= share->whole_items;
    uint missing = 0;
    if (whole) {
        TF_UNROLL for (int i = 0; i < ITEMS; i++) {
            const item_t item = update_of(call, share, first + i * GROUP_SIZE);
            load_item(call, loaded, i, item.spot, item.w);
        }
    } else {
        TF_UNROLL for (int i = 0; i < ITEMS; i++) {
            const item_t item = update_of(call, share, first + i * GROUP_SIZE);
            const spot_t spot = {item.exists ? item.spot.batch : 0,
                                 item.exists ? item.spot.along : 0};
            load_item(call, loaded, i, spot, item.w);
            missing |= (uint)!item.exists << i;
        }
        missing = computed_now(missing);
    }
    if (are_plain(call, loaded->tuple, ITEMS)) {
        TF_UNROLL for (int i = 0; i < ITEMS; i++) {
            bin[i] = bin_of(call, share, update_of(call, share, first + i * GROUP_SIZE).line,
                            plain_target_of(call, &loaded->tuple[i]));
        }
        if (whole) return RANGES == 1;
        TF_UNROLL for (int i = 0; i < ITEMS; i++) {
            if (missing >> i & 1U) bin[i] = NO_BIN;
        }
        return false;
    }
    /* Working the items out again spares the registers to keep them. */
    const index_t again = tile + computed_now(local_id());
    TF_UNROLL for (int i = 0; i < ITEMS; i++) {
        const item_t item = update_of(call, share, again + i * GROUP_SIZE);
        const rank_t target = item.exists ? target_of(call, &loaded->tuple[i], item.spot) : NOWHERE;
        bin[i] = target == NOWHERE ? NO_BIN : bin_of(call, share, item.line, target);
    }
    return false;
}
