/* Each line of indices draws numbers of destinations. A line runs along the axis of an elements
 * scatter; the tuples of an ND scatter are one line, whose numbers are split into coordinates. */
#include "data/indices.h"

#include <stdlib.h>

#include "base/parallel.h"
#include "base/random.h"
#include "base/walk.h"

typedef struct {
    const bd_problem_t *problem;
    bd_tensor_t *tensor;
    uint64_t key;
    bool is_nd;
    int64_t length, destinations;
    /* For each coordinate: its extent, the part that the index type reaches, and its weight. */
    int64_t extents[TFOLD_MAX_NDIMS], reaches[TFOLD_MAX_NDIMS], weights[TFOLD_MAX_NDIMS];
    int64_t *sorted;
} drawing_t;

static double entries_a_line(const bd_problem_t *problem) {
    if (problem->scatter_kind != TFOLD_SCATTER_ND)
        return (double)problem->updates.shape.dims[bd_scatter_axis(problem)];
    bd_shape_t tuples = problem->indices.shape;
    tuples.ndims--;
    return bd_shape_count(&tuples);
}

double bd_mean_load(const bd_problem_t *problem) {
    bd_shape_t indexed = problem->dst.shape;
    bool is_nd = problem->scatter_kind == TFOLD_SCATTER_ND;
    indexed.ndims = is_nd ? bd_tuple_length(problem) : 1;
    if (!is_nd) indexed.dims[0] = indexed.dims[bd_scatter_axis(problem)];
    double destinations = problem->distribution == BD_INDICES_SAME ? 1 : bd_shape_count(&indexed);
    return entries_a_line(problem) / fmax(destinations, 1);
}

double bd_peak_load(const bd_problem_t *problem) {
    double head = problem->distribution == BD_INDICES_ZIPF ? entries_a_line(problem) / 8 : 0;
    return fmax(head, bd_mean_load(problem));
}

/* A bijection of the next power of two, applied until it falls within [0, n). */
static int64_t permuted(uint64_t key, int64_t position, int64_t n) {
    int bits = n > 1 ? 64 - __builtin_clzll((uint64_t)n - 1) : 0;
    uint64_t mask = ((uint64_t)1 << bits) - 1, number = (uint64_t)(position % n);
    do {
        for (int round = 0; round < 3; round++) {
            number = (number * 0x9e3779b97f4a7c15u + (key >> 16 * round)) & mask;
            number ^= number >> (bits / 2 + 1);
        }
    } while (number >= (uint64_t)n);
    return (int64_t)number;
}

static double exponential(uint64_t line_key, int64_t position) {
    return -log(1 - bd_unit(bd_hash(line_key, (uint64_t)position)));
}

/* Running sums of exponential gaps are distributed as sorted uniform draws. */
static void draw_sorted_lines(void *context, int64_t begin, int64_t end) {
    const drawing_t *drawing = context;
    for (int64_t line = begin; line < end; line++) {
        uint64_t line_key = bd_hash(drawing->key, (uint64_t)line);
        double total = DBL_MIN, running = 0;
        for (int64_t i = 0; i <= drawing->length; i++) total += exponential(line_key, i);
        for (int64_t i = 0; i < drawing->length; i++) {
            running += exponential(line_key, i);
            int64_t number = (int64_t)(running / total * (double)drawing->destinations);
            drawing->sorted[line * drawing->length + i] = bd_min(number, drawing->destinations - 1);
        }
    }
}

static int64_t draw_number(const drawing_t *drawing, int64_t line, int64_t position) {
    int64_t n = drawing->destinations;
    uint64_t line_key = bd_hash(drawing->key, (uint64_t)line);
    uint64_t bits = bd_hash(line_key, (uint64_t)position);
    switch (drawing->problem->distribution) {
    case BD_INDICES_SORTED: return drawing->sorted[line * drawing->length + position];
    case BD_INDICES_SAME: return n / 2;
    case BD_INDICES_UNIQUE: return permuted(line_key, position, n);
    case BD_INDICES_ZIPF: {
        bd_integer_t rank = (int64_t)pow((double)n, bd_unit(bits)) - 1;
        return (int64_t)(rank * 2654435761 % n);
    }
    default: return bd_below(bits, n);
    }
}

