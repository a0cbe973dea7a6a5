/* Forms of the OpenCL kernels that random problems seldom reach. */

#include "suites/suites.h"
#include "support/problems.h"

/* The keys are in sixteenths of the entries. */
static const struct {
    const char *options;
    int keys, width;
} scatters[] = {
    /* Crowded buckets, runs that fill a tile, and bad indices. */
    {"--impl=partition --indices=same --alg=mean --data=random", 1, 1},
    {"--impl=partition --indices=zipf --data=special", 2, 3},
    {"--impl=partition --indices=sorted --alg=update --dt=f16", 1, 1},
    {"--impl=partition --indices=sorted --alg=update --dt=f16", 1, 2},
    {"--impl=partition --indices=wild --alg=max --dt=f64 --inplace=true", 9, 1},
    {"--impl=partition --indices=zipf --dt=s8 --outputs=count --init=exclude", 3, 1},
    {"--impl=partition --indices=zipf --dt=s64 --data=random --outputs=count --init=exclude", 3, 1},
    {"--impl=partition --indices=sorted --alg=mul --data=special", 4, 1},
    {"--impl=partition --indices=zipf --alg=mul --dt=s32 --data=random", 8, 1},
    /* Crowded keys, with ranges and without. */
    {"--impl=sort_gather --indices=zipf --dt=bf16 --data=random", 0, 5},
    {"--impl=sort_gather --indices=same --alg=max --outputs=winner", 80, 2},
    {"--impl=private_bins --indices=wild --alg=mean --data=random", 0, 5},
};

START_TEST(skewed_scatter_holds) {
    const int entries = engine_is_simulated() ? 2003 : 150001, width = scatters[_i].width;
    const bd_problem_t problem =
        parse_problem("%s %dx%d:%dx1:%dx%d", scatters[_i].options,
                      3 + entries / 16 * scatters[_i].keys, width, entries, entries, width);
    bd_report_t report;
    bd_check_problem(&problem, test_engine, test_stream, engine_is_simulated() ? 1 : 3, &report);
    require_passed(&problem, &report);
}
END_TEST

static const char *const reductions[] = {
    /* Slabs with gaps between them. */
    "--impl=slabs --alg=argmin --sdt=s8 --ddt=s32 67x32x3:67x1x3",
    /* Repeated elements of a ragged row: cleared, and folded twice. */
    "--impl=rows --alg=variance --sdt=u8 --ddt=f32 3x5x49:1x5x1",
    "--impl=rows --alg=argmax --sdt=f16 --ddt=s64 --ties=last 3x5x29:1x5x1",
    /* A step with padding between whole ones. */
    "--impl=flat --alg=argmax --sdt=bf16 --ddt=s32 3x1031x3:1x1x3",
    /* Outputs that write the padding behind them. */
    "--alg=max --sdt=f16 --ddt=f16 --stag=aBx16b 3x32x35:3x1x35",
    /* Sums of squares that need 64 bits. */
    "--alg=stddev --sdt=u8 --ddt=f32 --sstrides=0x1 70x499:1x1",
};

START_TEST(reduction_holds) {
    const bd_problem_t problem = parse_problem("%s", reductions[_i]);
    check_problem(&problem);
}
END_TEST

/* From 64 MiB on, a kernel knows that one batch is all. */
START_TEST(specialised_reduction_holds) {
    static const char *const large[] = {"--alg=variance 3x2796203:1x2796203",
                                        "--alg=argmax --ddt=s32 762601x11:762601x1"};
    const bd_problem_t problem = parse_problem("--sdt=f64 %s", large[_i]);
    check_problem(&problem);
}
END_TEST

void add_kernel_paths(TCase *tests) {
    tcase_add_loop_test(tests, skewed_scatter_holds, 0, BD_LENGTH(scatters));
    tcase_add_loop_test(tests, reduction_holds, 0, BD_LENGTH(reductions));
    if (!engine_is_simulated()) tcase_add_loop_test(tests, specialised_reduction_holds, 0, 2);
}
