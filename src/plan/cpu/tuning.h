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
    TF_CPU_ACC_TILE_BYTES = 20 << 10,
    TF_CPU_MAX_LANES = 4096,
    TF_CPU_PACK_TILE_BYTES = 16 << 10,
    TF_CPU_PACKED_LANES = TF_CPU_PACK_TILE_BYTES / TF_CPU_BLOCK_ROWS / 8,
    TF_CPU_TRANSPOSED_BYTES = 8 << 10,
    TF_CPU_LISTED_ROWS = 256,

    /* ---- Prefetching ---- */
    TF_CPU_CACHED_BYTES = 1 << 20,
    /* Over 256 MiB, a sum of u8 takes 7.7 ms with this and over 17 without; 8 KiB is no faster. */
    TF_CPU_STREAM_AHEAD = 4 << 10,
    /* Within a row. An argmax over 21 planes takes 10.4 ms, and 12.2 when the next block is
     * prefetched instead; the sum of 32,768 rows of bf16 takes 9.6 ms against 8.2. */
    TF_CPU_ROW_AHEAD = 1 << 10,
    /* A sum of 256 MiB takes 7.9 ms in eight streams, and 8.3 in one. */
    TF_CPU_MIN_STREAM_BYTES = 16 << 10,
    TF_CPU_BINS_AHEAD = 32,

    /* ---- Reduction ---- */
    /* An element passes through 7 additions in its block, 1024 / 8 + 2 in its chunk, and one for
     * each halving of lanes and of chunks: under 190 in all, where accuracy allows 256. */
    TF_CPU_CHUNK_ROWS = 1024,
    TF_CPU_MIN_CHUNK_ROWS = 64,
    TF_CPU_SHORT_ROW_BYTES = 256,
    TF_CPU_FLAT_BYTES = 256,
    TF_CPU_MAX_FLAT_LANES = TF_CPU_PACKED_LANES,

    /* ---- Scatter ---- */
    /* Indices, updates or results that go through one step together. */
    TF_CPU_SCATTER_TILE = 1024,
    /* Workers that have private room in the scratchpad. */
    TF_CPU_WORKER_SLOTS = 64,
    TF_CPU_MAX_BINNED_WIDTH = 4,
    TF_CPU_BINS_BYTES = 1 << 20,
    TF_CPU_UPDATES_PER_BIN = 8,
    TF_CPU_KEYS_PER_ENTRY = 8,
    TF_CPU_PARTITION_CHUNK = 32 << 10,
    TF_CPU_BUCKET_BYTES = 256 << 10,
    TF_CPU_MAX_BUCKETS = 2048,
    TF_CPU_SORTED_BUCKET = 4 << 10,
    TF_CPU_MAX_DIGIT_BITS = 12,
    /* A segment folds fewer than two windows of rows by itself. */
    TF_CPU_WINDOW_ROWS = TF_CPU_CHUNK_ROWS / 2,
    TF_CPU_BAND_LANES = 16 << 10,
    /* Random rows of 512 bytes arrive at 13 GB/s unaided, at 20 from 16 rows ahead, and at 18 from
     * 64. Rows of 64 bytes arrive at 7, 9 and 17 GB/s. */
    TF_CPU_PREFETCH_BYTES = 8 << 10,
    TF_CPU_PREFETCH_ROWS = 64,
};

#endif
