#include "data/npy.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/parallel.h"

enum { MAGIC_SIZE = sizeof BD_NPY_MAGIC - 1, LONGEST_PREFIX = MAGIC_SIZE + 6 };

char bd_npy_kind(tfold_data_type_t type) {
    if (type == TFOLD_BOOLEAN) return 'b';
    if (type == TFOLD_BF16) return 'u';
    if (bd_types[type].is_float) return 'f';
    return bd_types[type].is_signed ? 'i' : 'u';
}

/* The header is the text of a Python dictionary. Each reader skips the spaces before its token. */
static bool take(const char **rest, const char *token) {
    *rest += strspn(*rest, " \t\r\n");
    if (strncmp(*rest, token, strlen(token))) return false;
    *rest += strlen(token);
    return true;
}

static bool take_string(const char **rest, char string[BD_WORD_SIZE]) {
    if (!take(rest, "'") && !take(rest, "\"")) return false;
    const char *end = strchr(*rest, (*rest)[-1]);
    if (!end || end - *rest >= BD_WORD_SIZE) return false;
    snprintf(string, BD_WORD_SIZE, "%.*s", (int)(end - *rest), *rest);
    *rest = end + 1;
    return true;
}

static bool malformed(bd_text_t *error) {
    return bd_fail(error, "the header is not a dictionary of descr, fortran_order and shape");
}

static bool take_type(const char **rest, bd_npy_header_t *header, bd_text_t *error) {
    char descr[BD_WORD_SIZE];
    if (take(rest, "[")) return bd_fail(error, "structured types are not supported");
    if (!take_string(rest, descr) || !*descr) return malformed(error);
    const char *code = descr + (strchr("<>|=", *descr) != NULL);
    header->swapped = (*descr == '<' || *descr == '>') && *descr != BD_NPY_HOST_ORDER;
    if (*code == 'O') return bd_fail(error, "it holds pickled Python objects, not numbers");
    for (header->type = 0; header->type < TFOLD_DATA_TYPE_COUNT; header->type++) {
        char known[24];
        snprintf(known, sizeof known, "%c%zu",
                 header->type == TFOLD_BF16 ? 'V' : bd_npy_kind(header->type),
                 tfold_data_type_size(header->type));
        if (!strcmp(code, known)) return true;
    }
    return bd_fail(error, "the type '%s' is not supported", descr);
}

static bool take_shape(const char **rest, bd_shape_t *shape, bd_text_t *error) {
    shape->ndims = 0;
    if (!take(rest, "(")) return malformed(error);
    while (!take(rest, ")")) {
        if (!isdigit((unsigned char)**rest)) return malformed(error);
        if (shape->ndims == TFOLD_MAX_NDIMS)
            return bd_fail(error, "its rank is above the limit of %d", TFOLD_MAX_NDIMS);
        char *end;
        errno = 0;
        shape->dims[shape->ndims++] = strtoll(*rest, &end, 10);
        if (errno) return bd_fail(error, "an extent overflows 64 bits");
        *rest = end;
        take(rest, "L"); /* Python 2 wrote long integers so. */
        take(rest, ",");
    }
    return true;
}

static bool parse_dictionary(const char *rest, bd_npy_header_t *header, bd_text_t *error) {
    bool has_type = false, has_order = false, has_shape = false;
    if (!take(&rest, "{")) return malformed(error);
    while (!take(&rest, "}")) {
        char key[BD_WORD_SIZE];
        if (!take_string(&rest, key) || !take(&rest, ":")) return malformed(error);
        if (!strcmp(key, "descr")) {
            if (!(has_type = take_type(&rest, header, error))) return false;
        } else if (!strcmp(key, "shape")) {
            if (!(has_shape = take_shape(&rest, &header->shape, error))) return false;
        } else {
            header->fortran_order = take(&rest, "True");
            has_order = header->fortran_order || take(&rest, "False");
            if (!has_order || strcmp(key, "fortran_order")) return malformed(error);
        }
        take(&rest, ",");
    }
    return (has_type && has_order && has_shape) || malformed(error);
}

