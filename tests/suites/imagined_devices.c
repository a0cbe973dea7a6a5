/* Plans for devices that need not exist. Nothing is built or run. */
#include <string.h>

#include "api/handles.h"
#include "harness/describe.h"
#include "jit/kernel.h"
#include "plan/gpu/reduce.h"
#include "plan/gpu/scatter.h"
#include "suites/suites.h"
#include "support/problems.h"

enum { KIB = 1024, MIB = 1024 * 1024 };

typedef enum { LARGE, TYPICAL, SMALL, BARE, TINY, DEVICE_COUNT } device_t;

static const tf_caps_t devices[DEVICE_COUNT] = {
    [LARGE] = {.f64 = true,
               .ptx = true,
               .atomics32 = true,
               .atomics64 = true,
               .compute_units = 132,
               .max_group_size = 1024,
               .local_bytes = 48 * (int64_t)KIB,
               .large_local_bytes = 227 * (int64_t)KIB},
    [TYPICAL] = {.f64 = true,
                 .atomics32 = true,
                 .atomics64 = true,
                 .compute_units = 60,
                 .max_group_size = 256,
                 .local_bytes = 64 * (int64_t)KIB},
    [SMALL] = {.f64 = true,
               .atomics32 = true,
               .compute_units = 7,
               .max_group_size = 192,
               .local_bytes = 16 * (int64_t)KIB},
    [BARE] = {.compute_units = 3, .max_group_size = 100, .local_bytes = 32 * (int64_t)KIB},
    [TINY] = {.f64 = true,
              .atomics32 = true,
              .compute_units = 1,
              .max_group_size = 24,
              .local_bytes = KIB},
};

static void destroy_nothing(tfold_engine_t *engine) { (void)engine; }

static const tf_engine_ops_t no_ops = {.destroy = destroy_nothing};

/* An engine that is nothing but capabilities, and its plan for one problem. */
typedef struct {
    tfold_engine_t engine;
    bd_descriptors_t descriptors;
    bd_report_t report;
    bd_text_t line;
    /* NULL if the problem was refused. */
    const tf_plan_t *plan;
} planning_t;

static void plan_for(planning_t *planning, device_t device, const bd_problem_t *problem) {
    *planning = (planning_t){.engine = {.ops = &no_ops, .references = 1, .caps = devices[device]}};
    planning->engine.caps.max_argument_bytes = 4096;
    bd_print_problem(problem, &planning->line);
    if (bd_describe(&planning->descriptors, problem, &planning->engine, false, &planning->report))
        planning->plan = &((const tf_recipe_t *)planning->descriptors.pd)->plan;
}

static void end_planning(planning_t *planning) {
    bd_release_descriptors(&planning->descriptors);
    tfold_engine_destroy(&planning->engine);
}

/* The largest __local arrays of the phase's kernel. Oclgrind checks the exact sizes. */
static int64_t local_bytes_of(const tf_plan_t *plan, const tf_phase_t *phase) {
    const int64_t group_size = ((const tf_launch_t *)phase)->group_size;
    if (phase->kind == TF_PHASE_REDUCE) {
        const tf_reduce_phase_t *reduce = (const tf_reduce_phase_t *)phase;
        if (reduce->slabs) return group_size * reduce->loads * TF_PACKET_BYTES;
        return group_size / 2 * (reduce->along_reduced ? 1 : reduce->vector) *
               tf_op_acc_bytes(&plan->reduction->op);
    }
    if (phase->kind == TF_PHASE_BINS) {
        const tf_bins_phase_t *bins = (const tf_bins_phase_t *)phase;
        return (int64_t)bins->bins * (bins->form == TF_BINS_ORDERED
                                          ? tf_op_acc_bytes(&plan->scatter->op)
                                          : bins->words * 4);
    }
    if (phase->kind == TF_PHASE_PARTITION) {
        const tf_partition_phase_t *partition = (const tf_partition_phase_t *)phase;
        return tf_max(
            tf_max((int64_t)(1 + partition->width) * partition->tile * partition->payload_bytes,
                   (int64_t)4 * partition->pair_room),
            4 * ((partition->bins.bins + TF_SPARE_BINS) * (int64_t)partition->bins.words +
                 partition->runs * partition->tile / (partition->bins.items / partition->width)) +
                partition->tile / 4);
    }
    if (phase->kind == TF_PHASE_SORT) return (int64_t)((const tf_sort_phase_t *)phase)->digits * 4;
    return 0;
}

