/* Partial results of random splits, merged in a random order, against the driver's reference. On
 * OpenCL, the CPU engine takes some of the pieces. */
#include <stdlib.h>

#include "base/walk.h"
#include "data/fill.h"
#include "reference/reference.h"
#include "suites/suites.h"
#include "support/handles.h"
#include "support/problems.h"
#include "sweep/dice.h"

enum { MAX_PIECES = 7, RECORD = TFOLD_PARTIAL_RECORD_BYTES };

typedef struct {
    tfold_dim_t origin[TFOLD_MAX_NDIMS], dims[TFOLD_MAX_NDIMS];
    tfold_primitive_desc_t *pd;
    char *records;
} piece_t;

/* The next problem of `alg` that has an axis to split. A piece is a view, which has no blocks. */
static bd_problem_t next_problem(tfold_alg_t alg, int *index) {
    for (;;) {
        bd_problem_t problem = draw_wide(TFOLD_PRIMITIVE_REDUCTION, ++*index, test_max_bytes() / 4);
        if (problem.alg != alg || !bd_reduced_axes(&problem) ||
            strpbrk(problem.src.tag, "123456789"))
            continue;
        problem.post_ops.count = 0;
        if (!strcmp(problem.dst.tag, "any")) strcpy(problem.dst.tag, "abx");
        return problem;
    }
}

/* Cuts a piece in two along a reduced axis: anywhere, or to leave one element or none. */
static void cut(bd_dice_t *dice, const bd_problem_t *problem, piece_t *piece, piece_t *rest) {
    int axis;
    do axis = bd_roll(dice, 0, problem->src.shape.ndims - 1);
    while (!(bd_reduced_axes(problem) >> axis & 1));
    const int extent = (int)piece->dims[axis], anywhere = bd_roll(dice, 0, extent);
    const int places[] = {0,        extent > 0, extent - (extent > 0), extent, anywhere, anywhere,
                          anywhere, anywhere};
    *rest = *piece;
    piece->dims[axis] = BD_PICK(dice, places);
    rest->origin[axis] += piece->dims[axis];
    rest->dims[axis] -= piece->dims[axis];
}

static size_t records_size(const bd_case_t *whole) {
    return RECORD * (size_t)bd_count(&whole->tensors[TFOLD_ARG_DST].layout, BD_ALL_AXES);
}

static void reduce_piece(const bd_case_t *whole, piece_t *piece, tfold_engine_t *engine) {
    const bd_problem_t *problem = whole->problem;
    const bd_tensor_t *src = &whole->tensors[TFOLD_ARG_SRC];
    const tfold_layout_t *layout = &src->layout;
    tfold_memory_desc_t *md;
    OK(tfold_memory_desc_create_with_strides(&md, layout->ndims, piece->dims, layout->data_type,
                                             layout->strides));
    tfold_primitive_attr_t *attr = new_attr();
    OK(bd_set_attributes(attr, problem, whole->descriptors.mds));
    OK(tfold_primitive_attr_set_partial(attr, layout->ndims, layout->dims, piece->origin));
    OK(tfold_reduction_primitive_desc_create(&piece->pd, engine, problem->alg, md,
                                             whole->descriptors.mds[TFOLD_ARG_DST], problem->p,
                                             problem->eps, attr));

    tfold_stream_t *stream;
    tfold_primitive_t *primitive;
    tfold_exec_arg_t args[] = {{.arg = TFOLD_ARG_SRC}, {.arg = TFOLD_ARG_PARTIAL}};
    OK(tfold_stream_create(&stream, engine));
    OK(tfold_primitive_create(&primitive, piece->pd));
    for (int i = 0; i < BD_LENGTH(args); i++) {
        OK(tfold_memory_create(&args[i].memory,
                               tfold_primitive_desc_query_md(piece->pd, args[i].arg), engine,
                               TFOLD_MEMORY_ALLOCATE));
        keep_memory(args[i].memory);
    }
    const size_t size = tfold_memory_desc_get_size(md);
    if (size)
        OK(tfold_memory_write(args[0].memory, stream, 0, size,
                              bd_tensor_element(src, bd_offset(layout, piece->origin)) -
                                  tfold_memory_desc_get_origin(md)));
    OK(tfold_primitive_execute(primitive, stream, BD_LENGTH(args), args));
    piece->records = bd_allocate(records_size(whole));
    OK(tfold_memory_read(args[1].memory, stream, 0, records_size(whole), piece->records));
    tfold_primitive_destroy(primitive);
    tfold_stream_destroy(stream);
    tfold_memory_desc_destroy(md);
}

