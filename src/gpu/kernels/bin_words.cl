/* An accumulator as 32-bit words in local memory that start at zero, take native atomics, and give
 * the same bits in any order.
 *
 * words_of() gives what an item joins to the first VALUE_WORDS, and collect() reads a bin back.
 * A fold may also set:
 *   HAS_LEAD   each item of a tile first raises its bin's word 0 with lead_of(). After a barrier,
 *              words_of() may depend on that word
 *   HAS_MARKS  a work-item with an item that has_marks() also calls mark_bin() for each
 *   MARKS      the bits of the count's word that with_marks() then takes into account
 *   CARRIES    the words are one number, the lowest first
 *
 * Constants  BINS       words in each plane, less SPARE_BINS
 *            WORDS      planes, the count's included
 *            COUNTS     the number of updates is needed
 *            LAST_WINS  a bin keeps the accumulator of the item with the highest order
 */
#define WORD_OF(bin, plane) ((bin) + (plane) * (BINS + SPARE_BINS))

#if TF_KIND == TF_KIND_EXTREME
#define atomic_join atomic_max
#define warp_join warp_max
#elif TF_KIND == TF_KIND_BITS || TF_KIND == TF_KIND_NARROW_PRODUCT
#define atomic_join atomic_xor
#define warp_join warp_xor
#else
#define atomic_join atomic_add
#define warp_join warp_sum
#endif

#if TF_KIND == TF_KIND_SUM

#include "gpu/kernels/bin_sum.cl"

#elif TF_KIND == TF_KIND_PRODUCT

#include "gpu/kernels/bin_product.cl"

#elif TF_KIND == TF_KIND_NARROW_PRODUCT

/* The sign, and the magnitude with its last bit flipped. That changes at most 33 times before it
 * is saturated or 0. */
#define VALUE_WORDS 1
#define HAS_MARKS 1

TF_INLINE bool has_marks(acc_t acc) { return acc.magnitude != 1; }

TF_INLINE void mark_bin(__local uint *bin, acc_t acc, const options_t *o) {
    for (uint seen = 0;;) {
        const uint guess = seen, next = op_merge((acc_t){seen ^ 1, 0}, acc, o).magnitude ^ 1;
        if (next == seen) return;
        seen = atomic_cmpxchg(WORD_OF(bin, 1), guess, next);
        if (seen == guess) return;
    }
}

TF_INLINE void words_of(uint *word, acc_t acc, uint own_lead, uint lead) { word[0] = acc.negative; }
TF_INLINE acc_t collect(const uint *word, const options_t *o) {
    return (acc_t){word[1] ^ 1, word[0]};
}

#elif TF_KIND == TF_KIND_INTEGER_SUM

#define CARRIES 1

TF_INLINE void words_of(uint *word, acc_t acc, uint own_lead, uint lead) {
    const tf_wide_t sum = op_to_wide(acc);
    TF_UNROLL for (int plane = 0; plane < WORDS - COUNTS; plane++) {
        word[plane] = (uint)(plane < 2 ? sum.low >> 32 * plane : sum.high);
    }
}

TF_INLINE acc_t collect(const uint *word, const options_t *o) {
    const int top = WORDS - COUNTS - 1;
    const ulong low = top > 0 ? (ulong)word[1] << 32 | word[0] : word[0];
    return op_from_wide(tf_wide(low, (ulong)(long)(int)word[top]));
}

#elif LAST_WINS

#define HAS_LEAD 1

TF_INLINE uint lead_of(acc_t acc, uint order) { return order + 1; }
TF_INLINE void words_of(uint *word, acc_t acc, uint own_lead, uint lead) {
    word[1] = (uint)acc.key;
}

TF_INLINE acc_t collect(const uint *word, const options_t *o) {
    const acc_t acc = {(int)word[1]};
    return acc;
}

#elif TF_KIND == TF_KIND_EXTREME

/* The key without its sign. Of a 64-bit key the high half leads, and those that match it compete
 * with their low half. */
#define HAS_LEAD (ACC_BYTES == 8)
#define LOW_SIGN (HAS_LEAD ? 0 : 0x80000000U)

#if HAS_LEAD
TF_INLINE uint lead_of(acc_t acc, uint order) { return (uint)((ulong)acc.key >> 32) ^ 0x80000000U; }
#endif

TF_INLINE void words_of(uint *word, acc_t acc, uint own_lead, uint lead) {
    word[HAS_LEAD] = !HAS_LEAD || lead == own_lead ? (uint)acc.key ^ LOW_SIGN : 0;
}

/* The identity may lie above the key of an untouched bin. */
TF_INLINE acc_t collect(const uint *word, const options_t *o) {
    const acc_t acc = {
        (TF_VAL_SIGNED)((ulong)(word[0] ^ 0x80000000U) << 32 | (word[HAS_LEAD] ^ LOW_SIGN))};
    return op_merge(op_identity(o), acc, o);
}

#else

/* The XOR of booleans. */
TF_INLINE void words_of(uint *word, acc_t acc, uint own_lead, uint lead) {
    word[0] = (uint)acc.bits;
}

TF_INLINE acc_t collect(const uint *word, const options_t *o) {
    const acc_t acc = {(TF_VAL)word[0]};
    return acc;
}

#endif

#ifndef HAS_LEAD
#define HAS_LEAD 0
#endif
#ifndef HAS_MARKS
#define HAS_MARKS 0
#endif
#ifndef CARRIES
#define CARRIES 0
#endif
#ifndef VALUE_WORDS
#define VALUE_WORDS (WORDS - COUNTS)
#endif
#ifndef COUNT_PLANE
#define COUNT_PLANE (WORDS - 1)
#endif
#ifndef COUNT_BITS
#define COUNT_BITS 31
#endif

#if !HAS_LEAD
TF_INLINE uint lead_of(acc_t acc, uint order) { return 0; }
#endif

/* Without COUNTS, a lead still tells whether the bin was reached. */
TF_INLINE uint count_in(const uint *word) {
    return COUNTS ? word[COUNT_PLANE] & ((1U << COUNT_BITS) - 1) : HAS_LEAD ? min(word[0], 1U) : 0;
}

TF_INLINE void join_words(__local uint *bin, const uint *word) {
    uint carry = 0;
    TF_UNROLL for (int plane = HAS_LEAD; plane < VALUE_WORDS; plane++) {
        const uint added = word[plane] + carry, before = atomic_join(WORD_OF(bin, plane), added);
        carry = CARRIES && (added < carry || before + added < added);
    }
}

#if HAS_WARPS
/* Joins the words of the lanes that take part. Each of them gets the result. */
TF_INLINE void join_in_warp(uint *word, bool takes_part) {
    uint carry = 0;
    TF_UNROLL for (int plane = HAS_LEAD; plane < VALUE_WORDS; plane++) {
        const uint mine = takes_part ? word[plane] : 0, joined = warp_join(mine) + carry;
        if (CARRIES && plane < VALUE_WORDS - 1) {
            const uint upper = warp_sum(mine >> 16);
            carry = (upper + ((joined - (upper << 16)) >> 16)) >> 16;
        }
        word[plane] = takes_part ? joined : word[plane];
    }
}
#endif