static bool measure_data(bd_npy_header_t *header, bd_text_t *error) {
    int64_t size = (int64_t)tfold_data_type_size(header->type);
    bool empty = false;
    for (int axis = 0; axis < header->shape.ndims; axis++) {
        empty |= header->shape.dims[axis] == 0;
        if (__builtin_mul_overflow(size, bd_max(header->shape.dims[axis], 1), &size))
            return bd_fail(error, "its size overflows 64 bits");
    }
    header->data_size = empty ? 0 : (size_t)size;
    return true;
}

bool bd_npy_parse_header(const unsigned char *bytes, size_t size, bd_npy_header_t *header,
                         bd_text_t *error) {
    *header = (bd_npy_header_t){0};
    if (size >= 2 && !memcmp(bytes, "PK", 2))
        return bd_fail(error, "it is a zip archive, such as .npz: save one array with numpy.save");
    if (size >= 1 && bytes[0] == 0x80) return bd_fail(error, "it is a pickle, not a .npy file");
    if (memcmp(bytes, BD_NPY_MAGIC, size < MAGIC_SIZE ? size : MAGIC_SIZE))
        return bd_fail(error, "it is not a .npy file: the magic string is missing");
    if (size < LONGEST_PREFIX) return bd_fail(error, "it is truncated before its header");
    int version = bytes[MAGIC_SIZE];
    if (version < 1 || version > 3)
        return bd_fail(error, "format version %d is not supported, only 1 to 3", version);

    size_t text_start = version == 1 ? LONGEST_PREFIX - 2 : LONGEST_PREFIX, length = 0;
    for (size_t at = text_start; at-- > MAGIC_SIZE + 2;) length = length << 8 | bytes[at];
    if (length > BD_MAX_NPY_HEADER)
        return bd_fail(error, "its header of %zu bytes is above the limit of %d", length,
                       BD_MAX_NPY_HEADER);
    header->data_start = text_start + length;
    if (size < header->data_start) return bd_fail(error, "it is truncated within its header");

    char *text = strndup((const char *)bytes + text_start, length);
    bool parsed = text ? parse_dictionary(text, header, error) : bd_fail(error, "out of memory");
    free(text);
    return parsed && measure_data(header, error);
}

static bool read_open_header(FILE *file, bd_npy_header_t *header, bd_text_t *error) {
    struct stat status;
    if (fstat(fileno(file), &status) || !S_ISREG(status.st_mode))
        return bd_fail(error, "it is not a regular file");
    unsigned char start[LONGEST_PREFIX + BD_MAX_NPY_HEADER];
    if (!bd_npy_parse_header(start, fread(start, 1, sizeof start, file), header, error))
        return false;
    size_t present = (size_t)status.st_size - header->data_start;
    return present >= header->data_size ||
           bd_fail(error, "it is truncated: %zu of its %zu bytes of data are there", present,
                   header->data_size);
}

static void swap_bytes(bd_tensor_t *tensor) {
    for (size_t start = 0; start < tensor->size; start += tensor->element_size)
        for (size_t low = start, high = start + tensor->element_size - 1; low < high;
             low++, high--) {
            unsigned char byte = tensor->bytes[low];
            tensor->bytes[low] = tensor->bytes[high];
            tensor->bytes[high] = byte;
        }
}

static bool read_open_data(FILE *file, const bd_npy_header_t *header, bd_tensor_t *tensor,
                           bd_text_t *error) {
    if (header->data_size != tensor->size || fseeko(file, (off_t)header->data_start, SEEK_SET) ||
        fread(tensor->bytes, 1, tensor->size, file) != tensor->size)
        return bd_fail(error, "it changed, or could not be read to its end");
    if (header->swapped) swap_bytes(tensor);
    return true;
}

static bool read_file(const char *path, bd_npy_header_t *header, bd_tensor_t *tensor,
                      bd_text_t *error) {
    FILE *file = fopen(path, "rb");
    if (!file) return bd_fail(error, "cannot open %s: %s", path, strerror(errno));
    bool read = read_open_header(file, header, error) &&
                (!tensor || read_open_data(file, header, tensor, error));
    fclose(file);
    return read || bd_blame(error, "%s", path);
}

bool bd_npy_read_header(const char *path, bd_npy_header_t *header, bd_text_t *error) {
    return read_file(path, header, NULL, error);
}

bool bd_npy_read_data(const char *path, bd_tensor_t *tensor, bd_text_t *error) {
    bd_npy_header_t header = {0};
    return read_file(path, &header, tensor, error);
}
