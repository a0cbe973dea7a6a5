/* partitioned: many narrow updates into a large destination. Each chunk of entries is first ordered
 * by ranges of keys; one task then folds a range's records into bins that fit the cache. */
#include <inttypes.h>

#include "common/numbers.h"
#include "plan/cpu/scatter.h"
#include "plan/cpu/tuning.h"

#define PAYLOAD_BITS 32

static int bucket_bits(const tf_plan_t *plan, const tf_cpu_fold_t *fold) {
    const tf_scatter_t *problem = plan->scatter;
    const int64_t keys = TF_CPU_BUCKET_BYTES / tf_cpu_bin_bytes(plan, fold);
    return tf_ceil_log2(tf_max(tf_floor_pow2(keys), problem->keys / TF_CPU_MAX_BUCKETS + 1));
}

static bool accepts(const tf_plan_t *plan, tf_reason_t *why) {
    const tf_scatter_t *problem = plan->scatter;
    if (!tf_cpu_folds_by_index(plan, why)) return false;
    if (problem->width > TF_CPU_SCATTER_TILE || problem->length >> PAYLOAD_BITS)
        return tf_refuse(why, "%" PRId64 " slices of %" PRId64 " elements are too many or too wide",
                         problem->length, problem->width);
    const int64_t most = (int64_t)TF_CPU_MAX_BUCKETS * TF_CPU_BINS_BYTES / 8;
    return problem->keys * problem->width <= most ||
           tf_refuse(why, "the destination exceeds %" PRId64 " elements", most);
}

static bool suits(const tf_plan_t *plan, tf_reason_t *why) {
    if (plan->scatter->width > TF_CPU_MAX_PARTITIONED_WIDTH)
        return tf_refuse(why, "slices of %" PRId64 " elements are worth a full sort",
                         plan->scatter->width);
    return tf_cpu_suits_bins(plan, why);
}

static void print(const tf_phase_t *base, tf_text_t *text) {
    const tf_cpu_buckets_phase_t *phase = (const tf_cpu_buckets_phase_t *)base;
    tf_text_printf(text, "fold %s: each bucket into %" PRId64 " bytes of bins",
                   tf_fold_name(phase->base.fold.op.fold), phase->bins.slots.bytes);
}

static tfold_status_t build(tf_plan_t *plan) {
    const tf_scatter_t *problem = plan->scatter;
    tf_cpu_fold_t fold;
    tf_cpu_fold_for_scatter(&fold, plan, true);
    const int64_t element_bits = 8 * tf_md_element_bytes(plan->desc->md[TFOLD_ARG_UPDATES]);
    tf_cpu_partition_t partition = {.payload_bits = PAYLOAD_BITS,
                                    .bucket_bits = bucket_bits(plan, &fold),
                                    .carries_values = problem->width == 1 &&
                                                      element_bits <= PAYLOAD_BITS &&
                                                      fold.op.fold != TF_FOLD_ARG};
    TF_TRY(tf_cpu_plan_uncovered(plan));
    TF_TRY(tf_cpu_plan_partition(plan, &partition));
    tf_cpu_buckets_phase_t *phase = tf_plan_add(plan, TF_CPU_FOLD_BUCKETS, sizeof *phase, print);
    if (!phase) return TFOLD_OUT_OF_MEMORY;
    phase->base.fold = fold;
    phase->partition = partition;
    const int64_t keys = tf_min((int64_t)1 << partition.bucket_bits, problem->keys + 1);
    const int64_t long_chunk = tf_cpu_long_chunk(plan, &fold);
    phase->base.fold.keeps_order = long_chunk;
    phase->set_chunks = long_chunk ? long_chunk / TF_CPU_PARTITION_CHUNK : partition.chunks;
    phase->sets = tf_ceil_div(partition.chunks, phase->set_chunks);
    phase->bins = tf_cpu_reserve_bins(
        plan, &fold, phase->sets * tf_min(partition.buckets, TF_CPU_WORKER_SLOTS), keys);
    return TFOLD_SUCCESS;
}

const tf_strategy_t tf_cpu_partitioned = {"partitioned", accepts, suits, build};
