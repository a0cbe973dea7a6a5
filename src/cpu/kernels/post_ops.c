/* Post-ops over a tile of results. */
#include "cpu/kernels/prelude.h"

#define TF_REAL_NAME f32
#include "cpu/kernels/post_ops.inc"
#undef TF_REAL_NAME
#define TF_REAL_NAME f64
#include "cpu/kernels/post_ops.inc"

void TF_ISA(tf_post_op)(void *values, const void *operand, tfold_data_type_t real, int64_t count,
                        const tf_post_op_t *post_op) {
    if (real == TFOLD_F32)
        post_op_f32(values, operand, count, *post_op);
    else
        post_op_f64(values, operand, count, *post_op);
}
