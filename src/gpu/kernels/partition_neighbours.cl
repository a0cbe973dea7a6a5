/* Joins the updates of neighbouring lanes that have one cell, so that sorted or equal indices leave
 * few records. The plan allows it where a joined update fits a payload, and nothing counts them.
 *
 * Order  A fixed tree along the lanes.
 */
#include "gpu/kernels/updates.cl"

/* The last lane of each stretch that `repeats` gets the join of the stretch. */
TF_INLINE ulong join_neighbours(const call_t *call, ulong update, uint repeats) {
    if (FETCHES) return update;
    const options_t options = op_options(call), *const o = &options;
    const uint lane = local_id() % WARP, earlier = lane + clz(~repeats & lanes_below()) - WARP;
    acc_t acc = acc_of_update(update, 0, o);
    TF_UNROLL for (uint distance = 1; distance < WARP; distance *= 2) {
        const acc_t other = acc_of_lane(acc, lane - distance, 0);
        if (distance <= earlier) acc = op_merge(other, acc, o);
    }
    return TF_R(tf_encode_result)(op_finish(acc, false, o), DST_EXACT, DST_TYPE, FLAGS);
}
