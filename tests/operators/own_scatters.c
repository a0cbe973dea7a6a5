/* Seeded scatters with own operators, against their serial models. */
#include <stdlib.h>

#include "base/parallel.h"
#include "base/random.h"
#include "base/walk.h"
#include "operators/trial.h"
#include "suites/suites.h"

typedef struct {
    own_trial_t trial;
    const model_t *model;
    tfold_init_t init;
    int axis;
} scatter_t;

/* What a scatter's models keep for one element of the destination. */
typedef struct {
    double word[2], count;
} cell_t;

static bool has_source(const scatter_t *scatter) { return scatter->init <= TFOLD_INIT_EXCLUDE; }

static void draw_tensors(scatter_t *scatter) {
    own_trial_t *trial = &scatter->trial;
    bd_dice_t *dice = &trial->dice;
    const bd_shape_t updates = draw_extents(trial);
    bd_shape_t indices = updates, dst = updates;
    const int axis = scatter->axis = bd_roll(dice, 0, updates.ndims - 1);
    const int bins = (int)bd_log_uniform(dice, 1, 3.0 * (double)updates.dims[axis]);
    dst.dims[axis] = bins;
    const bool moves_slices = bd_one_in(dice, 2);
    for (int other = 0; other < updates.ndims; other++)
        if (other != axis && moves_slices) indices.dims[other] = 1;
    if (has_source(scatter)) draw_tensor(trial, TFOLD_ARG_SRC, dst, TFOLD_S32, 1);
    draw_tensor(trial, TFOLD_ARG_DST, dst, TFOLD_S32, 1);
    draw_tensor(trial, TFOLD_ARG_UPDATES, updates, TFOLD_S32, 1);
    bd_tensor_t *targets = draw_tensor(trial, TFOLD_ARG_INDICES, indices, TFOLD_S64, 1);
    for (int64_t i = 0; i < bd_count(&targets->layout, BD_ALL_AXES); i++)
        bd_store(TFOLD_S64, targets->data, bd_offset_of_position(&targets->layout, BD_ALL_AXES, i),
                 bd_roll(dice, 0, bins - 1));
}

static double old_value(const scatter_t *scatter, const int64_t *coords) {
    return has_source(scatter) ? value_at(&scatter->trial.tensors[TFOLD_ARG_SRC], coords) : 0;
}

static void land(const scatter_t *scatter, cell_t *cell, double x, int64_t position) {
    scatter->model->add(cell->word,
                        &(element_t){{x}, (double)position, scatter->trial.parameters[0]});
    cell->count++;
}

static void land_updates(const scatter_t *scatter, cell_t *cells) {
    const bd_tensor_t *tensors = scatter->trial.tensors, *updates = &tensors[TFOLD_ARG_UPDATES];
    const bool with_old = scatter->init == TFOLD_INIT_INCLUDE || scatter->init == TFOLD_INIT_ZERO;
    for (int64_t i = 0; i < bd_count(&updates->layout, BD_ALL_AXES); i++) {
        int64_t coords[TFOLD_MAX_NDIMS];
        bd_unravel(&updates->layout, BD_ALL_AXES, i, coords);
        const double x = value_at(updates, coords);
        const int64_t position = coords[scatter->axis];
        coords[scatter->axis] = (int64_t)value_at(&tensors[TFOLD_ARG_INDICES], coords);
        cell_t *cell = &cells[bd_ravel(&tensors[TFOLD_ARG_DST].layout, coords)];
        if (cell->count == 0) {
            memcpy(cell->word, scatter->model->start.word, sizeof cell->word);
            if (with_old) land(scatter, cell, old_value(scatter, coords), -1);
        }
        land(scatter, cell, x, position);
    }
}

static void check_results(const scatter_t *scatter) {
    const bd_tensor_t *dst = &scatter->trial.tensors[TFOLD_ARG_DST];
    const int64_t count = bd_count(&dst->layout, BD_ALL_AXES);
    cell_t *cells = calloc((size_t)count, sizeof *cells);
    ck_assert_ptr_nonnull(cells);
    land_updates(scatter, cells);
    for (int64_t i = 0; i < count; i++) {
        cell_t *cell = &cells[i];
        int64_t coords[TFOLD_MAX_NDIMS];
        bd_unravel(&dst->layout, BD_ALL_AXES, i, coords);
        if (cell->count == 0)
            cell->word[0] = old_value(scatter, coords);
        else if (scatter->model->finish)
            scatter->model->finish(cell->word, cell->count, scatter->trial.parameters[0]);
        expect_result(&scatter->trial, scatter->model, dst, bd_offset(&dst->layout, coords),
                      cell->word);
    }
    free(cells);
}

