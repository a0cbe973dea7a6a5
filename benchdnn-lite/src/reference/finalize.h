/* From a fold to the results that the contract allows. Every error bound is here. */
#ifndef BD_FINALIZE_H
#define BD_FINALIZE_H

#include "reference/expect.h"
#include "reference/fold.h"

/* For each algorithm but `update` and the statistics. */
bd_expected_t bd_finalize(const bd_rule_t *rule, const bd_fold_t *fold);

/* The value of a min, max, argmin or argmax. */
bd_real_t bd_extreme_value(const bd_rule_t *rule, const bd_fold_t *fold);
/* The mean that a spread can also give. */
bd_expected_t bd_finalize_spread_mean(const bd_rule_t *rule, const bd_fold_t *fold);

/* Makes the rule of a statistic's second pass. Returns false if the first pass settles it. */
bool bd_plan_second_pass(const bd_rule_t *rule, const bd_fold_t *first, bd_rule_t *second_rule);
bd_expected_t bd_finalize_statistic(const bd_rule_t *rule, const bd_fold_t *first,
                                    const bd_fold_t *second);

#endif
