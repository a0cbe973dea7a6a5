/* report: one work-item turns FIRST_BAD into a tfold_index_status_t, while the indices are still
 * there to read. It goes to the call's own status, or else to the stream's unless that is taken.
 *
 * Addresses  INDEX_AT, of a row-major position
 */
#include "gpu/kernels/indices.cl"

KERNEL(report) {
    OPEN_CALL;
    __global uint *first_bad = (__global uint *)FIRST_BAD;
    const uint mark = *first_bad;
    long position = -1, index = 0, extent = 0;
    if (mark != 0) {
        *first_bad = 0;
        /* The mark holds only the high bits of a position beyond 2^31. */
        for (index_t at = (index_t)~mark << POSITION_SHIFT; position < 0 && at < POSITIONS; at++) {
            const ulong bits = load_element(INDICES, INDEX_AT(at), INDEX_BYTES);
            const index_t bound = BOUND(at % (TUPLE ? TUPLE : 1));
            if (coordinate_of(bits, bound) < bound) continue;
            position = (long)at;
            index = INDEX_TYPE == TFOLD_U64 ? (long)min(bits, (ulong)LONG_MAX)
                                            : tf_decode_integer(bits, INDEX_TYPE);
            extent = (long)bound;
        }
    }
    const bool own = call->values.has_index_status;
    if (!own && mark == 0) return;
    __global long *status = (__global long *)(own ? CALL_STATUS : STREAM_STATUS);
    if (!own && status[0] >= 0) return;
    status[0] = position;
    status[1] = index;
    status[2] = extent;
}
