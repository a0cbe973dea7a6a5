/* The area of one strip under 4 / (1 + x^2), by the midpoint rule. */
typedef float acc_t;

typedef struct {
    float start, width;
} params_t;

static inline bool map(acc_t *area, int64_t position, const params_t *params) {
    const float x = params->start + ((float)position + 0.5f) * params->width;
    *area = params->width * 4 / (1 + x * x);
    return true;
}