static bool merges_by_atomics(const tf_phase_t *phase) {
    return phase->kind == TF_PHASE_ATOMICS || phase->kind == TF_PHASE_LAST_WRITE ||
           phase->kind == TF_PHASE_PARTITION ||
           (phase->kind == TF_PHASE_REDUCE &&
            ((const tf_reduce_phase_t *)phase)->combine != TF_COMBINE_PHASE);
}

static void check_phase(const planning_t *planning, const tf_phase_t *phase) {
    const tf_plan_t *plan = planning->plan;
    const char *line = planning->line.chars;
    tf_kernel_t kernel;
    ck_assert_msg(tf_jit_phase(&kernel, plan, phase) == TFOLD_SUCCESS, "%s: %s", line,
                  tfold_last_error());
    tf_text_free(&kernel.constants);
    ck_assert_msg(kernel.registers * kernel.group_size <= 64 * KIB, "%s: %s exceeds the registers",
                  line, kernel.name);
    ck_assert_msg(kernel.group_size >= 1 && kernel.group_size <= plan->caps->max_group_size,
                  "%s: %s has groups of %d", line, kernel.name, kernel.group_size);
    if (phase->kind == TF_PHASE_FILL) return;
    const bool has_bins = phase->kind == TF_PHASE_BINS || phase->kind == TF_PHASE_PARTITION;
    ck_assert_msg(local_bytes_of(plan, phase) <=
                      tf_max(plan->caps->local_bytes, has_bins ? plan->caps->large_local_bytes : 0),
                  "%s: %s exceeds local memory", line, kernel.name);
    ck_assert_msg(plan->caps->atomics32 || !merges_by_atomics(phase), "%s: %s needs atomics", line,
                  kernel.name);
}

/* One pass over the source, one finalization, and two scratchpad regions at most. */
static void check_reduction_phases(const planning_t *planning) {
    int firsts = 0, lasts = 0, regions = 0;
    int64_t offsets[2];
    for (const tf_phase_t *base = planning->plan->first; base; base = base->next) {
        if (base->kind != TF_PHASE_REDUCE) continue;
        const tf_reduce_phase_t *phase = (const tf_reduce_phase_t *)base;
        firsts += phase->first;
        lasts += phase->last;
        bool known = phase->last && phase->combine == TF_COMBINE_PHASE;
        for (int i = 0; i < regions; i++) known |= offsets[i] == phase->partials_out.offset;
        if (known) continue;
        ck_assert_msg(regions < 2, "%s: a third region", planning->line.chars);
        offsets[regions++] = phase->partials_out.offset;
    }
    ck_assert_msg(firsts == 1 && lasts == 1, "%s: %d first and %d last phases",
                  planning->line.chars, firsts, lasts);
}

static void check_plan(const planning_t *planning) {
    const tf_plan_t *plan = planning->plan;
    int phases = 0;
    for (const tf_phase_t *phase = plan->first; phase; phase = phase->next, phases++)
        check_phase(planning, phase);
    ck_assert_msg(phases <= 64, "%s: %d launches", planning->line.chars, phases);
    if (plan->reduction) check_reduction_phases(planning);

    int64_t elements = 0;
    for (int arg = 0; arg < TFOLD_ARG_COUNT; arg++) {
        const tfold_memory_desc_t *md = plan->desc->md[arg];
        if (md) elements += tf_max(md->elements, tf_md_span(md));
    }
    /* The sort alone keeps two keys and two payloads of up to 8 bytes for each index. */
    ck_assert_msg(plan->scratch_bytes <= 64 * elements + MIB, "%s: a scratchpad of %lld bytes",
                  planning->line.chars, (long long)plan->scratch_bytes);
}

