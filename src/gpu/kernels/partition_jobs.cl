/* partition_jobs: lists the chunks of the crowded buckets in JOBS. Their order decides nothing.
 *
 * Work  HELPERS work-items share a bucket.
 */
#include "gpu/kernels/partition.cl"

KERNEL(partition_jobs) {
    OPEN_CALL;
    __local uint first_jobs[GROUP_SIZE / HELPERS];
    if (global_id() < SPARE_BINS)
        ((__global record_t *)RECORDS)[TILES * TILE + global_id()] =
            spare_record((uint)FIRST_SPARE);
    const uint helper = local_id() % HELPERS;
    job_t job = job_of_bucket(call, min(global_id() / HELPERS, (index_t)BUCKETS - 1));
    const bool lists = global_id() / HELPERS < BUCKETS && job.chunks > 1;
    if (lists && helper == 0)
        first_jobs[local_id() / HELPERS] = atomic_add(job_count(call), job.chunks);
    local_barrier();
    if (!lists) return;
    job.first_job = first_jobs[local_id() / HELPERS];
    for (uint i = helper; i < job.chunks; i += HELPERS)
        ((__global job_t *)JOBS)[job.first_job + i] = job;
}
