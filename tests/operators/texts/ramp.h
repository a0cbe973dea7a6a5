/* No input: a hash of the positions, but for each third. */
typedef uint32_t acc_t;

typedef struct {
    int32_t floor, weight;
} params_t;

enum { FACTOR = 40503 };
static inline uint32_t scaled(int64_t position) { return (uint32_t)(FACTOR * position); }

static inline void identity(acc_t *acc) { *acc = 0; }
static inline void fold(acc_t *acc, const acc_t *other) { *acc ^= *other; }

static inline bool map(acc_t *out, int64_t position, const params_t *params) {
    *out = scaled(position + params->weight);
    return position % 3 != 2;
}
