/* Each rule of doc/scatter.md. Many share a shape, which saves kernel builds. */
#include "suites/suites.h"
#include "support/examples.h"

/* Two updates land on element 0, three on 2, and none on 1 and 3. */
#define INDICES "indices: 2 0 2 0 2; "
#define SMALL "src: 10 20 3 40; " INDICES "updates: 1 2 4 6 -2"

static const example_t examples[] = {
    /* Algorithms. */
    {"--alg=update 4:5:5", SMALL, "dst: 6 20 -2 40"},
    {"--alg=sum 4:5:5", SMALL, "dst: 18 20 6 40"},
    {"--alg=sub 4:5:5", SMALL, "dst: 2 20 0 40"},
    {"--alg=mul 4:5:5", SMALL, "dst: 120 20 -24 40"},
    {"--alg=min 4:5:5", SMALL, "dst: 2 20 -2 40"},
    {"--alg=max 4:5:5", SMALL, "dst: 10 20 4 40"},
    {"--alg=mean 4:5:5", SMALL, "dst: 6 20 1.5 40"},
    {"--inplace=true 4:5:5", SMALL, "dst: 18 20 6 40"},
    {"--inplace=true --alg=update 4:5:5", SMALL, "dst: 6 20 -2 40"},
    {"--prepared=true 4:5:5", SMALL, "dst: 18 20 6 40"},
    {"--attr-deterministic=false 4:5:5", SMALL, "dst: 18 20 6 40"},

    /* The old value. */
    {"--init=exclude 4:5:5", SMALL, "dst: 8 20 3 40"},
    {"--init=exclude --alg=sub 4:5:5", SMALL, "dst: -8 20 -3 40"},
    {"--init=exclude --alg=max 4:5:5", SMALL, "dst: 6 20 4 40"},
    {"--init=exclude --alg=mean 4:5:5", SMALL, "dst: 4 20 1 40"},
    {"--init=zero --alg=min 4:5:5", SMALL, "dst: 0 0 -2 0"},
    {"--init=zero --alg=mul 4:5:5", SMALL, "dst: 0 0 -0 0"},
    {"--init=zero --alg=mean 4:5:5", SMALL, "dst: 2.6666667~16 0 0.75 0"},
    {"--init=none --alg=min 4:5:5", SMALL, "dst: 2 0 -2 0"},
    {"--init=none --alg=mul 4:5:5", SMALL, "dst: 12 1 -8 1"},
    {"--init=none --alg=sub 4:5:5", SMALL, "dst: -8 0 -3 0"},
    {"--init=none --alg=update 4:5:5", SMALL, "dst: 6 0 -2 0"},
    /* An update that equals the identity has still landed. */
    {"--init=exclude --alg=max 4:5:5", "src: 1 2 3 4; " INDICES "updates: -inf",
     "dst: -inf 2 -inf 4"},

    /* NaN, infinities, zeros and scales. */
    {"4:5:5", "src: 1 -0 1 nan; " INDICES "updates: inf inf 1 1 -inf", "dst: inf -0 nan nan"},
    {"4:5:5", "src: 0; " INDICES "updates: 1e30 1e-30 1e30 1e-30 1e30",
     "dst: 2e-30~16 0 3e30~16 0"},
    {"4:5:5", "src: 0x1p-149; " INDICES "updates: 0x1p-149",
     "dst: 0x3p-149 0x1p-149 0x4p-149 0x1p-149"},
    {"--alg=max 4:5:5", "src: -0 -0 1 -inf; " INDICES "updates: 1 0 nan -0 inf",
     "dst: 0 -0 nan -inf"},
    {"--alg=min 4:5:5", "src: 0 0 nan inf; " INDICES "updates: 1 -0 -inf 0 2", "dst: -0 0 nan inf"},
    {"--alg=update 4:5:5", "src: nan; " INDICES "updates: 1 nan 2 -0 nan", "dst: -0 nan nan nan"},
    {"--alg=mul 4:5:5", "src: 1; " INDICES "updates: 251 4093 255 -4099 257",
     "dst: -16777207 1 16449285 1"},
    {"--alg=mul 4:5:5", "src: 1; " INDICES "updates: -3 0 inf inf 5", "dst: nan 1 -inf 1"},
    {"--alg=mul 4:5:5", "src: 1; " INDICES "updates: -0 0x3p-149 7 0x1p100 3",
     "dst: 0x3p-49 1 -0 1"},
    {"--nan=ignore --alg=max 4:5:5", "src: nan 2 3 4; " INDICES "updates: nan 1 5 nan nan",
     "dst: 1 2 5 4"},
    {"--nan=ignore --alg=mean 4:5:5", "src: 1 2 3 4; " INDICES "updates: nan 2 5 nan nan",
     "dst: 1.5 2 4 4"},
    {"--dt=f16 2:4096:4096", "src: 0; indices: 1; updates: 1", "dst: 0 4096"},
    {"--dt=bf16 4:5:5", "src: 256; " INDICES "updates: 1", "dst: 258 256 260 256"},
    {"--dt=f64 4:5:5", "src: 1; " INDICES "updates: 0x1p-40",
     "dst: 0x1.0000000002p0 1 0x1.0000000003p0 1"},

    /* Integers. */
    {"--dt=s8 4:5:5", "src: 100; " INDICES "updates: 100 100 -100 100 -50", "dst: 127 100 50 100"},
    {"--dt=s8 --overflow=wrap 4:5:5", "src: 100; " INDICES "updates: 100", "dst: 44 100 -112 100"},
    {"--dt=u8 --alg=sub 4:5:5", "src: 5; " INDICES "updates: 1 200 1 200 1", "dst: 0 5 2 5"},
    {"--dt=s16 --alg=mul 4:5:5", "src: 200; " INDICES "updates: 200 200 200 -200 0",
     "dst: -32768 200 0 200"},
    {"--dt=s32 --alg=mul 4:5:5", "src: 1; " INDICES "updates: 1289 46341 -1291 46341 1289",
     "dst: 2147483647 1 -2145023611 1"},
    {"--dt=s32 --alg=mul 2:40:40", "src: 1; indices: 1; updates: 39*2e9 0", "dst: 1 0"},
    {"--dt=s32 --alg=mean 4:5:5", "src: 1 0 -1 0; " INDICES "updates: 0 2 0 2 0", "dst: 1 0 -1 0"},
    {"--dt=s64 --alg=mean 4:5:5", "src: 9e18; " INDICES "updates: 9000000000000000002",
     "dst: 9000000000000000001 9e18 9000000000000000001 9e18"},
    {"--dt=u64 --alg=max 4:5:5", "src: 1; " INDICES "updates: 2 1e19 10000000000000000001 3 1e19",
     "dst: 1e19 1 10000000000000000001 1"},

    /* Booleans. */
    {"--dt=boolean --alg=update 4:5:5", "src: 1; " INDICES "updates: 0 1 0 0 4", "dst: 0 1 1 1"},
    {"--dt=boolean --alg=sum 4:5:5", "src: 0; " INDICES "updates: 128 0 128 0 0", "dst: 0 0 1 0"},
    {"--dt=boolean --alg=max 4:5:5", "src: 0; " INDICES "updates: 128 0 128 0 0", "dst: 0 0 1 0"},
    {"--dt=boolean --alg=mul 4:5:5", "src: 1; " INDICES "updates: 2 1 4 0 64", "dst: 0 1 1 1"},
    {"--dt=boolean --alg=min 4:5:5", "src: 1; " INDICES "updates: 2 1 4 0 64", "dst: 0 1 1 1"},
    {"--dt=boolean --alg=sub 4:5:5", "src: 1 1 1 0; " INDICES "updates: 1 2 1 4 1", "dst: 1 1 0 0"},

    /* Counts and winners. The old value wins a tie, and then the first update. */
    {"--outputs=count 4:5:5", SMALL, "dst: 18 20 6 40; dst_count: 2 0 3 0"},
    {"--alg=max --outputs=winner 4:5:5", "src: 6 0 0 0; " INDICES "updates: 1 2 4 6 4",
     "dst: 6 0 4 0; dst_winner: -1 -1 2 -1"},
    {"--alg=min --init=exclude --idt=s32 --outputs=count+winner 4:5:5", SMALL,
     "dst: 2 20 -2 40; dst_count: 2 0 3 0; dst_winner: 1 -1 4 -1"},

    /* Bounds. */
    {"4:5:5", "src: 0; indices: -1 -4 3 0 -2; updates: 1 2 4 8 16", "dst: 10 0 16 5"},
    {"4:5:5", "src: 0; indices: 1 4 -5 2 9223372036854775807; updates: 1 2 4 8 16",
     "dst: 0 1 8 0; error: index 4 at position 1 of the indices is outside the valid range [-4, "
     "4)"},
    {"--alg=update 4:5:5",
     "src: 0; indices: 1 1 -9223372036854775808 2 4294967297; updates: 1 2 4 8 16",
     "dst: 0 2 8 0; error: index -9223372036854775808 at position 2"},
    {"--bounds=skip 4:5:5", "src: 0; indices: -1 4 3 0 4294967296; updates: 1 2 4 8 16",
     "dst: 8 0 0 4"},
    {"--idt=u8 200:2:2", "src: 0; indices: 199 255; updates: 1",
     "dst: 199*0 1; error: index 255 at position 1"},
    {"--idt=u64 4:2:2", "src: 0; indices: 18446744073709551615 1; updates: 1",
     "dst: 0 1 0 0; error: at position 0"},
    {"0:2:2", "indices: 0; updates: 1", "dst:; error: index 0 at position 0"},

    /* Elements. */
    {"3x2:2x2:2x2", "src: 0; indices: 2 0  2 1; updates: 1 2  4 8", "dst: 0 2  0 8  5 0"},
    {"--axis=-1 2x3:2x2:2x2", "src: 0; indices: 2 0  1 1; updates: 1 2  4 8", "dst: 2 0 1  0 12 0"},
    {"--init=none 2x3:1x2:1x2", "indices: 1 0; updates: 5 6", "dst: 0 6 0  5 0 0"},
    {"--alg=max --outputs=winner 2x2:3x1:3x2", "src: 0; indices: 1 0 1; updates: 1 6  2 -5  3 4",
     "dst: 2 0  3 6; dst_winner: 1 -1  2 0"},
    {"--init=zero --dt=s32 --ustrides=0 4:5:5", INDICES "updates: 1", "dst: 2 0 3 0"},
    {"--stag=aBx16b --dtag=Ab8a --utag=ba --istrides=-1x1 2x3:2x1:2x3",
     "src: 10 20 30 40 50 60; indices: 1 1; updates: 1 2 3  4 5 6", "dst: 10 20 30  45 57 69"},
    {"4:0:0", "src: 1 2 3 4", "dst: 1 2 3 4"},
    {"--init=none --alg=mul --outputs=count 4:0:0", "", "dst: 1; dst_count: 0"},

    /* ND. */
    {"--kind=nd 2x3:3x2:3", "src: 0; indices: 1 2  0 -3  -1 2; updates: 1 2 4",
     "dst: 2 0 0  0 0 5"},
    {"--kind=nd 2x3:3x2:3", "src: 0; indices: 1 2  0 3  2 0; updates: 1 2 4",
     "dst: 0 0 0  0 0 1; error: index 3 at position 3 of the indices is outside the valid "
     "range [-3, 3)"},
    {"--kind=nd --alg=update 3x2:2x2x1:2x2x2", "src: 9; indices: 0 2 2 0; updates: 1 2 3 4 5 6 7 8",
     "dst: 7 8  9 9  5 6"},
    {"--kind=nd --alg=min --outputs=winner --bounds=skip 2x2:2x2x1:2x2x2",
     "src: 5; indices: 1 -1 1 1; updates: 4 9  0 0  3 9  3 1",
     "dst: 5 5 3 1; dst_winner: -1 -1 2 3"},
};

