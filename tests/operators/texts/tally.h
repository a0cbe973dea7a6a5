/* A struct that ends as one element, so that it serves a scatter too. */
typedef struct {
    uint32_t weighted;
    int32_t peak;
} acc_t;

typedef uint32_t result_t;

typedef struct {
    int32_t floor, weight;
} params_t;

static inline void identity(acc_t *acc) {
    acc->weighted = 0;
    acc->peak = -100;
}

static inline void fold(acc_t *acc, const acc_t *other) {
    acc->weighted += other->weighted;
    if (other->peak > acc->peak) acc->peak = other->peak;
}

static inline bool map(acc_t *out, int32_t x, int64_t position, const params_t *params) {
    if (x < params->floor) return false;
    out->weighted = (uint32_t)(x * (position + 2));
    out->peak = x;
    return true;
}

static inline void finalize(result_t *out, const acc_t *acc, int64_t count,
                            const params_t *params) {
    *out = acc->weighted + (uint32_t)(params->weight * acc->peak) + 1000 * (uint32_t)count;
}
