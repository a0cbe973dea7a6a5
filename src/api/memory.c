/* Memories: a descriptor, and a place in a buffer. */
#include <stdlib.h>

#include "api/handles.h"

tfold_status_t tf_memory_check_fit(const tfold_memory_desc_t *md, size_t offset, size_t size) {
    if (md->layout.is_any)
        return tf_invalid("a memory cannot have the layout \"any\": take its descriptor from "
                          "tfold_primitive_desc_query_md()");
    if (offset % (size_t)tf_md_element_bytes(md) != 0)
        return tf_invalid("byte offset %zu is no multiple of the element size of %s", offset,
                          tf_md_label(md).text);
    if (offset < md->origin || md->size > size || offset - md->origin > size - md->size)
        return tf_invalid("%s, of %zu bytes, does not fit at offset %zu of a buffer of %zu bytes",
                          tf_md_label(md).text, md->size, offset, size);
    return TFOLD_SUCCESS;
}

tfold_status_t tf_memory_wrap(tfold_memory_t **memory, const tfold_memory_desc_t *md,
                              tfold_engine_t *engine, tf_place_t place, void (*release)(void *)) {
    tf_storage_t *storage = release ? malloc(sizeof *storage) : NULL;
    *memory = release && !storage ? NULL : malloc(sizeof **memory);
    if (!*memory) {
        if (release) release(place.buffer);
        free(storage);
        return tf_no_memory("a memory");
    }
    if (storage) *storage = (tf_storage_t){1, place.buffer, release};
    **memory = (tfold_memory_t){.engine = engine, .md = *md, .place = place, .storage = storage};
    tf_engine_retain(engine);
    return TFOLD_SUCCESS;
}

static tfold_status_t require_host(const tfold_engine_t *engine) {
    if (engine->caps.native) return TFOLD_SUCCESS;
    return tf_invalid(
        "host pointers serve only the CPU engine; for OpenCL buffers see tfold_ocl.h");
}

static bool asks_for_allocation(const void *handle) { return handle == TFOLD_MEMORY_ALLOCATE; }

tfold_status_t tfold_memory_create(tfold_memory_t **memory, const tfold_memory_desc_t *md,
                                   tfold_engine_t *engine, void *handle) {
    TF_REQUIRE(memory);
    *memory = NULL;
    TF_REQUIRE(md);
    TF_REQUIRE(engine);
    TF_TRY(tf_memory_check_fit(md, md->origin, md->size));
    const bool allocates = asks_for_allocation(handle);
    if (!allocates) TF_TRY(require_host(engine));
    if (!allocates || md->size == 0)
        return tf_memory_wrap(memory, md, engine, (tf_place_t){allocates ? NULL : handle, 0}, NULL);
    tf_place_t place = {.offset = md->origin};
    TF_TRY(engine->ops->allocate(engine, md->size, &place.buffer));
    return tf_memory_wrap(memory, md, engine, place, engine->ops->deallocate);
}

/* The place `offset` bytes past the lowest address. For a host pointer it may lie before the
 * pointer, so the sum is meant to wrap. */
static tf_place_t place_at(const tfold_memory_t *memory, size_t offset) {
    tf_place_t place = {memory->place.buffer, memory->place.offset - memory->md.origin + offset};
    if (!memory->engine->caps.native || !place.buffer) return place;
    return (tf_place_t){(char *)place.buffer + (ptrdiff_t)place.offset, 0};
}

static tfold_status_t require_tensor(const tfold_memory_t *memory) {
    return memory->signature ? tf_invalid("the contents of an index plan are private")
                             : TFOLD_SUCCESS;
}

tfold_status_t tfold_memory_create_view(tfold_memory_t **view, const tfold_memory_desc_t *md,
                                        const tfold_memory_t *parent, size_t offset) {
    TF_REQUIRE(view);
    *view = NULL;
    TF_REQUIRE(md);
    TF_REQUIRE(parent);
    TF_TRY(require_tensor(parent));
    TF_TRY(tf_memory_check_fit(md, offset, parent->md.size));
    TF_TRY(tf_memory_wrap(view, md, parent->engine, place_at(parent, offset), NULL));
    (*view)->storage = parent->storage;
    if (parent->storage) parent->storage->references++;
    return TFOLD_SUCCESS;
}

const tfold_memory_desc_t *tfold_memory_get_memory_desc(const tfold_memory_t *memory) {
    return memory ? &memory->md : NULL;
}

tfold_status_t tfold_memory_get_data_handle(const tfold_memory_t *memory, void **handle) {
    TF_REQUIRE(memory);
    TF_REQUIRE(handle);
    TF_TRY(require_host(memory->engine));
    TF_TRY(require_tensor(memory));
    *handle = place_at(memory, memory->md.origin).buffer;
    return TFOLD_SUCCESS;
}

/* The memory keeps its storage, which the handle may point into. */
tfold_status_t tfold_memory_set_data_handle(tfold_memory_t *memory, void *handle) {
    TF_REQUIRE(memory);
    TF_TRY(require_host(memory->engine));
    TF_TRY(require_tensor(memory));
    if (asks_for_allocation(handle)) return tf_invalid("only a new memory can be allocated");
    memory->place = (tf_place_t){handle, 0};
    return TFOLD_SUCCESS;
}

static tfold_status_t transfer(const tfold_memory_t *memory, tfold_stream_t *stream, size_t offset,
                               size_t size, const void *from, void *to) {
    TF_TRY(require_tensor(memory));
    if (memory->engine != stream->engine)
        return tf_invalid("the memory and the stream belong to different engines");
    if (offset > memory->md.size || size > memory->md.size - offset)
        return tf_invalid("%zu bytes at offset %zu pass the end of a memory of %zu bytes", size,
                          offset, memory->md.size);
    if (size == 0) return TFOLD_SUCCESS;
    if (!from && !to) return tf_invalid("`data` is NULL");
    if (!memory->place.buffer) return tf_invalid("the memory's handle is NULL");
    const tf_engine_ops_t *ops = stream->engine->ops;
    pthread_mutex_lock(&stream->lock);
    const tfold_status_t status = from ? ops->write(stream, place_at(memory, offset), size, from)
                                       : ops->read(stream, place_at(memory, offset), size, to);
    pthread_mutex_unlock(&stream->lock);
    return status;
}

tfold_status_t tfold_memory_write(tfold_memory_t *memory, tfold_stream_t *stream, size_t offset,
                                  size_t size, const void *data) {
    TF_REQUIRE(memory);
    TF_REQUIRE(stream);
    return transfer(memory, stream, offset, size, data, NULL);
}

tfold_status_t tfold_memory_read(const tfold_memory_t *memory, tfold_stream_t *stream,
                                 size_t offset, size_t size, void *data) {
    TF_REQUIRE(memory);
    TF_REQUIRE(stream);
    return transfer(memory, stream, offset, size, NULL, data);
}

void tfold_memory_destroy(tfold_memory_t *memory) {
    if (!memory) return;
    if (memory->storage && --memory->storage->references == 0) {
        memory->storage->release(memory->storage->buffer);
        free(memory->storage);
    }
    tfold_engine_destroy(memory->engine);
    free(memory->signature);
    free(memory);
}
