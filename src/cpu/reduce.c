/* Runs a reduction's fold phase: a task brings one chunk of rows to one tile's lanes, merges each
 * output's copies, and writes outputs or partial accumulators. */
#include "cpu/mapped.h"
#include "cpu/outputs.h"
#include "cpu/view.h"

/* A tile that is not one run has a unit of lanes for each group, or is packed. */
#define MAX_LISTED_GROUPS (TF_CPU_MAX_LANES / 16)
_Static_assert(TF_CPU_PACKED_LANES <= MAX_LISTED_GROUPS, "a packed group may have one lane");

typedef struct {
    int64_t first, count;
    const tf_cpu_rows_t *of;
    int64_t offset[TF_CPU_LISTED_ROWS], position[TF_CPU_LISTED_ROWS];
} row_list_t;

typedef struct {
    const tf_job_t *job;
    const tf_cpu_fold_phase_t *phase;
    const tf_folder_t *folder;
    const char *source, *end;
    int64_t first_group, groups, first_inner, inner;
    tf_planes_t acc, spare;
    /* The lists outlive a tile, since the next one often has the same rows. */
    row_list_t rows, tails;
    int64_t group[MAX_LISTED_GROUPS];
    TF_ALIGNED char acc_bytes[TF_CPU_ACC_TILE_BYTES + 5 * TF_CPU_VECTOR_BYTES];
    TF_ALIGNED char spare_bytes[TF_CPU_ACC_TILE_BYTES + 5 * TF_CPU_VECTOR_BYTES];
} task_t;

static const int64_t one_group = 0;

static void list_rows(const task_t *task, row_list_t *list, int64_t first, int64_t count) {
    if (list->first == first && list->count == count) return;
    list->first = first;
    list->count = count;
    tf_address_list(&list->of->offset, first, count, list->offset);
    const int64_t spread = list->of->spread, stride = tf_linear_stride(&list->of->offset);
    const int64_t blocks = tf_min(count / TF_CPU_BLOCK_ROWS, spread - first / TF_CPU_BLOCK_ROWS);
    for (int64_t b = 0; b < blocks; b++)
        for (int64_t r = 0; r < TF_CPU_BLOCK_ROWS; r++)
            list->offset[b * TF_CPU_BLOCK_ROWS + r] =
                (first / TF_CPU_BLOCK_ROWS + b + r * spread) * stride;
    if (task->folder->kernels->shift_positions || task->phase->access == TF_CPU_MAPPED)
        tf_address_list(&list->of->position, first, count, list->position);
}

/* Gives the pieces that make up one row of a packed tile, and their length. */
static int64_t list_pieces(const task_t *task, int64_t copies, int64_t *offset, int64_t *length) {
    const tf_cpu_fold_phase_t *phase = task->phase;
    const bool joins_inner = phase->inner_stride == 1;
    const bool joins_copies = joins_inner && phase->copy_stride == task->inner;
    const int64_t inner = joins_inner ? 1 : task->inner, steps = joins_copies ? 1 : copies;
    int64_t count = 0;
    for (int64_t g = 0; g < task->groups; g++)
        for (int64_t c = 0; c < steps; c++)
            for (int64_t i = 0; i < inner; i++)
                offset[count++] = task->group[g] + c * phase->copy_stride + i * phase->inner_stride;
    *length = task->inner / inner * (copies / steps);
    return count;
}

