/* Views: a few ranges of a tensor's elements, which move to and from a dense tile. */
#ifndef TF_CPU_VIEW_H
#define TF_CPU_VIEW_H

#include "cpu/folder.h"

#define TF_VIEW_RANGES 3

/* `count` indices of an address, or entries of a list of offsets, from number `first` on. */
typedef struct {
    const tf_address_t *address;
    int64_t first, count;
    const int64_t *list;
} tf_range_t;

/* An element's offset is the sum over the ranges. The first is innermost in a tile. */
typedef struct {
    char *data;
    int64_t element_bytes;
    int count;
    tf_range_t range[TF_VIEW_RANGES];
    /* Whether long pieces are written past the cache. */
    bool streams;
} tf_view_t;

static inline bool tf_address_is_linear(const tf_address_t *address) {
    return address->count == 0 || (address->count == 1 && address->step[0].divisor == 1 &&
                                   address->step[0].role == TF_STEP_OFFSET);
}

static inline int64_t tf_linear_stride(const tf_address_t *address) {
    return address->count ? address->step[0].factor : 0;
}

/* offsets[i] = address(first + i). */
void tf_address_list(const tf_address_t *address, int64_t first, int64_t count, int64_t *offsets);

/* `count` stretches of memory, evenly spaced. */
typedef struct {
    uintptr_t start;
    int64_t bytes, pitch, count;
} tf_stretches_t;

/* Their count is 0 if the view has no such form, or only short ones. */
tf_stretches_t tf_view_stretches(const tf_view_t *view);
/* The first element, if the view is dense already, or else NULL. */
char *tf_view_dense(const tf_view_t *view);
/* Gives the elements where they lie if they are dense, and else in `tile`. */
const void *tf_view_read(const tf_isa_t *isa, const tf_view_t *view, void *tile);
void tf_view_write(const tf_isa_t *isa, const tf_view_t *view, const void *tile);
/* Reads as another type. `tile` and `spare` each have room for the elements in either type. */
const void *tf_view_read_as(const tf_isa_t *isa, const tf_view_t *view, tfold_data_type_t stored,
                            tfold_data_type_t wanted, void *tile, void *spare);
/* For views of any size. `from` has the same counts; if it is NULL, each element becomes `bits`. */
void tf_view_assign(const tf_isa_t *isa, const tf_view_t *to, const tf_view_t *from, uint64_t bits);

#endif
