/* A problem made ready to run: its primitive and its tensors. */
#ifndef BD_CASE_H
#define BD_CASE_H

#include "base/problem.h"
#include "harness/describe.h"
#include "harness/tensor.h"

typedef struct {
    const bd_problem_t *problem;
    tfold_engine_t *engine;
    tfold_stream_t *stream;
    bd_report_t *report;
    /* The part of the pass that the source's data is made for. */
    int leading_part;

    bd_descriptors_t descriptors;
    tfold_primitive_t *primitive;
    /* By TFOLD_ARG_. In place, the source stays on the host as the record of the old values. */
    bd_tensor_t tensors[TFOLD_ARG_COUNT];
    /* What a `sum` post-op finds in the destination. */
    bd_tensor_t old_dst;
    tfold_memory_t *index_plan;
    int arg_count;
    tfold_exec_arg_t args[TFOLD_ARG_COUNT];
} bd_case_t;

static inline bool bd_is_output(int arg) {
    return bd_is_part_dst(arg) || (arg >= bd_output_arg(0) && arg < bd_output_arg(BD_OUTPUT_KINDS));
}

static inline bool bd_is_input(int arg) {
    return !bd_is_output(arg) && arg != TFOLD_ARG_SCRATCHPAD && arg != TFOLD_ARG_INDEX_STATUS;
}

/* Starts from a case whose first five fields alone are set, and leaves each tensor as poison.
 * Close the case whether or not this succeeds. */
bool bd_case_open(bd_case_t *run, bool checking);
void bd_case_close(bd_case_t *run);

/* Gives the destination its old values, if it has any, and sends every tensor to the engine. */
bool bd_case_upload(bd_case_t *run);
/* The same for the destination alone, between two runs. */
bool bd_case_restore_dst(bd_case_t *run);
bool bd_case_download_outputs(bd_case_t *run);

/* Prepares the indices, if the problem asks for that, and lists the arguments. */
tfold_status_t bd_case_bind(bd_case_t *run);
/* Adds a TFOLD_ARG_INDEX_STATUS to the arguments. */
bool bd_case_bind_index_status(bd_case_t *run);
/* Executes `calls` times back to back, then waits. */
tfold_status_t bd_case_execute(bd_case_t *run, int64_t calls);

#endif
