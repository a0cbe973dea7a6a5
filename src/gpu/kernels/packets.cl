/* Loads and stores of raw elements, singly or in packets of up to 16 bytes. `bytes`, the size of an
 * element, and `count` are constants at every call. Alignment picks only the way of loading. */
#ifndef TF_KERNELS_PACKETS_CL
#define TF_KERNELS_PACKETS_CL

#include "gpu/kernels/portability.cl"

/* Whether the results fit the cache, so that the source should leave them there. */
#ifndef STREAMS
#define STREAMS 0
#endif

typedef struct {
    uint word[4];
} packet_t;

TF_INLINE __global char *element_at(__global char *base, index_t offset, int bytes) {
    return base + (long)(offset_t)offset * bytes;
}

TF_INLINE ulong load_bits(const __global char *at, int bytes) {
    return bytes == 8   ? *(const __global ulong *)at
           : bytes == 4 ? *(const __global uint *)at
           : bytes == 2 ? *(const __global ushort *)at
                        : *(const __global uchar *)at;
}

TF_INLINE void store_bits(__global char *at, int bytes, ulong bits) {
    if (bytes == 8) *(__global ulong *)at = bits;
    if (bytes == 4) *(__global uint *)at = (uint)bits;
    if (bytes == 2) *(__global ushort *)at = (ushort)bits;
    if (bytes == 1) *(__global uchar *)at = (uchar)bits;
}

TF_INLINE ulong load_element(__global char *base, index_t offset, int bytes) {
    return load_bits(element_at(base, offset, bytes), bytes);
}

TF_INLINE void store_element(__global char *base, index_t offset, int bytes, ulong bits) {
    store_bits(element_at(base, offset, bytes), bytes, bits);
}

TF_INLINE packet_t empty_packet(void) {
    const packet_t packet = {{0, 0, 0, 0}};
    return packet;
}

TF_INLINE ulong words_get(const uint *word, int i, int bytes) {
    if (bytes == 8) return (ulong)word[2 * i + 1] << 32 | word[2 * i];
    return word[i * bytes / 4] >> (i * bytes % 4 * 8) & 0xffffffffU >> (32 - 8 * bytes);
}

/* Element i must still be zero. */
TF_INLINE void words_put(uint *word, int i, int bytes, ulong bits) {
    if (bytes == 8) {
        word[2 * i] = (uint)bits;
        word[2 * i + 1] = (uint)(bits >> 32);
    } else {
        const uint element = (uint)bits & 0xffffffffU >> (32 - 8 * bytes);
        word[i * bytes / 4] |= element << (i * bytes % 4 * 8);
    }
}

TF_INLINE ulong packet_get(const packet_t *packet, int i, int bytes) {
    return words_get(packet->word, i, bytes);
}

TF_INLINE void packet_put(packet_t *packet, int i, int bytes, ulong bits) {
    words_put(packet->word, i, bytes, bits);
}

/* Sets the first `count` elements to zero. */
TF_INLINE void clear_leading(packet_t *packet, uint count, int bytes) {
    TF_UNROLL for (int i = 0; i < 4; i++) {
        const int bits = clamp((int)count * 8 * bytes - 32 * i, 0, 32);
        packet->word[i] &= (uint)(~0UL << bits);
    }
}

/* Each non-zero byte as 1. */
TF_INLINE packet_t as_booleans(packet_t packet) {
    TF_UNROLL for (int i = 0; i < 4; i++) {
        packet.word[i] =
            (packet.word[i] | ((packet.word[i] & 0x7f7f7f7fU) + 0x7f7f7f7fU)) >> 7 & 0x01010101U;
    }
    return packet;
}

TF_INLINE bool is_aligned(const __global char *at, int size) {
    return ((size_t)at & (size_t)(size - 1)) == 0;
}

TF_INLINE packet_t load_aligned(const __global char *at, int bytes, int count) {
    packet_t packet = empty_packet();
    if (bytes * count == 16) {
        const uint4 words =
            STREAMS ? load_once((const __global uint4 *)at) : *(const __global uint4 *)at;
        packet = (packet_t){{words.x, words.y, words.z, words.w}};
    } else {
        packet_put(&packet, 0, bytes * count, load_bits(at, bytes * count));
    }
    return packet;
}

