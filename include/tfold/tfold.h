/**
 * tfold: tensor reduction and scatter-reduce primitives.
 *
 * Every call that can fail returns a status; tfold_last_error() then names the cause, and a handle
 * that the call would have created is NULL. No output has been touched, unless an index was bad or
 * the device failed part-way. Each `_destroy` accepts NULL, and handles may be destroyed in any
 * order. Calls are thread-safe, except that one handle must not be changed or destroyed while
 * another thread uses it.
 */
#ifndef TFOLD_H
#define TFOLD_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define TFOLD_API __attribute__((visibility("default")))

#define TFOLD_MAX_NDIMS 12
#define TFOLD_MAX_INNER_BLOCKS 4
#define TFOLD_MAX_POST_OPS 8
#define TFOLD_MAX_INPUTS 4
#define TFOLD_MAX_PARTS 4

/* ---- Status ---- */

typedef enum {
    TFOLD_SUCCESS = 0,
    TFOLD_OUT_OF_MEMORY,
    TFOLD_INVALID_ARGUMENTS,
    /** A valid request that the library, or the strategy that was forced, does not serve. */
    TFOLD_UNIMPLEMENTED,
    /** The device is absent, or lacks a capability such as f64. */
    TFOLD_UNSUPPORTED_DEVICE,
    TFOLD_RUNTIME_ERROR,
    /** A scatter met an index outside its range. The valid updates have landed. */
    TFOLD_INDEX_OUT_OF_BOUNDS,
} tfold_status_t;

/** The cause of this thread's latest failure. Valid until the thread's next failure. */
TFOLD_API const char *tfold_last_error(void);
TFOLD_API const char *tfold_status_name(tfold_status_t status);
/** The library's version, as "major.minor.patch". */
TFOLD_API const char *tfold_version(void);

/* ---- Data types and algorithms ---- */

typedef int64_t tfold_dim_t;

typedef enum {
    TFOLD_F64,
    TFOLD_F32,
    TFOLD_F16,
    TFOLD_BF16,
    TFOLD_S64,
    TFOLD_S32,
    TFOLD_S16,
    TFOLD_S8,
    TFOLD_U64,
    TFOLD_U32,
    TFOLD_U16,
    TFOLD_U8,
    /** One byte. Any non-zero byte reads as true; true is written as 1. */
    TFOLD_BOOLEAN,
    TFOLD_DATA_TYPE_COUNT
} tfold_data_type_t;

/** Bytes in one element, or 0 for an unknown type. */
TFOLD_API size_t tfold_data_type_size(tfold_data_type_t type);
/** "f32", "boolean" and so on, or NULL for an unknown type. */
TFOLD_API const char *tfold_data_type_name(tfold_data_type_t type);

typedef enum {
    /* Reduction and scatter. */
    TFOLD_ALG_SUM,
    TFOLD_ALG_MUL,
    TFOLD_ALG_MEAN,
    TFOLD_ALG_MIN,
    TFOLD_ALG_MAX,
    /* Reduction only. */
    TFOLD_ALG_ARGMIN,
    TFOLD_ALG_ARGMAX,
    TFOLD_ALG_ANY,
    TFOLD_ALG_ALL,
    TFOLD_ALG_BIT_AND,
    TFOLD_ALG_BIT_OR,
    TFOLD_ALG_BIT_XOR,
    TFOLD_ALG_NORM_LP_MAX,
    TFOLD_ALG_NORM_LP_SUM,
    TFOLD_ALG_NORM_LP_POWER_P_MAX,
    TFOLD_ALG_NORM_LP_POWER_P_SUM,
    TFOLD_ALG_VARIANCE,
    TFOLD_ALG_STDDEV,
    TFOLD_ALG_LOGSUMEXP,
    /* Scatter only. */
    TFOLD_ALG_UPDATE,
    TFOLD_ALG_SUB,
    TFOLD_ALG_COUNT
} tfold_alg_t;

/** "sum", "norm_lp_max" and so on, or NULL for an unknown algorithm. */
TFOLD_API const char *tfold_alg_name(tfold_alg_t alg);

