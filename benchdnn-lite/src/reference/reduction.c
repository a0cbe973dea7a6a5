/* Folds each output's elements in logical order. Threads share out the outputs or, where those
 * are few and long, pieces of one output. */
#include "base/parallel.h"
#include "base/walk.h"
#include "reference/finalize.h"
#include "reference/post_ops.h"
#include "reference/reference.h"

enum { PIECES = 64 };

typedef struct {
    bd_judge_t judge;
    bd_rule_t rule;
    const bd_tensor_t *src;
    unsigned axes;
    int64_t length;
    bool splits_lines;
} reduction_t;

typedef struct {
    const reduction_t *reduction;
    const bd_rule_t *rule;
    int64_t base;
    bd_fold_t *pieces;
} line_t;

static bd_fold_t fold_range(const line_t *line, int64_t begin, int64_t end) {
    const bd_tensor_t *src = line->reduction->src;
    bd_fold_t fold = bd_empty_fold();
    bd_walk_t walk;
    int64_t offsets[BD_BATCH];
    bd_walk_start(&walk, &src->layout, line->reduction->axes, line->base, begin);
    for (int64_t first = begin; first < end; first += BD_BATCH) {
        int count = (int)bd_min(BD_BATCH, end - first);
        bd_walk_take(&walk, count, offsets);
        bd_fold_elements(&fold, line->rule, src->data, offsets, count, first);
    }
    return fold;
}

static void fold_pieces(void *context, int64_t begin, int64_t end) {
    const line_t *line = context;
    int64_t length = line->reduction->length, size = length / PIECES;
    for (int64_t piece = begin; piece < end; piece++)
        line->pieces[piece] =
            fold_range(line, piece * size, piece == PIECES - 1 ? length : (piece + 1) * size);
}

static bd_fold_t fold_line(const reduction_t *reduction, const bd_rule_t *rule, int64_t base) {
    bd_fold_t pieces[PIECES];
    line_t line = {reduction, rule, base, pieces};
    if (!reduction->splits_lines) return fold_range(&line, 0, reduction->length);
    bd_parallel_for(PIECES, 1, fold_pieces, &line);
    for (int piece = 1; piece < PIECES; piece++) bd_fold_merge(&pieces[0], rule, &pieces[piece]);
    return pieces[0];
}

static bd_expected_t statistic(const reduction_t *reduction, int64_t base, const bd_fold_t *first) {
    bd_rule_t second_rule;
    bd_fold_t second = bd_plan_second_pass(&reduction->rule, first, &second_rule)
                           ? fold_line(reduction, &second_rule, base)
                           : bd_empty_fold();
    return bd_finalize_statistic(&reduction->rule, first, &second);
}

static void compare_outputs(void *context, int64_t begin, int64_t end) {
    reduction_t *reduction = context;
    bd_judge_t *judge = &reduction->judge;
    const bd_rule_t *rule = &reduction->rule;
    const bd_problem_t *problem = rule->problem;
    int64_t coords[TFOLD_MAX_NDIMS] = {0};
    for (int64_t output = begin; output < end; output++) {
        bd_unravel(&reduction->src->layout, ~reduction->axes, output, coords);
        int64_t base = bd_offset(&reduction->src->layout, coords);
        bd_fold_t fold = fold_line(reduction, rule, base);
        bd_expected_t result = bd_is_statistic(problem->alg) ? statistic(reduction, base, &fold)
                                                             : bd_finalize(rule, &fold);
        bd_judge_at(judge, TFOLD_ARG_DST, coords,
                    bd_apply_post_ops(judge->run, rule->work_type, coords, result));
        if (problem->outputs & BD_OUTPUT_VALUE)
            bd_judge_at(judge, TFOLD_ARG_DST_VALUE, coords,
                        bd_exactly(bd_extreme_value(rule, &fold)));
        if (problem->outputs & BD_OUTPUT_MEAN)
            bd_judge_at(judge, TFOLD_ARG_DST_MEAN, coords, bd_finalize_spread_mean(rule, &fold));
    }
}

static bool compare_part(const bd_case_t *run) {
    reduction_t reduction = {.judge.run = run,
                             .rule = bd_make_rule(run),
                             .src = &run->tensors[TFOLD_ARG_SRC],
                             .axes = bd_reduced_axes(run->problem)};
    int64_t outputs = bd_count(&reduction.src->layout, ~reduction.axes);
    reduction.length = bd_count(&reduction.src->layout, reduction.axes);
    reduction.splits_lines = outputs < PIECES && reduction.length > 4 * BD_GRAIN;
    /* Finalizing and comparing an output costs as much as some dozens of elements. */
    int64_t grain = reduction.splits_lines ? PIECES : bd_grain_for(reduction.length + 32);
    bd_parallel_for(outputs, grain, compare_outputs, &reduction);
    return bd_verdict(&reduction.judge);
}

bool bd_compare_reduction(const bd_case_t *run) {
    if (!run->problem->further_count) return compare_part(run);
    for (int number = 0; number < bd_part_count(run->problem); number++) {
        bd_problem_t part = bd_part(run->problem, number);
        /* Another part's exact data promises this one only the error bounds. */
        if (number != run->leading_part && part.data == BD_DATA_EXACT) part.data = BD_DATA_RANDOM;
        bd_case_t alone = *run;
        alone.problem = &part;
        alone.tensors[TFOLD_ARG_DST] = run->tensors[TFOLD_ARG_PART_DST(number)];
        if (!compare_part(&alone))
            return bd_blame(&run->report->message, "part %d, %s", number, tfold_alg_name(part.alg));
    }
    return true;
}
