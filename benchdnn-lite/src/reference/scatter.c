/* Folds the updates of each element that they reach, in their order; then looks at the rest. */
#include <stdlib.h>

#include "base/parallel.h"
#include "base/walk.h"
#include "reference/finalize.h"
#include "reference/landings.h"
#include "reference/reference.h"

typedef struct {
    bd_judge_t judge;
    bd_rule_t rule;
    bd_landings_t found;
    const bd_tensor_t *src, *updates, *dst;
    int64_t slice_size;
    /* By row-major position in `dst`. */
    bool *reached;
} scatter_t;

/* The landings that share a target. */
typedef struct {
    const bd_landing_t *landings;
    int64_t count;
} segment_t;

/* The old value has position -1, which is what the winner output calls it. */
static void fold_old_value(const scatter_t *scatter, const int64_t *coords, bd_fold_t *fold) {
    static const uint64_t zero_of_any_type = 0;
    tfold_init_t init = scatter->rule.problem->init;
    if (init != TFOLD_INIT_INCLUDE && init != TFOLD_INIT_ZERO) return;
    bool from_src = init == TFOLD_INIT_INCLUDE;
    int64_t offset = from_src ? bd_offset(&scatter->src->layout, coords) : 0;
    const void *data = from_src ? (const void *)scatter->src->data : &zero_of_any_type;
    bd_fold_elements(fold, &scatter->rule, data, &offset, 1, -1);
}

static bd_fold_t fold_segment(const scatter_t *scatter, segment_t segment, const int64_t *coords,
                              int64_t within_slice) {
    bool subtracts = scatter->rule.problem->alg == TFOLD_ALG_SUB;
    bd_fold_t fold = bd_empty_fold();
    fold_old_value(scatter, coords, &fold);
    if (subtracts) bd_fold_negate(&fold);
    for (int64_t first = 0; first < segment.count; first += BD_BATCH) {
        int64_t offsets[BD_BATCH];
        int count = (int)bd_min(BD_BATCH, segment.count - first);
        for (int i = 0; i < count; i++)
            offsets[i] = segment.landings[first + i].source + within_slice;
        bd_fold_elements(&fold, &scatter->rule, scatter->updates->data, offsets, count, first);
    }
    if (subtracts) bd_fold_negate(&fold);
    return fold;
}

static void compare_reached(scatter_t *scatter, segment_t segment, const int64_t *coords,
                            int64_t within_slice) {
    bd_judge_t *judge = &scatter->judge;
    scatter->reached[bd_ravel(&scatter->dst->layout, coords)] = true;
    bd_judge_at(judge, TFOLD_ARG_DST_COUNT, coords, bd_exactly(segment.count));
    if (scatter->rule.problem->alg == TFOLD_ALG_UPDATE) {
        int64_t last = segment.landings[segment.count - 1].source + within_slice;
        bd_judge_at(judge, TFOLD_ARG_DST, coords,
                    bd_exactly(bd_tensor_load(scatter->updates, last)));
        return;
    }
    bd_fold_t fold = fold_segment(scatter, segment, coords, within_slice);
    int64_t winner = bd_fold_winner(&fold);
    bd_judge_at(judge, TFOLD_ARG_DST, coords, bd_finalize(&scatter->rule, &fold));
    bd_judge_at(judge, TFOLD_ARG_DST_WINNER, coords,
                bd_exactly(winner < 0 ? -1 : segment.landings[winner].label));
}

static void compare_slice(scatter_t *scatter, segment_t segment) {
    const tfold_layout_t *updates = &scatter->updates->layout;
    const bd_landings_t *found = &scatter->found;
    /* A slice's axes are the last of both tensors for ND, and the same ones for elements. */
    int shift = updates->ndims - scatter->dst->layout.ndims;
    int64_t coords[TFOLD_MAX_NDIMS], update_coords[TFOLD_MAX_NDIMS] = {0};
    bd_unravel(&scatter->dst->layout, BD_ALL_AXES, segment.landings->target, coords);
    for (int64_t element = 0; element < scatter->slice_size; element++) {
        bd_unravel(updates, found->update_slice_axes, element, update_coords);
        for (int axis = 0; axis < scatter->dst->layout.ndims; axis++)
            if (found->dst_slice_axes >> axis & 1) coords[axis] = update_coords[axis + shift];
        compare_reached(scatter, segment, coords, bd_offset(updates, update_coords));
    }
}

