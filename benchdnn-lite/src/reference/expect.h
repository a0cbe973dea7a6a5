/* The set of results that the contract allows for one element, before its store. */
#ifndef BD_EXPECT_H
#define BD_EXPECT_H

#include <stdatomic.h>

#include "harness/case.h"

typedef struct {
    /* The true result, and the range around it. All three are NaN if no number will do. */
    bd_real_t value, low, high;
    bool may_be_nan;
    /* An exact zero must have the sign of `value`. */
    bool signed_zero;
} bd_expected_t;

static inline bd_expected_t bd_exactly(bd_real_t value) {
    return (bd_expected_t){value, value, value, isnan(value), true};
}

static inline bd_expected_t bd_within(bd_real_t value, bd_real_t error) {
    if (!isfinite(value)) return bd_exactly(value);
    return (bd_expected_t){value, value - error, value + error, false, false};
}

static inline bd_expected_t bd_anything(void) {
    return (bd_expected_t){0, -INFINITY, INFINITY, true, false};
}

/* Widens the set to hold `value` too. */
void bd_allow(bd_expected_t *expected, bd_real_t value);

/* Counts mismatches from any thread, and describes the first that it meets. */
typedef struct {
    const bd_case_t *run;
    _Atomic int64_t mismatches;
} bd_judge_t;

/* Compares one element of the output `arg`. `position` is row-major, and only for the message. */
void bd_judge(bd_judge_t *judge, int arg, int64_t offset, int64_t position,
              const bd_expected_t *expected);
/* The same by coordinates. Does nothing if the case has no such output. */
void bd_judge_at(bd_judge_t *judge, int arg, const int64_t *coords, bd_expected_t expected);
bool bd_verdict(const bd_judge_t *judge);

#endif
