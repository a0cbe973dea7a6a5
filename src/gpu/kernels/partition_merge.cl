/* partition_merge: merges the partial results of each crowded bucket, and writes its outputs.
 *
 * Constants  SHARES    groups for each chunk. Those of a bucket share its bins
 *            MAX_TEAM  work-items for one bin, each with a stretch of the chunks
 * Order      Fixed by the number of chunks.
 */
#include "gpu/kernels/partition_cells.cl"

#define UNROLL 8

typedef struct {
    acc_t acc;
    rank_t count;
} partial_t;

TF_INLINE partial_t merge_later(partial_t a, partial_t b, const options_t *o) {
    a.acc = !LAST_WINS ? op_merge(a.acc, b.acc, o) : b.count > 0 ? b.acc : a.acc;
    a.count += b.count;
    return a;
}

TF_INLINE partial_t merge_jobs(const call_t *call, uint begin, uint end, uint bin,
                               const options_t *o) {
    partial_t all = {op_identity(o), 0};
    for (uint first = begin; first < end; first += UNROLL) {
        partial_t partial[UNROLL];
        TF_UNROLL for (int i = 0; i < UNROLL; i++) {
            const index_t at = (first + i) * (index_t)BUCKET_CELLS + bin;
            partial[i] = (partial_t){op_identity(o), 0};
            if (first + i < end) partial[i].acc = ((__global acc_t *)ACCS)[at];
            if (first + i < end && HAS_TALLY) partial[i].count = ((__global rank_t *)TALLIES)[at];
        }
        TF_UNROLL for (int i = 1; i < UNROLL; i++) partial[0] =
            merge_later(partial[0], partial[i], o);
        all = merge_later(all, partial[0], o);
    }
    return all;
}

KERNEL(partition_merge) {
    OPEN_CALL;
    report_earlier_check(call);
    __local partial_t partials[GROUP_SIZE];
    const options_t options = op_options(call), *const o = &options;
    if (group_id() / SHARES >= *job_count(call)) return;
    const job_t job = ((__global job_t *)JOBS)[group_id() / SHARES];
    uint team = 1, width = GROUP_SIZE;
    for (; team < MAX_TEAM && team * UNROLL < job.chunks; team *= 2) width /= 2;
    const uint member = local_id() / width, each = (job.chunks + team - 1) / team;
    const uint begin = job.first_job + member * each,
               end = min(begin + each, job.first_job + job.chunks);
    for (uint first = ((uint)group_id() - job.first_job * SHARES) * width; first < BUCKET_CELLS;
         first += job.chunks * SHARES * width) {
        const uint bin = first + (local_id() & (width - 1));
        const cell_t cell = cell_of(call, &job, bin);
        partial_t all = merge_jobs(call, begin, cell.left > 0 ? end : begin, bin, o);
        local_barrier();
        partials[local_id()] = all;
        local_barrier();
        if (member > 0 || cell.left <= 0) continue;
        for (uint i = 1; i < team; i++) all = merge_later(all, partials[local_id() + i * width], o);
        const index_t count = HAS_TALLY ? all.count : count_from_acc(all.acc, o);
        const packet_t old = load_old(call, cell.key, cell.w, 1, all.acc, count, o);
        settle(call, cell.key, cell.w, 1, &all.acc, count, &old, o);
    }
}
