/* settle_cells: merges CHUNKS partial results of each cell, key * SLICE + w, and writes the
 * outputs.
 *
 * Constants  HAS_TALLY  TALLIES holds counts beside ACCS; both lie as [chunk][cell]
 * Work       A team takes one cell.
 */
#include "gpu/kernels/updates.cl"

#define LANES 1
#include "gpu/kernels/team.cl"

#define UNROLL 4

KERNEL(settle_cells) {
    OPEN_CALL;
    report_earlier_check(call);
    __local acc_t buffer[TEAM_BUFFER_SIZE];
    __local rank_t counts[GROUP_SIZE];
    const options_t options = op_options(call), *const o = &options;
    const seat_t seat = seat_of(call);
    const index_t cells = BATCHES * TARGETS * SLICE, cell = slot_of(call, seat, group_id(), cells);
    const index_t chunks = cell < cells ? CHUNKS : 0;

    acc_t acc = op_identity(o);
    index_t count = 0;
    for (index_t base = seat.member; base < chunks; base += TEAM * UNROLL) {
        acc_t partial[UNROLL];
        TF_UNROLL for (int i = 0; i < UNROLL; i++) {
            const index_t chunk = base + i * TEAM;
            partial[i] = op_identity(o);
            if (chunk < chunks) partial[i] = ((__global acc_t *)ACCS)[chunk * cells + cell];
            if (HAS_TALLY && chunk < chunks)
                count += ((__global rank_t *)TALLIES)[chunk * cells + cell];
        }
        TF_UNROLL for (int i = 1; i < UNROLL; i++) partial[0] = op_merge(partial[0], partial[i], o);
        acc = op_merge(acc, partial[0], o);
    }
    counts[local_id()] = (rank_t)count;
    local_barrier();
    merge_team(call, &acc, seat, buffer, o);
    if (cell >= cells || seat.member != 0) return;

    for (uint member = 1; HAS_TALLY && member < TEAM; member++)
        count += counts[local_id() + member * WIDTH];
    if (!HAS_TALLY) count = count_from_acc(acc, o);
    const index_t key = BY_SLICE(cell), w = cell - key * SLICE;
    const packet_t old = load_old(call, spot_of_key(call, key), w, 1, acc, count, o);
    settle(call, spot_of_key(call, key), w, 1, &acc, count, &old, o);
}
