#include "cpu/mapped.h"

#include "common/operator.h"
#include "cpu/view.h"

enum { LANES = TF_CPU_PACKED_LANES, ELEMENTS = LANES * TF_CPU_BLOCK_ROWS };

typedef struct {
    const char *data;
    tfold_data_type_t stored, wanted;
    /* Each lane's offset, as [group][copy][inner], and each row's. */
    int64_t lane[LANES], row[TF_CPU_LISTED_ROWS];
    /* Whether the lanes of each strip lie side by side. */
    bool dense;
    TF_ALIGNED uint64_t copy[ELEMENTS];
} input_t;

/* The user's loops take a strip at a time: one group, or all where groups are narrow. */
typedef struct {
    const tf_job_t *job;
    const tf_tile_t *tile;
    int input_count;
    /* `batch` rows at a time. */
    int64_t strips, strip_lanes, pitch, batch;
    int64_t lane_position[LANES], copied_row[TF_CPU_LISTED_ROWS];
    input_t input[TFOLD_MAX_INPUTS];
} reader_t;

static void open_input(reader_t *reader, int number, const tf_tile_place_t *place) {
    const tf_cpu_mapped_phase_t *phase = reader->job->phase;
    const tf_cpu_input_t *from = &phase->input[number];
    input_t *input = &reader->input[number];
    const int arg = TFOLD_ARG_INPUT(number);
    input->data = tf_job_data(reader->job, arg);
    input->stored = tf_job_type(reader->job, arg);
    input->wanted = phase->fold.base.fold.op.own->desc.input_types[number];
    tf_address_list(place->rows == &phase->fold.rows ? &from->rows : &from->tails, place->first_row,
                    reader->tile->rows, input->row);
    int64_t group[LANES], *lane = input->lane;
    tf_address_list(&from->group, place->first_group, reader->tile->groups, group);
    for (int64_t g = 0; g < reader->tile->groups; g++)
        for (int64_t c = 0; c < place->rows->copies; c++)
            for (int64_t i = place->first_inner; i < place->first_inner + place->inner; i++)
                *lane++ = group[g] + c * from->copy_stride + i * from->inner_stride;
    input->dense = true;
    for (int64_t l = 1; l < reader->strip_lanes; l++)
        input->dense &= input->lane[l] == input->lane[0] + l;
}

static bool is_in_place(const input_t *input) {
    return input->dense && input->stored == input->wanted;
}

static void open_reader(reader_t *reader, const tf_tile_place_t *place) {
    const tf_cpu_fold_phase_t *phase = reader->job->phase;
    const tf_tile_t *tile = reader->tile;
    const bool joins = tile->lanes == tile->group_pitch && tile->lanes < 16;
    reader->strips = joins ? 1 : tile->groups;
    reader->strip_lanes = tile->lanes * (joins ? tile->groups : 1);
    reader->pitch = tf_round_up(tile->groups * tile->group_pitch, 16);
    reader->input_count = phase->base.fold.op.own->desc.input_count;
    for (int64_t *lane = reader->lane_position; lane < reader->lane_position + reader->strip_lanes;)
        for (int64_t c = 0; c < place->rows->copies; c++)
            for (int64_t i = 0; i < place->inner; i++) *lane++ = c * phase->copy_position;
    bool copies = phase->base.fold.op.fold != TF_FOLD_OWN;
    for (int i = 0; i < reader->input_count; i++) {
        open_input(reader, i, place);
        copies |= !is_in_place(&reader->input[i]);
    }
    reader->batch = copies ? ELEMENTS / reader->pitch & -TF_CPU_BLOCK_ROWS : TF_CPU_LISTED_ROWS;
    for (int64_t r = 0; copies && r < tf_min(reader->batch, tile->rows); r++)
        reader->copied_row[r] = r * reader->pitch;
}

/* Copies rows of a strip side by side, in the type that the map takes. */
static void copy_rows(const reader_t *reader, input_t *input, const int64_t *lane, int64_t first,
                      int64_t rows) {
    TF_ALIGNED uint64_t gathered[LANES];
    const tf_isa_t *isa = reader->job->isa;
    const int64_t bytes = tf_type_bytes(input->stored), lanes = reader->strip_lanes;
    const bool converts = input->stored != input->wanted;
    for (int64_t r = 0; r < rows; r++) {
        char *const row = (char *)input->data + input->row[first + r] * bytes;
        char *const to = (char *)input->copy + r * reader->pitch * tf_type_bytes(input->wanted);
        if (!input->dense)
            isa->copy_pieces((tf_pieces_t){converts ? (char *)gathered : to, NULL},
                             (tf_pieces_t){row, lane}, lanes, 1, bytes);
        if (converts)
            isa->convert(to, input->wanted, input->dense ? row + *lane * bytes : (char *)gathered,
                         input->stored, lanes, true);
    }
}

