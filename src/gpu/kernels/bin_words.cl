/* An accumulator as 32-bit words in local memory that start at zero, take native atomics, and give
 * the same bits in any order.
 *
 * Where HAS_LEAD is set, each item of a tile first raises its bin's word 0 with lead_of(); after a
 * barrier, deposit() may depend on that word. collect() reads a bin back.
 *
 * Constants  BINS    words in each plane
 *            WORDS   planes, the count's included
 *            COUNTS  the number of updates is needed
 */
#define WORD_OF(bin, plane) ((bin) + (plane)*BINS)

#if TF_KIND == TF_KIND_SUM

/* Fixed point, in units that the bin's largest exponent sets. Each digit of an item is at most 2^17
 * in magnitude, so 2^13 items cannot overflow a word, and with two digits they are off by no more
 * than 2^-22 of the largest. Word 0 holds that exponent above the count. If an item is not finite,
 * words 1 and 2 count the positive and negative ones instead, NaN being both. */
#define HAS_LEAD 1
#define COUNT_BITS 14
#define FIRST_DIGIT_BITS 16
#define DIGIT_RANGE 0x1p18F
#define NOT_FINITE (2 * TF_BIAS + 1)

TF_INLINE uint lead_of(acc_t acc) {
    /* fabs() may leave the sign of a NaN. */
    const uint exponent = (uint)(TF_R(tf_bits)(acc.sum) >> TF_MANTISSA) & NOT_FINITE;
    return max(exponent, 1U) << COUNT_BITS;
}

/* 2^exponent as two factors, since it may lie outside the normal range. */
TF_INLINE TF_REAL times_power_of_two(TF_REAL x, int exponent) {
    const int part = exponent >> 1;
    return x * TF_R(tf_power_of_two)(TF_BIAS + part) *
           TF_R(tf_power_of_two)(TF_BIAS + exponent - part);
}

TF_INLINE void deposit(__local uint *bin, acc_t acc, uint count) {
    const int exponent = (int)((COUNTS ? atomic_add(bin, count) : *bin) >> COUNT_BITS);
    if (exponent == NOT_FINITE) {
        if (!(acc.sum < INFINITY)) atomic_inc(WORD_OF(bin, 1));
        if (!(acc.sum > -INFINITY)) atomic_inc(WORD_OF(bin, 2));
        return;
    }
    TF_REAL rest = times_power_of_two(acc.sum, FIRST_DIGIT_BITS + TF_BIAS - exponent);
    TF_UNROLL for (int plane = 1; plane < WORDS; plane++) {
        /* Adding 1.5 * 2^mantissa leaves the nearest integer in the low bits. */
        const TF_REAL rounder = (TF_REAL)1.5F * TF_R(tf_power_of_two)(TF_BIAS + TF_MANTISSA);
        const TF_REAL shifted = rest + rounder;
        atomic_add(WORD_OF(bin, plane), (uint)(TF_R(tf_bits)(shifted) - TF_R(tf_bits)(rounder)));
        rest = (rest - (shifted - rounder)) * DIGIT_RANGE;
    }
}

TF_INLINE acc_t collect(const uint *word, uint *count) {
    const int exponent = (int)(word[0] >> COUNT_BITS);
    *count = COUNTS ? word[0] & ((1U << COUNT_BITS) - 1) : word[0] != 0;
    acc_t acc = {0};
    TF_UNROLL for (int plane = WORDS - 1; plane > 0; plane--) {
        acc.sum = acc.sum * (1 / DIGIT_RANGE) + (TF_REAL)(int)word[plane];
    }
    acc.sum = times_power_of_two(acc.sum, exponent - TF_BIAS - FIRST_DIGIT_BITS);
    if (exponent == NOT_FINITE) acc.sum = word[1] && word[2] ? NAN : word[1] ? INFINITY : -INFINITY;
    return acc;
}

#else

#define VALUE_WORDS (WORDS - COUNTS)

#if TF_KIND == TF_KIND_INTEGER_SUM

/* Digits of 16 bits, the top one signed, so 2^15 items cannot overflow a word. */
#define HAS_LEAD 0

TF_INLINE void deposit_value(__local uint *bin, acc_t acc) {
    const tf_wide_t sum = op_to_wide(acc);
    TF_UNROLL for (int plane = 0; plane < VALUE_WORDS; plane++) {
        const uint digits = (uint)(sum.low >> 16 * plane) | (plane == 3 ? (uint)sum.high << 16 : 0);
        const uint digit = plane < VALUE_WORDS - 1 ? digits & 0xffffU : digits;
        if (digit) atomic_add(WORD_OF(bin, plane), digit);
    }
}

TF_INLINE acc_t collect_value(const uint *word) {
    tf_wide_t sum = tf_wide_signed((int)word[VALUE_WORDS - 1]);
    TF_UNROLL for (int plane = VALUE_WORDS - 2; plane >= 0; plane--) {
        sum = tf_wide_add(tf_wide(sum.low << 16, sum.high << 16 | sum.low >> 48),
                          tf_wide(word[plane], 0));
    }
    return op_from_wide(sum);
}

#elif TF_KIND == TF_KIND_EXTREME

/* The key without its sign; of a 64-bit key the high half leads, and those that match it compete
 * with their low half. */
#define HAS_LEAD (ACC_BYTES == 8)

TF_INLINE uint lead_of(acc_t acc) { return (uint)(acc.key >> (8 * ACC_BYTES - 32)) ^ 0x80000000U; }

TF_INLINE void deposit_value(__local uint *bin, acc_t acc) {
    if (!HAS_LEAD)
        atomic_max(bin, lead_of(acc));
    else if (*bin == lead_of(acc))
        atomic_max(WORD_OF(bin, 1), (uint)acc.key);
}

TF_INLINE acc_t collect_value(const uint *word) {
    const uint high = word[0] ^ 0x80000000U;
    const acc_t acc = {
        (TF_VAL_SIGNED)(HAS_LEAD ? (ulong)high << 32 | word[VALUE_WORDS - 1] : high)};
    return acc;
}

#else

/* The XOR of booleans. */
#define HAS_LEAD 0

TF_INLINE void deposit_value(__local uint *bin, acc_t acc) { atomic_xor(bin, (uint)acc.bits); }

TF_INLINE acc_t collect_value(const uint *word) {
    const acc_t acc = {(TF_VAL)word[0]};
    return acc;
}

#endif

TF_INLINE void deposit(__local uint *bin, acc_t acc, uint count) {
    deposit_value(bin, acc);
    if (COUNTS) atomic_add(WORD_OF(bin, WORDS - 1), count);
}

TF_INLINE acc_t collect(const uint *word, uint *count) {
    *count = COUNTS ? word[WORDS - 1] : 0;
    return collect_value(word);
}

#endif
