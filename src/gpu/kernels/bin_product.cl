/* The words of an f32 product: a 64-bit sum of binary logarithms in fixed point, whose top bit
 * adds up the signs. The last word marks zeros and infinities above the count, and NaN as both.
 *
 * The integer part has room for 2^18 items. A logarithm is good to 2^-34, so a bin whose product an
 * f32 can hold comes out exactly.
 */
#define HAS_MARKS 1
#define CARRIES 1
#define VALUE_WORDS 2
#define COUNT_BITS 30
#define ZERO_FACTOR (1U << 30)
#define INFINITE_FACTOR (1U << 31)

#define FRACTION_BITS 36
#define LOG_UNIT (1.0 / (1L << FRACTION_BITS))
#define LOG_TERMS 6

TF_INLINE void mark_bin(__local uint *bin, acc_t acc, const options_t *o) {
    const float magnitude = fabs(acc.product);
    atomic_or(WORD_OF(bin, 2),
              (magnitude > 0 ? 0 : ZERO_FACTOR) | (magnitude < INFINITY ? 0 : INFINITE_FACTOR));
}

TF_INLINE bool has_marks(acc_t acc) {
    return !(fabs(acc.product) > 0 && fabs(acc.product) < INFINITY);
}

/* By the series of atanh, on a mantissa within a factor of sqrt(2) of 1. */
TF_INLINE long fixed_log2(double x) {
    const long exponent = (as_long(x) - 0x3fe6a09e00000000L) >> 52;
    const double mantissa = as_double(as_long(x) - (exponent << 52));
    double inverse = tf_ratio_f32(1, (float)(mantissa + 1));
    inverse = fma(fma(-inverse, mantissa + 1, 1.0), inverse, inverse);
    const double s = (mantissa - 1) * inverse, rounder = 0x1.8p52 * LOG_UNIT;
    double series = 0;
    TF_UNROLL for (int term = LOG_TERMS - 1; term >= 0; term--) {
        series = series * (s * s) + 2 * M_LOG2E / (2 * term + 1);
    }
    return as_long(fma(s, series, rounder)) - as_long(rounder) + exponent * (1L << FRACTION_BITS);
}

TF_INLINE void words_of(uint *word, acc_t acc, uint own_lead, uint lead) {
    const ulong log = fixed_log2(has_marks(acc) ? 1 : fabs(acc.product));
    word[0] = (uint)log;
    word[1] = (uint)(log >> 32) + (as_uint(acc.product) & 0x80000000U);
}

TF_INLINE acc_t collect(const uint *word, const options_t *o) {
    const ulong total = (ulong)word[1] << 32 | word[0];
    const long log = (long)(total << 1) >> 1, below = -log & ((1L << FRACTION_BITS) - 1);
    const int exponent = clamp((int)((log + below) >> FRACTION_BITS), -1000, 1000);
    const double exact =
        tf_exp_negative_f64(below * (-M_LN2 * LOG_UNIT)) * as_double((exponent + 1023L) << 52);
    const float magnitude = (float)exact;
    const acc_t acc = {total == (ulong)log ? magnitude : -magnitude};
    return acc;
}

#define MARKS (ZERO_FACTOR | INFINITE_FACTOR)

TF_INLINE acc_t with_marks(acc_t acc, uint marks) {
    const float magnitude = marks == MARKS ? NAN : marks == ZERO_FACTOR ? 0 : INFINITY;
    acc.product = signbit(acc.product) ? -magnitude : magnitude;
    return acc;
}