/* ---- Engines and streams ---- */

typedef struct tfold_engine tfold_engine_t;
typedef struct tfold_stream tfold_stream_t;

typedef enum {
    /** The native engine. It has one device and needs no driver. */
    TFOLD_ENGINE_CPU,
    /** OpenCL devices of type GPU. */
    TFOLD_ENGINE_GPU,
    /** Every OpenCL device, whatever its type. */
    TFOLD_ENGINE_OCL,
} tfold_engine_kind_t;

/** How many devices of this kind there are; 0 where OpenCL is not installed. */
TFOLD_API size_t tfold_engine_get_count(tfold_engine_kind_t kind);
TFOLD_API tfold_status_t tfold_engine_create(tfold_engine_t **engine, tfold_engine_kind_t kind,
                                             size_t index);
/** The device's name. It lives as long as the engine. */
TFOLD_API const char *tfold_engine_get_name(const tfold_engine_t *engine);
/** Threads that a CPU engine computes with; 0 for other engines. */
TFOLD_API int tfold_engine_get_thread_count(const tfold_engine_t *engine);
TFOLD_API void tfold_engine_destroy(tfold_engine_t *engine);

/** The host's own threads, for CPU streams. */
typedef struct {
    /** Calls `task(argument, i)` once for each i in [0, count), on any threads and in any order,
     *  and returns when all have returned. */
    void (*parallel_for)(void *context, int count, void (*task)(void *argument, int i),
                         void *argument);
    void *context;
    /** How many tasks can run at once. */
    int thread_count;
} tfold_threadpool_t;

/** A stream runs its calls in order and owns the library's scratchpad. Threads may share one,
 *  and then take turns. A CPU stream finishes each call before the call returns. */
TFOLD_API tfold_status_t tfold_stream_create(tfold_stream_t **stream, tfold_engine_t *engine);
/** A CPU stream that computes on the host's threads instead of OpenMP's. Copies `*pool`. */
TFOLD_API tfold_status_t tfold_stream_create_with_threadpool(tfold_stream_t **stream,
                                                             tfold_engine_t *engine,
                                                             const tfold_threadpool_t *pool);
/** Waits for the stream's work. On an OpenCL engine this is where the first bad scatter index
 *  since the previous wait is reported, as TFOLD_INDEX_OUT_OF_BOUNDS. */
TFOLD_API tfold_status_t tfold_stream_wait(tfold_stream_t *stream);
TFOLD_API void tfold_stream_destroy(tfold_stream_t *stream);

/* ---- Memory descriptors ---- */

typedef struct tfold_memory_desc tfold_memory_desc_t;

/** What a descriptor says. Element (i0, i1, ...) of an unblocked layout lies
 *  sum(i[k] * strides[k]) elements from element zero. In a blocked one, as in oneDNN, the inner
 *  blocks form a dense tile, the last block innermost, and `strides` step from tile to tile. */
typedef struct {
    tfold_data_type_t data_type;
    int ndims;
    tfold_dim_t dims[TFOLD_MAX_NDIMS];
    /** `dims`, rounded up to whole blocks. */
    tfold_dim_t padded_dims[TFOLD_MAX_NDIMS];
    tfold_dim_t strides[TFOLD_MAX_NDIMS];
    /** Non-zero for the tag "any": the primitive chooses, and the strides mean nothing yet. */
    int is_any;
    int inner_block_count;
    tfold_dim_t inner_blocks[TFOLD_MAX_INNER_BLOCKS];
    int inner_block_axes[TFOLD_MAX_INNER_BLOCKS];
} tfold_layout_t;

/** Strides count elements, and may be zero or negative in an input. NULL means row-major. */
TFOLD_API tfold_status_t tfold_memory_desc_create_with_strides(tfold_memory_desc_t **md, int ndims,
                                                               const tfold_dim_t *dims,
                                                               tfold_data_type_t type,
                                                               const tfold_dim_t *strides);
/** `tag` is one of oneDNN's, as text: "abx", "axb", "acdb", "nhwc", "aBx16b", "nChw8c",
 *  "ABcd32a32b", or "any" for a destination. A tag with `x` drops axes beyond the rank. */
