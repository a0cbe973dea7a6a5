/**
 * Users' own operators, several reductions in one pass, and partial results.
 *
 * An operator is one text that is both C11 and OpenCL C. It has the fixed-width integer types and
 * type-generic math, includes nothing, and defines what its description says of these:
 *
 *     typedef ... acc_t;      a scalar, struct or array; for a map alone, the type of its values
 *     typedef ... result_t;
 *     typedef ... params_t;
 *     static inline void identity(acc_t *acc);
 *     static inline void fold(acc_t *acc, const acc_t *other);   associative and commutative
 *     static inline bool map(acc_t *out, INPUTS..., int64_t position, const params_t *params);
 *     static inline void finalize(result_t *out, const acc_t *acc, int64_t count,
 *                                 const params_t *params);
 *
 * `map` takes one argument for each input, and returns false to contribute nothing. Without it, the
 * one input is the accumulator. `position` is row-major within the reduced axes, and `count` is the
 * number of positions. In a scatter they are the update's coordinate, and the number of updates
 * with the old value if that takes part.
 * Without parameters, `params` is a `const void *`.
 *
 * The CMake function tfold_add_operator() compiles such a file and fills the description.
 */
#ifndef TFOLD_OPERATOR_H
#define TFOLD_OPERATOR_H

#include "tfold/tfold.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Of an accumulator, a result and a block of parameters. */
#define TFOLD_MAX_OPERATOR_BYTES 256

typedef struct tfold_operator tfold_operator_t;

/** The CPU engine's block loops for one instruction set: see tfold_operator_blocks.h. */
typedef struct tfold_operator_blocks tfold_operator_blocks_t;

/** x86-64, x86-64-v3 and x86-64-v4. Other processors use the first. */
#define TFOLD_ISA_LEVELS 3

/** A type as the host's compiler lays it out. A device that differs refuses the operator. */
typedef struct {
    size_t size, alignment;
} tfold_type_layout_t;

typedef struct {
    /** For messages: up to 63 letters, digits, '_', '-' and '.'. */
    const char *name;
    /** For OpenCL engines, or NULL. */
    const char *source;
    /** For the CPU engine, or all NULL. A NULL level takes the one below it. */
    const tfold_operator_blocks_t *blocks[TFOLD_ISA_LEVELS];

    int input_count;
    /** What `map` takes: f32, f64 or an integer type. Tensors are converted as by a C cast, except
     *  that an integer input takes no float tensor. */
    tfold_data_type_t input_types[TFOLD_MAX_INPUTS];
    int has_map;
    /** Zero for a map alone, which a built-in fold follows. `value_type` is then its acc_t: f32,
     * f64, or an integer type of 32 or 64 bits. */
    int has_fold;
    tfold_data_type_t value_type;
    /** `result` has size 0 without a finalize, and `params` without parameters. */
    tfold_type_layout_t acc, result, params;
} tfold_operator_desc_t;

/** Copies the description and its texts. The block loops must stay loaded while the operator, or
 *  anything made with it, is in use. */
TFOLD_API tfold_status_t tfold_operator_create(tfold_operator_t **op,
                                               const tfold_operator_desc_t *desc);
TFOLD_API void tfold_operator_destroy(tfold_operator_t *op);

/** One of the reductions of a pass. */
typedef struct {
    /** Ignored where `op` has a fold. */
    tfold_alg_t alg;
    /** NULL folds the first input as it is. */
    tfold_operator_t *op;
    /** An own fold stores the bytes of its result_t, or else of its acc_t. If that is more than one
     *  element, `dst` has one more axis, last and dense, that holds it. */
    const tfold_memory_desc_t *dst;
    double p, eps;
} tfold_reduction_part_t;

/** Plans up to TFOLD_MAX_PARTS reductions over the same axes, in one pass over the inputs. These
 * have one rank and broadcast against each other and against `range`, which gives only extents and
 * may be NULL if there is an input. The arguments are TFOLD_ARG_INPUT(i), TFOLD_ARG_PART_DST(i)
 * and, for an operator with parameters, TFOLD_ARG_PARAMS(i). */
TFOLD_API tfold_status_t tfold_fused_reduction_primitive_desc_create(
    tfold_primitive_desc_t **pd, tfold_engine_t *engine, int input_count,
    const tfold_memory_desc_t *const *inputs, const tfold_memory_desc_t *range, int part_count,
    const tfold_reduction_part_t *parts, const tfold_primitive_attr_t *attr);

/** Makes a scatter use the operator, which has a fold and one input, in place of its algorithm. The
 *  result is one element of the destination. The old value is an accumulator, or with a finalize an
 *  input at position -1. NULL withdraws it. */
TFOLD_API tfold_status_t tfold_primitive_attr_set_operator(tfold_primitive_attr_t *attr,
                                                           tfold_operator_t *op);
/** Makes each reduction fold into what its destination holds. All must be own folds without a
 *  finalize; for a built-in sum there is tfold_primitive_attr_append_sum(). */
TFOLD_API tfold_status_t tfold_primitive_attr_set_accumulate(tfold_primitive_attr_t *attr,
                                                             int accumulate);
/** The work-group size of a reduction's first launch or a scatter's gather, lowered only where the
 *  device cannot hold it. 0 lets the planner choose. The CPU engine has no groups. */
TFOLD_API tfold_status_t tfold_primitive_attr_set_group_size(tfold_primitive_attr_t *attr,
                                                             int size);

/* ---- Partial results ---- */

/** A partial result is one record for each output, in row-major order. Records hold no pointers and
 *  pass between engines and machines, but only within one version of tfold: they are no format for
 *  storage, and another version's are refused. */
#define TFOLD_PARTIAL_RECORD_BYTES 56

/** Makes a reduction with one built-in fold write records to TFOLD_ARG_PARTIAL, and nothing to its
 *  outputs. Its source is the piece that starts at `origin` of a tensor of the extents `whole`,
 * which positions then refer to. Both are NULL, with `ndims` 0, where positions do not matter. */
TFOLD_API tfold_status_t tfold_primitive_attr_set_partial(tfold_primitive_attr_t *attr, int ndims,
                                                          const tfold_dim_t *whole,
                                                          const tfold_dim_t *origin);
/** Merges `size` bytes of records on the host, in any order. `pd` is any piece's. */
TFOLD_API tfold_status_t tfold_partial_merge(const tfold_primitive_desc_t *pd, size_t size,
                                             void *into, const void *from);
/** Writes the outputs that `pd` describes to host memory. `second` is for the optional output. */
TFOLD_API tfold_status_t tfold_partial_finalize(const tfold_primitive_desc_t *pd, size_t size,
                                                const void *records, void *dst, void *second);

#ifdef __cplusplus
}
#endif

#endif
