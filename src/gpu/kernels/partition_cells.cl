/* Which element of dst each bin of a job stands for. */
#include "gpu/kernels/partition.cl"
#include "gpu/kernels/updates.cl"

typedef job_t share_t;

TF_INLINE cell_t cell_of(const call_t *call, const share_t *job, uint bin) {
    const index_t first = job->bucket * BUCKET_CELLS, key = BY_SLICE(first + bin);
    const index_t cells = min((index_t)BUCKET_CELLS, BATCHES * TARGETS * SLICE - first);
    return (cell_t){spot_of_key(call, key), first + bin - key * SLICE, (offset_t)(cells - bin)};
}