TFOLD_API tfold_status_t tfold_memory_desc_create_with_tag(tfold_memory_desc_t **md, int ndims,
                                                           const tfold_dim_t *dims,
                                                           tfold_data_type_t type, const char *tag);
/** The layout lives as long as the descriptor. */
TFOLD_API const tfold_layout_t *tfold_memory_desc_get_layout(const tfold_memory_desc_t *md);
/** Bytes from the tensor's lowest address to the end of its highest, padding included. */
TFOLD_API size_t tfold_memory_desc_get_size(const tfold_memory_desc_t *md);
/** Bytes from the tensor's lowest address to element zero: 0 unless a stride is negative. */
TFOLD_API size_t tfold_memory_desc_get_origin(const tfold_memory_desc_t *md);
TFOLD_API void tfold_memory_desc_destroy(tfold_memory_desc_t *md);

/* ---- Memory ---- */

typedef struct tfold_memory tfold_memory_t;

/** As a handle: the library allocates, and frees with the last memory that uses the buffer. */
#define TFOLD_MEMORY_ALLOCATE ((void *)(size_t)-1)

/** `handle` is TFOLD_MEMORY_ALLOCATE or, on the CPU engine, the host's pointer to element zero,
 *  which is used without a copy. For the host's OpenCL buffers, see tfold_ocl.h. */
TFOLD_API tfold_status_t tfold_memory_create(tfold_memory_t **memory, const tfold_memory_desc_t *md,
                                             tfold_engine_t *engine, void *handle);
/** A tensor within the buffer of `parent`, with its element zero `offset` bytes past the parent's
 *  lowest address. It must fit in the parent, and `offset` be a multiple of its element size. */
TFOLD_API tfold_status_t tfold_memory_create_view(tfold_memory_t **view,
                                                  const tfold_memory_desc_t *md,
                                                  const tfold_memory_t *parent, size_t offset);
/** The descriptor lives as long as the memory. */
TFOLD_API const tfold_memory_desc_t *tfold_memory_get_memory_desc(const tfold_memory_t *memory);
/** CPU engine only: the pointer to element zero. */
TFOLD_API tfold_status_t tfold_memory_get_data_handle(const tfold_memory_t *memory, void **handle);
/** CPU engine only: points the memory at other data of the host's. */
TFOLD_API tfold_status_t tfold_memory_set_data_handle(tfold_memory_t *memory, void *handle);
/** Copies `size` bytes to the tensor, `offset` bytes past its lowest address, after the stream's
 *  earlier work. Returns when done. */
TFOLD_API tfold_status_t tfold_memory_write(tfold_memory_t *memory, tfold_stream_t *stream,
                                            size_t offset, size_t size, const void *data);
/** The reverse of tfold_memory_write(). */
TFOLD_API tfold_status_t tfold_memory_read(const tfold_memory_t *memory, tfold_stream_t *stream,
                                           size_t offset, size_t size, void *data);
TFOLD_API void tfold_memory_destroy(tfold_memory_t *memory);

/* ---- Arguments ---- */

