/* Facts about the elements of one output, gathered in order. Reduction and scatter share them. */
#ifndef BD_FOLD_H
#define BD_FOLD_H

#include "harness/case.h"

enum {
    BD_GATHER_SUM = 1,
    BD_GATHER_PRODUCT = 2,
    BD_GATHER_EXTREME = 4,
    BD_GATHER_INTEGERS = 8,
    /* A statistic's second pass, around `centre`. */
    BD_GATHER_TERMS = 16,
};

typedef struct {
    const bd_problem_t *problem;
    tfold_data_type_t src_type, dst_type;
    unsigned gathers;
    /* The mean for a spread, the greatest element for logsumexp, the scale for a norm. */
    bd_real_t centre;
    /* From integers to an integer, never through a float. */
    bool integer_result;
    /* The type of finalizers and post-ops, and the one that sets the error bounds. */
    tfold_data_type_t work_type, bound_type;
    /* The data was made so that sums and products round nowhere. */
    bool exact_data;
} bd_rule_t;

typedef struct {
    /* `count` leaves out ignored NaNs; `nans` counts the others. */
    int64_t count, nans, nan_at;
    int64_t zeros, negatives;
    bool plus_infinity, minus_infinity;
    /* Of the finite elements: their sum, and that of their magnitudes. */
    bd_real_t sum, magnitude;
    /* The products of the finite magnitudes above 1, and of the non-zero ones below. */
    bd_real_t growth, shrinkage;
    /* The best element so far, negated when the least is sought. */
    bool has_extreme;
    bd_real_t extreme;
    int64_t extreme_at;
    bd_integer_t total;
    uint64_t wrapped_product, and_bits, or_bits, xor_bits;
    bd_real_t terms, deviations;
} bd_fold_t;

bd_rule_t bd_make_rule(const bd_case_t *run);

static inline bd_fold_t bd_empty_fold(void) {
    return (bd_fold_t){.growth = 1, .shrinkage = 1, .wrapped_product = 1, .and_bits = UINT64_MAX};
}

/* Adds the elements at `offsets`, whose positions count up from `first`. */
void bd_fold_elements(bd_fold_t *fold, const bd_rule_t *rule, const void *data,
                      const int64_t *offsets, int count, int64_t first);
void bd_fold_merge(bd_fold_t *fold, const bd_rule_t *rule, const bd_fold_t *later);
/* Turns the sums into those of the negated elements. */
void bd_fold_negate(bd_fold_t *fold);
/* The position of the winning NaN or else of the extreme, or -1. */
int64_t bd_fold_winner(const bd_fold_t *fold);

#endif