/* The whole's tensors, on the host alone. */
static void open_whole(bd_case_t *whole) {
    for (int arg = 0; arg < TFOLD_ARG_COUNT; arg++) {
        bd_argument_t argument;
        if (!bd_get_argument(whole->problem, arg, &argument)) continue;
        OK(bd_create_desc(&argument, &whole->descriptors.mds[arg]));
        whole->tensors[arg].may_overlap = argument.operand.strides.ndims;
        ck_assert(bd_tensor_create(&whole->tensors[arg], whole->descriptors.mds[arg], 0, 0x7b,
                                   whole->report));
    }
    ck_assert(bd_fill(whole, BD_FILL_TO_CHECK));
}

static void release_piece(const piece_t *piece) {
    tfold_primitive_desc_destroy(piece->pd);
    free(piece->records);
}

static void check_split(const bd_problem_t *problem, bd_dice_t *dice, tfold_engine_t *cpu) {
    bd_report_t report = {.outcome = BD_PASSED};
    bd_case_t whole = {.problem = problem, .report = &report};
    open_whole(&whole);
    piece_t pieces[MAX_PIECES] = {0};
    memcpy(pieces[0].dims, problem->src.shape.dims, sizeof pieces[0].dims);
    const int count = bd_roll(dice, 2, MAX_PIECES);
    for (int i = 1; i < count; i++)
        cut(dice, problem, &pieces[bd_roll(dice, 0, i - 1)], &pieces[i]);
    for (int i = 0; i < count; i++) reduce_piece(&whole, &pieces[i], i < 2 ? test_engine : cpu);

    const size_t size = records_size(&whole);
    for (int left = count - 1; left > 0; left--) {
        const piece_t *into = &pieces[bd_roll(dice, 0, left - 1)];
        OK(tfold_partial_merge(pieces[left].pd, size, into->records, pieces[left].records));
        release_piece(&pieces[left]);
    }
    const int second = bd_is_arg(problem->alg) ? TFOLD_ARG_DST_VALUE : TFOLD_ARG_DST_MEAN;
    OK(tfold_partial_finalize(pieces[0].pd, size, pieces[0].records,
                              whole.tensors[TFOLD_ARG_DST].data, whole.tensors[second].data));
    release_piece(&pieces[0]);
    if (bd_compare_reduction(&whole))
        bd_tensor_check_padding(&whole.tensors[TFOLD_ARG_DST], "dst", &report);
    require_passed(problem, &report);
    bd_case_close(&whole);
    release_handles();
}

START_TEST(merged_pieces_meet_the_rules) {
    tfold_engine_t *cpu;
    OK(tfold_engine_create(&cpu, TFOLD_ENGINE_CPU, 0));
    for (int done = 0, index = 0; done < problem_count(); done += 10) {
        const bd_problem_t problem = next_problem((tfold_alg_t)_i, &index);
        check_split(&problem, &(bd_dice_t){.key = test_seed() << 32 | (uint64_t)index}, cpu);
    }
    tfold_engine_destroy(cpu);
}
END_TEST

static tfold_status_t describe_piece(tfold_primitive_desc_t **pd, tfold_alg_t alg,
                                     const tfold_primitive_attr_t *attr) {
    return tfold_reduction_primitive_desc_create(pd, test_engine, alg, dense("3", TFOLD_F32),
                                                 dense("1", TFOLD_S32), 0, 0, attr);
}

