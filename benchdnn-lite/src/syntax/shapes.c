#include "syntax/shapes.h"

#include <inttypes.h>
#include <string.h>

#include "base/problem.h"

enum { LONGEST_DESCRIPTOR = 1024 };

/* A shell removes the quotes, so they are optional. */
static bool take_name(char *descriptor, bd_problem_t *problem, bd_text_t *error) {
    char *marker = strstr(descriptor, "_n");
    if (!marker) return true;
    char *name = marker + 2;
    size_t length = strlen(name);
    *marker = '\0';
    if (*name == '"') {
        if (length < 2 || name[length - 1] != '"')
            return bd_fail(error, "the name lacks its closing quote");
        name++ [length - 1] = '\0';
    }
    return bd_copy_word(problem->name, sizeof problem->name, name, error);
}

bool bd_parse_descriptor(const char *word, bool primitive_is_known, bd_problem_t *problem,
                         bd_text_t *error) {
    char descriptor[LONGEST_DESCRIPTOR];
    if (!bd_copy_word(descriptor, sizeof descriptor, word, error) ||
        !take_name(descriptor, problem, error))
        return false;
    int count = 1;
    for (const char *at = descriptor; *at; at++) count += *at == ':';
    if (!primitive_is_known)
        problem->primitive = count == 3 ? TFOLD_PRIMITIVE_SCATTER : TFOLD_PRIMITIVE_REDUCTION;
    bool scatter = bd_is_scatter(problem);
    if (count != (scatter ? 3 : 2))
        return bd_fail(error, "neither an option nor a %s",
                       scatter ? "scatter's DST:INDICES:UPDATES, such as 8x4:100x1:100x4"
                               : "reduction's SRC:DST, such as 8x16:8x1");

    bd_operand_t *operands[] = {scatter ? &problem->dst : &problem->src,
                                scatter ? &problem->indices : &problem->dst, &problem->updates};
    char *part = descriptor;
    for (int i = 0; i < count; i++) {
        size_t length = strcspn(part, ":");
        part[length] = '\0';
        if (!bd_parse_shape(part, 0, &operands[i]->shape, error)) return false;
        part += length + 1;
    }
    return true;
}

static bool check_reduced_shape(const bd_shape_t *src, const bd_shape_t *dst, bd_text_t *error) {
    if (src->ndims != dst->ndims)
        return bd_fail(error, "src has rank %d and dst has rank %d", src->ndims, dst->ndims);
    for (int axis = 0; axis < src->ndims; axis++)
        if (dst->dims[axis] != 1 && dst->dims[axis] != src->dims[axis])
            return bd_fail(error, "dst has extent %" PRId64 " on axis %d, not 1 or %" PRId64,
                           dst->dims[axis], axis, src->dims[axis]);
    return true;
}

bool bd_check_layouts(const bd_problem_t *problem, bd_text_t *error) {
    if (!bd_is_scatter(problem) &&
        !check_reduced_shape(&problem->src.shape, &problem->dst.shape, error))
        return false;
    for (int arg = 0; arg < TFOLD_ARG_COUNT; arg++) {
        bd_argument_t argument;
        if (!bd_get_argument(problem, arg, &argument)) continue;
        int strides = argument.operand.strides.ndims, rank = argument.operand.shape.ndims;
        if (strides && strides != rank)
            return bd_fail(error, "%s has %d axes and %d strides", bd_argument_name(arg), rank,
                           strides);
        tfold_memory_desc_t *md;
        if (bd_create_desc(&argument, &md) != TFOLD_SUCCESS)
            return bd_fail(error, "%s: %s", bd_argument_name(arg), tfold_last_error());
        tfold_memory_desc_destroy(md);
    }
    return true;
}