/* Reads only the elements whose bit of `valid` is set. */
TF_INLINE packet_t load_some(const __global char *at, int bytes, int count, uint valid) {
    packet_t packet = empty_packet();
    TF_UNROLL for (int i = 0; i < count; i++) {
        packet_put(&packet, i, bytes, valid >> i & 1U ? load_bits(at + i * bytes, bytes) : 0);
    }
    return packet;
}

#define MAX_PACKETS 16

#if TF_PTX
/* Reads packets of `words` words from any byte address, by the aligned words that they touch. */
TF_INLINE void load_straddling(packet_t *packet, int packets, uint wanted, __global char *base,
                               const index_t *offset, int bytes, int words) {
    uint whole[MAX_PACKETS][5];
    TF_UNROLL for (int i = 0; i < packets * 5; i++) whole[i / 5][i % 5] = 0;
    if (packets == 1 || together(base)) {
        TF_UNROLL for (int i = 0; i < packets; i++) {
            const __global char *at = element_at(base, offset[i], bytes);
            const uint past = (uint)(size_t)at & 3U;
            TF_UNROLL for (int w = 0; w <= words; w++) {
                if (wanted >> i & 1U && (w < words || past))
                    whole[i][w] = ((const __global uint *)(at - past))[w];
            }
        }
    }
    TF_UNROLL for (int i = 0; i < packets; i++) {
        const uint bits = 8 * ((uint)(size_t)base + (uint)offset[i] * bytes);
        TF_UNROLL for (int w = 0; w < 4; w++) {
            packet[i].word[w] = w < words ? funnel_shift(whole[i][w], whole[i][w + 1], bits) : 0;
        }
    }
}
#endif

/* Reads the packets whose bit of `wanted` is set; the others are zero. The test of alignment stands
 * outside the loops, so that all the loads are in flight together. */
TF_INLINE void load_packets(packet_t *packet, int packets, uint wanted, __global char *base,
                            const index_t *offset, int bytes, int count, bool aligned) {
    if (aligned || count == 1) {
        TF_UNROLL for (int i = 0; i < packets; i++) {
            packet[i] = empty_packet();
            if (wanted >> i & 1U)
                packet[i] = load_aligned(element_at(base, offset[i], bytes), bytes, count);
        }
#if TF_PTX
    } else if (bytes < 4 && bytes * count >= 4) {
        load_straddling(packet, packets, wanted, base, offset, bytes, bytes * count / 4);
#endif
    } else {
        TF_UNROLL for (int i = 0; i < packets; i++) {
            packet[i] = empty_packet();
            if (wanted >> i & 1U)
                packet[i] = load_some(element_at(base, offset[i], bytes), bytes, count, ~0U);
        }
    }
}

TF_INLINE packet_t load_packet(__global char *at, int bytes, int count) {
    const index_t offset = 0;
    packet_t packet;
    load_packets(&packet, 1, 1, at, &offset, bytes, count, is_aligned(at, bytes * count));
    return packet;
}

TF_INLINE void store_aligned(__global char *at, int bytes, int count, const packet_t *packet) {
    if (bytes * count == 16)
        *(__global uint4 *)at =
            (uint4)(packet->word[0], packet->word[1], packet->word[2], packet->word[3]);
    else
        store_bits(at, bytes * count, packet_get(packet, 0, bytes * count));
}

TF_INLINE void store_packet(__global char *at, int bytes, int count, const packet_t *packet) {
    if (count > 1 && !is_aligned(at, bytes * count)) {
        TF_UNROLL for (int i = 0; i < count; i++) {
            store_bits(at + i * bytes, bytes, packet_get(packet, i, bytes));
        }
    } else {
        store_aligned(at, bytes, count, packet);
    }
}

/* Stores `count` neighbouring elements, in as few packets as they fill. */
TF_INLINE void store_neighbours(__global char *at, int bytes, int count, const ulong *bits) {
    const int each = bytes * count > 16 ? 16 / bytes : count;
    TF_UNROLL for (int first = 0; first < count; first += each) {
        packet_t packet = empty_packet();
        TF_UNROLL for (int i = 0; i < each; i++) packet_put(&packet, i, bytes, bits[first + i]);
        store_packet(at + first * bytes, bytes, each, &packet);
    }
}

#endif
