/* How one phase spreads its work: vectors, teams and splits. */
#include "plan/gpu/reduce.h"

/* Batches in one work-item. With the block and the tree, an element of a float sum then meets about
 * 100 additions in the first phase and 50 in each later one: 2^-16 allows 256. */
#define FIRST_CHAIN 64
#define LATER_CHAIN 32
#define WAVES 3
#define UNSPLIT_ROUNDS 4
/* Elements of a column batch. More cost registers and gain nothing. */
#define MAX_BATCH 64

int tf_reduce_element_bytes(const tf_plan_t *plan) { return plan->reduction->element_bytes; }

void tf_reduce_start(tf_reduce_phase_t *phase, const tf_plan_t *plan) {
    *phase = (tf_reduce_phase_t){.first = true, .limits = plan->reduction->reduced_limits};
    tf_nest_select(&phase->kept, &plan->reduction->nest, false);
    tf_nest_select(&phase->reduced, &plan->reduction->nest, true);
}

/* The largest group whose teams can merge `lanes` accumulators in local memory. */
static int group_size_for(const tf_plan_t *plan, bool first, int wanted, int lanes) {
    const int64_t each = (int64_t)lanes * tf_op_acc_bytes(&plan->reduction->op);
    const int64_t fits = 2 * (plan->caps->local_bytes - 64) / each;
    const int asked = first ? plan->desc->settings.group_size : 0;
    if (asked) return (int)tf_clamp(tf_min(asked, fits - 1), 1, plan->caps->max_group_size);
    return tf_group_size(plan->caps, (int)tf_min(wanted, fits));
}

int tf_reduce_column_vector(const tf_plan_t *plan) {
    const tf_op_t *op = &plan->reduction->op;
    const tf_tuning_t *tuning = tf_tuning(plan->caps);
    const int bytes = tf_reduce_element_bytes(plan);
    /* These keep a position or a power for each element of the batch. */
    const bool busy =
        op->fold == TF_FOLD_ARG || op->fold == TF_FOLD_LOGSUMEXP || op->fold == TF_FOLD_POWERS;
    const int lanes = tuning->column_bytes /
                      (tf_op_acc_bytes(op) + tuning->column_unroll * bytes *
                                                 (int)tf_max(plan->reduction->input_count, 1));
    return (int)tf_floor_pow2(
        tf_min(tf_min(lanes, busy ? tf_max(tuning->busy_lanes, 8 / bytes) : lanes),
               TF_PACKET_BYTES / bytes));
}

static int unroll_for(const tf_reduce_phase_t *phase, const tf_plan_t *plan, int most) {
    /* A later phase holds a whole accumulator for each step. */
    const int64_t fits = phase->first ? most
                                      : tf_floor_pow2(tf_tuning(plan->caps)->column_bytes * 2 /
                                                      tf_op_acc_bytes(&plan->reduction->op));
    return (int)tf_min(tf_min(tf_ceil_pow2(phase->steps), most), fits);
}

/* A limit from tuning.h, unless the accumulator is too large for it. */
static int register_limit(int registers, const tf_op_t *op) {
    return op->own || tf_op_acc_bytes(op) > 2 * registers / 3 ? 0 : registers;
}

