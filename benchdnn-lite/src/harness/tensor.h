/* A tensor between guard bytes: a block on the host and, on OpenCL, its twin on the device. */
#ifndef BD_TENSOR_H
#define BD_TENSOR_H

#include "base/number.h"
#include "base/report.h"

typedef struct {
    tfold_layout_t layout;
    size_t element_size;
    /* NULL where a problem has no such tensor. */
    unsigned char *block;
    size_t block_size;
    /* The tensor's bytes within the block, and its element zero. */
    unsigned char *bytes, *data;
    size_t size;
    unsigned char poison;
    /* Explicit strides may give several elements one address. */
    bool may_overlap;
    bool on_device;
    tfold_memory_t *block_memory, *memory;
} bd_tensor_t;

/* Page-aligned memory for free(), or NULL if the machine does not have that much. */
void *bd_allocate(size_t size);
/* memcpy() and memset() on all threads. */
void bd_copy_bytes(void *to, const void *from, size_t size);
void bd_set_bytes(void *to, unsigned char value, size_t size);

/* A host block full of `poison`, with the tensor `offset` elements off alignment. */
bool bd_tensor_create(bd_tensor_t *tensor, const tfold_memory_desc_t *md, uint64_t offset,
                      unsigned char poison, bd_report_t *report);
/* Makes `tensor->memory`. */
bool bd_tensor_attach(bd_tensor_t *tensor, const tfold_memory_desc_t *md, tfold_engine_t *engine,
                      bd_report_t *report);
void bd_tensor_destroy(bd_tensor_t *tensor);

bool bd_tensor_upload(bd_tensor_t *tensor, tfold_stream_t *stream, bd_report_t *report);
bool bd_tensor_download(bd_tensor_t *tensor, tfold_stream_t *stream, bd_report_t *report);
uint64_t bd_tensor_digest(const bd_tensor_t *tensor);

bool bd_tensor_check_guards(const bd_tensor_t *tensor, const char *name, bd_report_t *report);
/* Padding must be zero, and gaps between strides still poison. This erases the elements. */
bool bd_tensor_check_padding(bd_tensor_t *tensor, const char *name, bd_report_t *report);

static inline bd_real_t bd_tensor_load(const bd_tensor_t *tensor, int64_t offset) {
    return bd_load(tensor->layout.data_type, tensor->data, offset);
}

static inline unsigned char *bd_tensor_element(const bd_tensor_t *tensor, int64_t offset) {
    return tensor->data + offset * (int64_t)tensor->element_size;
}

#endif
