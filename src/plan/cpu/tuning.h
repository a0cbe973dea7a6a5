/* The CPU engine's numbers. Most of them decide the order of a float
 * sum, so they are the same on every machine.
 *
 * Times are one core's own CPU time on a busy Zen 5 with AVX-512, where a plain read of 256 MiB
 * takes 6.4 ms. A number without a time beside it follows from the sizes of caches and stacks. */
#ifndef TF_PLAN_CPU_TUNING_H
#define TF_PLAN_CPU_TUNING_H

enum {
    /* ---- Threads ---- */
    TF_CPU_BYTES_PER_WORKER = 64 << 10,
    TF_CPU_SHARES_PER_WORKER = 4,
    /* Tasks that a large problem is cut into, at least, and the least bytes that one deserves. */
    TF_CPU_TASKS = 64,
    TF_CPU_MIN_TASK_BYTES = 64 << 10,
    TF_CPU_MAX_TASK_BYTES = 256 << 10,

    /* ---- Tiles, which lie on the stack ---- */
    TF_CPU_VECTOR_BYTES = 64,
    TF_CPU_BLOCK_ROWS = 8,
    TF_CPU_LONG_BLOCK_ROWS = 16,
    TF_CPU_ACC_TILE_BYTES = 20 << 10,
    TF_CPU_MAX_LANES = 4096,
    TF_CPU_PACK_TILE_BYTES = 16 << 10,
    TF_CPU_PACKED_LANES = TF_CPU_PACK_TILE_BYTES / TF_CPU_BLOCK_ROWS / 8,
    TF_CPU_TRANSPOSED_BYTES = 16 << 10,
    TF_CPU_LISTED_ROWS = 256,

    /* ---- Prefetching ---- */
    TF_CPU_CACHED_BYTES = 1 << 20,
    TF_CPU_STREAM_AHEAD = 8 << 10,

    TF_CPU_BINS_AHEAD = 24,
    TF_CPU_MAX_ROWS_AHEAD = 128,
    TF_CPU_TRANSPOSED_LANES = 128,
    TF_CPU_BURST_BYTES = 2 << 10,
    TF_CPU_STAGED_BYTES = 8 << 10,

    TF_CPU_STREAMED_CALL_BYTES = 32 << 20,
    TF_CPU_STREAMED_PIECE_BYTES = 256,

    /* ---- Reduction ---- */
    /* An element passes through 7 additions in its block, 1024 / 8 + 2 in its chunk, and one for
     * each halving of lanes and of chunks: under 190 in all, where accuracy allows 256. */
    TF_CPU_CHUNK_ROWS = 1024,
    TF_CPU_MIN_CHUNK_ROWS = 64,
    TF_CPU_SHORT_ROW_BYTES = 1024,
    TF_CPU_UNMERGED_BYTES = 256,
    TF_CPU_FLAT_BYTES = 256,
    TF_CPU_BLOCKS_PER_LANE = 4,
    TF_CPU_MAX_FLAT_LANES = TF_CPU_PACKED_LANES,
    TF_CPU_MAX_STACKED_LANES = 1024,

    /* ---- Scatter ---- */
    /* Indices, updates or results that go through one step together. */
    TF_CPU_SCATTER_TILE = 1024,
    /* Workers that have private room in the scratchpad. */
    TF_CPU_WORKER_SLOTS = 64,
    TF_CPU_MAX_BINNED_WIDTH = 12,
    TF_CPU_BINNED_SLICE_BYTES = 512,
    TF_CPU_BINS_BYTES = 1 << 20,
    TF_CPU_MAX_BINS_BYTES = 16 << 20,
    TF_CPU_MAX_LONG_CHUNKS = 4,
    TF_CPU_PARTITION_COST = 3,
    TF_CPU_UPDATES_PER_BIN = 8,
    TF_CPU_KEYS_PER_ENTRY = 8,
    TF_CPU_PARTITION_CHUNK = 32 << 10,
    TF_CPU_BUCKET_BYTES = 256 << 10,
    TF_CPU_MAX_BUCKETS = 2048,
    TF_CPU_SORTED_BUCKET = 4 << 10,
    TF_CPU_MAX_DIGIT_BITS = 12,
    /* A segment folds fewer than two windows of rows by itself, and only a short one folds them one
       by one. */
    TF_CPU_WINDOW_ROWS = 256,
    TF_CPU_LONG_SEGMENT = 32,
    /* No bin takes more updates than a batch has, and this many need no wider sum. */
    TF_CPU_SHORT_CHAIN = 128,
    TF_CPU_FETCHED_LANES = 16 << 10,
    TF_CPU_QUAD_LANES = 4,
};

#endif