/* Grows a team of `size` while the device is idle or chains are long, then splits what is left. */
static void spread(tf_reduce_phase_t *phase, const tf_plan_t *plan, int64_t width, int64_t size) {
    const tf_tuning_t *tuning = tf_tuning(plan->caps);
    const int64_t batches = tf_ceil_div(phase->steps, phase->unroll);
    const int64_t chain = phase->first ? FIRST_CHAIN : LATER_CHAIN;
    const int64_t busy =
        (int64_t)plan->caps->compute_units *
        (phase->along_reduced ? tuning->items_per_unit : tuning->column_items_per_unit);
    /* A few long rows get larger teams, and so fewer splits. */
    const bool few_long = phase->along_reduced && phase->slots * tuning->group_size < busy &&
                          batches >= (int64_t)2 * tuning->group_size;
    /* Where they must be split yet leave the device idle, only the chain of steps counts. */
    const bool brief = few_long && phase->first && plan->caps->ptx && !plan->caps->few_builds &&
                       batches > (int64_t)UNSPLIT_ROUNDS * tuning->long_row_group_size &&
                       phase->slots * batches <= busy / 2;
    const int group_size = group_size_for(plan, phase->first,
                                          brief      ? tuning->brief_group_size
                                          : few_long ? tuning->long_row_group_size
                                                     : tuning->group_size,
                                          phase->along_reduced ? 1 : phase->vector);
    width = tf_min(width, group_size);
    /* One full wave of groups is best, and next to it several, whose last one matters little. */
    const int64_t fills = tf_floor_pow2(busy / phase->slots);
    const bool one_wave = size <= fills &&
                          (4 * fills * phase->slots >= 3 * busy || fills >= group_size / width) &&
                          phase->slots <= busy;
    size = tf_max(size, tf_min(fills, batches));
    if (!one_wave)
        size = tf_max(size, tf_min(tf_ceil_div(WAVES * busy, phase->slots), batches / 2));
    size = tf_ceil_pow2(tf_max(size, tf_ceil_div(batches, chain)));
    /* A width that is no power of two gets whole bands that fill the group. */
    const int64_t rows = group_size / width;
    phase->team = tf_seat_team(plan->caps, group_size, width, rows / tf_max(rows / size, 1));

    const int64_t blocks = tf_ceil_div(phase->slots, width * phase->team.bands);
    const int64_t rounds = tf_ceil_div(batches, phase->team.size);
    /* Splits fill the device exactly once: a second, partial wave would run at a fraction of the
     * bandwidth. */
    const int64_t wanted = tf_max(busy / group_size, 1);
    int64_t splits = tf_max(tf_ceil_div(rounds, chain), 1);
    if (phase->first && 2 * blocks <= wanted && rounds > UNSPLIT_ROUNDS)
        splits = tf_max(splits, tf_min(wanted / blocks, brief ? rounds : rounds / 2));
    /* Where short chains need more splits than that, they fill their last wave too. */
    if (phase->first && splits > 1)
        splits = tf_max(splits, tf_min(tf_round_up(blocks * splits, wanted) / blocks, rounds / 2));
    phase->chunk = tf_max(tf_ceil_div(rounds, splits), 1) * phase->team.size * phase->unroll;
    phase->splits = tf_max(tf_ceil_div(phase->steps, phase->chunk), 1);
    phase->launch.group_size = group_size;
    /* One wave must fit as planned. Otherwise the compiler's own choice is better, and for a user's
     * group size only that is sure to fit. */
    const int registers = phase->along_reduced ? tuning->row_registers : tuning->column_registers;
    if (phase->first && phase->splits > 1 && !tf_plan_is_general(plan) &&
        !plan->desc->settings.group_size)
        phase->launch.registers = register_limit(registers, &plan->reduction->op);
    phase->launch.groups = blocks * phase->splits;
}

void tf_shape_rows(tf_reduce_phase_t *phase, const tf_plan_t *plan) {
    const tf_tuning_t *tuning = tf_tuning(plan->caps);
    const tf_loop_t *inner = phase->reduced.loop;
    const bool contiguous = phase->first && phase->reduced.count > 0 && inner->stride == 1;
    const int64_t count = tf_nest_size(&phase->reduced);
    phase->along_reduced = true;
    phase->run = contiguous ? inner->extent : 1;
    phase->vector =
        (int)tf_floor_pow2(tf_min(phase->run, TF_PACKET_BYTES / tf_reduce_element_bytes(plan)));
    phase->slots = tf_nest_size(&phase->kept);
    phase->steps = count / phase->run * tf_ceil_div(phase->run, phase->vector);
    /* Narrow loads need more of them in flight. */
    const bool narrow = phase->vector * tf_reduce_element_bytes(plan) < 8 || !phase->first;
    phase->unroll = unroll_for(phase, plan, tuning->row_unroll * (narrow ? 2 : 1));

    /* Eight vectors are one cache line, which a team should read whole. */
    const int64_t batches = tf_ceil_div(phase->steps, phase->unroll);
    const int64_t line = tf_min(tf_floor_pow2(batches), phase->vector > 1 ? 8 : 32);
    spread(phase, plan, 1, tf_max(line, tf_floor_pow2(batches / tuning->row_batches)));
}