/* The caller destroys the descriptor. */
static tfold_primitive_desc_t *record_of(tfold_alg_t alg, uint64_t *record) {
    static const float values[] = {1, 2, 3};
    tfold_primitive_attr_t *attr = new_attr();
    tfold_primitive_desc_t *pd, *kept;
    OK(tfold_primitive_attr_set_partial(attr, 0, NULL, NULL));
    OK(describe_piece(&pd, alg, attr));
    OK(describe_piece(&kept, alg, attr));
    const tfold_exec_arg_t args[] = {
        {TFOLD_ARG_SRC, new_memory(dense("3", TFOLD_F32), values)},
        {TFOLD_ARG_PARTIAL,
         new_memory(tfold_primitive_desc_query_md(pd, TFOLD_ARG_PARTIAL), NULL)}};
    OK(tfold_primitive_execute(new_primitive(pd), test_stream, BD_LENGTH(args), args));
    OK(tfold_memory_read(args[1].memory, test_stream, 0, RECORD, record));
    return kept;
}

START_TEST(foreign_records_are_refused) {
    uint64_t sum[RECORD / 8], foreign[RECORD / 8];
    int32_t result = 0;
    tfold_primitive_desc_destroy(record_of(TFOLD_ALG_MEAN, foreign));
    tfold_primitive_desc_t *pd = record_of(TFOLD_ALG_SUM, sum);
    INVALID(tfold_partial_merge(pd, RECORD, sum, foreign), "another algorithm");
    INVALID(tfold_partial_finalize(pd, RECORD, foreign, &result, NULL), "another algorithm");
    /* The high half of a record's first word stands for the version. */
    memcpy(foreign, sum, RECORD);
    foreign[0] ^= UINT64_C(1) << 32;
    INVALID(tfold_partial_merge(pd, RECORD, sum, foreign), tfold_version());
    INVALID(tfold_partial_merge(pd, RECORD, foreign, sum), tfold_version());
    INVALID(tfold_partial_finalize(pd, RECORD, foreign, &result, NULL), tfold_version());
    INVALID(tfold_partial_merge(pd, RECORD - 1, sum, sum), "no whole number of records");
    INVALID(tfold_partial_merge(pd, RECORD, sum, NULL), "NULL");
    INVALID(tfold_partial_finalize(pd, 0, sum, &result, NULL), "need 56 bytes");
    ck_assert_int_eq(result, 0);
    OK(tfold_partial_finalize(pd, RECORD, sum, &result, NULL));
    ck_assert_int_eq(result, 6);
    tfold_primitive_desc_destroy(pd);
}
END_TEST

START_TEST(piece_must_lie_in_the_whole) {
    tfold_primitive_attr_t *attr = new_attr();
    tfold_primitive_desc_t *pd;
    OK(tfold_primitive_attr_set_partial(attr, 0, NULL, NULL));
    INVALID(describe_piece(&pd, TFOLD_ALG_ARGMAX, attr), "place in the whole");
    OK(tfold_primitive_attr_set_partial(attr, 1, (tfold_dim_t[]){4}, (tfold_dim_t[]){2}));
    INVALID(describe_piece(&pd, TFOLD_ALG_ARGMAX, attr), "outside the whole");
    OK(tfold_primitive_attr_set_partial(attr, 2, (tfold_dim_t[]){4, 4}, (tfold_dim_t[]){0, 0}));
    INVALID(describe_piece(&pd, TFOLD_ALG_SUM, attr), "the whole has rank 2");
    OK(tfold_primitive_attr_append_sum(attr, 1));
    INVALID(describe_piece(&pd, TFOLD_ALG_SUM, attr), "no post-ops");
}
END_TEST

void add_partial_results(TCase *tests) {
    tcase_add_loop_test(tests, merged_pieces_meet_the_rules, 0, TFOLD_ALG_LOGSUMEXP + 1);
    tcase_add_test(tests, foreign_records_are_refused);
    tcase_add_test(tests, piece_must_lie_in_the_whole);
}