/* Copies the tile's rows side by side, in whole blocks, and folds them from there. */
static void fold_copied(const task_t *task, const tf_tile_t *tile, int64_t copies) {
    TF_ALIGNED char copy[TF_CPU_PACK_TILE_BYTES];
    int64_t row[TF_CPU_LISTED_ROWS], piece[TF_CPU_PACKED_LANES], length = 0;
    const tf_isa_t *isa = task->job->isa;
    const int64_t bytes = task->folder->element_bytes, lanes = task->groups * copies * task->inner;
    const int64_t pitch = tf_round_up(lanes, task->folder->fold->unit);
    const int64_t room = TF_CPU_PACK_TILE_BYTES / bytes / pitch;
    const int64_t batch = tile->rows <= room ? tile->rows : room & -TF_CPU_BLOCK_ROWS;
    const bool packs = task->phase->access == TF_CPU_PACKED;
    const int64_t pieces = packs ? list_pieces(task, copies, piece, &length) : 0;
    for (int64_t r = 0; r < batch; r++) row[r] = r * pitch;
    tf_tile_t part = {.acc = tile->acc,
                      .source = copy,
                      .row = row,
                      .group = &one_group,
                      .groups = 1,
                      .lanes = lanes};
    /* The copy is about as large as its source, so the kernel can prefetch what follows that. */
    if (tile->ahead)
        part.ahead = (uintptr_t)tile->source + (uintptr_t)(task->group[0] * bytes) + tile->ahead -
                     (uintptr_t)copy;
    int64_t first = 0;
    do {
        part.fresh = tile->fresh && first == 0;
        part.rows = tf_min(batch, tile->rows - first);
        part.position = tile->position + first;
        for (int64_t r = 0; packs && r < part.rows; r++) {
            const tf_pieces_t from = {(char *)tile->source + tile->row[first + r] * bytes, piece};
            isa->copy_pieces((tf_pieces_t){copy + r * pitch * bytes, NULL}, from, pieces, length,
                             bytes);
        }
        if (!packs)
            isa->transpose(copy, pitch, tile->source + task->group[0] * bytes,
                           tf_address_stride(&task->phase->group), lanes, part.rows, bytes,
                           task->end);
        tf_fold_tile(task->folder, &part, NULL);
    } while ((first += batch) < tile->rows);
}

static void fold_rows(task_t *task, row_list_t *list, int64_t chunk, tf_planes_t acc) {
    const tf_cpu_fold_phase_t *phase = task->phase;
    const tf_cpu_rows_t *rows = list->of;
    const bool is_one_run = phase->access == TF_CPU_IN_ONE_RUN;
    tf_tile_t tile = {.acc = acc,
                      .fresh = true,
                      .source = task->source + task->first_inner * phase->inner_stride *
                                                   task->folder->element_bytes,
                      .row = list->offset,
                      .position = list->position,
                      .group = task->group,
                      .groups = is_one_run ? 1 : task->groups,
                      .lanes = rows->copies * task->inner * (is_one_run ? task->groups : 1),
                      .group_pitch = phase->pitch,
                      .ahead = (uintptr_t)phase->ahead};
    int64_t first = chunk * rows->per_chunk;
    const int64_t end = tf_min(first + rows->per_chunk, rows->count);
    do {
        tile.rows = tf_min(TF_CPU_LISTED_ROWS, end - first);
        list_rows(task, list, first, tile.rows);
        if (phase->access == TF_CPU_MAPPED)
            tf_fold_mapped(
                task->job, &tile,
                &(tf_tile_place_t){task->first_group, task->first_inner, task->inner, first, rows});
        else if (is_one_run || phase->access == TF_CPU_IN_GROUPS)
            tf_fold_tile(task->folder, &tile, task->end);
        else
            fold_copied(task, &tile, rows->copies);
        tile.fresh = false;
    } while ((first += tile.rows) < end);
}

/* The kernel gave each copy its row's position. */
static void shift_positions(const task_t *task) {
    const tf_cpu_fold_phase_t *phase = task->phase;
    const tf_cpu_fold_t *fold = task->folder->fold;
    int64_t wide[TF_CPU_MAX_FLAT_LANES], words[TF_CPU_MAX_FLAT_LANES];
    const tf_tile_t tile = {.acc = task->acc,
                            .groups = task->groups,
                            .lanes = phase->copies * task->inner,
                            .group_pitch = phase->pitch};
    const int64_t lanes = tf_round_up(tile.lanes, fold->unit);
    int64_t lane = 0;
    for (int64_t c = 0; c < phase->copies; c++)
        for (int64_t i = 0; i < task->inner; i++) wide[lane++] = c * phase->copy_position;
    while (lane < lanes) wide[lane++] = 0;
    task->job->isa->convert(words, fold->op.position, wide, TFOLD_S64, lanes, true);
    task->folder->kernels->shift_positions(&tile, words);
}

