#include "harness/tensor.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/parallel.h"
#include "base/random.h"
#include "base/walk.h"

enum { GUARD_BYTES = 512, PAGE_BYTES = 4096, HUGE_PAGE_BYTES = 2 << 20 };

void *bd_allocate(size_t size) {
    /* An overcommitted request would succeed here and get the process killed later. */
    if (size / (size_t)sysconf(_SC_PAGESIZE) > (size_t)sysconf(_SC_PHYS_PAGES)) return NULL;
    bool large = size >= 2 * HUGE_PAGE_BYTES;
    void *block;
    if (posix_memalign(&block, large ? HUGE_PAGE_BYTES : PAGE_BYTES, size ? size : 1)) return NULL;
#ifdef MADV_HUGEPAGE
    if (large) madvise(block, size, MADV_HUGEPAGE);
#endif
    return block;
}

typedef struct {
    unsigned char *to;
    const unsigned char *from;
    unsigned char value;
} transfer_t;

static void transfer_range(void *context, int64_t begin, int64_t end) {
    const transfer_t *transfer = context;
    if (transfer->from)
        memcpy(transfer->to + begin, transfer->from + begin, (size_t)(end - begin));
    else
        memset(transfer->to + begin, transfer->value, (size_t)(end - begin));
}

void bd_copy_bytes(void *to, const void *from, size_t size) {
    bd_parallel_for((int64_t)size, HUGE_PAGE_BYTES, transfer_range, &(transfer_t){to, from, 0});
}

void bd_set_bytes(void *to, unsigned char value, size_t size) {
    bd_parallel_for((int64_t)size, HUGE_PAGE_BYTES, transfer_range, &(transfer_t){to, NULL, value});
}

bool bd_tensor_create(bd_tensor_t *tensor, const tfold_memory_desc_t *md, uint64_t offset,
                      unsigned char poison, bd_report_t *report) {
    tensor->layout = *tfold_memory_desc_get_layout(md);
    tensor->element_size = tfold_data_type_size(tensor->layout.data_type);
    tensor->size = tfold_memory_desc_get_size(md);
    tensor->poison = poison;
    size_t lead;
    if (__builtin_mul_overflow(offset, tensor->element_size, &lead) ||
        __builtin_add_overflow(lead, tensor->size, &tensor->block_size) ||
        __builtin_add_overflow(tensor->block_size, 2 * GUARD_BYTES, &tensor->block_size) ||
        !(tensor->block = bd_allocate(tensor->block_size)))
        return bd_report_failure(report, "the host has no room for a tensor of %zu bytes",
                                 tensor->size);
    tensor->bytes = tensor->block + GUARD_BYTES + lead;
    tensor->data = tensor->bytes + tfold_memory_desc_get_origin(md);
    bd_set_bytes(tensor->block, poison, tensor->block_size);
    return true;
}

bool bd_tensor_attach(bd_tensor_t *tensor, const tfold_memory_desc_t *md, tfold_engine_t *engine,
                      bd_report_t *report) {
    tensor->on_device = tfold_engine_get_thread_count(engine) == 0;
    void *handle = tensor->on_device ? TFOLD_MEMORY_ALLOCATE : tensor->block;
    tfold_dim_t length = (tfold_dim_t)tensor->block_size;
    tfold_memory_desc_t *block_md = NULL;
    tfold_status_t status =
        tfold_memory_desc_create_with_strides(&block_md, 1, &length, TFOLD_U8, NULL);
    if (!status) status = tfold_memory_create(&tensor->block_memory, block_md, engine, handle);
    if (!status)
        status = tfold_memory_create_view(&tensor->memory, md, tensor->block_memory,
                                          (size_t)(tensor->data - tensor->block));
    tfold_memory_desc_destroy(block_md);
    return bd_succeeded(report, status);
}

void bd_tensor_destroy(bd_tensor_t *tensor) {
    tfold_memory_destroy(tensor->memory);
    tfold_memory_destroy(tensor->block_memory);
    free(tensor->block);
}

bool bd_tensor_upload(bd_tensor_t *tensor, tfold_stream_t *stream, bd_report_t *report) {
    return !tensor->on_device ||
           bd_succeeded(report, tfold_memory_write(tensor->block_memory, stream, 0,
                                                   tensor->block_size, tensor->block));
}

bool bd_tensor_download(bd_tensor_t *tensor, tfold_stream_t *stream, bd_report_t *report) {
    return !tensor->on_device ||
           bd_succeeded(report, tfold_memory_read(tensor->block_memory, stream, 0,
                                                  tensor->block_size, tensor->block));
}

typedef struct {
    const bd_tensor_t *tensor;
    _Atomic uint64_t total;
} digest_t;

static void digest_words(void *context, int64_t begin, int64_t end) {
    digest_t *digest = context;
    uint64_t total = 0, word;
    for (int64_t i = begin; i < end; i++) {
        memcpy(&word, digest->tensor->bytes + 8 * i, sizeof word);
        total += bd_hash(word, (uint64_t)i);
    }
    digest->total += total;
}

uint64_t bd_tensor_digest(const bd_tensor_t *tensor) {
    digest_t digest = {tensor, 0};
    /* The last word may reach into the guard, whose bytes are fixed. */
    bd_parallel_for((int64_t)(tensor->size + 7) / 8, 4 * BD_GRAIN, digest_words, &digest);
    return digest.total;
}

static bool check_poison(const bd_tensor_t *tensor, const unsigned char *begin,
                         const unsigned char *end, const char *name, bd_report_t *report) {
    for (const unsigned char *byte = begin; byte < end; byte++)
        if (*byte != tensor->poison)
            return bd_report_failure(report, "stray write at byte %td of %s, which has %zu bytes",
                                     byte - tensor->bytes, name, tensor->size);
    return true;
}

bool bd_tensor_check_guards(const bd_tensor_t *tensor, const char *name, bd_report_t *report) {
    return check_poison(tensor, tensor->block, tensor->bytes, name, report) &&
           check_poison(tensor, tensor->bytes + tensor->size, tensor->block + tensor->block_size,
                        name, report);
}

typedef struct {
    const bd_tensor_t *tensor;
    unsigned char value;
} erasure_t;

static void erase_elements(void *context, const bd_batch_t *batch) {
    const erasure_t *erasure = context;
    for (int i = 0; i < batch->count; i++)
        memset(bd_tensor_element(erasure->tensor, batch->offsets[i]), erasure->value,
               erasure->tensor->element_size);
}

bool bd_tensor_check_padding(bd_tensor_t *tensor, const char *name, bd_report_t *report) {
    if ((size_t)bd_count(&tensor->layout, BD_ALL_AXES) * tensor->element_size == tensor->size)
        return true;
    /* A blocked layout has padding and no gaps; a strided one has gaps and no padding. */
    bool blocked = tensor->layout.inner_block_count > 0;
    erasure_t erasure = {tensor, blocked ? 0 : tensor->poison};
    bd_visit(&tensor->layout, BD_ALL_AXES, true, erase_elements, &erasure);
    if (!blocked)
        return check_poison(tensor, tensor->bytes, tensor->bytes + tensor->size, name, report);
    for (size_t byte = 0; byte < tensor->size; byte++)
        if (tensor->bytes[byte])
            return bd_report_failure(report, "the padding of %s is not zero at byte %zu", name,
                                     byte);
    return true;
}
