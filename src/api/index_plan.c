/* Index plans: indices that are checked and ordered once, for many scatters. */
#include <stdlib.h>
#include <string.h>

#include "api/handles.h"

static tf_index_signature_t signature_of(const tf_recipe_t *recipe) {
    const tf_scatter_t *problem = recipe->plan.scatter;
    tf_index_signature_t signature = {.indices = *recipe->desc.md[TFOLD_ARG_INDICES],
                                      .kind = recipe->desc.scatter_kind,
                                      .bounds = recipe->desc.settings.bounds,
                                      .axis = recipe->desc.axis,
                                      .length = problem->length};
    memcpy(signature.bound, problem->bound, (size_t)problem->tuple * sizeof *problem->bound);
    return signature;
}

tfold_status_t tf_check_index_plan(const tf_recipe_t *recipe, const tfold_memory_t *plan) {
    const tf_index_signature_t *made = plan->signature;
    if (!made) return tf_invalid("index_plan does not come from tfold_index_plan_create()");
    const tf_index_signature_t needed = signature_of(recipe);
    const char *differs = !tf_md_equal(&made->indices, &needed.indices) ? "indices descriptor"
                          : made->kind != needed.kind                   ? "kind of scatter"
                          : made->axis != needed.axis                   ? "axis"
                          : made->bounds != needed.bounds               ? "bounds mode"
                          : made->length != needed.length               ? "number of updates"
                          : memcmp(made->bound, needed.bound, sizeof needed.bound) != 0
                              ? "extent of the destination"
                              : NULL;
    return differs ? tf_invalid("the index plan was made for another %s", differs) : TFOLD_SUCCESS;
}

/* The plan's own status memory keeps a bad index apart from those of the stream's other calls. */
static tfold_status_t run_checked(const tf_recipe_t *recipe, tfold_stream_t *stream,
                                  tfold_memory_t *indices, const tfold_memory_t *plan,
                                  tfold_memory_t *report) {
    const tfold_exec_arg_t args[] = {{TFOLD_ARG_INDICES, indices},
                                     {TFOLD_ARG_INDEX_STATUS, report}};
    tf_call_t call = {.arg[TFOLD_ARG_INDEX_PLAN] = plan->place};
    TF_TRY(tf_execute(recipe, stream, TF_COUNT_OF(args), args, &call));
    tfold_index_status_t status;
    TF_TRY(tfold_memory_read(report, stream, 0, sizeof status, &status));
    return tf_report_index(&status);
}

static tfold_status_t allocate_bytes(tfold_memory_t **memory, tfold_engine_t *engine,
                                     tfold_dim_t bytes) {
    tfold_memory_desc_t md;
    TF_TRY(tf_md_vector(&md, bytes, TFOLD_U8));
    return tfold_memory_create(memory, &md, engine, TFOLD_MEMORY_ALLOCATE);
}

static tfold_status_t prepare(tfold_memory_t **plan, tf_recipe_t *recipe, tfold_stream_t *stream,
                              tfold_memory_t *indices) {
    TF_TRY(tf_recipe_build(recipe));
    TF_TRY(allocate_bytes(plan, recipe->engine, recipe->plan.index_plan_bytes));
    (*plan)->signature = malloc(sizeof *(*plan)->signature);
    if (!(*plan)->signature) return tf_no_memory("an index plan");
    *(*plan)->signature = signature_of(recipe);
    tfold_memory_t *report;
    TF_TRY(allocate_bytes(&report, recipe->engine, sizeof(tfold_index_status_t)));
    const tfold_status_t status = run_checked(recipe, stream, indices, *plan, report);
    tfold_memory_destroy(report);
    return status;
}

tfold_status_t tfold_index_plan_create(tfold_memory_t **plan, const tfold_primitive_desc_t *pd,
                                       tfold_stream_t *stream, tfold_memory_t *indices) {
    TF_REQUIRE(plan);
    *plan = NULL;
    TF_REQUIRE(pd);
    TF_REQUIRE(stream);
    TF_REQUIRE(indices);
    const tf_recipe_t *scatter = (const tf_recipe_t *)pd;
    if (!scatter->desc.settings.prepared)
        return tf_invalid("an index plan needs a scatter with the attribute `prepared`");
    tf_descriptor_t request = scatter->desc;
    request.settings.prepared = TF_PREPARING;
    request.md[TFOLD_ARG_PARAMS(0)] = NULL;
    tf_recipe_t *recipe;
    TF_TRY(tf_recipe_get(&recipe, scatter->engine, &request));
    const tfold_status_t status = prepare(plan, recipe, stream, indices);
    tf_recipe_release(recipe);
    if (status != TFOLD_SUCCESS) {
        tfold_memory_destroy(*plan);
        *plan = NULL;
    }
    return status;
}
