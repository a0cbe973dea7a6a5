typedef float acc_t;

static inline void identity(acc_t *acc) { *acc = 0; }
static inline void fold(acc_t *acc, const acc_t *other) { *acc += *other; }
