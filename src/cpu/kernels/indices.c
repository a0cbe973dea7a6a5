/* From a scatter's indices to keys, and from records back to their parts. */
#include "cpu/kernels/prelude.h"

/* The target that a tuple names, or a negative number. */
TF_INLINE int64_t target_of(const int64_t *index, const int64_t *bound, int tuple, int64_t wrap) {
    int64_t target = 0, invalid = 0;
    for (int c = 0; c < tuple; c++) {
        const int64_t coordinate = index[c] + (index[c] >> 63 & bound[c] & wrap);
        invalid |= coordinate | (bound[c] - 1 - coordinate);
        target = target * bound[c] + coordinate;
    }
    return target | invalid >> 63;
}

TF_INLINE bool decode(int64_t *keys, const int64_t *indices, const tf_scatter_t *problem,
                      bool wraps, tf_key_map_t map, int64_t target_step, int tuple) {
    int64_t bound[TFOLD_MAX_NDIMS], invalid = 0;
    for (int c = 0; c < tuple; c++) bound[c] = problem->bound[c];
    for (int64_t r = 0; r < map.rows; r++, keys += map.columns, indices += map.columns * tuple) {
        int64_t first = map.first + r * map.row_step;
        TF_EACH_LANE for (int64_t c = 0; c < map.columns; c++, first += map.column_step) {
            const int64_t target = target_of(indices + c * tuple, bound, tuple, -(int64_t)wraps);
            keys[c] = target < 0 ? map.invalid : first + target * target_step;
            invalid |= target;
        }
    }
    return invalid < 0;
}

bool TF_ISA(tf_decode_keys)(int64_t *keys, const int64_t *indices, const tf_scatter_t *problem,
                            bool wraps, const tf_key_map_t *map) {
    /* Only a scatter of elements has batches, so a tuple's target is never scaled. */
    if (map->target_step != 1)
        return decode(keys, indices, problem, wraps, *map, map->target_step, 1);
    switch (problem->tuple) {
    case 1: return decode(keys, indices, problem, wraps, *map, 1, 1);
    case 2: return decode(keys, indices, problem, wraps, *map, 1, 2);
    case 3: return decode(keys, indices, problem, wraps, *map, 1, 3);
    default: return decode(keys, indices, problem, wraps, *map, 1, problem->tuple);
    }
}

void TF_ISA(tf_rank_records)(tf_ranked_t to, const int64_t *keys, const int64_t *payloads,
                             int64_t count, int payload_bits, int bucket_bits, int64_t *counts) {
    TF_EACH_LANE for (int64_t i = 0; i < count; i++) to.records[i] =
        (uint64_t)keys[i] << payload_bits | (uint64_t)payloads[i];
    TF_IN_BLOCKS for (int64_t i = 0; i < count; i++) to.rank[i] =
        (uint16_t)counts[keys[i] >> bucket_bits]++;
}

void TF_ISA(tf_order_records)(uint64_t *to, tf_ranked_t from, int64_t count, int shift,
                              const int64_t *starts) {
    TF_IN_BLOCKS for (int64_t i = 0; i < count; i++) {
        const uint64_t record = from.records[i];
        to[starts[record >> shift] + from.rank[i]] = record;
    }
}

void TF_ISA(tf_split_records)(int64_t *keys, int64_t *payloads, const uint64_t *records,
                              int64_t count, int payload_bits, int64_t first_key) {
    const uint64_t mask = ((uint64_t)1 << payload_bits) - 1;
    TF_EACH_LANE for (int64_t i = 0; i < count; i++) {
        keys[i] = (int64_t)(records[i] >> payload_bits) - first_key;
        payloads[i] = (int64_t)(records[i] & mask);
    }
}
