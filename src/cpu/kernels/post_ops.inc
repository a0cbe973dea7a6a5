/* One post-op over a tile of TF_REAL_NAME. */

TF_INLINE void TF_R(apply)(TF_REAL *x, const TF_REAL *y, int64_t count, tf_post_op_t op,
                           tf_post_kind_t kind, int function) {
    TF_EACH_LANE for (int64_t l = 0; l < count; l++) {
        x[l] = kind == TF_POST_SUM      ? x[l] + op.alpha * y[l]
               : kind == TF_POST_BINARY ? TF_R(tf_binary)(function, x[l], y[l])
                                        : TF_R(tf_eltwise)(function, x[l], op.alpha, op.beta);
    }
}

/* The functions that vectorise get a loop of their own. */
static void TF_R(post_op)(TF_REAL *x, const TF_REAL *y, int64_t count, tf_post_op_t op) {
#define CASE(kind, function)                                                                       \
    case function: TF_R(apply)(x, y, count, op, kind, function); break
    if (op.kind == TF_POST_SUM) {
        TF_R(apply)(x, y, count, op, TF_POST_SUM, 0);
    } else if (op.kind == TF_POST_BINARY) {
        switch (op.function) {
            CASE(TF_POST_BINARY, TFOLD_BINARY_ADD);
            CASE(TF_POST_BINARY, TFOLD_BINARY_SUB);
            CASE(TF_POST_BINARY, TFOLD_BINARY_MUL);
            CASE(TF_POST_BINARY, TFOLD_BINARY_DIV);
            CASE(TF_POST_BINARY, TFOLD_BINARY_MIN);
            CASE(TF_POST_BINARY, TFOLD_BINARY_MAX);
        default: TF_R(apply)(x, y, count, op, TF_POST_BINARY, op.function);
        }
    } else {
        switch (op.function) {
            CASE(TF_POST_ELTWISE, TFOLD_ELTWISE_RELU);
            CASE(TF_POST_ELTWISE, TFOLD_ELTWISE_LINEAR);
            CASE(TF_POST_ELTWISE, TFOLD_ELTWISE_CLIP);
            CASE(TF_POST_ELTWISE, TFOLD_ELTWISE_ROUND);
            CASE(TF_POST_ELTWISE, TFOLD_ELTWISE_ABS);
            CASE(TF_POST_ELTWISE, TFOLD_ELTWISE_SQRT);
            CASE(TF_POST_ELTWISE, TFOLD_ELTWISE_SQUARE);
            CASE(TF_POST_ELTWISE, TFOLD_ELTWISE_HARDSWISH);
            CASE(TF_POST_ELTWISE, TFOLD_ELTWISE_HARDSIGMOID);
        default: TF_R(apply)(x, y, count, op, TF_POST_ELTWISE, op.function);
        }
    }
#undef CASE
}
