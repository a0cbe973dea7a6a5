/* The smallest box around some points. A point whose x is NaN is missing. */
typedef struct {
    float left, bottom, right, top;
} acc_t;

static inline void identity(acc_t *box) {
    box->left = box->bottom = INFINITY;
    box->right = box->top = -INFINITY;
}

static inline void fold(acc_t *box, const acc_t *other) {
    box->left = other->left < box->left ? other->left : box->left;
    box->bottom = other->bottom < box->bottom ? other->bottom : box->bottom;
    box->right = other->right > box->right ? other->right : box->right;
    box->top = other->top > box->top ? other->top : box->top;
}

static inline bool map(acc_t *box, float x, float y, int64_t position, const void *params) {
    (void)position, (void)params;
    box->left = box->right = x;
    box->bottom = box->top = y;
    return !isnan(x);
}
