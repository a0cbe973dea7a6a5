/* The core of benchdnn-lite: describe a problem, draw one at random, check it on an engine. */
#ifndef BENCHDNN_H
#define BENCHDNN_H

#include <stdbool.h>

#include "tfold/tfold.h"

enum { BD_WORD_SIZE = 48, BD_NAME_SIZE = 256, BD_TEXT_SIZE = 4096 };

/** A string that is cut off when it is full. Zero it to make it empty. */
typedef struct {
    size_t length;
    char chars[BD_TEXT_SIZE];
} bd_text_t;

typedef struct {
    int ndims;
    tfold_dim_t dims[TFOLD_MAX_NDIMS];
} bd_shape_t;

typedef struct {
    bd_shape_t shape;
    char tag[BD_WORD_SIZE];
    /** In elements. Unless there are none, they take the place of the tag. */
    bd_shape_t strides;
    /** Borrowed: a .npy file that holds the data, or NULL to generate it. */
    const char *file;
} bd_operand_t;

typedef enum { BD_POST_OP_SUM, BD_POST_OP_ELTWISE, BD_POST_OP_BINARY } bd_post_op_kind_t;

typedef struct {
    bd_post_op_kind_t kind;
    tfold_eltwise_t eltwise;
    /** `alpha` is also the scale of a sum. */
    float alpha, beta;
    tfold_binary_t binary;
    /** A binary post-op's second input varies along the axes whose bits are set in `mask`. */
    tfold_data_type_t type;
    unsigned mask;
    char tag[BD_WORD_SIZE];
} bd_post_op_t;

typedef struct {
    int count;
    bd_post_op_t ops[TFOLD_MAX_POST_OPS];
} bd_post_ops_t;

typedef enum { BD_DATA_EXACT, BD_DATA_RANDOM, BD_DATA_SPECIAL } bd_data_t;

typedef enum {
    BD_INDICES_UNIFORM,
    BD_INDICES_SORTED,
    BD_INDICES_SAME,
    BD_INDICES_UNIQUE,
    BD_INDICES_ZIPF,
    BD_INDICES_WILD,
} bd_indices_t;

/** AUTO is the user's scratchpad in a check, which can poison it, and the library's otherwise. */
typedef enum { BD_SCRATCHPAD_AUTO, BD_SCRATCHPAD_LIBRARY, BD_SCRATCHPAD_USER } bd_scratchpad_t;

enum { BD_OUTPUT_VALUE = 1, BD_OUTPUT_MEAN = 2, BD_OUTPUT_COUNT = 4, BD_OUTPUT_WINNER = 8 };

/** Plain data: start from bd_default_problem(), copy freely, free nothing. */
typedef struct {
    tfold_primitive_kind_t primitive;
    tfold_alg_t alg;
    /** The reductions that share the pass of `alg`. Then arg results are s64, and a `dst_type` of
     *  TFOLD_DATA_TYPE_COUNT gives each part its natural type. */
    int further_count;
    tfold_alg_t further_algs[TFOLD_MAX_PARTS - 1];
    /** All of a scatter's data is of `src_type`, and its source has the shape of `dst`. */
    tfold_data_type_t src_type, dst_type, index_type;
    bd_operand_t src, dst, indices, updates;
    /** BD_OUTPUT_ bits. */
    unsigned outputs;

    double p, eps, correction;
    bd_post_ops_t post_ops;

    tfold_scatter_kind_t scatter_kind;
    int axis;
    tfold_init_t init;
    tfold_bounds_t bounds;
    bool inplace, prepared;
    bd_indices_t distribution;

    tfold_nan_t nan;
    tfold_ties_t ties;
    tfold_overflow_t overflow;
    bool deterministic;
    bd_scratchpad_t scratchpad;
    /** The strategy to force, or "". */
    char impl[BD_WORD_SIZE];

    bd_data_t data;
    uint64_t seed;
    /** Each tensor starts this many elements past a 256-byte boundary. */
    uint64_t offset;
    char name[BD_NAME_SIZE];
} bd_problem_t;

bd_problem_t bd_default_problem(tfold_primitive_kind_t primitive);

/** Reads a line in driver syntax that holds exactly one problem, and no files. */
bool bd_parse_problem(const char *line, bd_problem_t *problem, bd_text_t *error);

/** Replaces `*line` with the words that replay the problem. Returns `line->chars`. */
const char *bd_print_problem(const bd_problem_t *problem, bd_text_t *line);

typedef struct {
    tfold_primitive_kind_t primitive;
    uint64_t seed;
    /** Every algorithm, type, option and layout, in place of those that the suites use. */
    bool wide;
    /** Bytes moved. 0 is the default: 4 KiB to 1 GiB or, if wide, up to about 256 KiB. */
    uint64_t min_bytes, max_bytes;
} bd_sweep_t;

/** Problem number `index` of the sweep, which depends on nothing else. */
bd_problem_t bd_draw_problem(const bd_sweep_t *sweep, uint64_t index);

typedef enum {
    BD_PASSED,
    /** The device lacks a capability. */
    BD_SKIPPED,
    BD_FAILED,
    /** The forced strategy does not serve the problem. */
    BD_REFUSED,
    /** The library calls the problem's descriptors invalid. */
    BD_INVALID,
} bd_outcome_t;

typedef struct {
    bd_outcome_t outcome;
    /** The cause of any outcome but BD_PASSED. */
    bd_text_t message;
    /** The strategy that ran. */
    char impl[BD_WORD_SIZE];
    /** A hash of the checked outputs' bytes, to compare across threads, offsets and engines. */
    uint64_t digest;
} bd_report_t;

/** Runs the problem and compares every output with the reference. Then `repeats` more runs on
 *  random data must give identical bits. Returns `report->outcome`. */
bd_outcome_t bd_check_problem(const bd_problem_t *problem, tfold_engine_t *engine,
                              tfold_stream_t *stream, uint64_t repeats, bd_report_t *report);

#endif
