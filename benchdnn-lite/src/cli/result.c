#include "cli/result.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/parallel.h"
#include "base/walk.h"
#include "data/fill.h"
#include "data/npy.h"

enum { PREVIEW_LENGTH = 12 };

static bool print_plan_text(const tfold_primitive_desc_t *pd, bd_report_t *report) {
    size_t length = tfold_primitive_desc_print_plan(pd, NULL, 0);
    char *text = malloc(length + 1);
    if (!text) return bd_report_failure(report, "no room for the plan's text");
    tfold_primitive_desc_print_plan(pd, text, length + 1);
    printf("%s%s", text, length && text[length - 1] == '\n' ? "" : "\n");
    free(text);
    return true;
}

bool bd_print_plan(const bd_problem_t *problem, tfold_engine_t *engine, bd_report_t *report) {
    bd_descriptors_t descriptors;
    bool printed = bd_describe(&descriptors, problem, engine, false, report) &&
                   print_plan_text(descriptors.pd, report);
    bd_release_descriptors(&descriptors);
    return printed;
}

static void print_preview(const bd_tensor_t *tensor, const char *name) {
    const tfold_layout_t *layout = &tensor->layout;
    printf("%s: %s [", name, tfold_data_type_name(layout->data_type));
    for (int axis = 0; axis < layout->ndims; axis++)
        printf("%s%" PRId64, axis ? "x" : "", layout->dims[axis]);
    printf("]");
    int64_t count = bd_count(layout, BD_ALL_AXES);
    int digits = bd_types[layout->data_type].is_float ? 7 : 20;
    for (int64_t position = 0; position < bd_min(count, PREVIEW_LENGTH); position++)
        printf(" %.*Lg", digits,
               bd_tensor_load(tensor, bd_offset_of_position(layout, BD_ALL_AXES, position)));
    printf("%s\n", count > PREVIEW_LENGTH ? " ..." : "");
}

static bool deliver(const bd_case_t *run, const char *path) {
    for (int arg = 0; arg < TFOLD_ARG_COUNT; arg++)
        if (run->tensors[arg].block && bd_is_output(arg) && !(path && arg == TFOLD_ARG_DST))
            print_preview(&run->tensors[arg], bd_argument_name(arg));
    if (!path || bd_npy_write(path, &run->tensors[TFOLD_ARG_DST], &run->report->message))
        return true;
    run->report->outcome = BD_INVALID;
    return false;
}

bool bd_deliver_result(const bd_problem_t *problem, tfold_engine_t *engine, tfold_stream_t *stream,
                       const char *path, bd_report_t *report) {
    bd_case_t run = {.problem = problem, .engine = engine, .stream = stream, .report = report};
    bool delivered = bd_case_start(&run, BD_FILL_TO_CHECK) &&
                     bd_succeeded(report, bd_case_execute(&run, 1)) &&
                     bd_case_download_outputs(&run) && deliver(&run, path);
    bd_case_close(&run);
    return delivered;
}
