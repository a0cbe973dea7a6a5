/* sort_scan: turns each column of TABLE[GROUPS][DIGITS] into its running sums, and puts the
 * column's total into one more row.
 *
 * Work  A group takes COLUMNS digits; each work-item takes SHARE <= MAX_SHARE rows of one.
 */
#include "gpu/kernels/entries.cl"

#define PARTS (GROUP_SIZE / COLUMNS)

KERNEL(sort_scan) {
    OPEN_CALL;
    __local rank_t sums[GROUP_SIZE];
    const uint column = local_id() % COLUMNS, part = local_id() / COLUMNS;
    __global rank_t *table = (__global rank_t *)TABLE + group_id() * COLUMNS + column;
    const index_t begin = part * SHARE, end = min(begin + SHARE, (index_t)GROUPS);

    rank_t count[MAX_SHARE], sum = 0;
    TF_UNROLL for (int i = 0; i < MAX_SHARE; i++) {
        count[i] = begin + i < end ? table[(begin + i) * DIGITS] : 0;
    }
    TF_UNROLL for (int i = 0; i < MAX_SHARE; i++) sum += count[i];
    sums[local_id()] = sum;
    local_barrier();

    sum = 0;
    TF_UNROLL for (int i = 0; i < PARTS; i++) sum += i < part ? sums[i * COLUMNS + column] : 0;
    TF_UNROLL for (int i = 0; i < MAX_SHARE; i++) {
        if (begin + i < end) table[(begin + i) * DIGITS] = sum;
        sum += count[i];
    }
    if (part == PARTS - 1) table[GROUPS * DIGITS] = sum;
}
