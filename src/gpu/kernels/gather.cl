/* gather: folds the updates of each key, from entries that are sorted by key.
 *
 * Constants  STEP_IS_CHUNKS  folds each CHUNK entries that have one key into a partial result
 *            STEP_IS_LEVEL   the same for CHUNK partial results of the level below
 *            STEP_IS_KEYS    takes each key, with its range, and writes the outputs
 *            STEP_IS_HEADS   the same for each entry that begins a key: no work for absent keys
 *            UNROLL          updates that are loaded together
 *            UNITS_INNER     neighbouring work-items take neighbouring units, not vectors
 *            CARRIES_VALUES  the payload of a sorted entry is its update
 * Work       A work-item takes one vector of the slice for one of UNITS chunks, keys or entries.
 *            A key's whole chunks come from the highest of LEVELS that has them, so that no
 *            work-item folds more than 3 * CHUNK things a level however the indices are skewed.
 *            The levels' partial results lie one after another, as [chunk][vector].
 * Order      Fixed by the indices.
 */
#include "gpu/kernels/updates.cl"

#define CHUNK (1 << CHUNK_BITS)
#define FIRST_OF(vector) ((vector) * (SPREAD ? 1 : VECTOR))

/* The numbers from `begin`, of which `gap` are passed over after the first `head`. */
typedef struct {
    index_t begin, count, head, gap;
} stretch_t;

TF_INLINE index_t stretch_at(stretch_t stretch, index_t i) {
    return stretch.begin + i + (i < stretch.head ? 0 : stretch.gap);
}

/* What of [*begin, *end) lies outside whole chunks. Those chunks become the range. A
 * lone chunk does not count, so that keys of ordinary length leave the earlier steps nothing to do.
 */
TF_INLINE stretch_t outside_chunks(index_t *begin, index_t *end, bool has_chunks) {
    const index_t first = (*begin + CHUNK - 1) >> CHUNK_BITS, last = *end >> CHUNK_BITS;
    const index_t chunks = has_chunks && first + 1 < last ? last - first : 0;
    const stretch_t stretch = {*begin, *end - *begin - chunks * CHUNK, first * CHUNK - *begin,
                               chunks * CHUNK};
    *begin = first;
    *end = first + chunks;
    return stretch;
}

TF_INLINE void load_entries(const call_t *call, index_t *entry, stretch_t stretch, index_t first) {
    TF_UNROLL for (int i = 0; i < UNROLL; i++) {
        entry[i] =
            first + i < stretch.count ? sorted_at(call, stretch_at(stretch, first + i)).y : 0;
    }
}

TF_INLINE void fold_entries(const call_t *call, acc_t *acc, stretch_t stretch, index_t w,
                            const options_t *o) {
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
        if (!SPREAD && !CARRIES_VALUES)
            load_packets(packet, UNROLL, valid, UPDATES, offset, DST_BYTES, VECTOR, aligned);
        TF_UNROLL for (int i = 0; i < UNROLL; i++) {
            if (SPREAD)
                packet[i] = load_slice(call, IN_UPDATES, spot_of_entry(call, entry[i]), w, VECTOR);
            if (CARRIES_VALUES)
                packet[i] = (packet_t){{(uint)entry[i], (uint)((ulong)entry[i] >> 32), 0, 0}};
        }
        load_entries(call, entry, stretch, first + UNROLL);
        TF_UNROLL for (int lane = 0; lane < VECTOR; lane++) {
            TF_VAL x[UNROLL];
            TF_UNROLL for (int i = 0; i < UNROLL; i++) x[i] = op_packet_value(&packet[i], lane);
            acc[lane] = op_fold(acc[lane], x, position, UNROLL, valid, o);
        }
    }
}

typedef struct __attribute__((aligned(VECTOR * ACC_BYTES % 16 == 0  ? 16
                                      : VECTOR * ACC_BYTES % 8 == 0 ? 8
                                                                    : 4))) {
    acc_t lane[VECTOR];
} partial_t;

/* As many registers as the updates take. */
#define PARTIALS_IN_FLIGHT                                                                         \
    (UNROLL * 16 > 2 * VECTOR * ACC_BYTES ? UNROLL * 16 / (VECTOR * ACC_BYTES) : 2)

/* Two steps of summing keep the chain of additions short. */
TF_INLINE void merge_partials(const call_t *call, acc_t *acc, const __global partial_t *level,
                              stretch_t stretch, const options_t *o) {
    for (index_t first = 0; first < stretch.count; first += 32) {
        acc_t block[VECTOR];
        TF_UNROLL for (int lane = 0; lane < VECTOR; lane++) block[lane] = op_identity(o);
        const index_t end = min(first + 32, stretch.count);
        _Pragma("unroll 1") for (index_t at = first; at < end; at += PARTIALS_IN_FLIGHT) {
            partial_t partial[PARTIALS_IN_FLIGHT];
            TF_UNROLL for (int i = 0; i < PARTIALS_IN_FLIGHT; i++) {
                partial[i] = level[stretch_at(stretch, min(at + i, end - 1)) * VECTORS];
            }
            TF_UNROLL for (int i = 0; i < PARTIALS_IN_FLIGHT * VECTOR; i++) {
                if (at + i / VECTOR < end)
                    block[i % VECTOR] =
                        op_merge(block[i % VECTOR], partial[i / VECTOR].lane[i % VECTOR], o);
            }
        }
        TF_UNROLL for (int lane = 0; lane < VECTOR; lane++) acc[lane] =
            op_merge(acc[lane], block[lane], o);
    }
}

