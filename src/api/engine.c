/* Engines and streams. */
#include "api/handles.h"
#include "common/float_mode.h"
#include "common/log.h"
#include "cpu/engine.h"
#include "gpu/engine.h"

size_t tfold_engine_get_count(tfold_engine_kind_t kind) {
    if (kind == TFOLD_ENGINE_CPU) return 1;
    if (kind != TFOLD_ENGINE_GPU && kind != TFOLD_ENGINE_OCL) return 0;
    /* A driver starts its threads here, and they inherit the mode. */
    TF_IN_DEFAULT_MODE;
    return tf_gpu_engine_count(kind);
}

static tfold_status_t create(tfold_engine_t **engine, tfold_engine_kind_t kind, size_t index) {
    if (kind == TFOLD_ENGINE_GPU || kind == TFOLD_ENGINE_OCL)
        return tf_gpu_engine_create(engine, kind, index);
    if (kind != TFOLD_ENGINE_CPU) return tf_invalid("unknown engine kind %d", (int)kind);
    if (index != 0)
        return tf_fail(TFOLD_UNSUPPORTED_DEVICE, "no CPU device %zu: there is only device 0",
                       index);
    return tf_cpu_engine_create(engine);
}

tfold_status_t tfold_engine_create(tfold_engine_t **engine, tfold_engine_kind_t kind,
                                   size_t index) {
    TF_REQUIRE(engine);
    *engine = NULL;
    TF_IN_DEFAULT_MODE;
    const tfold_status_t status = create(engine, kind, index);
    if (*engine) (*engine)->verbosity = tf_log_verbosity();
    return status;
}

const char *tfold_engine_get_name(const tfold_engine_t *engine) {
    return engine ? engine->name : NULL;
}

int tfold_engine_get_thread_count(const tfold_engine_t *engine) {
    return engine ? engine->thread_count : 0;
}

const char *tfold_engine_get_impl(const tfold_engine_t *engine, tfold_primitive_kind_t kind,
                                  int index) {
    if (!engine || index < 0 || (unsigned)kind > TFOLD_PRIMITIVE_SCATTER) return NULL;
    const tf_strategy_t *const *row = tf_strategies(&engine->caps, kind);
    for (; *row && index > 0; index--) row++;
    return *row ? (*row)->name : NULL;
}

void tf_engine_retain(tfold_engine_t *engine) { engine->references++; }

void tfold_engine_destroy(tfold_engine_t *engine) {
    if (!engine || --engine->references > 0) return;
    tf_cache_forget(engine);
    engine->ops->destroy(engine);
}

void tf_stream_attach(tfold_stream_t *stream, tfold_engine_t *engine) {
    tf_engine_retain(engine);
    stream->engine = engine;
    pthread_mutex_init(&stream->lock, NULL);
}

tfold_status_t tfold_stream_create(tfold_stream_t **stream, tfold_engine_t *engine) {
    TF_REQUIRE(stream);
    *stream = NULL;
    TF_REQUIRE(engine);
    TF_TRY(engine->ops->create_stream(engine, stream));
    tf_stream_attach(*stream, engine);
    return TFOLD_SUCCESS;
}

tfold_status_t tfold_stream_create_with_threadpool(tfold_stream_t **stream, tfold_engine_t *engine,
                                                   const tfold_threadpool_t *pool) {
    TF_REQUIRE(stream);
    *stream = NULL;
    TF_REQUIRE(engine);
    TF_REQUIRE(pool);
    TF_REQUIRE(pool->parallel_for);
    if (!engine->caps.native) return tf_invalid("a thread pool serves only the CPU engine");
    if (pool->thread_count < 1)
        return tf_invalid("a thread pool of %d threads cannot compute", pool->thread_count);
    TF_TRY(tfold_stream_create(stream, engine));
    (*stream)->pool = *pool;
    return TFOLD_SUCCESS;
}

tfold_status_t tfold_stream_wait(tfold_stream_t *stream) {
    TF_REQUIRE(stream);
    pthread_mutex_lock(&stream->lock);
    const tfold_status_t status = stream->engine->ops->wait(stream);
    pthread_mutex_unlock(&stream->lock);
    return status;
}

void tfold_stream_destroy(tfold_stream_t *stream) {
    if (!stream) return;
    tfold_engine_t *engine = stream->engine;
    if (stream->scratch) engine->ops->deallocate(stream->scratch);
    pthread_mutex_destroy(&stream->lock);
    engine->ops->destroy_stream(stream);
    tfold_engine_destroy(engine);
}