enum {
    TFOLD_ARG_SRC,
    TFOLD_ARG_DST,
    TFOLD_ARG_INDICES,
    TFOLD_ARG_UPDATES,
    /** Optional output of argmin and argmax: the winning value. */
    TFOLD_ARG_DST_VALUE,
    /** Optional output of variance and stddev: the mean. */
    TFOLD_ARG_DST_MEAN,
    /** Optional output of a scatter, s32 or s64: how many updates landed on each element. */
    TFOLD_ARG_DST_COUNT,
    /** Optional output of a min or max scatter, s32 or s64: the winning update's coordinate along
     *  the axis, or its tuple's number; -1 where no update won. */
    TFOLD_ARG_DST_WINNER,
    /** Takes the place of TFOLD_ARG_INDICES in a prepared scatter. */
    TFOLD_ARG_INDEX_PLAN,
    /** Needed with TFOLD_SCRATCHPAD_USER, unless the size is 0. Its contents never matter. */
    TFOLD_ARG_SCRATCHPAD,
    /** Optional, for a scatter: memory that receives a tfold_index_status_t. A bad index is then
     *  reported there, and not as a status. */
    TFOLD_ARG_INDEX_STATUS,
    /* For tfold_operator.h. */
    TFOLD_ARG_PARTIAL,
    TFOLD_ARG_SRC_1,
    TFOLD_ARG_DST_1 = TFOLD_ARG_SRC_1 + TFOLD_MAX_INPUTS - 1,
    TFOLD_ARG_PARAMS_0 = TFOLD_ARG_DST_1 + TFOLD_MAX_PARTS - 1,
    TFOLD_ARG_POST_OP_0 = TFOLD_ARG_PARAMS_0 + TFOLD_MAX_PARTS,
    TFOLD_ARG_COUNT = TFOLD_ARG_POST_OP_0 + TFOLD_MAX_POST_OPS
};
/** The second input of the binary post-op at position `i` of the chain. */
#define TFOLD_ARG_POST_OP(i) (TFOLD_ARG_POST_OP_0 + (i))
/** A fused reduction's inputs and destinations, the first being TFOLD_ARG_SRC and TFOLD_ARG_DST. */
#define TFOLD_ARG_INPUT(i) ((i) ? TFOLD_ARG_SRC_1 + (i)-1 : TFOLD_ARG_SRC)
#define TFOLD_ARG_PART_DST(i) ((i) ? TFOLD_ARG_DST_1 + (i)-1 : TFOLD_ARG_DST)
/** The params_t of part `i`, or for 0 of a scatter's operator, in a memory of any type. */
#define TFOLD_ARG_PARAMS(i) (TFOLD_ARG_PARAMS_0 + (i))

typedef struct {
    int arg;
    tfold_memory_t *memory;
} tfold_exec_arg_t;

/** The first bad index of a scatter, in row-major order of the indices. */
typedef struct {
    /** Its row-major position in the indices, or -1 if all were valid. */
    int64_t position;
    /** Its value; a u64 index above INT64_MAX reads as INT64_MAX. */
    int64_t index;
    /** The extent n that it had to lie within: [-n, n). */
    int64_t extent;
} tfold_index_status_t;

/* ---- Attributes ---- */

typedef struct tfold_primitive_attr tfold_primitive_attr_t;

/* In each of these, the first value is the default. */
typedef enum { TFOLD_NAN_PROPAGATE, TFOLD_NAN_IGNORE } tfold_nan_t;
typedef enum { TFOLD_TIES_FIRST, TFOLD_TIES_LAST } tfold_ties_t;
typedef enum { TFOLD_OVERFLOW_SATURATE, TFOLD_OVERFLOW_WRAP } tfold_overflow_t;
typedef enum { TFOLD_BOUNDS_ERROR, TFOLD_BOUNDS_SKIP } tfold_bounds_t;
typedef enum { TFOLD_SCRATCHPAD_LIBRARY, TFOLD_SCRATCHPAD_USER } tfold_scratchpad_mode_t;
/** What a scatter does with the old value. */
typedef enum {
    /** Folds it in; `mean` counts it. */
    TFOLD_INIT_INCLUDE,
    /** Leaves it out where an update lands, and keeps it elsewhere. */
    TFOLD_INIT_EXCLUDE,
    /** Needs no source: TFOLD_INIT_INCLUDE over zeros. */
    TFOLD_INIT_ZERO,
    /** Needs no source: folds the updates alone, and writes 0 (1 for `mul`) where none lands. */
    TFOLD_INIT_NONE,
} tfold_init_t;

