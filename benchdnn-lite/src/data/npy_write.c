#include "data/npy.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/walk.h"

/* The format puts ten bytes before the text, and aligns the data to 64. */
enum { PREFIX_SIZE = 10, DATA_ALIGNMENT = 64 };

typedef struct {
    const bd_tensor_t *tensor;
    FILE *file;
} writing_t;

static void write_header(const bd_tensor_t *tensor, FILE *file) {
    bd_text_t text = {0};
    bd_append(&text, "{'descr': '%c%c%zu', 'fortran_order': False, 'shape': (",
              tensor->element_size == 1 ? '|' : BD_NPY_HOST_ORDER,
              bd_npy_kind(tensor->layout.data_type), tensor->element_size);
    for (int axis = 0; axis < tensor->layout.ndims; axis++)
        bd_append(&text, "%" PRId64 ", ", tensor->layout.dims[axis]);
    bd_append(&text, "), }");
    while ((PREFIX_SIZE + text.length + 1) % DATA_ALIGNMENT) bd_append(&text, " ");
    bd_append(&text, "\n");
    fprintf(file, "%s%c%c%c%c%s", BD_NPY_MAGIC, 1, 0, (int)(text.length & 255),
            (int)(text.length >> 8), text.chars);
}

static void write_batch(void *context, const bd_batch_t *batch) {
    const writing_t *writing = context;
    size_t size = writing->tensor->element_size;
    unsigned char packed[BD_BATCH * sizeof(uint64_t)];
    for (int i = 0; i < batch->count; i++)
        memcpy(packed + (size_t)i * size, bd_tensor_element(writing->tensor, batch->offsets[i]),
               size);
    (void)fwrite(packed, size, (size_t)batch->count, writing->file);
}

static bool write_and_close(FILE *file, const bd_tensor_t *tensor) {
    write_header(tensor, file);
    bd_visit(&tensor->layout, BD_ALL_AXES, false, write_batch, &(writing_t){tensor, file});
    bool written = !ferror(file);
    return fclose(file) == 0 && written;
}

bool bd_npy_write(const char *path, const bd_tensor_t *tensor, bd_text_t *error) {
    /* A device or a pipe is written to, since a rename would replace it. */
    struct stat status;
    bool direct = stat(path, &status) == 0 && !S_ISREG(status.st_mode);
    bd_text_t partial = {0};
    bd_append(&partial, "%s.%ld.partial", path, (long)getpid());
    FILE *file = direct ? fopen(path, "wb") : fopen(partial.chars, "wbx");
    if (file && write_and_close(file, tensor) && (direct || rename(partial.chars, path) == 0))
        return true;
    bd_fail(error, "cannot write %s: %s", path, strerror(errno));
    if (file && !direct) remove(partial.chars);
    return false;
}
