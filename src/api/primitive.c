/* Primitive descriptors and primitives: two views of a recipe. */
#include <stdio.h>
#include <string.h>

#include "api/attr.h"
#include "common/blob.h"
#include "common/float_mode.h"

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

static tf_part_t part_of(const tfold_reduction_part_t *part) {
    const tfold_alg_t alg = tf_operator_folds(part->op) ? TFOLD_ALG_SUM : part->alg;
    return (tf_part_t){alg, part->op, tf_alg_is_norm(alg) ? part->p : 0,
                       tf_alg_is_norm(alg) ? part->eps : 0};
}

tfold_status_t tfold_fused_reduction_primitive_desc_create(
    tfold_primitive_desc_t **pd, tfold_engine_t *engine, int input_count,
    const tfold_memory_desc_t *const *inputs, const tfold_memory_desc_t *range, int part_count,
    const tfold_reduction_part_t *parts, const tfold_primitive_attr_t *attr) {
    TF_REQUIRE(pd);
    *pd = NULL;
    TF_REQUIRE(engine);
    TF_REQUIRE(parts);
    if (input_count < 0 || input_count > TFOLD_MAX_INPUTS || part_count < 1 ||
        part_count > TFOLD_MAX_PARTS)
        return tf_invalid("a pass has 0 to %d inputs and 1 to %d parts, not %d and %d",
                          TFOLD_MAX_INPUTS, TFOLD_MAX_PARTS, input_count, part_count);
    tf_descriptor_t request = {.kind = TFOLD_PRIMITIVE_REDUCTION,
                               .fusion = {.input_count = input_count, .part_count = part_count}};
    tf_attr_apply(attr, &request);
    if (request.own) return tf_invalid("the attribute `operator` serves only a scatter");
    for (int i = 0; i < input_count; i++) {
        TF_REQUIRE(inputs && inputs[i]);
        request.md[TFOLD_ARG_INPUT(i)] = inputs[i];
    }
    if (input_count == 0) TF_REQUIRE(range);
    request.fusion.domain = range ? *range : *inputs[0];
    for (int i = 0; i < part_count; i++) {
        TF_REQUIRE(parts[i].dst);
        request.md[TFOLD_ARG_PART_DST(i)] = parts[i].dst;
        request.fusion.part[i] = part_of(&parts[i]);
    }
    request.alg = (tfold_alg_t)request.fusion.part[0].alg;
    request.own = parts[0].op;
    request.p = request.fusion.part[0].p;
    request.eps = request.fusion.part[0].eps;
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
    if (request.own) request.alg = TFOLD_ALG_SUM;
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
    if (plan.failed) (void)tf_no_memory("a plan's text");
    const int length = snprintf(text, text ? size : 0, "%s", plan.failed ? "" : tf_text_str(&plan));
    tf_text_free(&plan);
    return (size_t)length;
}

void tfold_primitive_desc_destroy(tfold_primitive_desc_t *pd) { tf_recipe_release(recipe_of(pd)); }

tfold_status_t tfold_primitive_create(tfold_primitive_t **primitive,
                                      const tfold_primitive_desc_t *pd) {
    return tfold_primitive_create_from_cache_blob(primitive, pd, 0, NULL);
}

tfold_status_t tfold_primitive_create_from_cache_blob(tfold_primitive_t **primitive,
                                                      const tfold_primitive_desc_t *pd, size_t size,
                                                      const uint8_t *blob) {
    if (!primitive) return tf_invalid("`primitive` is NULL where one is created");
    *primitive = NULL;
    if (!pd) return tf_invalid("`pd` is NULL where a primitive is created");
    if (size) TF_REQUIRE(blob);
    tf_recipe_t *recipe = recipe_of(pd);
    TF_TRY(tf_recipe_load(recipe, (tf_bytes_t){(const char *)blob, size}));
    tf_cache_retain(recipe->entry);
    tf_engine_retain(recipe->engine);
    *primitive = (tfold_primitive_t *)recipe;
    return TFOLD_SUCCESS;
}

static tfold_status_t write_blob(const tf_recipe_t *recipe, tf_text_t *blob) {
    const tf_engine_ops_t *ops = recipe->engine->ops;
    tf_blob_begin(blob);
    if (ops->save) TF_TRY(ops->save(recipe->engine, &recipe->plan, recipe->executable, blob));
    tf_blob_seal(blob);
    return blob->failed ? tf_no_memory("a cache blob") : TFOLD_SUCCESS;
}

tfold_status_t tfold_primitive_get_cache_blob(const tfold_primitive_t *primitive, size_t *size,
                                              uint8_t *blob) {
    TF_REQUIRE(primitive);
    TF_REQUIRE(size);
    tf_text_t written = {0};
    TF_IN_DEFAULT_MODE;
    tfold_status_t status = write_blob(recipe_of(primitive), &written);
    if (status == TFOLD_SUCCESS) {
        if (blob && *size < written.length)
            status = tf_invalid("the blob needs %zu bytes, and has %zu", written.length, *size);
        else if (blob)
            memcpy(blob, written.data, written.length);
        *size = written.length;
    }
    tf_text_free(&written);
    return status;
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
