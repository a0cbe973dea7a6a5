/* The primitive cache: from a request to its checked descriptor, plan and kernels. */
#include <stdlib.h>
#include <string.h>

#include "api/handles.h"
#include "common/blob.h"
#include "common/float_mode.h"
#include "common/log.h"

/* The bytes that tell one request from another. */
typedef struct {
    size_t size;
    char bytes[sizeof(tf_descriptor_t) + TFOLD_ARG_COUNT * (sizeof(tfold_layout_t) + 16)];
} recipe_key_t;

static void put(recipe_key_t *key, const void *bytes, size_t size) {
    memcpy(key->bytes + key->size, bytes, size);
    key->size += size;
}

static void put_layout(recipe_key_t *key, int arg, const tfold_layout_t *layout) {
    const char head[] = {(char)arg, (char)layout->data_type, (char)layout->ndims,
                         (char)layout->is_any, (char)layout->inner_block_count};
    put(key, head, sizeof head);
    for (int axis = 0; axis < layout->ndims; axis++) {
        put(key, &layout->dims[axis], sizeof(tfold_dim_t));
        put(key, &layout->strides[axis], sizeof(tfold_dim_t));
    }
    for (int i = 0; i < layout->inner_block_count; i++) {
        put(key, &layout->inner_blocks[i], sizeof(tfold_dim_t));
        put(key, &layout->inner_block_axes[i], sizeof(int));
    }
}

static void make_key(recipe_key_t *key, const tf_descriptor_t *request) {
    key->size = 0;
    put(key, request, offsetof(tf_descriptor_t, md));
    for (int arg = 0; arg < TFOLD_ARG_COUNT; arg++)
        if (request->md[arg]) put_layout(key, arg, &request->md[arg]->layout);
    if (request->settings.partial) put(key, &request->shard, sizeof request->shard);
    if (request->fusion.part_count == 0) return;
    put(key, &request->fusion, offsetof(tf_fusion_t, domain));
    put_layout(key, TFOLD_ARG_COUNT, &request->fusion.domain.layout);
}

static void destroy_recipe(void *value) {
    tf_recipe_t *recipe = value;
    if (recipe->executable) recipe->release(recipe->executable);
    tf_plan_free(&recipe->plan);
    for (int part = 0; part < tf_desc_part_count(&recipe->desc); part++)
        tfold_operator_destroy(tf_desc_operator(&recipe->desc, part));
    free(recipe);
}

/* Describes the arguments that are plain bytes, in `spare`. */
static tfold_status_t describe_bytes(tf_descriptor_t *desc, tfold_memory_desc_t *spare) {
    for (int part = 0; part < tf_desc_part_count(desc); part++) {
        const tfold_operator_t *own = tf_desc_operator(desc, part);
        if (!own || own->desc.params.size == 0) continue;
        desc->md[TFOLD_ARG_PARAMS(part)] = spare;
        TF_TRY(tf_md_vector(spare++, (int64_t)own->desc.params.size, TFOLD_U8));
    }
    if (!desc->settings.partial) return TFOLD_SUCCESS;
    const tfold_dim_t records[] = {desc->md[TFOLD_ARG_DST]->elements,
                                   TFOLD_PARTIAL_RECORD_BYTES / 8};
    desc->md[TFOLD_ARG_PARTIAL] = spare;
    TF_TRY(tf_md_begin(spare, 2, records, TFOLD_U64));
    return tf_md_pack(spare, NULL);
}

static tfold_status_t plan_recipe(tf_recipe_t *recipe, tfold_memory_desc_t *spare) {
    TF_TRY(tf_check_descriptor(&recipe->desc));
    TF_TRY(describe_bytes(&recipe->desc, spare));
    const tfold_status_t status = tf_plan_init(&recipe->plan, &recipe->desc, &recipe->engine->caps);
    if (recipe->engine->verbosity >= TF_LOG_REFUSALS) tf_log_refusals(recipe);
    TF_TRY(status);
    /* The user's scratchpad may lie anywhere, so it has room to be aligned. */
    const int64_t needed = recipe->plan.scratch_bytes;
    TF_TRY(tf_md_vector(&recipe->scratchpad, needed ? needed + TF_SCRATCH_ALIGNMENT : 0, TFOLD_U8));
    recipe->needed = tf_needed_args(recipe);
    return TFOLD_SUCCESS;
}

