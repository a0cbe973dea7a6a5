/* fill: stores BITS, or with COPIES the source's element, at TO_AT(x) for each x.
 *
 * Work  A work-item moves UNROLL vectors, GROUP_SIZE apart.
 */
#include "gpu/kernels/vectors.cl"

KERNEL(fill) {
    OPEN_CALL;
    packet_t packet[UNROLL];
    const index_t first = group_id() * (UNROLL * GROUP_SIZE) + local_id();
    TF_UNROLL for (int i = 0; i < UNROLL; i++) {
        packet[i] = empty_packet();
#if COPIES
        const index_t x = vector_at(call, first + i * GROUP_SIZE).first;
        if (first + i * GROUP_SIZE < VECTORS)
            packet[i] = load_packet(element_at(FROM, FROM_AT(x), BYTES), BYTES, VECTOR);
#else
        TF_UNROLL for (int lane = 0; lane < VECTOR; lane++)
            packet_put(&packet[i], lane, BYTES, BITS);
#endif
    }
    TF_UNROLL for (int i = 0; i < UNROLL; i++) {
        if (first + i * GROUP_SIZE >= VECTORS) continue;
        const vector_t vector = vector_at(call, first + i * GROUP_SIZE);
        __global char *to = element_at(TO, TO_AT(vector.first), BYTES);
        if (!vector.repeated) store_packet(to, BYTES, VECTOR, &packet[i]);
        TF_UNROLL for (int lane = 1; lane < VECTOR; lane++) {
            if (vector.repeated && lane >= vector.repeated)
                store_bits(to + lane * BYTES, BYTES, packet_get(&packet[i], lane, BYTES));
        }
    }
}