/* Gives one accumulator for each output, side by side. */
static tf_planes_t merge_copies(task_t *task) {
    const tf_folder_t *folder = task->folder;
    const tf_planes_t acc = task->acc, spare = task->spare;
    const int64_t word = folder->fold->word_bytes, unit = folder->fold->unit;
    const int64_t pitch = task->phase->pitch, groups = task->groups, inner = task->inner;
    /* Once a group is down to one vector, merging across groups keeps the lanes busy. */
    const bool across = inner == 1 && unit > 1 && groups >= unit / 2 && pitch > 1;
    int64_t copies = task->phase->copies;
    for (; copies > (across ? unit : 1); copies -= copies / 2) {
        const char *upper = tf_planes_at(folder, acc, (copies - copies / 2) * inner).data;
        folder->kernels->merge(acc, upper, copies / 2 * inner, groups, pitch, &folder->options);
    }
    if (groups == 1 || pitch == inner) return acc;
    const int64_t lanes = tf_round_up(groups, unit);
    int64_t offset[MAX_LISTED_GROUPS];
    for (int k = 0; k < folder->fold->planes; k++) {
        char *const to = spare.data + k * spare.pitch, *const from = acc.data + k * acc.pitch;
        if (across) task->job->isa->transpose(to, lanes, from, pitch, groups, copies, word, NULL);
        for (int64_t first = 0; !across && first < groups; first += MAX_LISTED_GROUPS) {
            const int64_t count = tf_min(MAX_LISTED_GROUPS, groups - first);
            for (int64_t g = 0; g < count; g++) offset[g] = (first + g) * pitch;
            task->job->isa->copy_pieces((tf_pieces_t){to + first * inner * word, NULL},
                                        (tf_pieces_t){from, offset}, count, inner, word);
        }
    }
    tf_merge_runs(folder, spare, lanes, copies, lanes);
    return spare;
}

/* The stores come all at once, and would each wait for their line. */
static void prefetch_outputs(const task_t *task) {
    const tf_address_t *dst = &task->phase->outputs.dst;
    if (!tf_address_is_linear(dst) || tf_linear_stride(dst) != 1) return;
    const int64_t bytes = tf_type_bytes(tf_job_type(task->job, TFOLD_ARG_DST));
    const int64_t first = dst->base + task->first_group * task->phase->inner + task->first_inner;
    const char *data = tf_job_data(task->job, TFOLD_ARG_DST);
    for (int64_t at = 0; at < task->groups * task->inner * bytes; at += TF_CPU_VECTOR_BYTES)
        tf_prefetch(data, (uintptr_t)(first * bytes + at));
}

static void run_task(task_t *task, int64_t chunk) {
    const tf_cpu_fold_phase_t *phase = task->phase;
    const tf_folder_t *folder = task->folder;
    const bool evenly = phase->access == TF_CPU_IN_ONE_RUN || phase->access == TF_CPU_TRANSPOSED;
    tf_address_list(&phase->group, task->first_group, evenly ? 1 : task->groups, task->group);
    if (phase->ahead && phase->partials.chunks == 0) prefetch_outputs(task);
    fold_rows(task, &task->rows, chunk, task->acc);
    if (chunk * phase->tails.per_chunk < phase->tails.count) {
        fold_rows(task, &task->tails, chunk, task->spare);
        folder->kernels->merge(task->acc, task->spare.data, phase->tails.copies * task->inner,
                               task->groups, phase->pitch, &folder->options);
    }
    if (phase->copies > 1 && folder->kernels->shift_positions) shift_positions(task);
    const tf_planes_t acc = merge_copies(task);
    const int64_t first = task->first_group * phase->inner + task->first_inner;
    const int64_t count = task->groups * task->inner;
    if (phase->partials.chunks == 0) {
        tf_write_outputs(task->job, &phase->outputs, acc, first, count);
        return;
    }
    const tf_planes_t partial =
        tf_chunk_planes(folder, tf_job_data(task->job, TFOLD_ARG_SCRATCHPAD), &phase->partials,
                        phase->first_chunk + chunk);
    tf_copy_planes(folder, tf_planes_at(folder, partial, first), acc, count);
}