typedef struct {
    tfold_engine_t *engine;
    const tf_descriptor_t *request;
} order_t;

static tfold_status_t make_recipe(const void *argument, void **value) {
    const order_t *order = argument;
    const bool plain = !order->request->own && !order->request->fusion.part_count &&
                       !order->request->settings.partial;
    size_t count = plain ? 0 : TFOLD_MAX_PARTS + 1;
    for (int arg = 0; arg < TFOLD_ARG_COUNT; arg++) count += order->request->md[arg] != NULL;
    tf_recipe_t *recipe = calloc(1, sizeof *recipe + count * sizeof *recipe->mds);
    if (!recipe) return tf_no_memory("a primitive descriptor");
    recipe->engine = order->engine;
    recipe->release = order->engine->ops->release;
    recipe->desc = *order->request;
    for (int part = 0; part < tf_desc_part_count(&recipe->desc); part++)
        tf_operator_retain(tf_desc_operator(&recipe->desc, part));
    tfold_memory_desc_t *copy = recipe->mds;
    for (int arg = 0; arg < TFOLD_ARG_COUNT; arg++) {
        if (!recipe->desc.md[arg]) continue;
        *copy = *recipe->desc.md[arg];
        recipe->desc.md[arg] = copy++;
    }
    TF_IN_DEFAULT_MODE;
    const tfold_status_t status = plan_recipe(recipe, copy);
    if (status == TFOLD_SUCCESS)
        *value = recipe;
    else
        destroy_recipe(recipe);
    return status;
}

tfold_status_t tf_recipe_get(tf_recipe_t **recipe, tfold_engine_t *engine,
                             const tf_descriptor_t *request) {
    recipe_key_t key;
    make_key(&key, request);
    const order_t order = {engine, request};
    const tf_cache_request_t lookup = {.cache = TFOLD_CACHE_PRIMITIVES,
                                       .owner = engine,
                                       .key = key.bytes,
                                       .key_size = key.size,
                                       .make = make_recipe,
                                       .argument = &order,
                                       .destroy = destroy_recipe};
    tf_cache_entry_t *entry;
    TF_TRY(tf_cache_get(&lookup, &entry));
    *recipe = tf_cache_value(entry);
    atomic_store_explicit(&(*recipe)->entry, entry, memory_order_relaxed);
    tf_engine_retain(engine);
    return TFOLD_SUCCESS;
}

/* Threads that race here share their builds through the kernel cache, so the loser wastes little.
 */
tfold_status_t tf_recipe_load(tf_recipe_t *recipe, tf_bytes_t blob) {
    if (recipe->executable) return TFOLD_SUCCESS;
    void *built = NULL, *none = NULL;
    const tf_engine_ops_t *ops = recipe->engine->ops;
    TF_IN_DEFAULT_MODE;
    const tfold_status_t status =
        blob.size && ops->load
            ? ops->load(recipe->engine, &recipe->plan, tf_blob_open(blob), &built)
            : ops->build(recipe->engine, &recipe->plan, &built);
    TF_TRY(status);
    if (built && !atomic_compare_exchange_strong(&recipe->executable, &none, built))
        recipe->release(built);
    return TFOLD_SUCCESS;
}

tfold_status_t tf_recipe_build(tf_recipe_t *recipe) {
    return tf_recipe_load(recipe, (tf_bytes_t){0});
}

void tf_recipe_release(tf_recipe_t *recipe) {
    if (!recipe) return;
    tfold_engine_t *engine = recipe->engine;
    tf_cache_release(recipe->entry);
    tfold_engine_destroy(engine);
}