#if STEP_IS_CHUNKS || STEP_IS_LEVEL

TF_INLINE void take_unit(const call_t *call, acc_t *acc, index_t chunk, index_t vector,
                         const options_t *o) {
    const index_t span = (index_t)1 << SPAN_BITS, first = chunk * span, last = first + span - 1;
    const index_t sorted = *(__global rank_t *)SORTED_COUNT;
    if (last >= sorted) return;
    const rank_t key = sorted_at(call, first).x,
                 before = chunk > 0 ? sorted_at(call, first - span).x : NOWHERE;
    const rank_t after = span < sorted - last ? sorted_at(call, last + span).x : NOWHERE;
    if (key != after && (key != before || key != sorted_at(call, last).x)) return;
    const stretch_t stretch = {chunk * CHUNK, CHUNK, 0, 0};
    if (STEP_IS_CHUNKS)
        fold_entries(call, acc, stretch, FIRST_OF(vector), o);
    else
        merge_partials(call, acc, (__global partial_t *)PARTIALS + vector, stretch, o);
    partial_t partial;
    TF_UNROLL for (int lane = 0; lane < VECTOR; lane++) partial.lane[lane] = acc[lane];
    ((__global partial_t *)PARTIALS_OUT)[chunk * VECTORS + vector] = partial;
}

#else

/* The end of the run of equal keys that starts at `begin`, in steps that double and then halve. */
TF_INLINE index_t end_of_key(const call_t *call, index_t begin, index_t count) {
    index_t last = begin, step = 1;
    for (; step < count - last && sorted_at(call, last + step).x == sorted_at(call, begin).x;
         step *= 2)
        last += step;
    for (step /= 2; step > 0; step /= 2)
        if (step < count - last && sorted_at(call, last + step).x == sorted_at(call, begin).x)
            last += step;
    return last + 1;
}

TF_INLINE void take_unit(const call_t *call, acc_t *acc, index_t unit, index_t vector,
                         const options_t *o) {
#if STEP_IS_KEYS
    const spot_t key = spot_of_key(call, unit);
    const range_t range = ((__global range_t *)RANGES)[unit];
    index_t begin = range.begin, end = range.end;
#else
    const index_t sorted = *(__global rank_t *)SORTED_COUNT;
    if (unit >= sorted || (unit > 0 && sorted_at(call, unit - 1).x == sorted_at(call, unit).x))
        return;
    const spot_t key = spot_of_key(call, sorted_at(call, unit).x);
    index_t begin = unit, end = end_of_key(call, unit, sorted);
#endif
    const index_t count = end - begin, w = FIRST_OF(vector);
    if (FETCHES && count > 0)
        acc[0] = acc_of_update(spot_of_entry(call, sorted_at(call, end - 1).y).along, 0, o);
    /* Where the old value is needed whatever the count, its load need not wait for the range. */
    packet_t old;
    if (WITH_OLD && !FETCHES && is_written(call, 0))
        old = load_old(call, key, w, VECTOR, acc[0], 1, o);
    else
        old = load_old(call, key, w, VECTOR, acc[0], count, o);
    if (!FETCHES) {
        fold_entries(call, acc, outside_chunks(&begin, &end, LEVELS > 0), w, o);
        const __global partial_t *partials = (__global partial_t *)PARTIALS + vector;
        for (uint level = 1; begin < end; level++) {
            merge_partials(call, acc, partials, outside_chunks(&begin, &end, level < LEVELS), o);
            partials += (ENTRIES >> level * CHUNK_BITS) * VECTORS;
        }
    }
    settle(call, key, w, VECTOR, acc, count, &old, o);
}

#endif

KERNEL(gather) {
    OPEN_CALL;
    report_earlier_check(call);
    const options_t options = op_options(call), *const o = &options;
    const index_t outer = UNITS_INNER ? BY_UNITS(global_id()) : BY_VECTORS(global_id());
    if (outer >= (UNITS_INNER ? VECTORS : UNITS)) return;
    const index_t inner = global_id() - outer * (UNITS_INNER ? UNITS : VECTORS);
    acc_t acc[VECTOR];
    TF_UNROLL for (int lane = 0; lane < VECTOR; lane++) acc[lane] = op_identity(o);
    take_unit(call, acc, UNITS_INNER ? inner : outer, UNITS_INNER ? outer : inner, o);
}
