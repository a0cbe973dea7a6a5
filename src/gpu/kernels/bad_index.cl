/* Turns FIRST_BAD into a tfold_index_status_t, while the indices are still there to read. It goes
 * to the call's own status, or else to the stream's unless that is taken.
 *
 * Constants  TELLS     this launch does it
 * Addresses  INDEX_AT  of a row-major position
 */
#ifndef TF_KERNELS_BAD_INDEX_CL
#define TF_KERNELS_BAD_INDEX_CL

#include "gpu/kernels/entries.cl"

#if TELLS
#include "gpu/kernels/indices.cl"

TF_INLINE void tell_first_bad(const call_t *call) {
    volatile __global uint *first_bad = (__global uint *)FIRST_BAD;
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
#endif

/* For a launch that comes after the one that checks the indices. */
TF_INLINE void report_earlier_check(const call_t *call) {
#if TELLS
    if (global_id() == 0) tell_first_bad(call);
#endif
}

/* For the launch that checks them, which needs PTX. The whole group must call it. */
TF_INLINE void report_when_all_arrive(const call_t *call) {
#if TELLS && TF_PTX
    local_barrier();
    if (local_id() == 0 && arrives_last((__global uint *)FIRST_BAD + 1, (uint)get_num_groups(0)))
        tell_first_bad(call);
#endif
}

#endif
