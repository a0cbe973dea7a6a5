/* tfold-create-time [cpu|gpu[:N]|ocl[:N]]: the builds that 1,000 random sizes cause, and what it
 * costs to create a primitive descriptor and its primitive, for a new size and for a known one. */
#include <stdio.h>
#include <stdlib.h>

#include "common/log.h"
#include "embedding/sizes.h"
#include "support/fixture.h"

enum { SIZES = 1000, REPEATS = 100 };

typedef struct {
    int count;
    double microseconds[SIZES];
} times_t;

static int compare(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void print_times(const char *what, times_t *times) {
    qsort(times->microseconds, (size_t)times->count, sizeof *times->microseconds, compare);
    printf("  %s: median %.2f us, 99th percentile %.2f us, of %d\n", what,
           times->microseconds[times->count / 2], times->microseconds[times->count * 99 / 100],
           times->count);
}

static uint64_t misses(tfold_cache_kind_t kind) {
    tfold_cache_stats_t stats;
    return tfold_get_cache_stats(kind, &stats) == TFOLD_SUCCESS ? stats.misses : 0;
}

/* The time includes destroying both handles. */
static tfold_status_t time_creates(const rows_t *problem, int count, double *microseconds) {
    const int64_t start = tf_nanoseconds();
    for (int i = 0; i < count; i++) {
        tfold_primitive_t *primitive;
        TF_TRY(create_rows(&primitive, problem, test_engine, TFOLD_ALG_SUM));
        tfold_primitive_destroy(primitive);
    }
    *microseconds = (double)(tf_nanoseconds() - start) / 1000 / count;
    return TFOLD_SUCCESS;
}

static tfold_status_t measure(const char *name, tfold_primitive_kind_t kind) {
    times_t fresh = {0}, cached = {0};
    const uint64_t earlier_builds = misses(TFOLD_CACHE_KERNELS);
    for (int index = 0; index < SIZES; index++) {
        rows_t problem;
        const uint64_t builds = misses(TFOLD_CACHE_KERNELS), plans = misses(TFOLD_CACHE_PRIMITIVES);
        TF_TRY(draw_rows(&problem, kind, test_seed(), index));
        TF_TRY(time_creates(&problem, 1, &fresh.microseconds[fresh.count]));
        fresh.count +=
            misses(TFOLD_CACHE_KERNELS) == builds && misses(TFOLD_CACHE_PRIMITIVES) > plans;
        TF_TRY(time_creates(&problem, REPEATS, &cached.microseconds[cached.count++]));
        release_rows(&problem);
    }
    printf("%s: %d builds for %d sizes\n", name,
           (int)(misses(TFOLD_CACHE_KERNELS) - earlier_builds), SIZES);
    print_times("new size", &fresh);
    print_times("cached", &cached);
    return TFOLD_SUCCESS;
}

int main(int argc, char **argv) {
    const bool failed = open_test_engine(argc > 1 ? argv[1] : "cpu") ||
                        puts(tfold_engine_get_name(test_engine)) < 0 ||
                        measure("row sum", TFOLD_PRIMITIVE_REDUCTION) ||
                        measure("row scatter", TFOLD_PRIMITIVE_SCATTER);
    if (failed) (void)fprintf(stderr, "%s\n", tfold_last_error());
    close_test_engine();
    return failed;
}
