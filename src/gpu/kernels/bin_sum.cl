/* The words of a float sum: fixed point, in units that the bin's largest exponent sets.
 *
 * Each digit of an item is at most 2^17 in magnitude, so 2^13 items cannot overflow a word, and
 * with two digits they are off by no more than 2^-22 of the largest. Word 0 holds that exponent,
 * where the top of a float has it, above the count. Items that are not finite mark their sign, NaN
 * both, after which the digits mean nothing.
 */
#define HAS_LEAD 1
#define HAS_MARKS 1
#define VALUE_WORDS WORDS
#define COUNT_PLANE 0
#define COUNT_BITS 14
#define FIRST_DIGIT_BITS 16
#define DIGIT_RANGE 0x1p18F
#define PLUS_INFINITY (1U << COUNT_BITS)
#define MINUS_INFINITY (2U << COUNT_BITS)

#define LOW_BITS (TF_REAL_BITS - 32)
#define LEAST_EXPONENT (1U << (TF_MANTISSA - LOW_BITS))
#define EXPONENT (0x80000000U - LEAST_EXPONENT)

TF_INLINE TF_REAL with_top_word(uint word) {
    return TF_R(tf_from_bits)((TF_REAL_UNSIGNED)word << LOW_BITS);
}

TF_INLINE uint lead_of(acc_t acc, uint order) {
    return max((uint)(TF_R(tf_bits)(acc.sum) >> LOW_BITS) & EXPONENT, LEAST_EXPONENT);
}

TF_INLINE bool has_marks(acc_t acc) { return !TF_R(tf_is_finite)(acc.sum); }

TF_INLINE void mark_bin(__local uint *bin, acc_t acc, const options_t *o) {
    atomic_or(bin, (acc.sum < INFINITY ? 0 : PLUS_INFINITY) |
                       (acc.sum > -INFINITY ? 0 : MINUS_INFINITY));
}

TF_INLINE void words_of(uint *word, acc_t acc, uint own_lead, uint lead) {
    /* In two steps, since the whole factor may lie outside the normal range. */
    TF_REAL rest = acc.sum * with_top_word(~lead & EXPONENT);
    TF_REAL factor = 1 << (FIRST_DIGIT_BITS - 1);
    TF_UNROLL for (int plane = 1; plane < WORDS; plane++) {
        /* Adding 1.5 * 2^mantissa leaves the nearest integer in the low bits. */
        const TF_REAL rounder = (TF_REAL)1.5F * TF_R(tf_power_of_two)(TF_BIAS + TF_MANTISSA);
        const TF_REAL shifted = rest * factor + rounder;
        word[plane] = (uint)(TF_R(tf_bits)(shifted) - TF_R(tf_bits)(rounder));
        rest = rest * factor - (shifted - rounder);
        factor = DIGIT_RANGE;
    }
}

TF_INLINE acc_t collect(const uint *word, const options_t *o) {
    acc_t acc = {(TF_REAL)(int)word[WORDS - 1]};
    TF_UNROLL for (int plane = WORDS - 2; plane > 0; plane--) {
        acc.sum = acc.sum * (1 / DIGIT_RANGE) + (TF_REAL)(int)word[plane];
    }
    acc.sum = acc.sum * (1.0F / (1 << FIRST_DIGIT_BITS)) * with_top_word(word[0] & EXPONENT);
    return acc;
}

#define MARKS (PLUS_INFINITY | MINUS_INFINITY)

TF_INLINE acc_t with_marks(acc_t acc, uint marks) {
    acc.sum = marks == MARKS ? NAN : marks == PLUS_INFINITY ? INFINITY : -INFINITY;
    return acc;
}
