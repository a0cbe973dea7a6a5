/* The numbers that shape launches, for each family of devices. */
#ifndef TF_PLAN_GPU_TUNING_H
#define TF_PLAN_GPU_TUNING_H

#include "common/caps.h"

typedef struct {
    /* Work-items in a group, before the device's limit. */
    int group_size, long_row_group_size, brief_group_size, bins_group_size, gather_group_size;
    /* Work-items that keep one compute unit's memory pipeline full. */
    int items_per_unit, column_items_per_unit;
    /* The registers of a work-item that leave room for those, or 0. */
    int row_registers, column_registers, bins_registers;

    /* Reductions. Vectors that a work-item loads together, and batches of them that it should have
     * before a row gets more work-items. */
    int row_unroll, column_unroll, row_batches;
    /* Vectors side by side in one group, and bytes of accumulators and loads in a work-item. */
    int column_width, column_bytes;
    /* The most lanes of a fold that keeps something for each element of a batch. */
    int busy_lanes;
    /* Stores count as much of the work while the loads are less than this many times as much. */
    int store_ratio;
    /* Runs shorter than this are read flat, and outputs with less than this go through slabs. */
    int short_run_bytes;
    /* Packets that a work-item stages for slabs. */
    int slab_loads;
    /* The most partial results that one work-item of a last group merges. */
    int last_group_share;
    /* Below this, a second launch costs more than it saves. */
    int small_bytes;
    /* Results up to this size stay in the cache while the source streams past. */
    int cache_bytes;
    /* From this size on, a kernel may be one that serves few other sizes. */
    int specialised_bytes;

    /* Scatters. Entries for each work-item in a tile of the sort, the bins and a partition. */
    int sort_items, bins_items, partition_items;
    /* Of large local memory, for all the groups of a compute unit. */
    int bins_unit_bytes;
    /* Groups that may read the same dense updates, each for a range of the targets, unless they
     * take long over each. */
    int bin_ranges;
    /* With fewer records than this in a run, a partition's groups each take a compute unit. */
    int least_run;
    /* Up to this many updates for each target, bins hold the last one in place of its number. */
    int held_updates;
    /* The chunks of a partition, in waves of groups, if all its buckets are cut. */
    int chunk_waves;
    int sort_groups_per_unit, bins_groups_per_unit;
    /* Private bins: work-items in a group, updates that each should have, and that it loads
     * together. */
    int private_group_size, private_updates, private_items;
    /* Up to this many targets a line, they beat shared bins. */
    int private_targets;
    /* Updates that a gather loads together: for a key, and for a chunk. */
    int gather_unroll, chunk_unroll;
    /* Bytes of accumulators in one of its work-items. */
    int lane_bytes;
    /* Slices of this many bytes are gathered whole. */
    int wide_slice_bytes;
    /* Interleaved lines that give a group less than this are better sorted. */
    int least_line_bytes;
    /* Up to this many updates, launches cost more than the work. */
    int few_updates;
    /* `update` in order: work-items that keep a compute unit busy, and indices that share a line.
     */
    int walkers_per_unit, nearby_entries;
    /* A partition moves each element of a slice, and the sort only its number. */
    int partition_width;
    /* With more keys than this for each entry, bins for them all cost too much. */
    int keys_per_entry;
} tf_tuning_t;

const tf_tuning_t *tf_tuning(const tf_caps_t *caps);

/* `wanted`, cut to a power of two that the device holds. */
int tf_group_size(const tf_caps_t *caps, int wanted);

#endif