static void seek_tile(task_t *task, int64_t tile) {
    const tf_cpu_fold_phase_t *phase = task->phase;
    const int64_t slices = tf_ceil_div(phase->inner, phase->tile_inner);
    const int64_t per_run = tf_ceil_div(phase->group_run, phase->tile_groups);
    const int64_t within = tile / slices % per_run * phase->tile_groups;
    task->first_inner = tile % slices * phase->tile_inner;
    task->inner = tf_min(phase->tile_inner, phase->inner - task->first_inner);
    task->first_group = tile / slices / per_run * phase->group_run + within;
    task->groups = tf_min(phase->tile_groups, phase->group_run - within);
}

static void fold_tasks(const void *context, int64_t first, int64_t end, int worker) {
    (void)worker;
    const tf_job_t *job = context;
    const tf_cpu_fold_phase_t *phase = job->phase;
    task_t task;
    task.job = job;
    task.phase = phase;
    task.folder = job->folder;
    task.source = tf_job_data(job, TFOLD_ARG_SRC);
    task.end = phase->access == TF_CPU_MAPPED ? NULL : tf_job_end(job, TFOLD_ARG_SRC);
    task.acc = tf_planes_in(task.acc_bytes, sizeof task.acc_bytes, job->folder->fold->planes);
    task.spare = (tf_planes_t){task.spare_bytes, task.acc.pitch};
    task.rows.of = &phase->rows;
    task.tails.of = &phase->tails;
    task.rows.first = task.tails.first = -1;
    for (int64_t number = first; number < end; number++) {
        seek_tile(&task, number % phase->tiles);
        run_task(&task, number / phase->tiles);
    }
}

void tf_run_fold(const tf_job_t *job) {
    const tf_cpu_fold_phase_t *phase = job->phase;
    tf_job_spread(job, (tf_work_t){.tasks = phase->tiles * phase->chunks,
                                   .bytes = phase->bytes,
                                   .run = fold_tasks});
}

typedef struct {
    const tf_job_t *jobs;
    int64_t count, steps;
} lockstep_t;

static int64_t tasks_of(const tf_job_t *job) {
    const tf_cpu_fold_phase_t *phase = job->phase;
    return phase->tiles * phase->chunks;
}

/* A step is the same share of each phase's tasks, and so nearly the same stretch of the source. */
static void step_tasks(const void *context, int64_t first, int64_t end, int worker) {
    const lockstep_t *all = context;
    for (int64_t step = first; step < end; step++) {
        for (const tf_job_t *job = all->jobs; job < all->jobs + all->count; job++) {
            const int64_t share = tasks_of(job) / all->steps, left = tasks_of(job) % all->steps;
            fold_tasks(job, step * share + step * left / all->steps,
                       (step + 1) * share + (step + 1) * left / all->steps, worker);
        }
    }
}

void tf_run_folds_in_step(const tf_job_t *jobs, int64_t count) {
    lockstep_t all = {jobs, count, 1};
    int64_t bytes = 0;
    for (const tf_job_t *job = jobs; job < jobs + count; job++) {
        all.steps = tf_clamp(tasks_of(job), all.steps, INT32_MAX);
        bytes = tf_max(bytes, ((const tf_cpu_fold_phase_t *)job->phase)->bytes);
    }
    const tf_work_t work = {.tasks = all.steps, .bytes = bytes, .run = step_tasks, .context = &all};
    tf_parallel_for(jobs->stream, &work);
}