/* Takes the segments that start within the range. */
static void compare_segments(void *context, int64_t begin, int64_t end) {
    scatter_t *scatter = context;
    const bd_landing_t *landings = scatter->found.landings;
    for (int64_t first = begin; first < end; first++) {
        if (first > 0 && landings[first - 1].target == landings[first].target) continue;
        int64_t next = first + 1;
        while (next < scatter->found.count && landings[next].target == landings[first].target)
            next++;
        compare_slice(scatter, (segment_t){landings + first, next - first});
    }
}

/* The offsets in `tensor` of a batch of the destination's elements. */
static void find_offsets(const bd_tensor_t *tensor, const bd_batch_t *batch, int64_t *offsets) {
    bd_walk_t walk;
    bd_walk_start(&walk, &tensor->layout, BD_ALL_AXES, 0, batch->first);
    bd_walk_take(&walk, batch->count, offsets);
}

static void expect_constant(scatter_t *scatter, const bd_batch_t *batch, int arg, int constant) {
    const bd_tensor_t *output = &scatter->judge.run->tensors[arg];
    if (!output->block) return;
    const bd_expected_t expected = bd_exactly(constant);
    int64_t offsets[BD_BATCH];
    find_offsets(output, batch, offsets);
    for (int i = 0; i < batch->count; i++)
        if (!scatter->reached[batch->first + i])
            bd_judge(&scatter->judge, arg, offsets[i], batch->first + i, &expected);
}

static void expect_old_values(scatter_t *scatter, const bd_batch_t *batch) {
    const bd_tensor_t *src = scatter->src;
    int64_t offsets[BD_BATCH];
    find_offsets(src, batch, offsets);
    for (int i = 0; i < batch->count; i++) {
        /* Equal bytes will do, even a true that is not 1. */
        if (scatter->reached[batch->first + i] ||
            !memcmp(bd_tensor_element(src, offsets[i]),
                    bd_tensor_element(scatter->dst, batch->offsets[i]), src->element_size))
            continue;
        bd_expected_t old = bd_exactly(bd_tensor_load(src, offsets[i]));
        bd_judge(&scatter->judge, TFOLD_ARG_DST, batch->offsets[i], batch->first + i, &old);
    }
}

static void compare_unreached(void *context, const bd_batch_t *batch) {
    scatter_t *scatter = context;
    const bd_problem_t *problem = scatter->rule.problem;
    if (bd_has_source(problem))
        expect_old_values(scatter, batch);
    else
        expect_constant(scatter, batch, TFOLD_ARG_DST,
                        problem->init == TFOLD_INIT_NONE && problem->alg == TFOLD_ALG_MUL);
    expect_constant(scatter, batch, TFOLD_ARG_DST_COUNT, 0);
    expect_constant(scatter, batch, TFOLD_ARG_DST_WINNER, -1);
}

bool bd_compare_scatter(const bd_case_t *run) {
    scatter_t scatter = {.judge.run = run,
                         .rule = bd_make_rule(run),
                         .src = &run->tensors[TFOLD_ARG_SRC],
                         .updates = &run->tensors[TFOLD_ARG_UPDATES],
                         .dst = &run->tensors[TFOLD_ARG_DST]};
    scatter.reached = calloc((size_t)bd_count(&scatter.dst->layout, BD_ALL_AXES) + 1, sizeof(bool));
    if (!scatter.reached)
        return bd_report_failure(run->report, "the reference has no room to mark the destination");
    bool placed = bd_find_landings(run, &scatter.found);
    if (placed) {
        scatter.slice_size = bd_count(&scatter.updates->layout, scatter.found.update_slice_axes);
        bd_parallel_for(scatter.found.count, bd_grain_for(scatter.slice_size), compare_segments,
                        &scatter);
        bd_visit(&scatter.dst->layout, BD_ALL_AXES, true, compare_unreached, &scatter);
    }
    free(scatter.found.landings);
    free(scatter.reached);
    return placed && bd_verdict(&scatter.judge);
}
