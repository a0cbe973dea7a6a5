#include "operators/models.h"

#include <math.h>

static void add_to_span(double *word, const element_t *element) {
    const double x = 3 * element->x[0] + element->x[1];
    if (x < element->parameters.floor) return;
    word[0] = fmin(word[0], x);
    word[1] = fmax(word[1], x);
    word[2] += 1;
    word[3] += element->position * x;
}

static void add_to_ramp(double *word, const element_t *element) {
    const int64_t hash = (int64_t)(element->position + element->parameters.weight) * 40503;
    if (fmod(element->position, 3) < 2) word[0] = (uint32_t)((int64_t)word[0] ^ hash);
}

static void add_to_histogram(double *word, const element_t *element) {
    word[(int64_t)(7 * element->x[0] + element->position) & 63] += element->position + 1;
}

static void add_to_shifted_sum(double *word, const element_t *element) {
    word[0] += element->x[0] + 1;
}

static void add_to_blend(double *word, const element_t *element) {
    const double *x = element->x;
    word[0] += x[0] * x[1] + x[2] * element->position + x[3];
    if (x[3] == element->parameters.floor) word[1] = 1;
}

static void finish_blend(double *word, double count, parameters_t parameters) {
    word[0] *= parameters.weight;
    word[1] += 2 * count;
}

static void add_to_tally(double *word, const element_t *element) {
    if (element->x[0] < element->parameters.floor) return;
    word[0] += element->x[0] * (element->position + 2);
    word[1] = fmax(word[1], element->x[0]);
}

static void finish_tally(double *word, double count, parameters_t parameters) {
    word[0] += parameters.weight * word[1] + 1000 * count;
}

static void add_to_masked_sum(double *word, const element_t *element) {
    if (element->x[2] <= 0) return;
    word[0] += element->x[0] * element->x[1];
    word[1] += 1;
}

/* What the map skips is left out of n too. */
static void finish_masked_mean(double *word, double count, parameters_t parameters) {
    (void)count, (void)parameters;
    word[0] /= word[1];
}

static void challenge(double *word, double x, double position) {
    if (x <= word[1]) return;
    word[0] = position;
    word[1] = x;
}

static void add_to_masked_argmax(double *word, const element_t *element) {
    if (element->x[2] > 0) challenge(word, element->x[0] * element->x[1], element->position);
}

static void add_to_sum(double *word, const element_t *element) { word[0] += element->x[0]; }

static void add_to_argmax(double *word, const element_t *element) {
    challenge(word, element->x[0], element->position);
}

const model_t models[MODEL_COUNT] = {
    [SPAN] = {&span_operator, .type = TFOLD_S32, .words = 4, .start = {{INT32_MAX, INT32_MIN}},
              .add = add_to_span},
    [RAMP] = {&ramp_operator, .type = TFOLD_U32, .words = 1, .add = add_to_ramp},
    [HISTOGRAM] = {&histogram_operator, .type = TFOLD_U32, .words = 64, .add = add_to_histogram},
    [SHIFTED_SUM] = {&shifted_sum_operator, .type = TFOLD_S32, .words = 1, .start = {{-1}},
                     .add = add_to_shifted_sum},
    [BLEND] = {&blend_operator, .type = TFOLD_S64, .words = 2, .add = add_to_blend,
               .finish = finish_blend},
    [TALLY] = {&tally_operator, .type = TFOLD_S32, .words = 1, .start = {{0, -100}},
               .add = add_to_tally, .finish = finish_tally},
    [MASKED_SUM] = {&masked_product_operator, TFOLD_ALG_SUM, TFOLD_F32, 1,
                    .add = add_to_masked_sum},
    [MASKED_MEAN] = {&masked_product_operator, TFOLD_ALG_MEAN, TFOLD_F32, 1,
                     .add = add_to_masked_sum, .finish = finish_masked_mean},
    [MASKED_ARGMAX] = {&masked_product_operator, TFOLD_ALG_ARGMAX, TFOLD_S32, 1,
                       .start = {{-1, -INFINITY}}, .add = add_to_masked_argmax},
    [PLAIN_SUM] = {NULL, TFOLD_ALG_SUM, TFOLD_F32, 1, .add = add_to_sum},
    [PLAIN_ARGMAX] = {NULL, TFOLD_ALG_ARGMAX, TFOLD_S64, 1, .start = {{-1, -INFINITY}},
                      .add = add_to_argmax},
};
