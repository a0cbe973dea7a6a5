/* gather: folds the updates of each key, from entries that are sorted by key.
 *
 * Constants  STEP_IS_CHUNKS  folds each CHUNK entries that have one key into a partial result
 *            STEP_IS_LEVEL   the same for CHUNK partial results of the level below
 *            STEP_IS_KEYS    takes each key, with its range, and writes the outputs
 *            STEP_IS_HEADS   the same for each entry that begins a key: no work for absent keys
 *            UNROLL          updates that are loaded together
 * Work       A work-item takes one vector of the slice for one of UNITS chunks, keys or entries.
 *            A key's whole chunks come from the highest of LEVELS that has them, so that no
 *            work-item folds more than 2 * CHUNK things a level however the indices are skewed.
 *            The levels' partial results lie one after another, as [chunk][slice].
 * Order      Fixed by the indices.
 */
#include "gpu/kernels/updates.cl"

#define CHUNK (1 << CHUNK_BITS)

/* The numbers from `begin`, of which `gap` are passed over after the first `head`. */
typedef struct {
    index_t begin, count, head, gap;
} stretch_t;

TF_INLINE index_t stretch_at(stretch_t stretch, index_t i) {
    return stretch.begin + i + (i < stretch.head ? 0 : stretch.gap);
}

/* What of [*begin, *end) lies outside whole chunks. Those chunks become the range. */
TF_INLINE stretch_t outside_chunks(index_t *begin, index_t *end, bool has_chunks) {
    const index_t first = (*begin + CHUNK - 1) >> CHUNK_BITS, last = *end >> CHUNK_BITS;
    const index_t chunks = has_chunks && first < last ? last - first : 0;
    const stretch_t stretch = {*begin, *end - *begin - chunks * CHUNK, first * CHUNK - *begin,
                               chunks * CHUNK};
    *begin = first;
    *end = first + chunks;
    return stretch;
}

TF_INLINE void load_entries(const call_t *call, index_t *entry, stretch_t stretch, index_t first) {
    TF_UNROLL for (int i = 0; i < UNROLL; i++) {
        entry[i] = first + i < stretch.count
                       ? ((__global rank_t *)ORDER)[stretch_at(stretch, first + i)]
                       : 0;
    }
}

TF_INLINE void fold_entries(const call_t *call, acc_t *acc, stretch_t stretch, index_t w,
                            const TF_OPTIONS *o) {
    const bool aligned = ALIGNED && is_aligned(UPDATES, VECTOR * DST_BYTES);
    index_t entry[UNROLL];
    load_entries(call, entry, stretch, 0);
    for (index_t first = 0; first < stretch.count; first += UNROLL) {
        const uint valid = ~(~0U << (uint)min(stretch.count - first, (index_t)UNROLL));
        index_t offset[UNROLL];
        TF_POS position[UNROLL];
        TF_UNROLL for (int i = 0; i < UNROLL; i++) {
            const spot_t spot = spot_of_entry(call, entry[i]);
            offset[i] = OFFSET_IN(UPDATES, spot, w);
            position[i] = (TF_POS)spot.along;
        }
        packet_t packet[UNROLL];
        load_packets(packet, UNROLL, valid, UPDATES, offset, DST_BYTES, VECTOR, aligned);
        load_entries(call, entry, stretch, first + UNROLL);
        TF_UNROLL for (int lane = 0; lane < VECTOR; lane++) {
            TF_VAL x[UNROLL];
            TF_UNROLL for (int i = 0; i < UNROLL; i++) x[i] =
                value_of(packet_get(&packet[i], lane, DST_BYTES));
            acc[lane] = op_fold(acc[lane], x, position, UNROLL, valid, o);
        }
    }
}

