/* Primitive descriptors and primitives: two views of a recipe. */
#include <stdio.h>

#include "api/attr.h"

static tf_recipe_t *recipe_of(const void *handle) { return (tf_recipe_t *)handle; }

static tfold_status_t create(tfold_primitive_desc_t **pd, tfold_engine_t *engine,
                             const tf_descriptor_t *request) {
    tf_recipe_t *recipe;
    TF_TRY(tf_recipe_get(&recipe, engine, request));
    *pd = (tfold_primitive_desc_t *)recipe;
    return TFOLD_SUCCESS;
}

tfold_status_t tfold_reduction_primitive_desc_create(tfold_primitive_desc_t **pd,
                                                     tfold_engine_t *engine, tfold_alg_t alg,
                                                     const tfold_memory_desc_t *src,
                                                     const tfold_memory_desc_t *dst, double p,
                                                     double eps,
                                                     const tfold_primitive_attr_t *attr) {
    TF_REQUIRE(pd);
    *pd = NULL;
    TF_REQUIRE(engine);
    TF_REQUIRE(src);
    TF_REQUIRE(dst);
    tf_descriptor_t request = {.kind = TFOLD_PRIMITIVE_REDUCTION,
                               .alg = alg,
                               .p = tf_alg_is_norm(alg) ? p : 0,
                               .eps = tf_alg_is_norm(alg) ? eps : 0};
    tf_attr_apply(attr, &request);
    request.md[TFOLD_ARG_SRC] = src;
    request.md[TFOLD_ARG_DST] = dst;
    return create(pd, engine, &request);
}

tfold_status_t tfold_scatter_primitive_desc_create(
    tfold_primitive_desc_t **pd, tfold_engine_t *engine, tfold_scatter_kind_t kind, tfold_alg_t alg,
    int axis, const tfold_memory_desc_t *src, const tfold_memory_desc_t *indices,
    const tfold_memory_desc_t *updates, const tfold_memory_desc_t *dst,
    const tfold_primitive_attr_t *attr) {
    TF_REQUIRE(pd);
    *pd = NULL;
    TF_REQUIRE(engine);
    TF_REQUIRE(indices);
    TF_REQUIRE(updates);
    TF_REQUIRE(dst);
    tf_descriptor_t request = {.kind = TFOLD_PRIMITIVE_SCATTER,
                               .alg = alg,
                               .scatter_kind = kind,
                               .axis = kind == TFOLD_SCATTER_ND ? 0 : axis};
    tf_attr_apply(attr, &request);
    request.md[TFOLD_ARG_SRC] = src;
    request.md[TFOLD_ARG_INDICES] = indices;
    request.md[TFOLD_ARG_UPDATES] = updates;
    request.md[TFOLD_ARG_DST] = dst;
    return create(pd, engine, &request);
}

const tfold_memory_desc_t *tfold_primitive_desc_query_md(const tfold_primitive_desc_t *pd,
                                                         int arg) {
    if (!pd || arg < 0 || arg >= TFOLD_ARG_COUNT) return NULL;
    return arg == TFOLD_ARG_SCRATCHPAD ? &recipe_of(pd)->scratchpad : recipe_of(pd)->desc.md[arg];
}

const char *tfold_primitive_desc_get_impl(const tfold_primitive_desc_t *pd) {
    return pd ? recipe_of(pd)->plan.strategy : NULL;
}

size_t tfold_primitive_desc_print_plan(const tfold_primitive_desc_t *pd, char *text, size_t size) {
    tf_text_t plan = {0};
    if (pd) tf_plan_print(&recipe_of(pd)->plan, &plan);
    const int length = snprintf(text, text ? size : 0, "%s", tf_text_str(&plan));
    tf_text_free(&plan);
    return (size_t)length;
}

void tfold_primitive_desc_destroy(tfold_primitive_desc_t *pd) { tf_recipe_release(recipe_of(pd)); }

tfold_status_t tfold_primitive_create(tfold_primitive_t **primitive,
                                      const tfold_primitive_desc_t *pd) {
    TF_REQUIRE(primitive);
    *primitive = NULL;
    TF_REQUIRE(pd);
    tf_recipe_t *recipe = recipe_of(pd);
    TF_TRY(tf_recipe_build(recipe));
    tf_cache_retain(recipe->entry);
    tf_engine_retain(recipe->engine);
    *primitive = (tfold_primitive_t *)recipe;
    return TFOLD_SUCCESS;
}

tfold_status_t tfold_primitive_execute(const tfold_primitive_t *primitive, tfold_stream_t *stream,
                                       int nargs, const tfold_exec_arg_t *args) {
    TF_REQUIRE(primitive);
    TF_REQUIRE(stream);
    tf_call_t call = {0};
    return tf_execute(recipe_of(primitive), stream, nargs, args, &call);
}

void tfold_primitive_destroy(tfold_primitive_t *primitive) {
    tf_recipe_release(recipe_of(primitive));
}