/** Element-wise post-ops, with oneDNN's formulas. */
typedef enum {
    TFOLD_ELTWISE_RELU,
    TFOLD_ELTWISE_LINEAR,
    TFOLD_ELTWISE_CLIP,
    TFOLD_ELTWISE_ROUND,
    TFOLD_ELTWISE_POW,
    TFOLD_ELTWISE_ABS,
    TFOLD_ELTWISE_SQRT,
    TFOLD_ELTWISE_SQUARE,
    TFOLD_ELTWISE_EXP,
    TFOLD_ELTWISE_LOG,
    TFOLD_ELTWISE_TANH,
    TFOLD_ELTWISE_LOGISTIC,
    TFOLD_ELTWISE_SWISH,
    TFOLD_ELTWISE_HARDSWISH,
    TFOLD_ELTWISE_HARDSIGMOID,
    TFOLD_ELTWISE_GELU_ERF,
    TFOLD_ELTWISE_GELU_TANH,
    TFOLD_ELTWISE_ELU,
    TFOLD_ELTWISE_SOFT_RELU,
    TFOLD_ELTWISE_MISH,
    TFOLD_ELTWISE_COUNT
} tfold_eltwise_t;

/** Binary post-ops. The comparisons give 1 or 0. */
typedef enum {
    TFOLD_BINARY_ADD,
    TFOLD_BINARY_SUB,
    TFOLD_BINARY_MUL,
    TFOLD_BINARY_DIV,
    TFOLD_BINARY_MIN,
    TFOLD_BINARY_MAX,
    TFOLD_BINARY_GE,
    TFOLD_BINARY_GT,
    TFOLD_BINARY_LE,
    TFOLD_BINARY_LT,
    TFOLD_BINARY_EQ,
    TFOLD_BINARY_NE,
    TFOLD_BINARY_COUNT
} tfold_binary_t;

/** "relu", "gelu_erf" and so on, or NULL for an unknown value. */
TFOLD_API const char *tfold_eltwise_name(tfold_eltwise_t eltwise);
/** "add", "ge" and so on, or NULL for an unknown value. */
TFOLD_API const char *tfold_binary_name(tfold_binary_t binary);

TFOLD_API tfold_status_t tfold_primitive_attr_create(tfold_primitive_attr_t **attr);
TFOLD_API void tfold_primitive_attr_destroy(tfold_primitive_attr_t *attr);
/** On by default. Off, float sums and means may use float atomics, whose bits vary. */
TFOLD_API tfold_status_t tfold_primitive_attr_set_deterministic(tfold_primitive_attr_t *attr,
                                                                int deterministic);
TFOLD_API tfold_status_t tfold_primitive_attr_set_nan(tfold_primitive_attr_t *attr,
                                                      tfold_nan_t nan);
TFOLD_API tfold_status_t tfold_primitive_attr_set_ties(tfold_primitive_attr_t *attr,
                                                       tfold_ties_t ties);
TFOLD_API tfold_status_t tfold_primitive_attr_set_overflow(tfold_primitive_attr_t *attr,
                                                           tfold_overflow_t overflow);
/** Variance divides by max(n - correction, 0). The default is 0. */
TFOLD_API tfold_status_t tfold_primitive_attr_set_correction(tfold_primitive_attr_t *attr,
                                                             double correction);
TFOLD_API tfold_status_t tfold_primitive_attr_set_init(tfold_primitive_attr_t *attr,
                                                       tfold_init_t init);
TFOLD_API tfold_status_t tfold_primitive_attr_set_bounds(tfold_primitive_attr_t *attr,
                                                         tfold_bounds_t bounds);
TFOLD_API tfold_status_t tfold_primitive_attr_set_scratchpad_mode(tfold_primitive_attr_t *attr,
                                                                  tfold_scratchpad_mode_t mode);
/** Makes a scatter take TFOLD_ARG_INDEX_PLAN: see tfold_index_plan_create(). */
TFOLD_API tfold_status_t tfold_primitive_attr_set_prepared(tfold_primitive_attr_t *attr,
                                                           int prepared);
/** Forces a strategy by name; NULL or "" lets the planner choose. If the strategy cannot serve the
 *  problem, creating the primitive descriptor gives TFOLD_UNIMPLEMENTED and the reason. */
TFOLD_API tfold_status_t tfold_primitive_attr_set_impl(tfold_primitive_attr_t *attr,
                                                       const char *name);
/** Asks for an optional output: TFOLD_ARG_DST_VALUE, _MEAN, _COUNT or _WINNER. It has the
 *  destination's extents. Copies `md`; NULL withdraws the request. */
