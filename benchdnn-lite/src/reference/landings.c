#include "reference/landings.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "base/parallel.h"
#include "base/walk.h"
#include "reference/reference.h"

enum { NOWHERE = -1, DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS };

static int64_t load_index(const bd_tensor_t *indices, int64_t offset) {
    bd_integer_t index = bd_load_integer(indices->layout.data_type, indices->data, offset);
    return index > INT64_MAX ? INT64_MAX : (int64_t)index;
}

static int64_t resolve_index(const bd_problem_t *problem, int64_t index, int64_t extent) {
    if (index < 0 && problem->bounds == TFOLD_BOUNDS_ERROR) index += extent;
    return index >= 0 && index < extent ? index : NOWHERE;
}

/* The extent that the index at this row-major position must lie within. */
static int64_t indexed_extent(const bd_problem_t *problem, int64_t position) {
    bool is_nd = problem->scatter_kind == TFOLD_SCATTER_ND;
    return problem->dst.shape
        .dims[is_nd ? position % bd_tuple_length(problem) : bd_scatter_axis(problem)];
}

typedef struct {
    const bd_case_t *run;
    _Atomic int64_t first_bad;
} search_t;

static void search_bad_index(void *context, const bd_batch_t *batch) {
    search_t *search = context;
    const bd_problem_t *problem = search->run->problem;
    for (int i = 0; i < batch->count; i++) {
        int64_t position = batch->first + i;
        int64_t index = load_index(&search->run->tensors[TFOLD_ARG_INDICES], batch->offsets[i]);
        if (resolve_index(problem, index, indexed_extent(problem, position)) != NOWHERE) continue;
        int64_t known = search->first_bad;
        while (position < known &&
               !atomic_compare_exchange_weak(&search->first_bad, &known, position))
            continue;
        return;
    }
}

tfold_index_status_t bd_first_bad_index(const bd_case_t *run) {
    const bd_tensor_t *indices = &run->tensors[TFOLD_ARG_INDICES];
    search_t search = {run, INT64_MAX};
    if (indices->block && run->problem->bounds == TFOLD_BOUNDS_ERROR)
        bd_visit(&indices->layout, BD_ALL_AXES, true, search_bad_index, &search);
    int64_t position = search.first_bad;
    if (position == INT64_MAX) return (tfold_index_status_t){.position = -1};
    int64_t offset = bd_offset_of_position(&indices->layout, BD_ALL_AXES, position);
    return (tfold_index_status_t){position, load_index(indices, offset),
                                  indexed_extent(run->problem, position)};
}

typedef struct {
    const bd_case_t *run;
    bd_landings_t *found;
} placement_t;

static bd_landing_t place_entry(const bd_case_t *run, unsigned entry_axes, int64_t entry) {
    const bd_problem_t *problem = run->problem;
    const bd_tensor_t *indices = &run->tensors[TFOLD_ARG_INDICES];
    const tfold_layout_t *updates = &run->tensors[TFOLD_ARG_UPDATES].layout;
    const tfold_layout_t *dst = &run->tensors[TFOLD_ARG_DST].layout;
    int64_t coords[TFOLD_MAX_NDIMS] = {0}, target[TFOLD_MAX_NDIMS] = {0};
    bd_unravel(updates, entry_axes, entry, coords);
    bd_landing_t landing = {NOWHERE, bd_offset(updates, coords), entry};

    bool is_nd = problem->scatter_kind == TFOLD_SCATTER_ND;
    int first_axis = is_nd ? 0 : bd_scatter_axis(problem);
    int end_axis = is_nd ? bd_tuple_length(problem) : first_axis + 1;
    if (!is_nd) {
        memcpy(target, coords, sizeof target);
        landing.label = coords[first_axis];
    }
    for (int axis = first_axis; axis < end_axis; axis++) {
        if (is_nd) coords[indices->layout.ndims - 1] = axis;
        int64_t index = load_index(indices, bd_offset(&indices->layout, coords));
        target[axis] = resolve_index(problem, index, dst->dims[axis]);
        if (target[axis] == NOWHERE) return landing;
    }
    landing.target = bd_ravel(dst, target);
    return landing;
}

static void place_entries(void *context, int64_t begin, int64_t end) {
    const placement_t *placement = context;
    bd_landings_t *found = placement->found;
    for (int64_t entry = begin; entry < end; entry++)
        found->landings[entry] = place_entry(placement->run, ~found->update_slice_axes, entry);
}

static void find_slice_axes(const bd_problem_t *problem, bd_landings_t *found) {
    const bd_shape_t *indices = &problem->indices.shape;
    if (problem->scatter_kind == TFOLD_SCATTER_ND) {
        found->dst_slice_axes = ~0u << bd_tuple_length(problem);
        found->update_slice_axes = ~0u << (indices->ndims - 1);
        return;
    }
    for (int axis = 0; axis < indices->ndims; axis++)
        if (indices->dims[axis] == 1 && axis != bd_scatter_axis(problem))
            found->dst_slice_axes |= 1u << axis;
    found->update_slice_axes = found->dst_slice_axes;
}

/* One stable pass of a radix sort, which also drops the entries that land nowhere. */
static int64_t sort_by_digit(const bd_landing_t *from, int64_t count, int shift, bd_landing_t *to) {
    int64_t starts[DIGITS + 1] = {0};
    for (int64_t i = 0; i < count; i++)
        if (from[i].target != NOWHERE) starts[(from[i].target >> shift & (DIGITS - 1)) + 1]++;
    for (int digit = 0; digit < DIGITS; digit++) starts[digit + 1] += starts[digit];
    for (int64_t i = 0; i < count; i++)
        if (from[i].target != NOWHERE)
            to[starts[from[i].target >> shift & (DIGITS - 1)]++] = from[i];
    return starts[DIGITS];
}

bool bd_find_landings(const bd_case_t *run, bd_landings_t *found) {
    const tfold_layout_t *updates = &run->tensors[TFOLD_ARG_UPDATES].layout;
    *found = (bd_landings_t){0};
    find_slice_axes(run->problem, found);
    if (bd_count(updates, BD_ALL_AXES) == 0) return true;

    found->count = bd_count(updates, ~found->update_slice_axes);
    size_t size;
    if (__builtin_mul_overflow(found->count, sizeof(bd_landing_t), &size)) size = SIZE_MAX;
    bd_landing_t *spare = bd_allocate(size);
    found->landings = spare ? bd_allocate(size) : NULL;
    if (!found->landings) {
        free(spare);
        return bd_report_failure(run->report, "the reference has no room to sort the indices");
    }
    bd_parallel_for(found->count, BD_GRAIN, place_entries, &(placement_t){run, found});
    int64_t targets = bd_count(&run->tensors[TFOLD_ARG_DST].layout, BD_ALL_AXES);
    for (int shift = 0; shift == 0 || (shift < 63 && targets >> shift); shift += DIGIT_BITS) {
        bd_landing_t *sorted = spare;
        found->count = sort_by_digit(found->landings, found->count, shift, sorted);
        spare = found->landings;
        found->landings = sorted;
    }
    free(spare);
    return true;
}
