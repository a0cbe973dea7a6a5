/* Four inputs of four types, a struct with padding, and a result of another type. */
typedef struct {
    int8_t met_floor;
    int64_t sum;
} acc_t;

typedef int64_t result_t[2];

typedef struct {
    int32_t floor, weight;
} params_t;

static inline void identity(acc_t *acc) {
    acc->met_floor = 0;
    acc->sum = 0;
}

static inline void fold(acc_t *acc, const acc_t *other) {
    if (other->met_floor) acc->met_floor = 1;
    acc->sum += other->sum;
}

static inline bool map(acc_t *out, float a, int8_t b, int64_t c, int16_t d, int64_t position,
                       const params_t *params) {
    out->met_floor = (int8_t)(d == params->floor);
    out->sum = (int64_t)a * b + c * position + d;
    return true;
}

static inline void finalize(result_t *out, const acc_t *acc, int64_t count,
                            const params_t *params) {
    (*out)[0] = acc->sum * params->weight;
    (*out)[1] = 2 * count + acc->met_floor;
}
