#include "harness/case.h"

/* Large in every type, and no plausible result, as NaN and -1 would be. */
enum { OUTPUT_POISON = 0x7b };

/* The byte that harms the result most if the source's padding is folded in. */
static unsigned char input_poison(const bd_problem_t *problem, tfold_alg_t alg) {
    const bd_type_t *type = &bd_types[problem->src_type];
    bool least = bd_seeks_least(alg);
    if (alg == TFOLD_ALG_ALL || alg == TFOLD_ALG_BIT_AND) return 0;
    if (type->is_float && problem->nan == TFOLD_NAN_PROPAGATE) return 0xff;
    if (type->is_float) return least ? 0xfb : OUTPUT_POISON;
    if (type->is_signed) return least ? 0x80 : 0x7f;
    return least ? 0 : 0xff;
}

static bool create_tensor(bd_case_t *run, int arg, const tfold_memory_desc_t *md) {
    const bd_problem_t *problem = run->problem;
    bd_tensor_t *tensor = &run->tensors[arg];
    bool record_only = arg == TFOLD_ARG_SRC && bd_runs_in_place(problem);
    bool folded = !record_only && (arg == TFOLD_ARG_SRC || arg == TFOLD_ARG_UPDATES);
    bd_argument_t argument;
    bool is_operand = bd_get_argument(problem, arg, &argument);
    tensor->may_overlap = is_operand && argument.operand.strides.ndims;
    if (!bd_tensor_create(tensor, md, is_operand ? problem->offset : 0,
                          folded ? input_poison(problem, bd_part_alg(problem, run->leading_part))
                                 : OUTPUT_POISON,
                          run->report))
        return false;
    /* A scatter in place need not touch the padding, so that starts as it must end. */
    if (record_only && tensor->layout.inner_block_count)
        bd_set_bytes(tensor->bytes, 0, tensor->size);
    return record_only || bd_tensor_attach(tensor, md, run->engine, run->report);
}

bool bd_case_open(bd_case_t *run, bool checking) {
    const bd_problem_t *problem = run->problem;
    bool user_scratchpad = problem->scratchpad == BD_SCRATCHPAD_USER ||
                           (problem->scratchpad == BD_SCRATCHPAD_AUTO && checking);
    if (!bd_describe(&run->descriptors, problem, run->engine, user_scratchpad, run->report))
        return false;
    const tfold_primitive_desc_t *pd = run->descriptors.pd;
    if (!bd_succeeded(run->report, tfold_primitive_create(&run->primitive, pd))) return false;

    const tfold_memory_desc_t *dst = tfold_primitive_desc_query_md(pd, TFOLD_ARG_DST);
    for (int arg = 0; arg < TFOLD_ARG_COUNT; arg++) {
        const tfold_memory_desc_t *md = run->descriptors.mds[arg];
        if (bd_is_part_dst(arg) || (arg == TFOLD_ARG_SCRATCHPAD && user_scratchpad))
            md = tfold_primitive_desc_query_md(pd, arg);
        if (md && !create_tensor(run, arg, md)) return false;
    }
    if (bd_is_scatter(problem) || !bd_reads_destination(problem)) return true;
    return bd_tensor_create(&run->old_dst, dst, 0, OUTPUT_POISON, run->report);
}

void bd_case_close(bd_case_t *run) {
    tfold_memory_destroy(run->index_plan);
    bd_tensor_destroy(&run->old_dst);
    for (int arg = 0; arg < TFOLD_ARG_COUNT; arg++) bd_tensor_destroy(&run->tensors[arg]);
    tfold_primitive_destroy(run->primitive);
    bd_release_descriptors(&run->descriptors);
}

bool bd_case_restore_dst(bd_case_t *run) {
    if (!bd_reads_destination(run->problem)) return true;
    bd_tensor_t *dst = &run->tensors[TFOLD_ARG_DST];
    const bd_tensor_t *old = run->old_dst.block ? &run->old_dst : &run->tensors[TFOLD_ARG_SRC];
    bd_copy_bytes(dst->bytes, old->bytes, dst->size);
    return bd_tensor_upload(dst, run->stream, run->report);
}

bool bd_case_upload(bd_case_t *run) {
    for (int arg = 0; arg < TFOLD_ARG_COUNT; arg++) {
        bool restores = arg == TFOLD_ARG_DST && bd_reads_destination(run->problem);
        if (restores ? !bd_case_restore_dst(run)
                     : !bd_tensor_upload(&run->tensors[arg], run->stream, run->report))
            return false;
    }
    return true;
}

bool bd_case_download_outputs(bd_case_t *run) {
    for (int arg = 0; arg < TFOLD_ARG_COUNT; arg++)
        if (bd_is_output(arg) && !bd_tensor_download(&run->tensors[arg], run->stream, run->report))
            return false;
    return true;
}

static void add_argument(bd_case_t *run, int arg, tfold_memory_t *memory) {
    if (memory) run->args[run->arg_count++] = (tfold_exec_arg_t){arg, memory};
}

tfold_status_t bd_case_bind(bd_case_t *run) {
    for (int arg = 0; arg < TFOLD_ARG_COUNT; arg++) {
        int holder = arg == TFOLD_ARG_SRC && bd_runs_in_place(run->problem) ? TFOLD_ARG_DST : arg;
        if (arg != TFOLD_ARG_INDICES || !run->problem->prepared)
            add_argument(run, arg, run->tensors[holder].memory);
    }
    if (!run->problem->prepared) return TFOLD_SUCCESS;
    tfold_status_t status = tfold_index_plan_create(
        &run->index_plan, run->descriptors.pd, run->stream, run->tensors[TFOLD_ARG_INDICES].memory);
    add_argument(run, TFOLD_ARG_INDEX_PLAN, run->index_plan);
    return status;
}

bool bd_case_bind_index_status(bd_case_t *run) {
    const int arg = TFOLD_ARG_INDEX_STATUS;
    tfold_memory_desc_t **md = &run->descriptors.mds[arg];
    tfold_dim_t words = sizeof(tfold_index_status_t) / sizeof(int64_t);
    if (!bd_succeeded(run->report,
                      tfold_memory_desc_create_with_strides(md, 1, &words, TFOLD_S64, NULL)) ||
        !create_tensor(run, arg, *md))
        return false;
    add_argument(run, arg, run->tensors[arg].memory);
    return bd_tensor_upload(&run->tensors[arg], run->stream, run->report);
}

tfold_status_t bd_case_execute(bd_case_t *run, int64_t calls) {
    tfold_status_t status = TFOLD_SUCCESS;
    for (int64_t call = 0; call < calls && !status; call++)
        status = tfold_primitive_execute(run->primitive, run->stream, run->arg_count, run->args);
    tfold_status_t waited = tfold_stream_wait(run->stream);
    return status ? status : waited;
}