START_TEST(example_holds) { check_example(&examples[_i]); }
END_TEST

START_TEST(every_strategy_takes_part) { require_every_strategy(examples, BD_LENGTH(examples)); }
END_TEST

static bool call_succeeds(trial_t *trial) {
    const bd_case_t *run = &trial->run;
    OK(bd_case_bind(&trial->run));
    return tfold_primitive_execute(run->primitive, test_stream, run->arg_count, run->args) ==
           TFOLD_SUCCESS;
}

START_TEST(bad_index_is_reported_once) {
    const bd_problem_t problem = parse_problem("4:5:5");
    trial_t trial;
    open_trial(&trial, &problem, "src: 0; indices: 0 0 7 0 0; updates: 1");
    ck_assert(call_succeeds(&trial) == !engine_is_cpu());
    if (!engine_is_cpu())
        FAILS(tfold_stream_wait(test_stream), TFOLD_INDEX_OUT_OF_BOUNDS, "index 7 at position 2");
    OK(tfold_stream_wait(test_stream));
    finish_trial(&trial, "dst: 4 0 0 0");
}
END_TEST

START_TEST(status_buffer_takes_the_report) {
    const bd_problem_t problem = parse_problem("4:5:5");
    trial_t trial;
    open_trial(&trial, &problem, "src: 0; indices: 0 0 -7 9 0; updates: 1");
    ck_assert(bd_case_bind_index_status(&trial.run));
    trial.run.arg_count = 0;
    OK(run_trial(&trial));
    tfold_index_status_t status;
    OK(tfold_memory_read(trial.run.tensors[TFOLD_ARG_INDEX_STATUS].memory, test_stream, 0,
                         sizeof status, &status));
    ck_assert_int_eq(status.position, 2);
    ck_assert_int_eq(status.index, -7);
    ck_assert_int_eq(status.extent, 4);
    finish_trial(&trial, "dst: 3 0 0 0");
}
END_TEST

void add_scatter_rules(TCase *tests) {
    tcase_add_loop_test(tests, example_holds, 0, BD_LENGTH(examples));
    tcase_add_test(tests, every_strategy_takes_part);
    tcase_add_test(tests, bad_index_is_reported_once);
    tcase_add_test(tests, status_buffer_takes_the_report);
}
