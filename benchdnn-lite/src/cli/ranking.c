#include "cli/ranking.h"

#include <math.h>
#include <stdio.h>

static const double steps[BD_RANKING_STEPS] = {1.4, 2, 3};

void bd_rank(bd_ranking_t *ranking, const bd_ranked_t *entry) {
    ranking->count++;
    ranking->log_ratio_sum += log(entry->ratio);
    for (int step = 0; step < BD_RANKING_STEPS; step++)
        ranking->within[step] += entry->ratio <= steps[step];
    for (int place = BD_WORST_KEPT - 1; place >= 0 && ranking->worst[place].ratio < entry->ratio;
         place--) {
        if (place + 1 < BD_WORST_KEPT) ranking->worst[place + 1] = ranking->worst[place];
        ranking->worst[place] = *entry;
    }
}

void bd_print_ranking(const bd_ranking_t *ranking) {
    if (ranking->count == 0) return;
    printf("worst by time over floor:\n");
    for (int place = 0; place < BD_WORST_KEPT && place < ranking->count; place++) {
        const bd_ranked_t *entry = &ranking->worst[place];
        bd_text_t line;
        printf("%8.2fx %10.1f us (%s) %s\n", entry->ratio, entry->microseconds, entry->impl,
               bd_print_problem(&entry->problem, &line));
    }
    printf("sweep of %d: geometric mean %.2fx floor", ranking->count,
           exp(ranking->log_ratio_sum / ranking->count));
    for (int step = 0; step < BD_RANKING_STEPS; step++)
        printf(", %.1f%% within %gx", 100.0 * ranking->within[step] / ranking->count, steps[step]);
    printf("\n");
}