TFOLD_API tfold_status_t tfold_primitive_attr_set_output(tfold_primitive_attr_t *attr, int arg,
                                                         const tfold_memory_desc_t *md);
/** Post-op of a reduction: adds `scale` times the destination's old value. */
TFOLD_API tfold_status_t tfold_primitive_attr_append_sum(tfold_primitive_attr_t *attr, float scale);
TFOLD_API tfold_status_t tfold_primitive_attr_append_eltwise(tfold_primitive_attr_t *attr,
                                                             tfold_eltwise_t eltwise, float alpha,
                                                             float beta);
/** Each extent of `src1` is the destination's or 1. Copies `src1`. */
TFOLD_API tfold_status_t tfold_primitive_attr_append_binary(tfold_primitive_attr_t *attr,
                                                            tfold_binary_t binary,
                                                            const tfold_memory_desc_t *src1);

/* ---- Primitive descriptors ---- */

typedef struct tfold_primitive_desc tfold_primitive_desc_t;

/** Checks and plans a reduction over each axis where `dst` has extent 1 and `src` does not.
 *  Only norms read `p` and `eps`. `attr` may be NULL. The arguments are copied. */
TFOLD_API tfold_status_t tfold_reduction_primitive_desc_create(
    tfold_primitive_desc_t **pd, tfold_engine_t *engine, tfold_alg_t alg,
    const tfold_memory_desc_t *src, const tfold_memory_desc_t *dst, double p, double eps,
    const tfold_primitive_attr_t *attr);

typedef enum {
    /** Along `axis`: dst[i][indices[i][j]] op= updates[i][j]. An index extent of 1 broadcasts. */
    TFOLD_SCATTER_ELEMENTS,
    /** The last axis of the indices holds coordinates into the first axes of `dst`. */
    TFOLD_SCATTER_ND,
} tfold_scatter_kind_t;

/** Checks and plans a scatter. A negative `axis` counts from the end; TFOLD_SCATTER_ND ignores it.
 *  `src` may be NULL with TFOLD_INIT_ZERO and TFOLD_INIT_NONE, and `attr` always. */
TFOLD_API tfold_status_t tfold_scatter_primitive_desc_create(
    tfold_primitive_desc_t **pd, tfold_engine_t *engine, tfold_scatter_kind_t kind, tfold_alg_t alg,
    int axis, const tfold_memory_desc_t *src, const tfold_memory_desc_t *indices,
    const tfold_memory_desc_t *updates, const tfold_memory_desc_t *dst,
    const tfold_primitive_attr_t *attr);

/** The descriptor of a TFOLD_ARG_ tensor, with "any" resolved, or NULL if the primitive has no
 *  such tensor. TFOLD_ARG_SCRATCHPAD gives a u8 vector of the size that the plan needs, in either
 *  scratchpad mode. It lives as long as `pd`. */
TFOLD_API const tfold_memory_desc_t *tfold_primitive_desc_query_md(const tfold_primitive_desc_t *pd,
                                                                   int arg);
/** The name of the chosen strategy. */
TFOLD_API const char *tfold_primitive_desc_get_impl(const tfold_primitive_desc_t *pd);
/** Writes the plan as snprintf() would: why earlier strategies refused, then one line a phase.
 *  Returns the length of the whole text, or 0 if memory runs out. */
TFOLD_API size_t tfold_primitive_desc_print_plan(const tfold_primitive_desc_t *pd, char *text,
                                                 size_t size);
TFOLD_API void tfold_primitive_desc_destroy(tfold_primitive_desc_t *pd);

typedef enum { TFOLD_PRIMITIVE_REDUCTION, TFOLD_PRIMITIVE_SCATTER } tfold_primitive_kind_t;

/** The name of the engine's strategy number `index`, or NULL past the last. */
TFOLD_API const char *tfold_engine_get_impl(const tfold_engine_t *engine,
                                            tfold_primitive_kind_t kind, int index);

/* ---- Primitives ---- */

typedef struct tfold_primitive tfold_primitive_t;

