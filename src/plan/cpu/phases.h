/* The CPU engine's kinds of phase. */
#ifndef TF_PLAN_CPU_PHASES_H
#define TF_PLAN_CPU_PHASES_H

#include "plan/cpu/fold.h"

enum {
    TF_CPU_FOLD = TF_PHASE_NATIVE,
    TF_CPU_MERGE,
    TF_CPU_FILL_BINS,
    TF_CPU_SETTLE_BINS,
    TF_CPU_FOLD_BUCKETS,
    TF_CPU_FOLD_WINDOWS,
    TF_CPU_GATHER,
    /* These compute nothing, and have no fold. */
    TF_CPU_FETCH_LAST,
    TF_CPU_PARTITION,
    TF_CPU_SORT_BUCKETS,
    TF_CPU_WRITE_IN_ORDER,
    TF_CPU_KIND_END,
};

static inline bool tf_cpu_phase_folds(const tf_phase_t *phase) {
    return phase->kind >= TF_CPU_FOLD && phase->kind <= TF_CPU_GATHER;
}

/* The first member of each phase that folds. */
typedef struct {
    tf_phase_t phase;
    tf_cpu_fold_t fold;
} tf_cpu_folding_t;

/* ---- Reduction ---- */

/* Where each output goes, by its number, and where its post-ops' second inputs lie. */
typedef struct {
    int64_t count;
    /* Whether all that lies between the outputs in dst is padding, and is written with them. */
    bool fills_gaps;
    tf_address_t dst, second, operand[TFOLD_MAX_POST_OPS];
} tf_cpu_outputs_t;

/* Accumulators in the scratchpad, as [chunk][plane][pitch]. */
typedef struct {
    int64_t offset, chunks, pitch;
} tf_cpu_partials_t;

/* How the elements of a tile reach the kernel. */
typedef enum {
    TF_CPU_IN_GROUPS,  /* where they lie, each group in vectors of its own */
    TF_CPU_IN_ONE_RUN, /* where they lie, the groups side by side */
    TF_CPU_TRANSPOSED, /* short rows become columns */
    TF_CPU_PACKED,     /* copied piece by piece */
    TF_CPU_MAPPED,     /* through a user's operator */
} tf_cpu_access_t;

/* Rows of a tile: each one's offset in the source, and its logical position. */
typedef struct {
    int64_t count, per_chunk;
    /* How many of a group's copies these rows reach. */
    int64_t copies;
    /* The steps of the innermost loop, whose rows are evenly spaced. */
    int64_t run;
    /* An arg fold reads their positions, and those do not always rise. */
    bool needs_sorting;
    tf_address_t offset, position;
} tf_cpu_rows_t;

/* Lane (g, c, i) of a tile folds the elements at
 *     group(g) + c * copy_stride + i * inner_stride + offset(row)
 * over the rows of one chunk. The copies c then merge into output g * inner + i. A tile is several
 * whole groups, or a slice of one group that has a single copy. */
typedef struct {
    tf_cpu_folding_t base;
    tf_cpu_access_t access;
    int64_t groups, copies, inner;
    int64_t copy_stride, inner_stride;
    /* Copy c lies c / copy_run * copy_position + c % copy_run * run_position after its row's
     * position. */
    int64_t copy_position, copy_run, run_position;
    tf_address_t group;
    /* The tails are what is left where `copies` does not divide the loop that it splits. */
    tf_cpu_rows_t rows, tails;
    /* No tile crosses a multiple of `group_run` groups. `pitch` is in lanes, from group to group.
     */
    int64_t tile_groups, tile_inner, group_run, pitch;
    int64_t tiles, chunks, bytes;
    /* Whether consecutive tasks take the chunks of one tile, or the tiles of one chunk. */
    bool chunks_first;
    /* The rows that are transposed or packed at once. */
    int64_t staged_rows;
    /* A task prefetches `ahead` bytes after what it reads, or else the row that it takes
     * `rows_ahead` later. */
    int64_t ahead, rows_ahead;
    /* If there are partials, the chunks go there, from number `first_chunk` on. */
    tf_cpu_partials_t partials;
    int64_t first_chunk;
    tf_cpu_outputs_t outputs;
} tf_cpu_fold_phase_t;