/* Two steps of summing keep the chain of additions short. */
TF_INLINE void merge_partials(const call_t *call, acc_t *acc, const __global acc_t *level,
                              stretch_t stretch, index_t w, const TF_OPTIONS *o) {
    for (index_t first = 0; first < stretch.count; first += 16) {
        acc_t block[VECTOR];
        TF_UNROLL for (int lane = 0; lane < VECTOR; lane++) block[lane] = op_identity(o);
        const index_t end = min(first + 16, stretch.count);
        _Pragma("unroll 4") for (index_t i = first; i < end; i++) {
            const __global acc_t *partial = level + stretch_at(stretch, i) * SLICE + w;
            TF_UNROLL for (int lane = 0; lane < VECTOR; lane++) {
                block[lane] = op_merge(block[lane], partial[lane], o);
            }
        }
        TF_UNROLL for (int lane = 0; lane < VECTOR; lane++) acc[lane] =
            op_merge(acc[lane], block[lane], o);
    }
}

#if STEP_IS_CHUNKS || STEP_IS_LEVEL

TF_INLINE void take_unit(const call_t *call, acc_t *acc, index_t chunk, index_t w,
                         const TF_OPTIONS *o) {
    const __global rank_t *keys = (__global rank_t *)KEYS;
    const index_t first = chunk << SPAN_BITS, last = first + ((index_t)1 << SPAN_BITS) - 1;
    if (last >= *(__global rank_t *)SORTED_COUNT || keys[first] != keys[last]) return;
    const stretch_t stretch = {chunk * CHUNK, CHUNK, 0, 0};
    if (STEP_IS_CHUNKS)
        fold_entries(call, acc, stretch, w, o);
    else
        merge_partials(call, acc, (__global acc_t *)PARTIALS, stretch, w, o);
    __global acc_t *partial = (__global acc_t *)PARTIALS_OUT + chunk * SLICE + w;
    TF_UNROLL for (int lane = 0; lane < VECTOR; lane++) partial[lane] = acc[lane];
}

#else

/* The end of the run of equal keys that starts at `begin`, in steps that double and then halve. */
TF_INLINE index_t end_of_key(const __global rank_t *keys, index_t begin, index_t count) {
    index_t last = begin, step = 1;
    for (; step < count - last && keys[last + step] == keys[begin]; step *= 2) last += step;
    for (step /= 2; step > 0; step /= 2)
        if (step < count - last && keys[last + step] == keys[begin]) last += step;
    return last + 1;
}

TF_INLINE void take_unit(const call_t *call, acc_t *acc, index_t unit, index_t w,
                         const TF_OPTIONS *o) {
#if STEP_IS_KEYS
    const spot_t key = spot_of_key(call, unit);
    const range_t range = ((__global range_t *)RANGES)[unit];
    index_t begin = range.begin, end = range.end;
#else
    const __global rank_t *keys = (__global rank_t *)KEYS;
    const index_t sorted = *(__global rank_t *)SORTED_COUNT;
    if (unit >= sorted || (unit > 0 && keys[unit - 1] == keys[unit])) return;
    const spot_t key = spot_of_key(call, keys[unit]);
    index_t begin = unit, end = end_of_key(keys, unit, sorted);
#endif
    const index_t count = end - begin;
    if (FETCHES && count > 0)
        acc[0] = acc_of_update(spot_of_entry(call, ((__global rank_t *)ORDER)[end - 1]).along, o);
    const packet_t old = load_old(call, key, w, VECTOR, acc[0], count, o);
    if (!FETCHES) {
        fold_entries(call, acc, outside_chunks(&begin, &end, LEVELS > 0), w, o);
        const __global acc_t *partials = (__global acc_t *)PARTIALS;
        for (uint level = 1; begin < end; level++) {
            merge_partials(call, acc, partials, outside_chunks(&begin, &end, level < LEVELS), w, o);
            partials += (ENTRIES >> level * CHUNK_BITS) * SLICE;
        }
    }
    settle(call, key, w, VECTOR, acc, count, &old, o);
}

#endif

KERNEL(gather) {
    OPEN_CALL;
    const TF_OPTIONS options = options_of(call), *const o = &options;
    const index_t unit = BY_VECTORS(global_id());
    if (unit >= UNITS) return;
    acc_t acc[VECTOR];
    TF_UNROLL for (int lane = 0; lane < VECTOR; lane++) acc[lane] = op_identity(o);
    take_unit(call, acc, unit, (global_id() - unit * VECTORS) * VECTOR, o);
}
