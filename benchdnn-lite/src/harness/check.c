/* One check: fill, run, then look at everything that the library could have got wrong. */
#include <inttypes.h>
#include <stdio.h>

#include "base/random.h"
#include "base/walk.h"
#include "data/fill.h"
#include "reference/reference.h"

static uint64_t digest_of(const bd_case_t *run, bool (*selects)(int arg)) {
    uint64_t digest = 0;
    for (int arg = 0; arg < TFOLD_ARG_COUNT; arg++)
        if (run->tensors[arg].block && selects(arg))
            digest = bd_hash(digest, bd_tensor_digest(&run->tensors[arg]));
    return digest;
}

/* With no update to place, the library may or may not look at the indices. */
static bool must_read_indices(const bd_case_t *run) {
    return bd_count(&run->tensors[TFOLD_ARG_UPDATES].layout, BD_ALL_AXES) > 0;
}

static bool check_status(bd_case_t *run, tfold_status_t status, const tfold_index_status_t *bad) {
    if (bad->position >= 0 && status == TFOLD_SUCCESS && must_read_indices(run))
        return bd_report_failure(
            run->report, "the bad index %" PRId64 " at position %" PRId64 " went unreported",
            bad->index, bad->position);
    if (bad->position < 0 || status != TFOLD_INDEX_OUT_OF_BOUNDS)
        return bd_succeeded(run->report, status);
    char index[24];
    snprintf(index, sizeof index, "%" PRId64, bad->index);
    /* INT64_MAX also stands for the u64 indices above it. */
    return bad->index == INT64_MAX || strstr(tfold_last_error(), index) ||
           bd_report_failure(run->report, "the first bad index is %s, but the message is: %s",
                             index, tfold_last_error());
}

/* A second run, whose bad index must arrive in the status buffer and not as an error. */
static bool check_status_buffer(bd_case_t *run, const tfold_index_status_t *bad) {
    bd_tensor_t *buffer = &run->tensors[TFOLD_ARG_INDEX_STATUS];
    if (!bd_case_bind_index_status(run) || !bd_case_restore_dst(run) ||
        !bd_succeeded(run->report, bd_case_execute(run, 1)) ||
        !bd_tensor_download(buffer, run->stream, run->report))
        return false;
    tfold_index_status_t got;
    memcpy(&got, buffer->data, sizeof got);
    if (got.position == -1 ? bad->position < 0 || !must_read_indices(run)
                           : !memcmp(&got, bad, sizeof got))
        return true;
    return bd_report_failure(run->report,
                             "the index status has position %" PRId64 ", index %" PRId64
                             " and extent %" PRId64 ", not %" PRId64 ", %" PRId64 " and %" PRId64,
                             got.position, got.index, got.extent, bad->position, bad->index,
                             bad->extent);
}

static bool check_results(bd_case_t *run, uint64_t input_digest) {
    for (int arg = 0; arg < TFOLD_ARG_COUNT; arg++) {
        bd_tensor_t *tensor = &run->tensors[arg];
        if (tensor->block && (!bd_tensor_download(tensor, run->stream, run->report) ||
                              !bd_tensor_check_guards(tensor, bd_argument_name(arg), run->report)))
            return false;
    }
    if (digest_of(run, bd_is_input) != input_digest)
        return bd_report_failure(run->report, "the call changed one of its inputs");
    run->report->digest = digest_of(run, bd_is_output);
    if (!(bd_is_scatter(run->problem) ? bd_compare_scatter(run) : bd_compare_reduction(run)))
        return false;
    for (int arg = 0; arg < TFOLD_ARG_COUNT; arg++)
        if (run->tensors[arg].block && bd_is_output(arg) &&
            !bd_tensor_check_padding(&run->tensors[arg], bd_argument_name(arg), run->report))
            return false;
    return true;
}

static bool check_repeatability(bd_case_t *run, uint64_t repeats) {
    if (repeats == 0 || bd_may_vary(run->problem)) return true;
    if (!bd_fill_values(run, BD_FILL_TO_TIME) || !bd_case_upload(run)) return false;
    uint64_t first = 0;
    for (uint64_t repeat = 0; repeat <= repeats; repeat++) {
        if (!bd_case_restore_dst(run) || !bd_succeeded(run->report, bd_case_execute(run, 1)) ||
            !bd_case_download_outputs(run))
            return false;
        uint64_t digest = digest_of(run, bd_is_output);
        if (repeat == 0) first = digest;
        if (digest != first)
            return bd_report_failure(run->report, "repeat %" PRIu64 " gave other bits", repeat);
    }
    return true;
}

static bool check_case(bd_case_t *run, uint64_t repeats) {
    const bd_problem_t *problem = run->problem;
    if (!bd_case_open(run, true) || !bd_fill(run, BD_FILL_TO_CHECK) || !bd_case_upload(run))
        return false;
    uint64_t input_digest = digest_of(run, bd_is_input);
    tfold_index_status_t bad = bd_first_bad_index(run);

    tfold_status_t status = bd_case_bind(run);
    /* Bad indices give no index plan, so the report is all there is to check. */
    if (status != TFOLD_SUCCESS) return check_status(run, status, &bad);
    if (!check_status(run, bd_case_execute(run, 1), &bad)) return false;
    bool wants_status = bad.position >= 0 || problem->distribution == BD_INDICES_WILD;
    if (wants_status && !problem->prepared && !check_status_buffer(run, &bad)) return false;
    return check_results(run, input_digest) && check_repeatability(run, repeats);
}

bd_outcome_t bd_check_problem(const bd_problem_t *problem, tfold_engine_t *engine,
                              tfold_stream_t *stream, uint64_t repeats, bd_report_t *report) {
    *report = (bd_report_t){.outcome = BD_PASSED};
    /* No data is exact for all the parts of a pass, so each gets a run on its own. */
    for (int part = 0; part < bd_part_count(problem) && report->outcome == BD_PASSED; part++) {
        bd_case_t run = {.problem = problem,
                         .engine = engine,
                         .stream = stream,
                         .report = report,
                         .leading_part = part};
        check_case(&run, part ? 0 : repeats);
        bd_case_close(&run);
    }
    return report->outcome;
}
