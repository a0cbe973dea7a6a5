#include "plan/gpu/tuning.h"

#include "common/numbers.h"

/* From the suites and sweeps on an H100: doc/performance.md has the times that these give. */
static const tf_tuning_t nvidia = {
    .group_size = 256,
    .long_row_group_size = 512,
    /* An argmax of 128,256 takes 4.9 us with these, and 6.2 with groups of 512. */
    .brief_group_size = 64,
    .bins_group_size = 512,
    /* Groups of 64 start too slowly where most keys are empty, and those of 256 wait for their
     * longest key. */
    .gather_group_size = 128,
    /* Finer splits gained nothing. */
    .items_per_unit = 1024,
    .column_items_per_unit = 768,
    /* Of the 65,536 of a compute unit. Limits on the sort and the gather only made them spill. */
    .bins_registers = 64,
    .row_registers = 64,
    .column_registers = 80,

    .row_unroll = 4,
    .column_unroll = 8,
    .row_batches = 2,
    .column_width = 32,
    .column_bytes = 192,
    .busy_lanes = 4,
    .store_ratio = 8,
    .short_run_bytes = 256,
    .slab_loads = 4,
    .last_group_share = 8,
    /* A launch takes about 4 us, in which memory delivers over ten times this. */
    .small_bytes = 1 << 20,
    /* Under half of the 50 MB of L2. */
    .cache_bytes = 20 << 20,
    /* General addresses cost about 1%, which only a large reduction notices. */
    .specialised_bytes = 64 << 20,

    .sort_items = 16,
    .bins_items = 8,
    .partition_items = 16,
    /* That leaves 60 KiB of first-level cache, in which loads land. With 28, short runs of records
     * take 1.3x as long. */
    .bins_unit_bytes = 196 << 10,
    /* Between 2 and 5, either choice is up to a tenth faster. */
    .least_run = 3,
    /* Three readings of s32 take half as long as a partition, and two of f32 as long. */
    .bin_ranges = 3,
    /* With as many updates as targets, holding is 2.3x as fast. */
    .held_updates = 4,
    .chunk_waves = 3,
    .sort_groups_per_unit = 6,
    .bins_groups_per_unit = 2,
    .private_group_size = 128,
    .private_updates = 8,
    /* Against shared bins, products into 256 targets take twice the time, and sums into two
     * targets half the time. */
    .private_targets = 32,
    .private_items = 4,
    .gather_unroll = 4,
    .chunk_unroll = 8,
    .lane_bytes = 64,
    /* One sector of memory. */
    .wide_slice_bytes = 32,
    /* With 8, bins take 1.3x to 2x as long as a partition. */
    .least_line_bytes = 16,
    .few_updates = 1 << 18,
    .walkers_per_unit = 128,
    .nearby_entries = 16,
    /* Slices of 6 or 7 take 0.6x to 0.8x as long as sorted, and those of 8 about as long. */
    .partition_width = 7,
    /* Claims and the sort both still lose at this density. */
    .keys_per_entry = 24,
};

/* The same shapes, with shorter unrolled loops, which other compilers build much faster. */
static const tf_tuning_t unknown = {
    .group_size = 256,
    .bins_group_size = 256,
    .items_per_unit = 1024,
    .row_unroll = 4,
    .column_unroll = 4,
    .row_batches = 2,
    .column_width = 32,
    .column_bytes = 128,
    .busy_lanes = 4,
    .store_ratio = 8,
    .lane_bytes = 64,
    .short_run_bytes = 256,
    .slab_loads = 4,
    .column_items_per_unit = 1024,
    .long_row_group_size = 256,
    .small_bytes = 1 << 16,
    .gather_group_size = 128,
    .sort_items = 4,
    .bins_items = 8,
    .partition_items = 8,
    .bin_ranges = 2,
    .held_updates = 4,
    .chunk_waves = 3,
    .sort_groups_per_unit = 6,
    .bins_groups_per_unit = 4,
    .private_group_size = 128,
    .private_updates = 8,
    .private_targets = 32,
    .private_items = 4,
    .gather_unroll = 4,
    .wide_slice_bytes = 32,
    .least_line_bytes = 8,
    .few_updates = 1 << 16,
    .specialised_bytes = 64 << 20,
    .walkers_per_unit = 128,
    .nearby_entries = 16,
    .partition_width = 3,
    .keys_per_entry = 24,
    .chunk_unroll = 4,
};

const tf_tuning_t *tf_tuning(const tf_caps_t *caps) { return caps->ptx ? &nvidia : &unknown; }

int tf_group_size(const tf_caps_t *caps, int wanted) {
    return (int)tf_floor_pow2(tf_min(wanted, caps->max_group_size));
}
