/* What the strategies with accumulators in local memory share. */
#include "plan/gpu/scatter.h"

/* The bins of one work-item, and the registers that it may spend on them. */
#define MAX_OWNED 32
#define OWNED_REGISTERS 24
/* Bins that it stores together. */
#define MAX_BATCH 8
/* Longer runs of shared bins would meet in the banks of local memory. */
#define MAX_SHARED_RUN 4
/* Items that the digits of bin_sum.cl can take. */
#define FLOAT_ITEMS (1 << 13)
/* What NVIDIA's driver keeps of the local memory for each group. */
#define RESERVED_BYTES 1024

bool tf_bins_have_tally(const tf_plan_t *plan) {
    return plan->scatter->op.fold == TF_FOLD_SUM || tf_scatter_needs_counts(plan);
}

bool tf_bins_need_counts(const tf_plan_t *plan) {
    return plan->scatter->op.fold == TF_FOLD_SUM ? tf_scatter_results_use_counts(plan)
                                                 : tf_scatter_needs_counts(plan);
}

bool tf_bins_need_short_chains(const tf_plan_t *plan) {
    return plan->scatter->op.fold == TF_FOLD_SUM || plan->scatter->op.own;
}

tf_bins_room_t tf_bins_room(const tf_plan_t *plan, int groups, bool last_wins) {
    const tf_tuning_t *tuning = tf_tuning(plan->caps);
    const int64_t share =
        tf_min(plan->caps->large_local_bytes, tuning->bins_unit_bytes) / groups - RESERVED_BYTES;
    const int items = tuning->bins_group_size * tuning->bins_groups_per_unit;
    return (tf_bins_room_t){tf_group_size(plan->caps, items / groups), tuning->bins_items,
                            tf_max(plan->caps->local_bytes, share), last_wins};
}

/* As bin_words.cl defines them. */
static void choose_words(tf_bins_phase_t *phase, const tf_plan_t *plan) {
    const tf_op_t *op = &plan->scatter->op;
    const int acc_words = tf_op_acc_bytes(op) / 4;
    switch (op->fold) {
    case TF_FOLD_SUM:
        phase->words = 1 + 2 * acc_words;
        phase->per_tile = true;
        break;
    case TF_FOLD_PRODUCT: phase->words = 3; break;
    case TF_FOLD_NARROW_PRODUCT: phase->words = 2 + phase->counts; break;
    case TF_FOLD_INTEGER_SUM: phase->words = (int)tf_min(acc_words, 3) + phase->counts; break;
    default:
        phase->per_tile = acc_words == 2 && !phase->last_wins;
        phase->words = 1 + (phase->per_tile || phase->last_wins) + phase->counts;
    }
}

bool tf_bins_can_be_shared(const tf_plan_t *plan) {
    const tf_op_t *op = &plan->scatter->op;
    /* Logarithms are too coarse for f64. */
    if (op->fold == TF_FOLD_PRODUCT) return plan->caps->f64 && op->real == TFOLD_F32;
    /* A product that wraps never settles, so the factors of a hot bin would queue. */
    if (op->fold == TF_FOLD_NARROW_PRODUCT) return !(op->flags & TF_WRAP);
    return (op->fold == TF_FOLD_SUM && !op->counted) || op->fold == TF_FOLD_INTEGER_SUM ||
           op->fold == TF_FOLD_EXTREME || op->fold == TF_FOLD_BITS;
}

static int64_t start_ordered(tf_bins_phase_t *phase, const tf_plan_t *plan) {
    const int count_bytes = phase->has_tally ? tf_scatter_rank_bytes(plan->scatter) : 0;
    phase->form = TF_BINS_ORDERED;
    phase->words = (tf_op_acc_bytes(&plan->scatter->op) + count_bytes) / 4;
    phase->launch.group_size = tf_group_size(plan->caps, 32);
    phase->items = (int)tf_min(phase->items, tf_tuning(plan->caps)->chunk_unroll);
    return tf_floor_pow2((plan->caps->local_bytes - 256) / 4 / phase->words);
}