static tfold_block_t read_block(reader_t *reader, int64_t strip, int64_t first, int64_t rows) {
    tfold_block_t block = {.rows = rows,
                           .lanes = reader->strip_lanes,
                           .row_position = reader->tile->position + first,
                           .lane_position = reader->lane_position,
                           .params = reader->job->folder->options.params};
    for (int i = 0; i < reader->input_count; i++) {
        input_t *input = &reader->input[i];
        const int64_t *lane = input->lane + strip * reader->strip_lanes;
        if (is_in_place(input)) {
            block.input[i] = input->data + *lane * tf_type_bytes(input->stored);
            block.row[i] = input->row + first;
        } else {
            copy_rows(reader, input, lane, first, rows);
            block.input[i] = input->copy;
            block.row[i] = reader->copied_row;
        }
    }
    return block;
}

/* Folds values of which the map left some out: each row goes to a copy of the accumulators, and
 * only the lanes that it kept come back. A block gathers by itself, which keeps the chain short. */
static void fold_kept(const tf_job_t *job, const tf_tile_t *tile, const uint8_t *kept) {
    enum { MOST_PLANES = 5 };
    TF_ALIGNED uint64_t room[3][MOST_PLANES][LANES], marks[LANES];
    const tf_folder_t *folder = job->folder;
    const int64_t word = folder->fold->word_bytes;
    const tf_planes_t total = {(char *)room[0], sizeof **room},
                      block = {(char *)room[1], sizeof **room},
                      trial = {(char *)room[2], sizeof **room};
    tf_tile_t step = *tile;
    step.acc = trial, step.fresh = false, step.rows = 1;
    if (tile->fresh) tf_clear_lanes(folder, tile->acc, tile->lanes);
    tf_copy_planes(folder, total, tile->acc, tile->lanes);
    for (int64_t first = 0; first < tile->rows; first += TF_CPU_BLOCK_ROWS) {
        tf_clear_lanes(folder, block, tile->lanes);
        for (int64_t r = first; r < tf_min(first + TF_CPU_BLOCK_ROWS, tile->rows); r++) {
            step.row = tile->row + r, step.position = tile->position + r;
            tf_copy_planes(folder, trial, block, tile->lanes);
            tf_fold_tile(folder, &step, NULL);
            job->isa->convert(marks, folder->fold->op.position, kept + tile->row[r], TFOLD_U8,
                              tile->lanes, true);
            for (int k = 0; k < folder->fold->planes; k++)
                job->isa->copy_marked(room[1][k], room[2][k], tile->lanes, word,
                                      &(tf_marks_t){marks, word, 0});
        }
        folder->kernels->merge(total, block.data, tile->lanes, 1, 0, &folder->options);
    }
    tf_copy_planes(folder, tile->acc, total, tile->lanes);
}

static void map_and_fold(reader_t *reader, int64_t first, int64_t rows) {
    TF_ALIGNED uint64_t values[ELEMENTS];
    uint8_t kept[ELEMENTS];
    const tf_folder_t *folder = reader->job->folder;
    const tf_tile_t *tile = reader->tile;
    memset(kept, 1, (size_t)(rows * reader->pitch));
    bool all = true;
    for (int64_t strip = 0; rows > 0 && strip < reader->strips; strip++) {
        const tfold_block_t block = read_block(reader, strip, first, rows);
        const int64_t lane = strip * tile->group_pitch;
        all &= folder->options.blocks->map((char *)values + lane * folder->element_bytes,
                                           kept + lane, reader->pitch, &block) != 0;
    }
    tf_tile_t mapped =
        tf_one_group(tile->acc, values, reader->copied_row, tile->groups * tile->group_pitch);
    mapped.fresh = tile->fresh && first == 0;
    mapped.position = tile->position + first;
    mapped.rows = rows;
    if (all)
        tf_fold_tile(folder, &mapped, NULL);
    else
        fold_kept(reader->job, &mapped, kept);
}

static void fold_own(reader_t *reader, int64_t first, int64_t rows) {
    const tf_folder_t *folder = reader->job->folder;
    const tf_tile_t *tile = reader->tile;
    for (int64_t strip = 0; strip < reader->strips; strip++) {
        const tfold_block_t block = read_block(reader, strip, first, rows);
        const tf_planes_t acc = tf_planes_at(folder, tile->acc, strip * tile->group_pitch);
        folder->options.blocks->fold((tfold_planes_t){acc.data, acc.pitch},
                                     tile->fresh && first == 0, &block);
    }
}

void tf_fold_mapped(const tf_job_t *job, const tf_tile_t *tile, const tf_tile_place_t *place) {
    reader_t reader;
    reader.job = job;
    reader.tile = tile;
    open_reader(&reader, place);
    const int64_t batch = reader.batch;
    int64_t first = 0;
    do {
        const int64_t rows = tf_min(batch, tile->rows - first);
        if (job->folder->fold->op.fold == TF_FOLD_OWN)
            fold_own(&reader, first, rows);
        else
            map_and_fold(&reader, first, rows);
    } while ((first += batch) < tile->rows);
}
