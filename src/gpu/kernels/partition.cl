/* What the launches of a partition pass to each other.
 *
 * An item is WIDTH elements of the updates: an entry's whole slice, or one element of it. The cell
 * of element w is key * SLICE + w. A tile is TILE items in a row, EACH for a work-item, and a
 * bucket is BUCKET_CELLS cells.
 *
 * RECORDS      each tile's items, by bucket. Those of one bucket are a run, in any order
 * STARTS       [tile][bucket]: where each run starts in its tile, and as bucket BUCKETS their end
 * COLUMNS      the same as [bucket][tile], in rows of COLUMN_LENGTH that end in zeros
 * COLUMN_SUMS  of each of these rows, and then the number of JOBS
 * A bucket of more than CROWDED items is cut into chunks of about CHUNK, for groups of their own.
 * JOBS         one for each chunk. Their partial results lie in ACCS and TALLIES as [job][bin]
 */
#ifndef TF_KERNELS_PARTITION_CL
#define TF_KERNELS_PARTITION_CL

#include "gpu/kernels/entries.cl"

/* A record is a head and the item's updates, of PAYLOAD_BYTES each. The head is the cell of the
 * first within its bucket, and for FETCHES above CELL_BITS the item within its tile. */
#define CELL_BITS 16
#define RECORD_WORDS (((1 + WIDTH) * PAYLOAD_BYTES + 3) / 4)

typedef struct __attribute__((aligned(RECORD_WORDS % 4 == 0   ? 16
                                      : RECORD_WORDS % 2 == 0 ? 8
                                                              : 4))) {
    uint word[RECORD_WORDS];
} record_t;

/* The cells of slices of an even width would meet in few banks of local memory, so a record starts
 * with any of its first TURNS cells. */
#define TURNS (WIDTH & -WIDTH)

TF_INLINE uint turned(uint first_cell) { return first_cell ^ first_cell / 32 % TURNS; }
TF_INLINE uint nth_cell(uint first, int j) { return (first ^ j % TURNS) + j / TURNS * TURNS; }

#ifdef SPARE_BINS
/* For a slot without an item. Such records follow the last tile. */
TF_INLINE record_t spare_record(uint bins) {
    const uint apart = WIDTH > 4 ? 8 : WIDTH > 2 ? 4 : WIDTH;
    record_t record = {{bins + local_id() % SPARE_BINS / apart * apart}};
    /* Products take longer over a 0. */
    TF_UNROLL for (int j = 0; j < WIDTH; j++) words_put(record.word, 1 + j, PAYLOAD_BYTES, 1);
    return record;
}
#endif

/* A whole bucket, or one of its chunks. */
typedef struct __attribute__((aligned(16))) {
    uint bucket, items, first_job, chunks;
} job_t;

#ifdef JOBS

TF_INLINE __global uint *job_count(const call_t *call) {
    return (__global uint *)COLUMN_SUMS + 2 * PAIRS;
}

TF_INLINE job_t job_of_bucket(const call_t *call, index_t bucket) {
    const __global uint *sums = (__global uint *)COLUMN_SUMS + bucket;
    const uint items = sums[1] - sums[0];
    return (job_t){bucket, items, 0, items > CROWDED ? BY_CHUNK(items + CHUNK / 2) : 1};
}

#endif

#endif
