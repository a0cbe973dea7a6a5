/* Bins: accumulators that narrow updates reach in any pattern. */

/* A sum of f32 is kept in f64, and reads them as they are. */
#define TF_WIDENS_F32 (TF_FOLD_KIND == TF_FOLD_SUM && TF_VAL_BITS == 64 && TF_PLANES == 1)

/* An empty sum is -0, which no update may leave as it is. */
TF_INLINE TF_VAL TF_OP(update_at)(const void *values, int64_t i, bool widens) {
    const TF_VAL x = widens ? (TF_VAL)((const float *)values)[i] : ((const TF_VAL *)values)[i];
    return TF_FOLD_KIND == TF_FOLD_SUM ? x + 0 : x;
}

/* Folds n updates from number `first` on, which are single elements and have the same slot. */
TF_INLINE void TF_OP(fill_slot)(const tf_updates_t *updates, int64_t first, int n, int64_t slot,
                                bool widens, const TF_OPTIONS *o) {
    TF_VAL x[TF_CPU_BLOCK_ROWS];
    TF_POS position[TF_CPU_BLOCK_ROWS];
    TF_UNROLL for (int i = 0; i < n; i++) {
        x[i] = TF_OP(update_at)(updates->values, first + i, widens);
        position[i] = TF_FOLD_IS_ARG ? (TF_POS)updates->position[first + i] : 0;
    }
    TF_ACC acc = TF_OP(load)(updates->acc, slot);
    if (TF_FOLD_KIND == TF_FOLD_SUM && updates->keeps_order) {
        TF_UNROLL for (int i = 0; i < n; i++) acc =
            TF_OP(fold)(acc, x + i, position + i, 1, TF_ALL_VALID, o);
    } else {
        acc = TF_OP(fold)(acc, x, position, n, TF_ALL_VALID, o);
    }
    TF_OP(store)(updates->acc, slot, acc);
    if (updates->counts) updates->counts[slot] += n;
}

/* A block of updates as accumulators of one word, which takes only vector steps. */
TF_INLINE void TF_OP(fold_alone)(TF_WORD *alone, const void *values, int64_t first, bool widens,
                                 const TF_OPTIONS *o) {
    TF_EACH_LANE for (int k = 0; k < TF_CPU_BLOCK_ROWS; k++) {
        const TF_VAL x = TF_OP(update_at)(values, first + k, widens);
        const TF_ACC acc = TF_OP(fold)(TF_OP(identity)(o), &x, NULL, 1, TF_ALL_VALID, o);
        TF_OP(store)((tf_planes_t){(char *)alone, 0}, k, acc);
    }
}

/* Updates of one bin wait for each other, so a block with a single slot is folded at once. Gives
 * where it has stopped, at the latest before an incomplete block. */
TF_INLINE int64_t TF_OP(fill_blocks)(tf_updates_t updates, bool widens, TF_OPTIONS o) {
    int64_t i = 0;
    for (; i + TF_CPU_BLOCK_ROWS <= updates.count; i += TF_CPU_BLOCK_ROWS) {
        TF_UNROLL for (int s = 0; s < 2; s++)
            tf_prefetch(NULL, updates.later[s].start += updates.later[s].step);
        if (tf_is_one_slot(updates.slot + i) && (uint64_t)updates.slot[i] < updates.slots) {
            TF_OP(fill_slot)(&updates, i, TF_CPU_BLOCK_ROWS, updates.slot[i], widens, &o);
            continue;
        }
        TF_WORD alone[TF_CPU_BLOCK_ROWS];
        if (TF_PLANES == 1) TF_OP(fold_alone)(alone, updates.values, i, widens, &o);
        TF_UNROLL for (int k = 0; k < TF_CPU_BLOCK_ROWS; k++) {
            const int64_t slot = updates.slot[i + k];
            if (__builtin_expect((uint64_t)slot >= updates.slots, false)) return i + k;
            if (TF_PLANES > 1) {
                TF_OP(fill_slot)(&updates, i + k, 1, slot, widens, &o);
                continue;
            }
            const TF_ACC update = TF_OP(load)((tf_planes_t){(char *)alone, 0}, k);
            const TF_ACC old = TF_OP(load)(updates.acc, slot);
            TF_OP(store)(updates.acc, slot, TF_OP(merge)(old, update, &o));
            if (updates.counts) updates.counts[slot]++;
        }
    }
    return i;
}