/** On a cache miss this builds kernels, so call it outside hot loops. `pd` may then be destroyed.
 */
TFOLD_API tfold_status_t tfold_primitive_create(tfold_primitive_t **primitive,
                                                const tfold_primitive_desc_t *pd);
/** Runs the primitive, or on an OpenCL stream enqueues it. Each memory has the layout that the
 *  primitive descriptor gives for its argument. No output may overlap another argument, except
 *  that a scatter's TFOLD_ARG_DST may be its TFOLD_ARG_SRC. Many threads may run one primitive. */
TFOLD_API tfold_status_t tfold_primitive_execute(const tfold_primitive_t *primitive,
                                                 tfold_stream_t *stream, int nargs,
                                                 const tfold_exec_arg_t *args);
TFOLD_API void tfold_primitive_destroy(tfold_primitive_t *primitive);

/** Exports the primitive's built kernels. `*size` is the room in `blob`, and receives the blob's
 *  size; with a NULL `blob`, only that happens. */
TFOLD_API tfold_status_t tfold_primitive_get_cache_blob(const tfold_primitive_t *primitive,
                                                        size_t *size, uint8_t *blob);
/** tfold_primitive_create(), loading kernels from the blob in place of building them. What a blob
 *  lacks is built: all of it if the blob is damaged, or from another device, driver or tfold.
 *  A blob holds machine code, so take one only from a place that you trust. */
TFOLD_API tfold_status_t tfold_primitive_create_from_cache_blob(tfold_primitive_t **primitive,
                                                                const tfold_primitive_desc_t *pd,
                                                                size_t size, const uint8_t *blob);

/** Checks and orders `indices` once for the prepared scatter `pd`, and waits for that. A bad index
 *  is reported here. The plan keeps no reference to `indices`. It serves, as TFOLD_ARG_INDEX_PLAN,
 *  every prepared scatter of the engine with the same indices descriptor, kind, axis, `bounds` and
 *  indexed extents, whatever its algorithm, type and row width. Release it with
 *  tfold_memory_destroy(). */
TFOLD_API tfold_status_t tfold_index_plan_create(tfold_memory_t **plan,
                                                 const tfold_primitive_desc_t *pd,
                                                 tfold_stream_t *stream, tfold_memory_t *indices);

/* ---- One call on the CPU ---- */

/** Reduces host data on the CPU engine, through the primitive cache. Pointers name element zero.
 *  It serves attributes that need no further argument. */
TFOLD_API tfold_status_t tfold_reduce(tfold_alg_t alg, const tfold_memory_desc_t *src_md,
                                      const void *src, const tfold_memory_desc_t *dst_md, void *dst,
                                      double p, double eps, const tfold_primitive_attr_t *attr);
/** The same for a scatter. `src` may be `dst`, for a scatter in place. */
TFOLD_API tfold_status_t tfold_scatter(tfold_scatter_kind_t kind, tfold_alg_t alg, int axis,
                                       const tfold_memory_desc_t *src_md, const void *src,
                                       const tfold_memory_desc_t *indices_md, const void *indices,
                                       const tfold_memory_desc_t *updates_md, const void *updates,
                                       const tfold_memory_desc_t *dst_md, void *dst,
                                       const tfold_primitive_attr_t *attr);

/* ---- Caches ---- */

typedef enum { TFOLD_CACHE_PRIMITIVES, TFOLD_CACHE_KERNELS } tfold_cache_kind_t;

typedef struct {
    size_t capacity, size;
    uint64_t hits, misses, evictions;
    /** Misses of the kernel cache that a cache blob served. Each other miss there is one build. */
    uint64_t loads;
} tfold_cache_stats_t;

/** Entries that each cache keeps, the least recently used going first: 1,024 unless
 *  TFOLD_CACHE_CAPACITY says otherwise. 0 empties the caches and turns them off. */
TFOLD_API void tfold_set_cache_capacity(size_t capacity);
TFOLD_API tfold_status_t tfold_get_cache_stats(tfold_cache_kind_t kind, tfold_cache_stats_t *stats);

#ifdef __cplusplus
}
#endif

#endif
