/* A map alone, which skips. */
typedef float acc_t;

static inline bool map(acc_t *out, float a, float b, int32_t mask, int64_t position,
                       const void *params) {
    (void)position, (void)params;
    *out = a * b;
    return mask > 0;
}
