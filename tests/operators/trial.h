/* One random call with own operators: its tensors, and the checks that reductions and scatters
 * share. */
#ifndef TESTS_TRIAL_H
#define TESTS_TRIAL_H

#include "harness/tensor.h"
#include "operators/models.h"
#include "support/handles.h"
#include "sweep/dice.h"

typedef struct {
    /* With the run's seed, this replays the trial. */
    int number;
    bd_dice_t dice;
    /* 1, 3, 49, 256 and the planner's choice, in turn. */
    int group_size;
    tfold_primitive_attr_t *attr;
    /* By TFOLD_ARG_. */
    tfold_memory_desc_t *mds[TFOLD_ARG_COUNT];
    bd_tensor_t tensors[TFOLD_ARG_COUNT];
    parameters_t parameters[TFOLD_MAX_PARTS];
} own_trial_t;

void begin_trial(own_trial_t *trial, int number);
/* Releases the test's handles too. */
void end_trial(own_trial_t *trial);

/* A shape of rank 1 to 4, whose size follows TFOLD_TEST_MAX_BYTES. */
bd_shape_t draw_extents(own_trial_t *trial);
/* A tensor of integers from -9 to 9, in a random layout. More than one word adds a dense axis. */
bd_tensor_t *draw_tensor(own_trial_t *trial, int arg, bd_shape_t shape, tfold_data_type_t type,
                         int words);
/* The model's operator, or NULL, with its parameters as those of `part`. */
tfold_operator_t *draw_operator(own_trial_t *trial, const model_t *model, int part);

/* Requires the trial's group size of the plan's first launch whose line has `phase`, unless the
 * device cannot hold that many accumulators. */
void expect_group_size(const own_trial_t *trial, const tfold_primitive_desc_t *pd,
                       const char *phase, size_t acc_bytes);
/* Takes over `pd`, and leaves the results in the host's tensors. */
void execute_trial(own_trial_t *trial, tfold_primitive_desc_t *pd);

double value_at(const bd_tensor_t *tensor, const int64_t *coords);
/* Requires the model's result, of the words of `state`, from `offset` on. */
void expect_result(const own_trial_t *trial, const model_t *model, const bd_tensor_t *dst,
                   int64_t offset, const double *state);

#endif