int64_t tf_bins_start(tf_bins_phase_t *phase, const tf_plan_t *plan, tf_bins_use_t use,
                      tf_bins_room_t room) {
    const bool last_wins = room.last_wins;
    *phase = (tf_bins_phase_t){.use = use,
                               .counts = tf_bins_need_counts(plan),
                               .has_tally = last_wins || tf_bins_have_tally(plan),
                               .last_wins = last_wins,
                               .lines_inner = use == TF_BINS_OF_LINES &&
                                              tf_bins_lines_are_inner(plan->scatter),
                               .items = (int)tf_min(room.items, FLOAT_ITEMS / room.group_size)};
    if (!tf_bins_can_be_shared(plan)) return start_ordered(phase, plan);
    choose_words(phase, plan);

    const int64_t fits = tf_max(room.bytes / 4 / phase->words - TF_SPARE_BINS, 1);
    const int registers = tf_op_acc_bytes(&plan->scatter->op) / 4 + phase->counts;
    int64_t most = phase->per_tile || plan->caps->few_builds ? MAX_OWNED / 2 : MAX_OWNED;
    if (phase->per_tile) most = tf_min(most, OWNED_REGISTERS / registers);
    phase->launch.group_size = (int)tf_min(room.group_size, tf_floor_pow2(fits));
    phase->most_owned = (int)tf_min(fits / phase->launch.group_size, most);
    if (phase->most_owned > MAX_BATCH) phase->most_owned -= phase->most_owned % MAX_SHARED_RUN;
    const int capacity = phase->most_owned * phase->launch.group_size;
    if (plan->caps->few_builds) phase->bins = capacity;
    return capacity;
}

static bool interleaves_lines(const tf_bins_phase_t *phase) {
    return phase->use == TF_BINS_OF_LINES && phase->lines_inner && phase->group_lines > 1;
}

/* From each multiple of the result, so many bins are neighbours in a tensor; 0 if all are. */
static int64_t neighbours_in(const tf_operand_t *tensor, const tf_bins_phase_t *phase,
                             const tf_scatter_t *problem) {
    typedef struct {
        const tf_address_t *address;
        int64_t extent;
    } axis_t;
    const axis_t slice = {&tensor->slice, problem->width},
                 batch = {&tensor->batch, problem->batches},
                 along = {&tensor->along, problem->targets};
    const axis_t outer[] = {along, slice, batch}, inner[] = {slice, batch, along},
                 keys[] = {slice, along, batch};
    const bool lines = phase->use == TF_BINS_OF_LINES;
    const bool interleaved = interleaves_lines(phase);
    const axis_t *axes = interleaved || (!lines && problem->batch_inner) ? inner
                         : lines                                         ? outer
                                                                         : keys;
    int64_t run = 1;
    for (const axis_t *axis = axes; axis < axes + (interleaved ? 2 : 3); axis++) {
        if (axis->extent == 1) continue;
        if (tf_address_stride(axis->address) != run) return run;
        const int64_t piece = tf_address_run(axis->address), lengths = piece | axis->extent;
        if (piece < axis->extent) return run * tf_pow2_factor(lengths);
        run *= axis->extent;
    }
    return 0;
}

static int64_t longest_run(const tf_bins_phase_t *phase, const tf_plan_t *plan, int64_t bins) {
    const tfold_memory_desc_t *const *md = plan->desc->md;
    if (!phase->settles || plan->caps->few_builds || md[TFOLD_ARG_DST_COUNT] ||
        md[TFOLD_ARG_DST_WINNER])
        return 1;
    /* The run divides each of these. */
    int64_t lengths = MAX_BATCH | TF_PACKET_BYTES / tf_scatter_element_bytes(plan);
    if (interleaves_lines(phase)) lengths |= phase->group_lines;
    for (int i = 0; i < 2; i++) {
        const int arg = i ? TFOLD_ARG_SRC : TFOLD_ARG_DST;
        const int64_t neighbours =
            md[arg] ? neighbours_in(&plan->scatter->operand[arg], phase, plan->scatter) : 0;
        if (neighbours) lengths |= neighbours | bins;
    }
    return tf_pow2_factor(lengths);
}

void tf_bins_resize(tf_bins_phase_t *phase, const tf_plan_t *plan, int64_t bins) {
    const int64_t group_size = phase->launch.group_size;
    const int64_t owned = tf_ceil_div(bins, group_size);
    int64_t run = tf_min(longest_run(phase, plan, bins), tf_ceil_pow2(owned));
    if (phase->form == TF_BINS_ORDERED) phase->bins = (int)tf_ceil_pow2(bins);
    if (phase->form == TF_BINS_SHARED) {
        run = tf_min(run, MAX_SHARED_RUN);
        while (run > 1 && tf_round_up(owned, run) > phase->most_owned) run /= 2;
        phase->bins = (int)tf_max(phase->bins, tf_round_up(owned, run) * group_size);
    }
    phase->run = (int)run;
    phase->batch = plan->caps->few_builds ? MAX_BATCH : (int)tf_min(tf_ceil_pow2(owned), MAX_BATCH);
}

tfold_status_t tf_bins_start_outputs(tf_plan_t *plan, tf_bins_phase_t *phase) {
    return tf_scatter_start(plan, phase->run > 1 || !tf_scatter_misses_most(plan->scatter),
                            &phase->started);
}