/* Where stores are much of the work, a work-item's should fill a sector, or with more one packet.
 * Each further packet would leave in a part of a sector. */
static int64_t widest_store(const tf_plan_t *plan) {
    const int64_t stored = tf_md_element_bytes(plan->desc->md[TFOLD_ARG_DST]);
    const int64_t loaded =
        tf_min(plan->reduction->count, INT32_MAX) * tf_reduce_element_bytes(plan);
    if (loaded >= tf_tuning(plan->caps)->store_ratio * stored) return TF_PACKET_BYTES;
    return tf_floor_pow2((4 * loaded <= stored ? 1 : 2) * TF_PACKET_BYTES / stored);
}

void tf_shape_columns(tf_reduce_phase_t *phase, const tf_plan_t *plan, int widest_vector) {
    const tf_tuning_t *tuning = tf_tuning(plan->caps);
    const int64_t kept = tf_nest_size(&phase->kept);
    tf_address_t address;
    tf_address_of_strides(&address, &phase->kept);
    if (phase->first) widest_vector = (int)tf_min(widest_vector, widest_store(plan));
    phase->along_reduced = false;
    phase->run = tf_min(tf_address_run(&address), kept);
    phase->vector = tf_address_stride(&address) == 1
                        ? (int)tf_floor_pow2(tf_min(phase->run, widest_vector))
                        : 1;
    const int64_t run_vectors = tf_ceil_div(phase->run, phase->vector);
    phase->slots = kept / phase->run * run_vectors;
    phase->steps = tf_nest_size(&phase->reduced);
    phase->unroll =
        unroll_for(phase, plan, (int)tf_min(tuning->column_unroll, MAX_BATCH / phase->vector));

    const int64_t batches = tf_ceil_div(phase->steps, phase->unroll);
    /* A step that is missing costs as much as one that is there, so few batches are made even. */
    if (phase->first && batches > 0 && !tf_plan_is_general(plan))
        phase->unroll = (int)tf_ceil_div(phase->steps, batches);

    /* Partial results come from the cache, where more work-items for each matter more than width.
     */
    if (!phase->first) {
        const int64_t width = tf_clamp(tuning->group_size / tf_ceil_pow2(batches), 1, 32);
        spread(phase, plan,
               tf_min(tf_max(width, phase->slots > 256 ? 8 : 1), tf_ceil_pow2(run_vectors)), 1);
        return;
    }
    /* A team takes neighbouring rows, so narrow ones still fill whole sectors. */
    const int64_t width =
        run_vectors < 2 * tuning->column_width ? run_vectors : tuning->column_width;
    const int64_t width_bytes = width * phase->vector * tf_reduce_element_bytes(plan);
    spread(phase, plan, width, tf_min(tf_ceil_div(32, width_bytes), batches));
}

void tf_shape_naturally(tf_reduce_phase_t *phase, const tf_plan_t *plan) {
    const bool rows =
        phase->kept.count == 0 || (phase->reduced.count > 0 && phase->reduced.loop[0].stride != 0 &&
                                   (phase->reduced.loop[0].stride < phase->kept.loop[0].stride ||
                                    phase->kept.loop[0].stride == 0));
    if (rows)
        tf_shape_rows(phase, plan);
    else
        tf_shape_columns(phase, plan, phase->first ? tf_reduce_column_vector(plan) : 1);
}