/* A quarter count from the end. A few, but on average at least four, are far or just outside. */
static bd_real_t made_wild(const drawing_t *drawing, uint64_t bits, bd_real_t index,
                           bd_real_t extent) {
    const bd_type_t *type = &bd_types[drawing->problem->index_type];
    const bd_real_t edges[] = {extent,  -extent - 1,  extent + 1,    -1,
                               -extent, type->lowest, type->highest, index + 0x1p32L};
    if (bd_below(bits, bd_min(32, 2 + drawing->length / 4)) == 0)
        index = edges[bits >> 2 & 7];
    else if ((bits & 3) == 0 && type->is_signed)
        index -= extent;
    return bd_round(drawing->problem->index_type, index);
}

static void draw_batch(void *context, const bd_batch_t *batch) {
    const drawing_t *drawing = context;
    int coordinate = drawing->is_nd ? (int)batch->line : 0;
    uint64_t wild_key = bd_hash(~drawing->key, (uint64_t)batch->line);
    for (int i = 0; i < batch->count; i++) {
        int64_t position = batch->first + i;
        int64_t number = draw_number(drawing, drawing->is_nd ? 0 : batch->line, position);
        if (drawing->is_nd)
            number = number / drawing->weights[coordinate] % drawing->reaches[coordinate];
        bd_real_t index = number;
        if (drawing->problem->distribution == BD_INDICES_WILD)
            index = made_wild(drawing, bd_hash(wild_key, (uint64_t)position), index,
                              drawing->extents[coordinate]);
        bd_store(drawing->problem->index_type, drawing->tensor->data, batch->offsets[i], index);
    }
}

static void measure_coordinates(drawing_t *drawing) {
    const bd_problem_t *problem = drawing->problem;
    bd_real_t reach = bd_types[problem->index_type].highest + 1;
    drawing->destinations = 1;
    for (int i = (drawing->is_nd ? bd_tuple_length(problem) : 1) - 1; i >= 0; i--) {
        int64_t extent = problem->dst.shape.dims[drawing->is_nd ? i : bd_scatter_axis(problem)];
        drawing->extents[i] = extent;
        drawing->reaches[i] = extent > reach ? (int64_t)reach : bd_max(extent, 1);
        drawing->weights[i] = drawing->destinations;
        drawing->destinations *= drawing->reaches[i];
    }
}

bool bd_fill_indices(bd_case_t *run, uint64_t key) {
    const bd_problem_t *problem = run->problem;
    bd_tensor_t *tensor = &run->tensors[TFOLD_ARG_INDICES];
    if (bd_count(&tensor->layout, BD_ALL_AXES) == 0) return true;
    drawing_t drawing = {.problem = problem,
                         .tensor = tensor,
                         .key = key,
                         .is_nd = problem->scatter_kind == TFOLD_SCATTER_ND};
    unsigned axes =
        drawing.is_nd ? ~(1u << (tensor->layout.ndims - 1)) : 1u << bd_scatter_axis(problem);
    drawing.length = bd_count(&tensor->layout, axes);
    measure_coordinates(&drawing);
    if (problem->distribution == BD_INDICES_SORTED) {
        int64_t lines = drawing.is_nd ? 1 : bd_count(&tensor->layout, ~axes);
        drawing.sorted = calloc((size_t)(lines * drawing.length), sizeof *drawing.sorted);
        if (!drawing.sorted) return bd_report_failure(run->report, "no room to sort the indices");
        bd_parallel_for(lines, bd_grain_for(drawing.length), draw_sorted_lines, &drawing);
    }
    bd_visit(&tensor->layout, axes, !tensor->may_overlap, draw_batch, &drawing);
    free(drawing.sorted);
    return true;
}
