/* The elements of a slice that one work-item takes: `lanes` of them from w on, as a packet.
 *
 * Constants  SPREAD     the slice is odd or strided, so the lanes lie VECTORS apart, and
 *                       neighbouring work-items read neighbouring elements. Otherwise the lanes
 *                       lie side by side
 *            DST_BYTES  the size of an element
 *            HAS_SRC    the scatter has a source tensor
 */
#ifndef TF_KERNELS_SLICES_CL
#define TF_KERNELS_SLICES_CL

#include "gpu/kernels/entries.cl"

#ifndef SPREAD
#define SPREAD 0
#endif

enum { IN_UPDATES, IN_SRC, IN_DST };

TF_INLINE __global char *slice_element(const call_t *call, int tensor, spot_t spot, index_t w) {
#if HAS_SRC
    if (tensor == IN_SRC) return element_at(SRC, OFFSET_IN(SRC, spot, w), DST_BYTES);
#endif
    if (tensor == IN_DST) return element_at(DST, OFFSET_IN(DST, spot, w), DST_BYTES);
    return element_at(UPDATES, OFFSET_IN(UPDATES, spot, w), DST_BYTES);
}

/* A spread lane may lie past the slice. */
TF_INLINE index_t lane_at(const call_t *call, index_t w, int lane) {
#if SPREAD
    return w + lane * VECTORS;
#else
    return w + lane;
#endif
}

TF_INLINE bool lane_exists(const call_t *call, index_t w, int lane) {
    return !SPREAD || lane_at(call, w, lane) < SLICE;
}

TF_INLINE packet_t load_slice(const call_t *call, int tensor, spot_t spot, index_t w, int lanes) {
    if (!SPREAD) return load_packet(slice_element(call, tensor, spot, w), DST_BYTES, lanes);
    packet_t packet = empty_packet();
    TF_UNROLL for (int lane = 0; lane < lanes; lane++) {
        const index_t at = lane_exists(call, w, lane) ? lane_at(call, w, lane) : w;
        packet_put(&packet, lane, DST_BYTES,
                   load_bits(slice_element(call, tensor, spot, at), DST_BYTES));
    }
    return packet;
}

TF_INLINE void store_slice(const call_t *call, spot_t key, index_t w, int lanes,
                           const packet_t *packet) {
    if (!SPREAD) store_packet(slice_element(call, IN_DST, key, w), DST_BYTES, lanes, packet);
    TF_UNROLL for (int lane = 0; lane < lanes; lane++) {
        if (SPREAD && lane_exists(call, w, lane))
            store_bits(slice_element(call, IN_DST, key, lane_at(call, w, lane)), DST_BYTES,
                       packet_get(packet, lane, DST_BYTES));
    }
}

#endif
