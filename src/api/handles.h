/* What the public handles hold, and the steps that several files of the API share. */
#ifndef TF_API_HANDLES_H
#define TF_API_HANDLES_H

#include "common/cache.h"
#include "common/engine.h"
#include "plan/plan.h"

struct tfold_primitive_attr {
    tf_settings_t settings;
    tf_shard_t shard;
    /* Retained. */
    tfold_operator_t *own;
    /* The optional outputs and the second inputs of post-ops, owned, by TFOLD_ARG_ value. */
    tfold_memory_desc_t *md[TFOLD_ARG_COUNT];
};

/* A buffer that memories share. */
typedef struct {
    atomic_long references;
    void *buffer;
    void (*release)(void *buffer);
} tf_storage_t;

/* The scatters that an index plan serves. */
typedef struct {
    tfold_memory_desc_t indices;
    tfold_scatter_kind_t kind;
    tfold_bounds_t bounds;
    int axis;
    int64_t length;
    int64_t bound[TFOLD_MAX_NDIMS];
} tf_index_signature_t;

struct tfold_memory {
    tfold_engine_t *engine;
    tfold_memory_desc_t md;
    /* Element zero. */
    tf_place_t place;
    /* NULL for the host's own pointer. */
    tf_storage_t *storage;
    /* Set for an index plan alone. */
    tf_index_signature_t *signature;
};

/* A value of the primitive cache. A primitive descriptor and a primitive are both this, with one
 * reference to the cache entry and one to the engine for each handle given out. */
typedef struct {
    tfold_engine_t *engine;
    tf_cache_entry_t *_Atomic entry;
    tf_descriptor_t desc;
    tf_plan_t plan;
    tfold_memory_desc_t scratchpad;
    /* A bit for each argument that a call must give. */
    unsigned needed;
    /* Built with the first primitive. */
    void *_Atomic executable;
    void (*release)(void *executable);
    /* What `desc` points to. */
    tfold_memory_desc_t mds[];
} tf_recipe_t;

void tf_engine_retain(tfold_engine_t *engine);
/* Completes a stream that an engine has just allocated. */
void tf_stream_attach(tfold_stream_t *stream, tfold_engine_t *engine);
/* A memory on a buffer that is released, unless `release` is NULL, when the last memory goes or
 * this call fails. */
tfold_status_t tf_memory_wrap(tfold_memory_t **memory, const tfold_memory_desc_t *md,
                              tfold_engine_t *engine, tf_place_t place, void (*release)(void *));
/* Whether `md` is usable, and fits a buffer of `size` bytes with element zero at `offset`. */
tfold_status_t tf_memory_check_fit(const tfold_memory_desc_t *md, size_t offset, size_t size);

/* Checks a request whose descriptors are the recipe's own, and resolves "any" in them. */
tfold_status_t tf_check_descriptor(tf_descriptor_t *desc);
/* Gives a handle's references to the recipe for a request, from the cache or newly planned. */
tfold_status_t tf_recipe_get(tf_recipe_t **recipe, tfold_engine_t *engine,
                             const tf_descriptor_t *request);
tfold_status_t tf_recipe_build(tf_recipe_t *recipe);
/* The same, taking what it can from a cache blob. */
tfold_status_t tf_recipe_load(tf_recipe_t *recipe, tf_bytes_t blob);
void tf_recipe_release(tf_recipe_t *recipe);

/* Checks the memories, puts them into `call`, whose events are already set, and runs it. */
tfold_status_t tf_execute(const tf_recipe_t *recipe, tfold_stream_t *stream, int nargs,
                          const tfold_exec_arg_t *args, tf_call_t *call);
/* The same, once the places are in `call`. */
tfold_status_t tf_execute_placed(const tf_recipe_t *recipe, tfold_stream_t *stream,
                                 tf_call_t *call);
unsigned tf_needed_args(const tf_recipe_t *recipe);
tfold_status_t tf_check_index_plan(const tf_recipe_t *recipe, const tfold_memory_t *plan);

void tf_log_refusals(const tf_recipe_t *recipe);
/* The engine's `run`, timed, with a line in the log. */
tfold_status_t tf_run_logged(const tf_recipe_t *recipe, tfold_stream_t *stream,
                             const tf_call_t *call);

#endif
