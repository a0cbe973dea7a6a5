/* NumPy's .npy files. */
#ifndef BD_NPY_H
#define BD_NPY_H

#include "harness/tensor.h"

enum { BD_MAX_NPY_HEADER = 65535 };

typedef struct {
    /* A two-byte void type reads as bf16. */
    tfold_data_type_t type;
    bool swapped, fortran_order;
    bd_shape_t shape;
    /* Where the data starts, and its length. */
    size_t data_start, data_size;
} bd_npy_header_t;

/* Reads the header from the first `size` bytes of a file. */
bool bd_npy_parse_header(const unsigned char *bytes, size_t size, bd_npy_header_t *header,
                         bd_text_t *error);
/* Also makes sure that the file holds all of its data. */
bool bd_npy_read_header(const char *path, bd_npy_header_t *header, bd_text_t *error);
/* `tensor` has the layout that the header gives. */
bool bd_npy_read_data(const char *path, bd_tensor_t *tensor, bd_text_t *error);
/* Saves in row-major order. The file appears whole or not at all. */
bool bd_npy_write(const char *path, const bd_tensor_t *tensor, bd_text_t *error);

/* The letter that NumPy gives this kind of type; bf16 has that of u16. */
char bd_npy_kind(tfold_data_type_t type);

#define BD_NPY_MAGIC "\x93NUMPY"
#define BD_NPY_HOST_ORDER (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? '>' : '<')

#endif
