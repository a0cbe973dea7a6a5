#include "timing/clock.h"

#include <math.h>
#include <time.h>

enum { ROUNDS = 5, SLOW_ROUNDS = 3 };

double bd_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static bool time_round(bd_workload_t *workload, void *context, int64_t calls, double *per_call) {
    double start = bd_seconds();
    bool ran = workload(context, calls);
    *per_call = fmax(bd_seconds() - start, 1e-9) / (double)calls;
    return ran;
}

bool bd_measure(bd_workload_t *workload, void *context, double budget, double *microseconds) {
    double round_length = budget / (ROUNDS + 1), per_call;
    /* The first call pays for builds and allocations, so it says nothing about the others. */
    if (!workload(context, 1)) return false;
    for (int64_t calls = 1;; calls *= 4) {
        if (!time_round(workload, context, calls, &per_call)) return false;
        if (per_call * (double)calls > round_length / 4) break;
    }

    int rounds = per_call > 2 * round_length ? SLOW_ROUNDS : ROUNDS;
    int64_t calls = (int64_t)ceil(round_length / per_call);
    double sorted[ROUNDS];
    for (int round = 0; round < rounds; round++) {
        if (!time_round(workload, context, calls, &per_call)) return false;
        int place = round;
        for (; place > 0 && sorted[place - 1] > per_call; place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = per_call;
    }
    *microseconds = 1e6 * sorted[rounds / 2];
    return true;
}
