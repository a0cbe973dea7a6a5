/* Folds so long that a single f32 accumulator would stall or drift. Strides of 0 keep some small.
 */
#include "suites/suites.h"
#include "support/examples.h"

static const example_t examples[] = {
    {"33554432:1", "src: 1", "dst: 33554432"},
    {"--sdt=bf16 33554432x2:1x2", "src: 1", "dst: 33554432"},
    {"--sdt=f16 --sstrides=0x2x1 2x33554432x2:2x1x2", "src: 1", "dst: 33554432"},
    {"--sstrides=0x0x1 8192x2x4096:1x2x1", "src: 1", "dst: 33554432"},
    {"4194304x2:1x2", "src: 0.1", "dst: 419430.40625~16"},
    {"--alg=norm_lp_sum --p=2 4194304:1", "src: 0.1", "dst: 204.8~16"},
    {"--alg=variance 4194304:1", "src: 10000 10001 10002 10003", "dst: 1.25~14"},
    {"--alg=logsumexp 4194304:1", "src: 0", "dst: 15.249238~16"},
    {"--idt=u8 --istrides=0 3:33554432:33554432", "src: 0; indices: 1; updates: 1",
     "dst: 0 33554432 0"},
    {"--idt=u8 3:2097152:2097152", "src: 0; indices: 0 1 2 2; updates: 1e-30 1e30 0.1 0.1",
     "dst: 5.24288e-25~16 5.24288e35~16 104857.6~16"},
    {"--idt=u8 --alg=mean --init=none 2x8:262144x1:262144x8", "indices: 1; updates: 0.1",
     "dst: 8*0 8*0.1~16"},
};

START_TEST(fold_stays_accurate) { check_example(&examples[_i]); }
END_TEST

void add_long_folds(TCase *tests) {
    tcase_add_loop_test(tests, fold_stays_accurate, 0, BD_LENGTH(examples));
}
