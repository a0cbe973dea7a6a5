/* Bins: accumulators that updates reach in any pattern, each beside its count. */

typedef struct {
    TF_ACC acc;
    TF_WORD count;
} TF_OP(bin_t);

static void TF_OP(clear_bins)(void *bins, int64_t count, const tf_options_t *options) {
    const TF_OPTIONS o = TF_OP(options)(options, 0, 0);
    const TF_ACC identity = TF_OP(identity)(&o);
    TF_OP(bin_t) *bin = bins;
    for (int64_t i = 0; i < count; i++) {
        bin[i].acc = identity;
        bin[i].count = 0;
    }
}

/* Folds n updates from number `first` on, which all have the same slot. */
TF_INLINE void TF_OP(fill_slot)(TF_OP(bin_t) * bins, const tf_updates_t *updates, int64_t first,
                                int n, int64_t width, const TF_OPTIONS *o) {
    TF_OP(bin_t) *bin = bins + updates->slot[first] * width;
    for (int64_t j = 0; j < width; j++) {
        TF_VAL x[TF_CPU_BLOCK_ROWS];
        TF_POS position[TF_CPU_BLOCK_ROWS];
        TF_UNROLL for (int i = 0; i < n; i++) {
            x[i] = ((const TF_VAL *)updates->values)[(first + i) * width + j];
            position[i] = TF_FOLD_IS_ARG ? (TF_POS)updates->position[first + i] : 0;
        }
        bin[j].acc = TF_OP(fold)(bin[j].acc, x, position, n, TF_ALL_VALID, o);
        bin[j].count += (TF_WORD)n;
    }
}

/* Updates of one bin wait for each other, so a block with a single slot is folded at once. */
TF_INLINE void TF_OP(fill_single)(TF_OP(bin_t) * bins, tf_updates_t updates, TF_OPTIONS o) {
    int64_t i = 0;
    for (; i + TF_CPU_BLOCK_ROWS <= updates.count; i += TF_CPU_BLOCK_ROWS) {
        tf_prefetch_upcoming(&updates.upcoming, i);
        if (tf_is_one_slot(updates.slot + i)) {
            TF_OP(fill_slot)(bins, &updates, i, TF_CPU_BLOCK_ROWS, 1, &o);
            continue;
        }
        TF_UNROLL for (int k = 0; k < TF_CPU_BLOCK_ROWS; k++)
            TF_OP(fill_slot)(bins, &updates, i + k, 1, 1, &o);
    }
    for (; i < updates.count; i++) TF_OP(fill_slot)(bins, &updates, i, 1, 1, &o);
}

static void TF_OP(fill_bins)(void *bins, const tf_updates_t *given, const tf_options_t *options) {
    const tf_updates_t updates = *given;
    const unsigned unused = TF_MAGNITUDE | TF_UNORDERED | TF_LAST_TIE | TF_NARROW;
    if (updates.width == 1 && !(options->f32.flags & TF_IGNORE_NAN)) {
        TF_OP(fill_single)(bins, updates, TF_OP(options)(options, unused | TF_IGNORE_NAN, 0));
        return;
    }
    const TF_OPTIONS o = TF_OP(options)(options, unused, 0);
    const uintptr_t slot_bytes = (uintptr_t)updates.width * sizeof(TF_OP(bin_t));
    for (int64_t i = 0; i < updates.count; i++) {
        const int64_t later = updates.slot[tf_min(i + TF_CPU_BINS_AHEAD, updates.count - 1)];
        if (i % TF_CPU_BLOCK_ROWS == 0) tf_prefetch_upcoming(&updates.upcoming, i);
        tf_prefetch(bins, (uintptr_t)later * slot_bytes);
        tf_prefetch(bins, (uintptr_t)(later + 1) * slot_bytes - 1);
        TF_OP(fill_slot)(bins, &updates, i, 1, updates.width, &o);
    }
}

static void TF_OP(collect_bins)(tf_planes_t acc, const char *bins, int64_t count, int64_t sets,
                                int64_t set_bytes, const tf_options_t *options) {
    const TF_OPTIONS o = TF_OP(options)(options, 0, 0);
    TF_WORD *counts = (TF_WORD *)(acc.data + TF_PLANES * acc.pitch);
    const TF_OP(bin_t) *bin = (const TF_OP(bin_t) *)bins;
    TF_EACH_LANE for (int64_t l = 0; l < count; l++) {
        TF_OP(store)(acc, l, bin[l].acc);
        counts[l] = bin[l].count;
    }
    for (int64_t set = 1; set < sets; set++) {
        bin = (const TF_OP(bin_t) *)(bins + set * set_bytes);
        TF_EACH_LANE for (int64_t l = 0; l < count; l++) {
            TF_OP(store)(acc, l, TF_OP(merge)(TF_OP(load)(acc, l), bin[l].acc, &o));
            counts[l] += bin[l].count;
        }
    }
}
