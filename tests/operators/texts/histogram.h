/* The largest accumulator: an array of 256 bytes. */
#define BINS 64
typedef uint32_t acc_t[BINS];

static inline void identity(acc_t *acc) {
    for (int bin = 0; bin < BINS; bin++) (*acc)[bin] = 0;
}

static inline void fold(acc_t *acc, const acc_t *other) {
    for (int bin = 0; bin < BINS; bin++) (*acc)[bin] += (*other)[bin];
}

static inline bool map(acc_t *out, int32_t x, int64_t position, const void *params) {
    (void)params;
    identity(out);
    (*out)[(7 * x + position) & (BINS - 1)] = (uint32_t)position + 1;
    return true;
}
