#include "cpu/own.h"

#include "common/operator.h"
#include "cpu/isa.h"

enum { STEP_LANES = 64, STEP_BYTES = STEP_LANES * TFOLD_MAX_OPERATOR_BYTES };

static tfold_planes_t as_public(tf_planes_t planes) {
    return (tfold_planes_t){planes.data, planes.pitch};
}

static void fold_rows(const tf_tile_t *tile, const tf_options_t *options, int64_t lane,
                      int64_t first, int64_t rows) {
    static const int64_t zeros[TF_CPU_SCATTER_TILE];
    const tfold_block_t block = {.rows = rows,
                                 .lanes = tile->lanes,
                                 .input = {tile->source},
                                 .row = {rows ? tile->row + first : NULL},
                                 .row_position = rows ? tile->position + first : NULL,
                                 .lane_position = zeros,
                                 .params = options->params};
    const int64_t bytes = options->own_input_bytes;
    for (int64_t r = first; tile->later && r < first + rows; r++)
        tf_prefetch_range(tile->source, (uintptr_t)(tile->later[r] * bytes), tile->lanes * bytes);
    const tfold_planes_t acc = {tile->acc.data + lane * options->own_word_bytes, tile->acc.pitch};
    options->blocks->fold(acc, tile->fresh && first == 0, &block);
}

static void fold_tile(const tf_tile_t *tile, const tf_options_t *options) {
    if (tile->rows == 0) fold_rows(tile, options, 0, 0, 0);
    const int64_t step = tile->slot ? 1 : TF_CPU_BLOCK_ROWS;
    for (int64_t first = 0; first < tile->rows; first += step)
        fold_rows(tile, options, tile->slot ? tile->slot[first] * tile->group_pitch : 0, first,
                  tf_min(step, tile->rows - first));
}

static void merge_groups(tf_planes_t a, const char *b, int64_t lanes, int64_t groups,
                         int64_t group_pitch, const tf_options_t *options) {
    for (int64_t g = 0; g < groups; g++) {
        const int64_t start = g * group_pitch * options->own_word_bytes;
        options->blocks->merge((tfold_planes_t){a.data + start, a.pitch}, b + start, lanes);
    }
}

static const tf_tile_variant_t tiles[] = {{.kernel = fold_tile}};
const tf_fold_kernels_t tf_own_kernels = {
    .fold = TF_FOLD_OWN, .tiles = tiles, .merge = merge_groups};

const tfold_operator_blocks_t *tf_own_blocks(const tfold_operator_t *own, const tf_isa_t *isa) {
    int level = tf_isa_level(isa);
    while (!own->desc.blocks[level]) level--;
    return own->desc.blocks[level];
}

/* Folds accumulators that lie side by side, as a destination holds them, into planes. */
static void merge_stored(const tf_folder_t *folder, tf_planes_t acc, const char *stored,
                         int64_t lanes) {
    TF_ALIGNED char room[STEP_BYTES] = {0};
    const int64_t word = folder->fold->word_bytes,
                  size = (int64_t)folder->fold->op.own->desc.acc.size;
    const tf_planes_t old = {room, STEP_LANES * word};
    for (int64_t lane = 0; lane < lanes; lane++)
        for (int64_t at = 0; at < size; at += word)
            memcpy(room + at * STEP_LANES + lane * word, stored + lane * size + at,
                   (size_t)tf_min(word, size - at));
    /* A merge takes planes of one pitch. */
    TF_ALIGNED char other[STEP_BYTES];
    tf_copy_planes(folder, (tf_planes_t){other, old.pitch}, acc, lanes);
    folder->options.blocks->merge(as_public(old), other, lanes);
    tf_copy_planes(folder, acc, old, lanes);
}

void tf_write_own_outputs(const tf_job_t *job, const tf_cpu_outputs_t *outputs, tf_planes_t acc,
                          int64_t first, int64_t count) {
    TF_ALIGNED char results[STEP_BYTES];
    int64_t offsets[STEP_LANES], counts[STEP_LANES];
    const tf_folder_t *folder = job->folder;
    const int arg = tf_job_dst(job);
    const int64_t element_bytes = tf_job_element_bytes(job, arg);
    const int64_t length = (int64_t)tf_operator_result_bytes(folder->fold->op.own) / element_bytes;
    const tf_pieces_t dst = {tf_job_data(job, arg), offsets}, tile = {results, NULL};
    for (int i = 0; i < STEP_LANES; i++) counts[i] = job->plan->reduction->count;
    for (int64_t done = 0; done < count; done += STEP_LANES) {
        const int64_t lanes = tf_min(STEP_LANES, count - done);
        const tf_planes_t part = tf_planes_at(folder, acc, done);
        tf_address_list(&outputs->dst, first + done, lanes, offsets);
        if (job->plan->desc->settings.accumulate) {
            job->isa->copy_pieces(tile, dst, lanes, length, element_bytes);
            merge_stored(folder, part, results, lanes);
        }
        folder->options.blocks->finish(results, as_public(part), lanes, counts,
                                       folder->options.params);
        job->isa->copy_pieces(dst, tile, lanes, length, element_bytes);
    }
}

void tf_settle_own(const tf_job_t *job, void *results, tf_planes_t acc, int64_t lanes,
                   const void *old, const int64_t *counts) {
    static const int64_t zero = 0, before_all = -1;
    const tf_folder_t *folder = job->folder;
    const bool finalizes = folder->fold->op.own->desc.result.size > 0;
    int64_t with_old[TF_CPU_SCATTER_TILE];
    if (old && finalizes) {
        tf_tile_t tile = tf_one_group(acc, old, &zero, lanes);
        tile.position = &before_all;
        tile.rows = 1;
        tf_fold_tile(folder, &tile, NULL);
        for (int64_t i = 0; i < lanes; i++) with_old[i] = counts[i] + 1;
        counts = with_old;
    }
    for (int64_t done = 0; old && !finalizes && done < lanes; done += STEP_LANES)
        merge_stored(folder, tf_planes_at(folder, acc, done),
                     (const char *)old + done * folder->element_bytes,
                     tf_min(STEP_LANES, lanes - done));
    folder->options.blocks->finish(results, as_public(acc), lanes, counts, folder->options.params);
}