static inline bool tf_cpu_reads_in_place(const tf_cpu_fold_phase_t *phase) {
    return phase->access == TF_CPU_IN_GROUPS || phase->access == TF_CPU_IN_ONE_RUN;
}

/* The terms of that sum for one input of a user's operator. */
typedef struct {
    tf_address_t group, rows, tails;
    int64_t copy_stride, inner_stride;
} tf_cpu_input_t;

/* A fold phase with the access TF_CPU_MAPPED. */
typedef struct {
    tf_cpu_fold_phase_t fold;
    tf_cpu_input_t input[];
} tf_cpu_mapped_phase_t;

typedef struct {
    tf_cpu_folding_t base;
    tf_cpu_partials_t partials;
    tf_cpu_outputs_t outputs;
} tf_cpu_merge_phase_t;

/* ---- Scatter ---- */

/* Equal ranges of the scratchpad. */
typedef struct {
    int64_t offset, count, bytes;
} tf_cpu_slots_t;

/* Each slot is a set of bins: planes of `lanes` lanes, `pitch` for each key, and then, if it is
 * `counted`, 8 bytes for each key. */
typedef struct {
    int64_t pitch, lanes;
    bool counted;
    tf_cpu_slots_t slots;
} tf_cpu_bins_t;

/* A task folds one chunk of the entries of one block of batches into bins of its own. With one
 * chunk it settles them too, and a slot belongs to a worker; with more, to a task. */
typedef struct {
    tf_cpu_folding_t base;
    int64_t block_batches, blocks, chunk_length, chunks;
    tf_cpu_bins_t bins;
} tf_cpu_bins_phase_t;

/* A record is key << payload_bits | payload, and its bucket is key >> bucket_bits. Each chunk of
 * entries lies in order of bucket, and has buckets + 1 offsets of 32 bits. An index that is out of
 * range has the key `keys`. */
typedef struct {
    int payload_bits, bucket_bits;
    /* The payload is the update's bits, or else its coordinate along the axis. */
    bool carries_values;
    int64_t chunks, buckets;
    int64_t records, offsets;
} tf_cpu_partition_t;

typedef struct {
    tf_phase_t phase;
    tf_cpu_partition_t partition;
    tf_cpu_slots_t unsorted;
} tf_cpu_partition_phase_t;

typedef struct {
    tf_cpu_folding_t base;
    tf_cpu_partition_t partition;
    /* A worker has `sets` sets of bins, each for `set_chunks` chunks of the partition. */
    int64_t sets, set_chunks;
    tf_cpu_bins_t bins;
} tf_cpu_buckets_phase_t;

/* One record for each entry, by rising key and then coordinate. An index plan is just this. */
typedef struct {
    int arg, payload_bits;
    int64_t offset;
} tf_cpu_sorted_t;

typedef struct {
    tf_phase_t phase;
    tf_cpu_partition_t partition;
    tf_cpu_sorted_t sorted;
    int passes, digit_bits;
    /* Room for as many records again, if there are several passes. */
    int64_t spare;
} tf_cpu_sort_phase_t;

/* A window is TF_CPU_WINDOW_ROWS sorted records from a multiple of that. One that only goes on with
 * the key before it is folded beforehand. `windows` has a chunk for each. */
typedef struct {
    tf_cpu_folding_t base;
    tf_cpu_sorted_t sorted;
    tf_cpu_partials_t windows;
    /* A task takes a range of keys and a band of the slice. */
    int64_t range_keys, ranges, band_lanes, bands;
    /* It holds the accumulators of `step_keys` keys, a power of two, with `pitch` lanes each. */
    int64_t step_keys, pitch;
} tf_cpu_gather_phase_t;

typedef struct {
    tf_phase_t phase;
    int64_t block_batches, blocks;
} tf_cpu_ordered_phase_t;

#endif
