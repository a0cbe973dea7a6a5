/* Makes the kernels of one fold for one set of types, as a tf_fold_kernels_t called TF_NAME.
 *
 * For each family  TF_FOLD_FILE, TF_FOLD_KIND  the fold's file, and its tf_fold_t
 *                  TF_FOLD_IS_ARG, TF_SCATTERS whether it has positions, and serves a scatter
 *                  TF_GIVES_INTEGERS           whether integer values give exact results
 * For each use     TF_NAME, TF_VAL_NAME, and what else the fold's file needs
 *                  TF_WORD_BITS                where a word is not of a value's size
 *                  TF_VARIANTS(X)              optional: X(name, element, mask, flags) for each
 *                                              tile kernel with its own type or constant flags
 *
 * Those for each use are undefined at the end. */
#include "cpu/kernels/instance.h"

#if TF_VAL_IS_FLOAT && TF_VAL_BITS == 32
#define TF_REAL_NAME f32
#else
#define TF_REAL_NAME f64
#endif
#ifndef TF_WORD_BITS
#define TF_WORD_BITS TF_VAL_BITS
#endif
#if TF_WORD_BITS == 64
#define TF_POS_NAME s64
#else
#define TF_POS_NAME s32
#endif
/* An x86 processor without AVX2 is too rare to pay for in build time and size. */
#if !defined(TF_VARIANTS) || TF_VECTOR_BYTES == 16
#undef TF_VARIANTS
#define TF_VARIANTS(X)
#endif

#include "algebra/element.inc"
#include TF_FOLD_FILE
#include "cpu/kernels/planes.inc"
#include "cpu/kernels/block.inc"
#include "cpu/kernels/tile.inc"
#include "algebra/records.inc"
#include "cpu/kernels/finish.inc"
#if TF_SCATTERS && TF_WORD_BITS >= 32
#include "algebra/settle.inc"
#include "cpu/kernels/settle.inc"
#include "cpu/kernels/bins.inc"
#endif

static const tf_fold_kernels_t TF_NAME = {
    .fold = TF_FOLD_KIND,
    .value = TF_VAL_TYPE,
    .word_bytes = TF_WORD_BYTES,
    .planes = TF_PLANES,
#if TF_COUNTED
    .counted = true,
#endif
    .tiles = TF_OP(tiles),
    .merge = TF_OP(merge_lanes),
    .finish = TF_OP(finish_lanes),
    .to_records = TF_OP(to_records),
#if TF_FOLD_IS_ARG
    .shift_positions = TF_OP(shift_positions),
#endif
#if TF_SCATTERS && TF_WORD_BITS >= 32
    .settle = TF_OP(settle_lanes),

    .fill_bins = TF_OP(fill_bins),
    .bins_read_f32 = TF_WIDENS_F32,

#endif
};

#undef TF_NAME
#undef TF_VAL_NAME
#undef TF_REAL_NAME
#undef TF_POS_NAME
#undef TF_WORD_BITS
#undef TF_VARIANTS
#undef TF_SUM_BITS
#undef TF_COUNTED
#undef TF_COMPENSATED
