/* No map, and an identity that is not zero. */
typedef int32_t acc_t;

static inline void identity(acc_t *acc) { *acc = -1; }
static inline void fold(acc_t *acc, const acc_t *other) { *acc += *other + 1; }
