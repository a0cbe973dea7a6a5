#include "support/values.h"

#include <check.h>
#include <inttypes.h>
#include <stdlib.h>

#include "base/walk.h"

enum { MAX_RUNS = 256 };

typedef struct {
    int64_t count;
    bd_real_t value, tolerance;
} run_t;

/* Steps through a tensor's elements and a list's values together. */
typedef struct {
    run_t runs[MAX_RUNS];
    int run_count, run;
    int64_t used, position, elements;
    bd_walk_t walk;
    int64_t offsets[BD_BATCH];
} cursor_t;

const char *find_values(const char *text, const char *name) {
    for (; text; text = strchr(text, ';')) {
        text += strspn(text, "; ");
        const char *rest = bd_after(text, name);
        if (rest && *rest == ':') return rest + 1;
    }
    return NULL;
}

static const char *parse_run(const char *text, tfold_data_type_t type, run_t *run) {
    char *end;
    *run = (run_t){.count = 1, .value = strtold(text, &end)};
    ck_assert_msg(end != text, "no number at \"%s\"", text);
    if (*end == '*') {
        run->count = (int64_t)run->value;
        run->value = strtold(end + 1, &end);
    }
    if (*end == '~') run->tolerance = ldexpl(fabsl(run->value), -(int)strtol(end + 1, &end, 10));
    if (bd_types[type].is_float && !isnan(run->value)) run->value = bd_round(type, run->value);
    return end + strspn(end, " ");
}

static void start(cursor_t *cursor, const tfold_layout_t *layout, const char *list) {
    *cursor = (cursor_t){.elements = bd_count(layout, BD_ALL_AXES)};
    int64_t listed = 0;
    for (list += strspn(list, " "); *list && *list != ';'; cursor->run_count++) {
        ck_assert_int_lt(cursor->run_count, MAX_RUNS);
        list = parse_run(list, layout->data_type, &cursor->runs[cursor->run_count]);
        listed += cursor->runs[cursor->run_count].count;
    }
    ck_assert_msg(listed ? cursor->elements >= listed && cursor->elements % listed == 0
                         : cursor->elements == 0,
                  "%" PRId64 " values do not tile %" PRId64 " elements", listed, cursor->elements);
    if (listed) bd_walk_start(&cursor->walk, layout, BD_ALL_AXES, 0, 0);
}

/* NULL after the last element. */
static const run_t *advance(cursor_t *cursor, int64_t *offset) {
    const int64_t left = cursor->elements - cursor->position, slot = cursor->position % BD_BATCH;
    if (left == 0) return NULL;
    if (slot == 0)
        bd_walk_take(&cursor->walk, left < BD_BATCH ? (int)left : BD_BATCH, cursor->offsets);
    *offset = cursor->offsets[slot];
    cursor->position++;
    for (; cursor->used == cursor->runs[cursor->run].count; cursor->used = 0)
        if (++cursor->run == cursor->run_count) cursor->run = 0;
    cursor->used++;
    return &cursor->runs[cursor->run];
}

void write_values(bd_tensor_t *tensor, const char *list) {
    cursor_t cursor;
    int64_t offset;
    start(&cursor, &tensor->layout, list);
    for (const run_t *run; (run = advance(&cursor, &offset));)
        bd_store(tensor->layout.data_type, tensor->data, offset, run->value);
}

static bool matches(bd_real_t got, const run_t *run) {
    if (isnan(run->value)) return isnan(got);
    if (run->tolerance > 0) return fabsl(got - run->value) <= run->tolerance;
    return got == run->value && !signbit(got) == !signbit(run->value);
}

bool compare_values(const bd_tensor_t *tensor, const char *name, const char *list,
                    bd_report_t *report) {
    /* True must be written as 1. */
    const tfold_data_type_t type =
        tensor->layout.data_type == TFOLD_BOOLEAN ? TFOLD_U8 : tensor->layout.data_type;
    cursor_t cursor;
    int64_t offset;
    start(&cursor, &tensor->layout, list);
    for (const run_t *run; (run = advance(&cursor, &offset));) {
        const bd_real_t got = bd_load(type, tensor->data, offset);
        if (!matches(got, run))
            return bd_report_failure(report, "%s[%" PRId64 "] is %.20Lg, not %.20Lg", name,
                                     cursor.position - 1, got, run->value);
    }
    return true;
}