TF_INLINE int64_t TF_OP(fill_single)(tf_updates_t updates, bool widens, TF_OPTIONS plain,
                                     TF_OPTIONS o) {
    int64_t i = 0;
    if (plain.flags == o.flags && updates.counts) {
        i = TF_OP(fill_blocks)(updates, widens, plain);
    } else if (plain.flags == o.flags) {
        tf_updates_t uncounted = updates;
        uncounted.counts = NULL;
        i = TF_OP(fill_blocks)(uncounted, widens, plain);
    }
    for (; i < updates.count && (uint64_t)updates.slot[i] < updates.slots; i++)
        TF_OP(fill_slot)(&updates, i, 1, updates.slot[i], widens, &o);
    return i;
}

TF_INLINE int64_t TF_OP(fill_quads)(tf_updates_t updates, bool widens, TF_OPTIONS o) {
    const int64_t bytes = widens ? sizeof(float) : sizeof(TF_VAL);
    for (int64_t i = 0; i < updates.count; i++) {
        const int64_t slot = updates.slot[i],
                      start = updates.offset ? updates.offset[i] : i * updates.width;
        const TF_POS position = TF_FOLD_IS_ARG ? (TF_POS)updates.position[i] : 0;
        tf_prefetch(updates.acc.data,
                    (uintptr_t)(updates.slot[tf_min(i + TF_CPU_BINS_AHEAD, updates.count - 1)] *
                                updates.pitch * TF_WORD_BYTES));
        if (updates.offset) {
            const uintptr_t later =
                (uintptr_t)(updates.offset[i + TF_CPU_MAX_ROWS_AHEAD / 2] * bytes);
            tf_prefetch(updates.values, later);
            tf_prefetch(updates.values, later + (uintptr_t)(updates.pitch * bytes - 1));
        }
        int64_t quad = 0;
        do {
            TF_EACH_LANE for (int64_t l = 0; l < TF_CPU_QUAD_LANES; l++) {
                const TF_VAL x = TF_OP(update_at)(updates.values, start + quad + l, widens);
                const int64_t lane = slot * updates.pitch + quad + l;
                TF_OP(store)
                (updates.acc, lane,
                 TF_OP(fold)(TF_OP(load)(updates.acc, lane), &x, &position, 1, TF_ALL_VALID, &o));
            }
        } while ((quad += TF_CPU_QUAD_LANES) < updates.pitch);
        if (updates.counts) updates.counts[slot]++;
    }
    return updates.count;
}

TF_INLINE int64_t TF_OP(fill_from)(const tf_updates_t *updates, bool widens,
                                   const tf_options_t *options) {
    const unsigned unused = TF_MAGNITUDE | TF_UNORDERED | TF_LAST_TIE | TF_NARROW;
    const TF_OPTIONS plain = TF_OP(options)(options, unused | TF_IGNORE_NAN, 0);
    const TF_OPTIONS general = TF_OP(options)(options, unused, 0);
    if (updates->width == 1) return TF_OP(fill_single)(*updates, widens, plain, general);
    return plain.flags == general.flags ? TF_OP(fill_quads)(*updates, widens, plain)
                                        : TF_OP(fill_quads)(*updates, widens, general);
}

static int64_t TF_OP(fill_bins)(const tf_updates_t *updates, const tf_options_t *options) {
    if (TF_WIDENS_F32 && updates->type == TFOLD_F32)
        return TF_OP(fill_from)(updates, true, options);
    return TF_OP(fill_from)(updates, false, options);
}
