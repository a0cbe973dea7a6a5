/* Which updates a group of bins.cl takes, and which element of dst each of its bins stands for.
 * A group's items are numbered from 0. A cell is key * SLICE + w.
 *
 * STEP_IS_LINES    A line is one element of the slice in one batch. The group takes CHUNK updates
 *                  of GROUP_LINES lines, with a bin for each target of each. LINES_INNER says that
 *                  neighbouring lines, not neighbouring updates, are close in memory.
 * STEP_IS_CHUNKS   The entries are sorted by bucket, key >> SHIFT. The group takes CHUNK of them,
 *                  if they all lie in one bucket of more than CROWDED entries.
 * STEP_IS_MERGE    A bucket's first such chunk, and each JOINED-th, takes in those that follow.
 * STEP_IS_BUCKETS  The group takes what is left of one bucket, and those partial results.
 * With CARRIES_VALUES the payload of a sorted entry is its update.
 */
#if STEP_IS_LINES
#include "gpu/kernels/indices.cl"
#endif

typedef struct {
    index_t items;
#if STEP_IS_LINES
    index_t chunk, first_line, first_along;
#else
    /* After `head` entries from `begin`, the whole chunks are passed over. */
    index_t bucket, begin, head, first_chunk, chunks;
#endif
} share_t;

/* What was loaded for an item, before any of it is looked at. */
typedef struct {
#if STEP_IS_LINES
    tuple_t tuple;
    ulong bits;
#else
    rank_t key, bits;
#endif
} loaded_t;

typedef struct {
    spot_t key;
    index_t w;
    bool exists;
} cell_t;

#define NO_BIN 0xffffffffU

#if STEP_IS_LINES

