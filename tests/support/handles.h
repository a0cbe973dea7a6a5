/* Short ways to make the library's handles. Each lasts until the end of its test. */
#ifndef TESTS_HANDLES_H
#define TESTS_HANDLES_H

#include "support/fixture.h"
#include "tfold/tfold_operator.h"

/* Shapes and strides read as "8x16". */
tfold_memory_desc_t *tagged(const char *shape, tfold_data_type_t type, const char *tag);
tfold_memory_desc_t *strided(const char *shape, tfold_data_type_t type, const char *strides);
tfold_memory_desc_t *dense(const char *shape, tfold_data_type_t type);
tfold_primitive_attr_t *new_attr(void);
tfold_operator_t *new_operator(const tfold_operator_desc_t *desc);

/* Memory of the engine under test, with a copy of `data` unless that is NULL. */
tfold_memory_t *new_memory(const tfold_memory_desc_t *md, const void *data);
tfold_memory_t *new_view(const tfold_memory_desc_t *md, const tfold_memory_t *parent,
                         size_t offset);
tfold_primitive_t *new_reduction(tfold_alg_t alg, const tfold_memory_desc_t *src,
                                 const tfold_memory_desc_t *dst,
                                 const tfold_primitive_attr_t *attr);
/* Takes over `memory`. */
tfold_memory_t *keep_memory(tfold_memory_t *memory);
/* Takes over `pd`. */
tfold_primitive_t *new_primitive(tfold_primitive_desc_t *pd);

/* Executes with the arguments that are not NULL, then waits. */
tfold_status_t execute(const tfold_primitive_t *primitive, tfold_memory_t *src, tfold_memory_t *dst,
                       tfold_memory_t *indices, tfold_memory_t *updates);
/* Requires that the memory starts with these bytes. */
void expect_bytes(const tfold_memory_t *memory, const void *bytes, size_t size);
void expect_bytes_on(const tfold_memory_t *memory, tfold_stream_t *stream, const void *bytes,
                     size_t size);

void release_handles(void);

#endif