static void check_any_strategy(device_t device, const bd_problem_t *drawn) {
    const tf_strategy_t *const *strategies = tf_strategies(&devices[device], drawn->primitive);
    for (int i = -1; i < 0 || strategies[i]; i++) {
        const bd_problem_t problem = with_strategy(drawn, i < 0 ? "" : strategies[i]->name);
        planning_t planning;
        plan_for(&planning, device, &problem);
        const bool lacks_f64 =
            !devices[device].f64 && strstr(planning.report.message.chars, "is f64");
        if (planning.plan)
            check_plan(&planning);
        else if (planning.report.outcome != BD_REFUSED && !lacks_f64)
            require_passed(&problem, &planning.report);
        end_planning(&planning);
    }
}

START_TEST(plans_fit_the_device) {
    for (int i = 0; i < problem_count(); i++) {
        const tfold_primitive_kind_t kind = i % 2;
        const bd_problem_t problem = (i % 4 < 2 ? draw_wide : draw_typical)(kind, i, 1ULL << 35);
        check_any_strategy(_i, &problem);
    }
}
END_TEST

static const struct {
    device_t device;
    const char *problem;
    /* NULL where the problem is refused. */
    const char *strategy;
    /* Part of the printed plan, or of the message. */
    const char *words;
} choices[] = {
    {TYPICAL, "4096x4096:4096x1", "rows", "columns refused: the innermost loop is not a kept one"},
    {TYPICAL, "4096x4096:1x4096", "columns", "vector 4"},
    {TYPICAL, "67108864:1", "rows", "merge"},
    {LARGE, "--alg=mean 2048:1000000:1000000", "local_bins", "bins"},
    {SMALL, "--alg=mean 2048:1000000:1000000", "partition", "local_bins refused: 2048 bins"},
    {LARGE, "--axis=1 100000x3:1x700:100000x700", "private_bins", "private bins"},
    {LARGE, "900000000:60000000:60000000", "sort_gather",
     "partition refused: local memory holds no count"},
    {TYPICAL, "169343x128:1166243x1:1166243x128", "sort_gather", "gather"},
    {LARGE, "--impl=atomic 67108864:1", NULL, "would change the bits"},
    {LARGE, "--impl=atomic --attr-deterministic=false 64x65536:64x1", "atomic", "atomic combine"},
    {TYPICAL, "--impl=atomic --attr-deterministic=false 65536:1", NULL, "no native float atomics"},
    {TYPICAL, "--impl=atomic --alg=max --sdt=s64 65536:1", "atomic", "atomic combine"},
    {SMALL, "--impl=atomic --alg=max --sdt=s64 65536:1", NULL, "no atomics of 64 bits"},
    {BARE, "--impl=atomic --alg=max 65536:1", NULL, "no atomics of 32 bits"},
    {BARE, "--impl=last_write --alg=update 9:9:9", NULL, "need atomics"},
    {BARE, "--ddt=f64 8:1", NULL, "dst is f64, which this device lacks"},
};

START_TEST(choice_follows_the_device) {
    const bd_problem_t problem = parse_problem("%s", choices[_i].problem);
    planning_t planning;
    plan_for(&planning, choices[_i].device, &problem);
    char *text = planning.report.message.chars;
    if (planning.plan) tfold_primitive_desc_print_plan(planning.descriptors.pd, text, BD_TEXT_SIZE);
    end_planning(&planning);
    ck_assert_str_eq(planning.report.impl, choices[_i].strategy ? choices[_i].strategy : "");
    ck_assert_msg(strstr(text, choices[_i].words), "no \"%s\" in: %s", choices[_i].words, text);
}
END_TEST

START_TEST(indices_are_narrow_where_they_fit) {
    const bd_problem_t problem = parse_problem("--sdt=u8 %s:1", _i ? "2147483649" : "1073741824");
    planning_t planning;
    plan_for(&planning, TYPICAL, &problem);
    require_passed(&problem, &planning.report);
    const bool wide = tf_plan_is_wide(planning.plan);
    end_planning(&planning);
    ck_assert_int_eq(wide, _i);
}
END_TEST

void add_imagined_devices(TCase *tests) {
    tcase_add_loop_test(tests, plans_fit_the_device, 0, DEVICE_COUNT);
    tcase_add_loop_test(tests, choice_follows_the_device, 0, BD_LENGTH(choices));
    tcase_add_loop_test(tests, indices_are_narrow_where_they_fit, 0, 2);
}
