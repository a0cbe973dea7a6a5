/* The end of a timed sweep: how near the floor it came, and its worst problems. */
#ifndef BD_RANKING_H
#define BD_RANKING_H

#include "benchdnn.h"

enum { BD_WORST_KEPT = 15, BD_RANKING_STEPS = 3 };

typedef struct {
    double ratio, microseconds;
    char impl[BD_WORD_SIZE];
    bd_problem_t problem;
} bd_ranked_t;

/* Zero it to start. */
typedef struct {
    int count, within[BD_RANKING_STEPS];
    double log_ratio_sum;
    bd_ranked_t worst[BD_WORST_KEPT];
} bd_ranking_t;

void bd_rank(bd_ranking_t *ranking, const bd_ranked_t *entry);
void bd_print_ranking(const bd_ranking_t *ranking);

#endif
