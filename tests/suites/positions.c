/* One deciding element in each row, planted where vectors, tiles and chunks begin and end. */
#include "suites/suites.h"
#include "support/examples.h"

static const struct {
    const char *options, *background, *planted;
    /* NULL for the planted element's position. */
    const char *result;
} plantings[] = {
    {"--alg=max", "inf", "nan", "nan"},
    {"--alg=max", "-inf", "-3e38", "-3e38"},
    {"--alg=min", "0", "-0", "-0"},
    {"--alg=sum", "1", "-inf", "-inf"},
    {"--alg=argmax", "-inf", "-3e38", NULL},
    {"--alg=argmax", "inf", "nan", NULL},
    {"--alg=argmin --sdt=s8", "127", "126", NULL},
    {"--alg=norm_lp_sum --p=2", "1e-30", "3e38", "3e38~16"},
    {"--alg=logsumexp", "-inf", "-1000", "-1000~16"},
};

/* One tile's worth, and enough for several chunks. Both have a vector tail. */
static const int lengths[] = {67, 32768 + 4099};
static const char *const layouts[] = {"ab", "ba"};

enum { MAX_PLACES = 64, VARIANTS = 4 };

static int list_places(int length, int *places) {
    int count = 0;
    for (int boundary = 2; boundary < length; boundary *= 2) {
        places[count++] = boundary - 1;
        places[count++] = boundary;
    }
    places[count++] = 0;
    for (int tail = 4; tail > 0; tail--) places[count++] = length - tail;
    return count;
}

/* `after` follows the planted element. */
static void check_rows(const char *options, const char *before, const char *planted,
                       const char *after, const char *result, int variant) {
    const int length = lengths[variant / 2];
    int places[MAX_PLACES];
    const int rows = list_places(length, places);
    bd_text_t problem = {0}, given = {0}, expected = {0};
    bd_append(&problem, "%s --stag=%s %dx%d:%dx1", options, layouts[variant % 2], rows, length,
              rows);
    bd_append(&given, "src:");
    bd_append(&expected, "dst: %s", result ? result : "");
    for (int row = 0; row < rows; row++) {
        bd_append(&given, " %d*%s %s %d*%s", places[row], before, planted, length - places[row] - 1,
                  after);
        if (!result) bd_append(&expected, " %d", places[row]);
    }
    check_example(&(example_t){problem.chars, given.chars, expected.chars});
}

START_TEST(planted_element_decides) {
    const int at = _i / VARIANTS;
    check_rows(plantings[at].options, plantings[at].background, plantings[at].planted,
               plantings[at].background, plantings[at].result, _i % VARIANTS);
}
END_TEST

START_TEST(first_tie_wins) { check_rows("--alg=argmax", "1", "2", "2", NULL, _i); }
END_TEST

START_TEST(first_nan_wins) { check_rows("--alg=argmax", "inf", "nan", "nan", NULL, _i); }
END_TEST

START_TEST(last_tie_wins) { check_rows("--alg=argmax --ties=last", "2", "2", "1", NULL, _i); }
END_TEST

void add_positions(TCase *tests) {
    tcase_add_loop_test(tests, planted_element_decides, 0, BD_LENGTH(plantings) * VARIANTS);
    tcase_add_loop_test(tests, first_tie_wins, 0, VARIANTS);
    tcase_add_loop_test(tests, first_nan_wins, 0, VARIANTS);
    tcase_add_loop_test(tests, last_tie_wins, 0, VARIANTS);
}
