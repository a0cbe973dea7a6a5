#include "harness/describe.h"

#include <stdio.h>

#include "base/problem.h"
#include "base/report.h"
#include "tfold/tfold_operator.h"

static tfold_status_t create_memory_descs(bd_descriptors_t *descriptors,
                                          const bd_problem_t *problem) {
    tfold_status_t status = TFOLD_SUCCESS;
    for (int arg = 0; arg < TFOLD_ARG_COUNT && !status; arg++) {
        bd_argument_t argument;
        if (bd_get_argument(problem, arg, &argument))
            status = bd_create_desc(&argument, &descriptors->mds[arg]);
    }
    return status;
}

static tfold_status_t append_post_op(tfold_primitive_attr_t *attr, const bd_post_op_t *op,
                                     const tfold_memory_desc_t *input) {
    switch (op->kind) {
    case BD_POST_OP_SUM: return tfold_primitive_attr_append_sum(attr, op->alpha);
    case BD_POST_OP_BINARY: return tfold_primitive_attr_append_binary(attr, op->binary, input);
    default: return tfold_primitive_attr_append_eltwise(attr, op->eltwise, op->alpha, op->beta);
    }
}

tfold_status_t bd_set_attributes(tfold_primitive_attr_t *attr, const bd_problem_t *problem,
                                 tfold_memory_desc_t *const *mds) {
    tfold_status_t status = tfold_primitive_attr_set_deterministic(attr, problem->deterministic);
    if (!status) status = tfold_primitive_attr_set_nan(attr, problem->nan);
    if (!status) status = tfold_primitive_attr_set_ties(attr, problem->ties);
    if (!status) status = tfold_primitive_attr_set_overflow(attr, problem->overflow);
    if (!status) status = tfold_primitive_attr_set_correction(attr, problem->correction);
    if (!status) status = tfold_primitive_attr_set_init(attr, problem->init);
    if (!status) status = tfold_primitive_attr_set_bounds(attr, problem->bounds);
    if (!status) status = tfold_primitive_attr_set_prepared(attr, problem->prepared);
    if (!status) status = tfold_primitive_attr_set_impl(attr, problem->impl);
    for (int kind = 0; kind < BD_OUTPUT_KINDS && !status; kind++)
        status =
            tfold_primitive_attr_set_output(attr, bd_output_arg(kind), mds[bd_output_arg(kind)]);
    for (int i = 0; i < problem->post_ops.count && !status; i++)
        status = append_post_op(attr, &problem->post_ops.ops[i], mds[TFOLD_ARG_POST_OP(i)]);
    return status;
}

static tfold_status_t create_fused_desc(bd_descriptors_t *descriptors, const bd_problem_t *problem,
                                        tfold_engine_t *engine,
                                        const tfold_primitive_attr_t *attr) {
    const tfold_memory_desc_t *src = descriptors->mds[TFOLD_ARG_SRC];
    tfold_reduction_part_t parts[TFOLD_MAX_PARTS];
    for (int part = 0; part < bd_part_count(problem); part++)
        parts[part] = (tfold_reduction_part_t){.alg = bd_part_alg(problem, part),
                                               .dst = descriptors->mds[TFOLD_ARG_PART_DST(part)],
                                               .p = problem->p,
                                               .eps = problem->eps};
    return tfold_fused_reduction_primitive_desc_create(&descriptors->pd, engine, 1, &src, NULL,
                                                       bd_part_count(problem), parts, attr);
}

static tfold_status_t create_primitive_desc(bd_descriptors_t *descriptors,
                                            const bd_problem_t *problem, tfold_engine_t *engine,
                                            const tfold_primitive_attr_t *attr) {
    tfold_memory_desc_t *const *mds = descriptors->mds;
    if (bd_is_scatter(problem))
        return tfold_scatter_primitive_desc_create(&descriptors->pd, engine, problem->scatter_kind,
                                                   problem->alg, problem->axis, mds[TFOLD_ARG_SRC],
                                                   mds[TFOLD_ARG_INDICES], mds[TFOLD_ARG_UPDATES],
                                                   mds[TFOLD_ARG_DST], attr);
    if (problem->further_count) return create_fused_desc(descriptors, problem, engine, attr);
    return tfold_reduction_primitive_desc_create(&descriptors->pd, engine, problem->alg,
                                                 mds[TFOLD_ARG_SRC], mds[TFOLD_ARG_DST], problem->p,
                                                 problem->eps, attr);
}

bool bd_describe(bd_descriptors_t *descriptors, const bd_problem_t *problem, tfold_engine_t *engine,
                 bool user_scratchpad, bd_report_t *report) {
    *descriptors = (bd_descriptors_t){0};
    tfold_primitive_attr_t *attr = NULL;
    tfold_status_t status = create_memory_descs(descriptors, problem);
    if (!status) status = tfold_primitive_attr_create(&attr);
    if (!status) status = bd_set_attributes(attr, problem, descriptors->mds);
    if (!status && user_scratchpad)
        status = tfold_primitive_attr_set_scratchpad_mode(attr, TFOLD_SCRATCHPAD_USER);
    if (!status) status = create_primitive_desc(descriptors, problem, engine, attr);
    tfold_primitive_attr_destroy(attr);

    if (bd_succeeded(report, status)) {
        snprintf(report->impl, sizeof report->impl, "%s",
                 tfold_primitive_desc_get_impl(descriptors->pd));
        return true;
    }
    if (status == TFOLD_INVALID_ARGUMENTS) report->outcome = BD_INVALID;
    if (status == TFOLD_UNIMPLEMENTED && *problem->impl) report->outcome = BD_REFUSED;
    return false;
}

void bd_release_descriptors(bd_descriptors_t *descriptors) {
    tfold_primitive_desc_destroy(descriptors->pd);
    for (int arg = 0; arg < TFOLD_ARG_COUNT; arg++)
        tfold_memory_desc_destroy(descriptors->mds[arg]);
}
