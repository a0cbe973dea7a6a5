/* A map alone: a built-in fold follows it. */
typedef float acc_t;

static inline bool map(acc_t *out, float prediction, float target, int64_t position,
                       const void *params) {
    (void)position, (void)params;
    *out = (prediction - target) * (prediction - target);
    return true;
}
