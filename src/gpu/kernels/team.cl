/* Teams: work-items that share one output and merge their accumulators in a fixed tree.
 *
 * Constants  LANES      accumulators in each work-item
 * Values     WIDTH      neighbouring work-items that take neighbouring slots
 *            TEAM       work-items in a team, WIDTH apart; any number
 *            BANDS      sets of WIDTH teams in a group; work-items past them are idle
 *            WARP_TEAM  members that merge by shuffles first: a power of two, 1 without PTX
 */
#include "gpu/kernels/operator.cl"

typedef struct {
    uint column, member, band;
} seat_t;

#define TEAM_BUFFER_SIZE (LANES * ((GROUP_SIZE + 1) / 2))

TF_INLINE seat_t seat_of(const call_t *call) {
    const uint row = (uint)BY_WIDTH((index_t)local_id()), band = (uint)BY_TEAM((index_t)row);
    const seat_t seat = {local_id() - row * (uint)WIDTH, row - band * (uint)TEAM, band};
    return seat;
}

/* The team's number within its group, or for an idle work-item one past all slots. */
TF_INLINE index_t slot_of(const call_t *call, seat_t seat, index_t group, index_t slots) {
    return seat.band < BANDS ? (group * BANDS + seat.band) * WIDTH + seat.column : slots;
}

/* Leaves the team's result with member 0. The whole group must call it. */
TF_INLINE void merge_team(const call_t *call, acc_t *acc, seat_t seat, __local acc_t *buffer,
                          const options_t *o) {
#if TF_PTX
    for (uint distance = (uint)WIDTH; distance < WIDTH * WARP_TEAM; distance *= 2) {
        TF_UNROLL for (int lane = 0; lane < LANES; lane++) {
            acc[lane] = op_merge(acc[lane], acc_from_above(acc[lane], distance), o);
        }
    }
#endif
    const uint shift = popcount((uint)WARP_TEAM - 1), rank = seat.member >> shift;
    const bool takes_part = seat.band < BANDS && rank << shift == seat.member;
    for (uint live = (uint)TEAM >> shift; live > 1; live -= live / 2) {
        const uint leaving = live / 2, staying = live - leaving;
        __local acc_t *mine = buffer + seat.band * leaving * WIDTH + seat.column;
        if (takes_part && rank >= staying && rank < live) {
            TF_UNROLL for (int lane = 0; lane < LANES; lane++) {
                mine[lane * (TEAM_BUFFER_SIZE / LANES) + (rank - staying) * WIDTH] = acc[lane];
            }
        }
        local_barrier();
        if (takes_part && rank < leaving) {
            TF_UNROLL for (int lane = 0; lane < LANES; lane++) {
                acc[lane] =
                    op_merge(acc[lane], mine[lane * (TEAM_BUFFER_SIZE / LANES) + rank * WIDTH], o);
            }
        }
        local_barrier();
    }
}