/* Operators, init modes and group sizes go in turn. */
START_TEST(scatters_match) {
    for (int number = 0; number < (problem_count() + 1) / 2; number++) {
        scatter_t scatter = {.model = &models[number % 3 == 1 ? SHIFTED_SUM : TALLY],
                             .init = (tfold_init_t)(number % 4)};
        own_trial_t *trial = &scatter.trial;
        begin_trial(trial, number);
        draw_tensors(&scatter);
        OK(tfold_primitive_attr_set_init(trial->attr, scatter.init));
        OK(tfold_primitive_attr_set_operator(trial->attr, draw_operator(trial, scatter.model, 0)));
        tfold_primitive_desc_t *pd;
        OK(tfold_scatter_primitive_desc_create(
            &pd, test_engine, TFOLD_SCATTER_ELEMENTS, TFOLD_ALG_SUM, scatter.axis,
            trial->mds[TFOLD_ARG_SRC], trial->mds[TFOLD_ARG_INDICES], trial->mds[TFOLD_ARG_UPDATES],
            trial->mds[TFOLD_ARG_DST], trial->attr));
        expect_group_size(trial, pd, "\n  gather", scatter.model->desc->acc.size);
        execute_trial(trial, pd);
        check_results(&scatter);
        end_trial(trial);
    }
}
END_TEST

/* The lists are by TFOLD_ARG_, and have no source. */
static void scatter_on_threads(const char *threads, const tfold_memory_desc_t *const *mds,
                               void *const *data, const tfold_primitive_attr_t *attr) {
    tfold_engine_t *engine;
    tfold_stream_t *stream;
    tfold_primitive_desc_t *pd;
    tfold_exec_arg_t args[3];
    setenv("TFOLD_NUM_THREADS", threads, 1);
    OK(tfold_engine_create(&engine, TFOLD_ENGINE_CPU, 0));
    unsetenv("TFOLD_NUM_THREADS");
    OK(tfold_stream_create(&stream, engine));
    for (int arg = TFOLD_ARG_DST; arg <= TFOLD_ARG_UPDATES; arg++) {
        tfold_memory_t *memory;
        OK(tfold_memory_create(&memory, mds[arg], engine, data[arg]));
        args[arg - TFOLD_ARG_DST] = (tfold_exec_arg_t){arg, keep_memory(memory)};
    }
    OK(tfold_scatter_primitive_desc_create(&pd, engine, TFOLD_SCATTER_ELEMENTS, TFOLD_ALG_SUM, 0,
                                           NULL, mds[TFOLD_ARG_INDICES], mds[TFOLD_ARG_UPDATES],
                                           mds[TFOLD_ARG_DST], attr));
    OK(tfold_primitive_execute(new_primitive(pd), stream, BD_LENGTH(args), args));
    tfold_stream_destroy(stream);
    tfold_engine_destroy(engine);
}

/* A float fold shows how its rows were grouped. The slices are strided, so they pass through a
 * buffer. */
START_TEST(thread_counts_give_the_same_bits) {
    enum { KEYS = 3001, ENTRIES = 48017, WIDTH = 3 };
    extern const tfold_operator_desc_t sum_operator;
    static float updates[WIDTH * ENTRIES], sums[2][KEYS * WIDTH];
    static int32_t indices[ENTRIES];
    for (int i = 0; i < ENTRIES; i++) indices[i] = (int32_t)bd_below(bd_hash(1, (uint64_t)i), KEYS);
    for (int i = 0; i < WIDTH * ENTRIES; i++) updates[i] = (float)bd_unit(bd_hash(2, (uint64_t)i));
    tfold_primitive_attr_t *attr = new_attr();
    OK(tfold_primitive_attr_set_init(attr, TFOLD_INIT_ZERO));
    OK(tfold_primitive_attr_set_operator(attr, new_operator(&sum_operator)));
    const tfold_memory_desc_t *mds[] = {[TFOLD_ARG_DST] = dense("3001x3", TFOLD_F32),
                                        [TFOLD_ARG_INDICES] = dense("48017x1", TFOLD_S32),
                                        [TFOLD_ARG_UPDATES] = tagged("48017x3", TFOLD_F32, "ba")};
    for (int run = 0; run < 2; run++) {
        void *data[] = {[TFOLD_ARG_DST] = sums[run],
                        [TFOLD_ARG_INDICES] = indices,
                        [TFOLD_ARG_UPDATES] = updates};
        scatter_on_threads(run ? "3" : "1", mds, data, attr);
    }
    ck_assert_mem_eq(sums[0], sums[1], sizeof *sums);
}
END_TEST

void add_own_scatters(TCase *tests) {
    tcase_add_test(tests, scatters_match);
    tcase_add_test(tests, thread_counts_give_the_same_bits);
}
