#include "common/descriptor.h"

void tf_desc_part(tf_descriptor_t *part, const tf_descriptor_t *desc, int number) {
    *part = *desc;
    if (!desc->fusion.part_count) return;
    const tf_part_t *chosen = &desc->fusion.part[number];
    part->fusion.part_count = 1;
    part->fusion.part[0] = *chosen;
    part->alg = (tfold_alg_t)chosen->alg;
    part->own = chosen->own;
    part->p = chosen->p;
    part->eps = chosen->eps;
    part->md[TFOLD_ARG_DST] = desc->md[TFOLD_ARG_PART_DST(number)];
    part->md[TFOLD_ARG_PARAMS(0)] = desc->md[TFOLD_ARG_PARAMS(number)];
    for (int other = 1; other < TFOLD_MAX_PARTS; other++)
        part->md[TFOLD_ARG_PART_DST(other)] = part->md[TFOLD_ARG_PARAMS(other)] = NULL;
}

int64_t tf_desc_whole_extent(const tf_descriptor_t *desc, int axis) {
    return desc->shard.ndims ? desc->shard.whole[axis] : tf_desc_domain(desc)->layout.dims[axis];
}

bool tf_desc_reduces(const tf_descriptor_t *desc, int axis) {
    const tfold_dim_t kept = desc->md[TFOLD_ARG_DST]->layout.dims[axis];
    /* A piece may be empty along an axis where its whole has one element. */
    return kept == 1 &&
           (tf_desc_whole_extent(desc, axis) != 1 || tf_desc_domain(desc)->layout.dims[axis] == 0);
}

int64_t tf_desc_positions(const tf_descriptor_t *desc) {
    int64_t positions = 1;
    for (int axis = 0; axis < tf_desc_domain(desc)->layout.ndims; axis++)
        if (tf_desc_reduces(desc, axis)) positions *= tf_desc_whole_extent(desc, axis);
    return positions;
}
