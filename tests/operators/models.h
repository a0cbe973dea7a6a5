/* What each operator in texts/ must give, as plain serial code that shares nothing with it. */
#ifndef TESTS_MODELS_H
#define TESTS_MODELS_H

#include "tfold/tfold_operator.h"

enum { MAX_WORDS = 64 };

extern const tfold_operator_desc_t span_operator, ramp_operator, histogram_operator, blend_operator,
    shifted_sum_operator, tally_operator, masked_product_operator;

/* The params_t of every operator that has one. */
typedef struct {
    int32_t floor, weight;
} parameters_t;

/* All values are integers that a double holds exactly. */
typedef struct {
    double word[MAX_WORDS];
} state_t;

typedef struct {
    double x[TFOLD_MAX_INPUTS], position;
    parameters_t parameters;
} element_t;

typedef struct {
    /* NULL for a built-in fold of the first input. */
    const tfold_operator_desc_t *desc;
    tfold_alg_t alg;
    /* The result: the state's first words, wrapped to an integer type. */
    tfold_data_type_t type;
    int words;
    state_t start;
    void (*add)(double *word, const element_t *element);
    /* May be NULL. */
    void (*finish)(double *word, double count, parameters_t parameters);
} model_t;

enum {
    SPAN,
    RAMP,
    HISTOGRAM,
    SHIFTED_SUM,
    /* Those above can accumulate. */
    BLEND,
    TALLY,
    MASKED_SUM,
    MASKED_MEAN,
    MASKED_ARGMAX,
    PLAIN_SUM,
    PLAIN_ARGMAX,
    MODEL_COUNT
};

extern const model_t models[MODEL_COUNT];

#endif
