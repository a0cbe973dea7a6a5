/* What the launches of a partition pass to each other.
 *
 * An item is one element of the updates, numbered entry * SLICE + w. Its cell is key * SLICE + w.
 * A tile is TILE items in a row, and a bucket BUCKET_CELLS cells.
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

/* A record's head is the cell within its bucket, and for FETCHES above CELL_BITS the item within
 * its tile. Its payload is the update. After the last tile lies a record for each spare bin. */
#define CELL_BITS 16

#if PAYLOAD_BYTES == 2
typedef uint record_t;
TF_INLINE record_t record_of(uint head, ulong payload) { return head | (uint)payload << 16; }
TF_INLINE uint head_of(record_t record) { return record & 0xffffU; }
TF_INLINE ulong payload_of(record_t record) { return record >> 16; }
#else
#if PAYLOAD_BYTES == 4
typedef uint2 record_t;
#else
typedef ulong2 record_t;
#endif
TF_INLINE record_t record_of(uint head, ulong payload) { return (record_t)(head, payload); }
TF_INLINE uint head_of(record_t record) { return (uint)record.x; }
TF_INLINE ulong payload_of(record_t record) { return record.y; }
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