TF_INLINE share_t share_of(const call_t *call) {
    const index_t chunk = BY_LINE_BLOCKS(group_id()), block = group_id() - chunk * LINE_BLOCKS;
    const index_t updates = LINES_INNER ? min((index_t)CHUNK, LENGTH - chunk * CHUNK) : CHUNK;
    const share_t share = {updates * GROUP_LINES, chunk, block * GROUP_LINES, chunk * CHUNK};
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

TF_INLINE item_t update_of(const call_t *call, const share_t *share, index_t number) {
    item_t item = item_of(call, share, number, BY_CHUNK(number), CHUNK);
    item.spot.along += share->first_along;
    item.exists &= item.spot.along < LENGTH;
    return item;
}

TF_INLINE loaded_t load_item(const call_t *call, const share_t *share, index_t number) {
    const item_t item = update_of(call, share, number);
    loaded_t loaded = {{{0}}, 0};
    if (item.exists) {
        loaded.tuple = load_tuple(call, item.spot);
        loaded.bits = load_update(call, item.spot, item.w);
    }
    return loaded;
}

TF_INLINE ulong bits_of(const call_t *call, const loaded_t *loaded, index_t number) {
    return loaded->bits;
}

TF_INLINE uint bin_of(const call_t *call, const share_t *share, const loaded_t *loaded,
                      index_t number) {
    const item_t item = update_of(call, share, number);
    const rank_t target = item.exists ? target_of(call, &loaded->tuple, item.spot) : NOWHERE;
    if (target == NOWHERE) return NO_BIN;
    return (uint)(LINES_INNER ? target * GROUP_LINES + item.line : item.line * TARGETS + target);
}

TF_INLINE cell_t cell_of(const call_t *call, const share_t *share, uint bin) {
    const item_t item = item_of(call, share, bin, BY_TARGETS((index_t)bin), TARGETS);
    const cell_t cell = {item.spot, item.w, item.exists};
    return cell;
}

#else

TF_INLINE share_t share_of(const call_t *call) {
    const __global range_t *ranges = (__global range_t *)RANGES;
#if !STEP_IS_BUCKETS
    const index_t begin = group_id() * CHUNK;
    share_t share = {0, 0, begin, 0, 0, 0};
    if (begin >= *(__global rank_t *)SORTED_COUNT) return share;
    share.bucket = sorted_at(call, begin).x >> SHIFT;
    const index_t start = ranges[share.bucket].begin, end = ranges[share.bucket].end;
    if (end - start <= CROWDED || begin + CHUNK > end) return share;
    if (STEP_IS_CHUNKS) share.items = CHUNK * SLICE;
    if (STEP_IS_MERGE && (group_id() % JOINED == 0 || begin < start + CHUNK)) {
        share.first_chunk = group_id();
        share.chunks =
            min((index_t)BY_CHUNK(end), (index_t)(group_id() | (JOINED - 1)) + 1) - group_id();
    }
#else
    const index_t begin = ranges[group_id()].begin, end = ranges[group_id()].end;
    const index_t first = BY_CHUNK(begin + CHUNK - 1),
                  chunks = end - begin > CROWDED ? BY_CHUNK(end) - first : 0;
    const share_t share = {(end - begin - chunks * CHUNK) * SLICE,
                           group_id(),
                           begin,
                           first * CHUNK - begin,
                           first,
                           chunks};
#endif
    return share;
}

TF_INLINE loaded_t load_item(const call_t *call, const share_t *share, index_t number) {
    const index_t i = BY_SLICE(number);
    const index_t at = share->begin + i + (i < share->head ? 0 : share->chunks * CHUNK);
    const pair_t pair = number < share->items ? sorted_at(call, at) : (pair_t)NOWHERE;
    const loaded_t loaded = {pair.x, pair.y};
    return loaded;
}

TF_INLINE ulong bits_of(const call_t *call, const loaded_t *loaded, index_t number) {
    if (CARRIES_VALUES || loaded->key == NOWHERE) return loaded->bits;
    return load_update(call, spot_of_entry(call, (index_t)loaded->bits),
                       number - BY_SLICE(number) * SLICE);
}

TF_INLINE uint bin_of(const call_t *call, const share_t *share, const loaded_t *loaded,
                      index_t number) {
    const index_t within = loaded->key - (share->bucket << SHIFT);
    return loaded->key == NOWHERE ? NO_BIN : (uint)((within - BY_SLICE(number)) * SLICE + number);
}

TF_INLINE cell_t cell_of(const call_t *call, const share_t *share, uint bin) {
    const index_t within = BY_SLICE((index_t)bin), key = (share->bucket << SHIFT) + within;
    const cell_t cell = {spot_of_key(call, key), bin - within * SLICE,
                         within >> SHIFT == 0 && key < BATCHES * TARGETS};
    return cell;
}

#endif

/* Settles up to 8 bins, GROUP_SIZE apart from `first`, or stores them as partial results. */
TF_INLINE void store_bins(const call_t *call, const share_t *share, uint first, int bins,
                          const acc_t *acc, rank_t *count, const options_t *o) {
#if SETTLES
    packet_t old[8];
    TF_UNROLL for (int i = 0; i < bins; i++) {
        const cell_t cell = cell_of(call, share, first + i * GROUP_SIZE);
        if (!HAS_TALLY) count[i] = (rank_t)count_from_acc(acc[i], o);
        old[i] = empty_packet();
        if (cell.exists) old[i] = load_old(call, cell.key, cell.w, 1, acc[i], count[i], o);
    }
#endif
    TF_UNROLL for (int i = 0; i < bins; i++) {
        const cell_t cell = cell_of(call, share, first + i * GROUP_SIZE);
        if (!cell.exists && (SETTLES || STEP_IS_LINES)) continue;
#if SETTLES
        settle(call, cell.key, cell.w, 1, &acc[i], count[i], &old[i], o);
#else
#if !STEP_IS_LINES
        const index_t at = group_id() * BINS + first + i * GROUP_SIZE;
#else
        const index_t key = key_of(call, cell.key.batch, cell.key.along);
        const index_t at = (share->chunk * BATCHES * TARGETS + key) * SLICE + cell.w;
#endif
        ((__global acc_t *)ACCS)[at] = acc[i];
        if (HAS_TALLY) ((__global rank_t *)TALLIES)[at] = count[i];
#endif
    }
}
