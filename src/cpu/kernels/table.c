/* One instruction set's kernels. */
#include "cpu/kernels/prelude.h"

static const tf_fold_kernels_t *const *const families[] = {
    TF_ISA(tf_float_sums), TF_ISA(tf_products),   TF_ISA(tf_integer_sums),
    TF_ISA(tf_extremes),   TF_ISA(tf_bitwise),    TF_ISA(tf_args),
    TF_ISA(tf_norms),      TF_ISA(tf_statistics), NULL};

const tf_isa_t TF_ISA(tf_isa) = {.families = families,
                                 .convert = TF_ISA(tf_convert),
                                 .post_op = TF_ISA(tf_post_op),
                                 .copy_pieces = TF_ISA(tf_copy_pieces),
                                 .stream = TF_ISA(tf_stream),
                                 .fill = TF_ISA(tf_fill),
                                 .copy_marked = TF_ISA(tf_copy_marked),
                                 .copy_unmarked = TF_ISA(tf_copy_unmarked),
                                 .repeat = TF_ISA(tf_repeat),
                                 .place = TF_ISA(tf_place),

                                 .transpose = TF_ISA(tf_transpose),
                                 .decode_keys = TF_ISA(tf_decode_keys),
                                 .rank_records = TF_ISA(tf_rank_records),
                                 .order_records = TF_ISA(tf_order_records),
                                 .split_records = TF_ISA(tf_split_records)};
