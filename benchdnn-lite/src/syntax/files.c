#include "syntax/files.h"

#include <stdio.h>

#include "base/parallel.h"
#include "base/problem.h"
#include "data/npy.h"

static bool adopt_type(const char *path, tfold_data_type_t stored, tfold_data_type_t *type,
                       bd_text_t *error) {
    if (*type == TFOLD_BF16 && stored == TFOLD_U16) return true;
    if (*type == TFOLD_DATA_TYPE_COUNT && stored == TFOLD_BF16)
        return bd_fail(error,
                       "%s holds two-byte voids: to read them as bf16, give --sdt=bf16 or, "
                       "for a scatter, --dt=bf16",
                       path);
    if (*type == TFOLD_DATA_TYPE_COUNT) *type = stored;
    return *type == stored || bd_fail(error, "%s holds %s, but the problem's type is %s", path,
                                      tfold_data_type_name(stored), tfold_data_type_name(*type));
}

/* With no `type`, the file gives only a shape. */
static bool adopt_file(const bd_word_t *word, bd_operand_t *operand, tfold_data_type_t *type,
                       bd_text_t *error) {
    const char *path = bd_word_value(word);
    bd_npy_header_t header;
    if (!bd_npy_read_header(path, &header, error) ||
        (type && !adopt_type(path, header.type, type, error)))
        return word->file ? bd_blame_word(error, word) : false;
    if (operand->strides.ndims || strcmp(operand->tag, "abx")) {
        bd_fail(error, "a file gives its own layout, so it takes no tag or strides");
        return bd_blame_word(error, word);
    }
    operand->file = path;
    operand->shape = header.shape;
    if (!header.fortran_order) return true;
    operand->strides.ndims = header.shape.ndims;
    int64_t stride = 1;
    for (int axis = 0; axis < header.shape.ndims; axis++) {
        operand->strides.dims[axis] = stride;
        stride *= bd_max(header.shape.dims[axis], 1);
    }
    return true;
}

static bool reduce_axes(const char *list, bd_shape_t *shape, bd_text_t *error) {
    if (shape->ndims == 0) return bd_fail(error, "the source has rank 0, so it has no axes");
    unsigned seen = 0;
    for (const char *item = list;; item++) {
        char word[BD_WORD_SIZE];
        int length = (int)strcspn(item, ",");
        int64_t axis;
        snprintf(word, sizeof word, "%.*s", length, item);
        if (!bd_parse_integer(word, -shape->ndims, shape->ndims - 1, &axis, error))
            return bd_blame(error, "the source has rank %d", shape->ndims);
        if (axis < 0) axis += shape->ndims;
        if (seen >> axis & 1) return bd_fail(error, "axis %d is named twice", (int)axis);
        seen |= 1u << axis;
        shape->dims[axis] = 1;
        if (!*(item += length)) return true;
    }
}

static bool adopt_reduction(const bd_choices_t *choices, bd_problem_t *problem, bd_text_t *error) {
    if (!adopt_file(choices->src_file, &problem->src, &problem->src_type, error)) return false;
    bd_shape_t *dst = &problem->dst.shape;
    *dst = problem->src.shape;
    if (choices->axes)
        return reduce_axes(bd_word_value(choices->axes), dst, error) ||
               bd_blame_word(error, choices->axes);
    for (int axis = 0; axis < dst->ndims; axis++) dst->dims[axis] = 1;
    return true;
}

static bool adopt_scatter(const bd_choices_t *choices, bd_problem_t *problem, bd_text_t *error) {
    if (!choices->src_file || !choices->indices_file || !choices->updates_file)
        return bd_fail(error,
                       "a scatter on files needs --src, --indices and --updates, each a .npy file");
    if (problem->inplace && (problem->dst.strides.ndims || strcmp(problem->dst.tag, "any")))
        return bd_fail(error,
                       "in place, dst has the layout of --src, so it takes no tag or strides");
    tfold_data_type_t *src_type = bd_has_source(problem) ? &problem->src_type : NULL;
    if (!adopt_file(choices->src_file, &problem->src, src_type, error) ||
        !adopt_file(choices->updates_file, &problem->updates, &problem->src_type, error))
        return false;
    problem->dst.shape = problem->src.shape;
    return adopt_file(choices->indices_file, &problem->indices, &problem->index_type, error);
}

static bool adopt_indices(const bd_word_t *word, bd_problem_t *problem, bd_text_t *error) {
    const bd_shape_t described = problem->indices.shape;
    if (!adopt_file(word, &problem->indices, &problem->index_type, error)) return false;
    const bd_shape_t *stored = &problem->indices.shape;
    if (stored->ndims == described.ndims &&
        !memcmp(stored->dims, described.dims, sizeof stored->dims))
        return true;
    bd_fail(error, "the descriptor's indices must have the file's shape, ");
    bd_append_shape(error, stored);
    return bd_blame_word(error, word);
}

bool bd_adopt_files(const bd_choices_t *choices, bool whole_problem, bd_problem_t *problem,
                    bd_text_t *error) {
    if (!whole_problem)
        return !choices->indices_file || adopt_indices(choices->indices_file, problem, error);
    return bd_is_scatter(problem) ? adopt_scatter(choices, problem, error)
                                  : adopt_reduction(choices, problem, error);
}
