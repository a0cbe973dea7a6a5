/* The one-call forms: one CPU engine for the process, and a stream for each thread. */
#include "api/handles.h"

static pthread_once_t once = PTHREAD_ONCE_INIT;
static pthread_key_t stream_key;
static int key_error;
static tfold_engine_t *_Atomic shared_engine;

static void destroy_stream(void *stream) { tfold_stream_destroy(stream); }

static void create_key(void) { key_error = pthread_key_create(&stream_key, destroy_stream); }

static tfold_status_t get_stream(tfold_stream_t **stream) {
    pthread_once(&once, create_key);
    if (key_error) return tf_no_memory("a thread-local key");
    *stream = pthread_getspecific(stream_key);
    if (*stream) return TFOLD_SUCCESS;
    if (!shared_engine) {
        tfold_engine_t *engine, *none = NULL;
        TF_TRY(tfold_engine_create(&engine, TFOLD_ENGINE_CPU, 0));
        if (!atomic_compare_exchange_strong(&shared_engine, &none, engine))
            tfold_engine_destroy(engine);
    }
    TF_TRY(tfold_stream_create(stream, shared_engine));
    if (pthread_setspecific(stream_key, *stream) == 0) return TFOLD_SUCCESS;
    tfold_stream_destroy(*stream);
    return tf_no_memory("a thread-local stream");
}

/* Consumes `pd`. */
static tfold_status_t run(tfold_primitive_desc_t *pd, tfold_stream_t *stream, tf_call_t *call) {
    tf_recipe_t *recipe = (tf_recipe_t *)pd;
    tfold_status_t status = tf_recipe_build(recipe);
    if (status == TFOLD_SUCCESS) status = tf_execute_placed(recipe, stream, call);
    tf_recipe_release(recipe);
    return status;
}

tfold_status_t tfold_reduce(tfold_alg_t alg, const tfold_memory_desc_t *src_md, const void *src,
                            const tfold_memory_desc_t *dst_md, void *dst, double p, double eps,
                            const tfold_primitive_attr_t *attr) {
    tfold_stream_t *stream;
    tfold_primitive_desc_t *pd;
    TF_TRY(get_stream(&stream));
    TF_TRY(tfold_reduction_primitive_desc_create(&pd, stream->engine, alg, src_md, dst_md, p, eps,
                                                 attr));
    tf_call_t call = {.arg = {[TFOLD_ARG_SRC] = {(void *)src, 0}, [TFOLD_ARG_DST] = {dst, 0}}};
    return run(pd, stream, &call);
}

tfold_status_t tfold_scatter(tfold_scatter_kind_t kind, tfold_alg_t alg, int axis,
                             const tfold_memory_desc_t *src_md, const void *src,
                             const tfold_memory_desc_t *indices_md, const void *indices,
                             const tfold_memory_desc_t *updates_md, const void *updates,
                             const tfold_memory_desc_t *dst_md, void *dst,
                             const tfold_primitive_attr_t *attr) {
    tfold_stream_t *stream;
    tfold_primitive_desc_t *pd;
    TF_TRY(get_stream(&stream));
    TF_TRY(tfold_scatter_primitive_desc_create(&pd, stream->engine, kind, alg, axis, src_md,
                                               indices_md, updates_md, dst_md, attr));
    tf_call_t call = {.arg = {[TFOLD_ARG_SRC] = {(void *)src, 0},
                              [TFOLD_ARG_DST] = {dst, 0},
                              [TFOLD_ARG_INDICES] = {(void *)indices, 0},
                              [TFOLD_ARG_UPDATES] = {(void *)updates, 0}}};
    return run(pd, stream, &call);
}
