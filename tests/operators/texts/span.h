/* A struct, from a map of two inputs that skips. */
typedef struct {
    int32_t low, high, count;
    uint32_t hash;
} acc_t;

typedef struct {
    int32_t floor, weight;
} params_t;

static inline void identity(acc_t *acc) {
    acc->low = INT32_MAX;
    acc->high = INT32_MIN;
    acc->count = 0;
    acc->hash = 0;
}

static inline void fold(acc_t *acc, const acc_t *other) {
    if (other->low < acc->low) acc->low = other->low;
    if (other->high > acc->high) acc->high = other->high;
    acc->count += other->count;
    acc->hash += other->hash;
}

/* ramp.h has a helper and a constant of the same names. */
enum { FACTOR = 3 };
static inline int32_t scaled(int32_t x) { return FACTOR * x; }

static inline bool map(acc_t *out, float a, int32_t b, int64_t position, const params_t *params) {
    const int32_t x = scaled((int32_t)a) + b;
    out->low = out->high = x;
    out->count = 1;
    out->hash = (uint32_t)(position * x);
    return x >= params->floor;
}
