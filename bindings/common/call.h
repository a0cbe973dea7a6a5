/* One call of a primitive: gathers its handles, runs it, and releases them all at once. */
#ifndef TFOLD_BINDINGS_CALL_H
#define TFOLD_BINDINGS_CALL_H

#include <stdatomic.h>
#include <stdbool.h>

#include "tfold/tfold.h"

/* The first failure stays in `status` and makes the later steps do nothing, so a caller checks
 * once, at the end. */
typedef struct {
    tfold_status_t status;
    tfold_engine_t *engine;
    tfold_primitive_attr_t *attr;
    tfold_primitive_desc_t *pd;
    tfold_primitive_t *primitive;
    /* Owned, by TFOLD_ARG_ value. */
    tfold_memory_desc_t *md[TFOLD_ARG_POST_OP_0];
    tfold_memory_t *memory[TFOLD_ARG_POST_OP_0];
    /* Borrowed. */
    tfold_memory_t *index_plan;
} call_t;

/* Integers wrap, as they do in NumPy, PyTorch and ONNX. */
void call_begin(call_t *call, tfold_engine_t *engine);
void call_note(call_t *call, tfold_status_t status);
/* NULL `strides` mean row-major. */
void call_describe(call_t *call, int arg, tfold_data_type_t type, int ndims,
                   const tfold_dim_t *dims, const tfold_dim_t *strides);
/* Gives a described argument its data: a handle of tfold_memory_create(). */
void call_bind(call_t *call, int arg, const void *handle);
/* Gives a described argument the buffer of a row-major memory. */
void call_bind_view(call_t *call, int arg, const tfold_memory_t *parent);
void call_plan_reduction(call_t *call, tfold_alg_t alg, double p);
void call_plan_scatter(call_t *call, tfold_scatter_kind_t kind, tfold_alg_t alg, int axis);
/* Runs what was planned; on a device, enqueues it. */
void call_run(call_t *call, tfold_stream_t *stream);
/* Leaves the call all zero. */
tfold_status_t call_end(call_t *call);

/* Keeps a call on host data for the next of the same shapes: making its handles takes longer than a
 * small reduction does. It starts all zero, and call_end() empties it. */
typedef struct {
    atomic_bool is_taken;
    call_t call;
} call_slot_t;

/* The slot's call; or `spare`, all zero, if `slot` is NULL or another thread has it. */
call_t *call_take(call_slot_t *slot, call_t *spare);
/* Points an argument at other data, if it has these extents and, unless NULL, these strides. */
bool call_rebind(call_t *call, int arg, int ndims, const tfold_dim_t *dims,
                 const tfold_dim_t *strides, const void *data);
/* Gives back what call_take() gave. */
tfold_status_t call_put(call_slot_t *slot, call_t *call);

#endif
