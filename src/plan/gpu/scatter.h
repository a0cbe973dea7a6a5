/* Scatters on the OpenCL engine: their phases, and the steps that strategies share. */
#ifndef TF_PLAN_GPU_SCATTER_H
#define TF_PLAN_GPU_SCATTER_H

#include "plan/gpu/launch.h"

/* The valid entries in a stable order of their keys. */
typedef struct {
    /* The payload is the update's bits, not the entry. */
    bool carries_values;
    /* Keys that get a range; 0 for none. */
    int64_t range_count;
    tf_region_t count, pairs, ranges;
} tf_sorted_t;

typedef enum { TF_SORT_COUNT, TF_SORT_SCAN, TF_SORT_MOVE, TF_SORT_RANGES } tf_sort_step_t;

/* sort_*.cl. */
typedef struct {
    tf_launch_t launch;
    tf_sort_step_t step;
    tf_sorted_t sorted;
    bool first_pass, only_pass, scanned;
    int shift, bits, digits, items;
    /* The groups of the count, and the tiles that each takes. */
    int64_t tiles, spans, span_tiles;
    tf_region_t table, tile_table, from, to;
} tf_sort_phase_t;

#define TF_SCAN_COLUMNS 8
#define TF_SCAN_SHARE 32

/* slices.cl: a slice as `count` vectors. */
typedef struct {
    int vector;
    bool spread;
    int64_t count;
} tf_lanes_t;

typedef enum {
    TF_GATHER_CHUNKS,
    TF_GATHER_LEVEL,
    TF_GATHER_KEYS,
    TF_GATHER_HEADS
} tf_gather_step_t;

/* gather.cl. */
typedef struct {
    tf_launch_t launch;
    tf_gather_step_t step;
    tf_sorted_t sorted;
    bool started, aligned, units_inner;
    tf_lanes_t lanes;
    int unroll;
    /* Levels in all, and the one that this phase writes. */
    int levels, level;
    int64_t units;
    /* The leading groups, which take the crowded keys. */
    int64_t crowded_groups;
    tf_region_t partials, partials_out;
} tf_gather_phase_t;

#define TF_GATHER_CHUNK_BITS 6
#define TF_GATHER_CROWDED_BITS 9

/* Accumulators in the scratchpad, with counts where `has_tally`. */
typedef struct {
    bool has_tally;
    tf_region_t accs, tallies;
} tf_cells_t;

typedef enum { TF_BINS_OF_LINES, TF_BINS_OF_BUCKETS } tf_bins_use_t;

/* Who may write a bin: the group, by atomics on its words; one warp; or one work-item. */
typedef enum { TF_BINS_SHARED, TF_BINS_ORDERED, TF_BINS_PRIVATE } tf_bins_form_t;

/* bins*.cl. */
typedef struct {
    tf_launch_t launch;
    tf_bins_use_t use;
    tf_bins_form_t form;
    bool started, settles, counts, has_tally, last_wins, per_tile;
    int words, bins, run, batch, items;
    /* The most shared bins that a work-item can look after. */
    int most_owned;
    tf_cells_t cells;
    /* Only for lines. */
    bool lines_inner;
    int team;
    int64_t chunk, group_lines, line_blocks, range, ranges;
} tf_bins_phase_t;

typedef enum {
    TF_PARTITION_SPLIT,
    TF_PARTITION_COLUMNS,
    TF_PARTITION_JOBS,
    TF_PARTITION_BINS,
    TF_PARTITION_MERGE
} tf_partition_step_t;

/* partition_*.cl. */
typedef struct {
    tf_bins_phase_t bins;
    tf_partition_step_t step;
    bool joins;
    int groups_per_unit, width, tile, payload_bytes, pair_room, span, runs;
    int64_t items, tiles, buckets, bucket_cells, pairs, column_length;
    /* The items of a chunk and of a bucket that needs them, and the most chunks that can come. */
    int64_t chunk, crowded, chunks;
    tf_region_t records, starts, columns, column_sums, jobs;
} tf_partition_phase_t;

#define TF_SPARE_BINS 32
#define TF_JOB_HELPERS 32
#define TF_MERGE_SHARES 4
#define TF_MERGE_TEAM 32

/* scatter_atomics.cl. */
typedef struct {
    tf_launch_t launch;
    int items;
    tf_cells_t cells;
} tf_atomics_phase_t;

typedef enum { TF_WRITE_CLEAR, TF_WRITE_CLAIM, TF_WRITE_WRITE, TF_WRITE_WALK } tf_write_step_t;

/* last_write.cl. */
typedef struct {
    tf_launch_t launch;
    tf_write_step_t step;
    tf_lanes_t lanes;
    tf_region_t last;
} tf_last_write_phase_t;

/* settle_cells.cl. */
typedef struct {
    tf_launch_t launch;
    bool started;
    int64_t chunks;
    tf_team_t team;
    tf_cells_t cells;
} tf_settle_phase_t;

extern const tf_strategy_t tf_gpu_private_bins, tf_gpu_local_bins, tf_gpu_partition,
    tf_gpu_last_write, tf_gpu_atomics, tf_gpu_sort_gather;

int tf_scatter_element_bytes(const tf_plan_t *plan);
/* Of a stored entry, key or count. */
int tf_scatter_rank_bytes(const tf_scatter_t *problem);
tf_lanes_t tf_scatter_lanes(const tf_plan_t *plan);
/* Whether a sorted entry can hold its update in place of its number. */
bool tf_scatter_can_carry_values(const tf_plan_t *plan);
/* Whether a slice's elements lie closer together than neighbouring updates. */
bool tf_scatter_slices_are_inner(const tf_scatter_t *problem);
/* Whether most keys get no update, so that a plain copy serves them better. */
bool tf_scatter_misses_most(const tf_scatter_t *problem);
/* Whether so few keys are named that single writes to them can pay. */
bool tf_scatter_is_sparse(const tf_scatter_t *problem);
/* Whether enough are named for a bin for each key to pay. */
bool tf_scatter_repays_bins(const tf_plan_t *plan, tf_reason_t *why);
/* Whether an output depends on the number of a key's updates. */
bool tf_scatter_results_use_counts(const tf_plan_t *plan);
/* Whether the number of updates, or that there was one, cannot be told from the accumulator. */
bool tf_scatter_needs_counts(const tf_plan_t *plan);
/* What every strategy but sort_gather asks: the indices themselves, and a key. */
bool tf_scatter_reads_indices(const tf_plan_t *plan, tf_reason_t *why);

/* Starts the outputs where the last step will not reach all of them, and says whether it did. */
tfold_status_t tf_scatter_start(tf_plan_t *plan, bool visits_every_key, bool *started);
/* Adds the passes that fill `sorted`, whose range count and regions are set. */
tfold_status_t tf_scatter_sort(tf_plan_t *plan, const tf_sorted_t *sorted);
/* Sets the regions of `sorted`, in the scratchpad. */
void tf_sorted_reserve(tf_plan_t *plan, tf_sorted_t *sorted);
tf_cells_t tf_cells_reserve(tf_plan_t *plan, int64_t count, bool has_tally);
/* The most partial results of one cell that tf_scatter_settle() merges within the accuracy rule. */
int64_t tf_settle_max_chunks(const tf_plan_t *plan);
tfold_status_t tf_scatter_settle(tf_plan_t *plan, const tf_cells_t *cells, int64_t chunks,
                                 bool started);
/* Adds the report of a bad index, where the indices were checked. */
tfold_status_t tf_scatter_report(tf_plan_t *plan);

/* What a group with bins may use. */
typedef struct {
    int group_size, items;
    int64_t bytes;
    /* For `update`: a word for the winner beside its order. */
    bool last_wins;
} tf_bins_room_t;

/* For `groups` on each compute unit, which share the work-items of the usual number. */
tf_bins_room_t tf_bins_room(const tf_plan_t *plan, int groups, bool last_wins);
/* Whether the fold has a form in atomics that no order changes, as TF_BINS_SHARED needs. */
bool tf_bins_can_be_shared(const tf_plan_t *plan);
/* Sets all but the number of bins and the launch's groups, and gives the most bins that a group can
 * hold. */
int64_t tf_bins_start(tf_bins_phase_t *phase, const tf_plan_t *plan, tf_bins_use_t use,
                      tf_bins_room_t room);
/* Makes room for `bins` bins, and sets the run of a phase that settles them. */
void tf_bins_resize(tf_bins_phase_t *phase, const tf_plan_t *plan, int64_t bins);
/* Starts the outputs, unless the phase writes them all at the speed of a copy. */
tfold_status_t tf_bins_start_outputs(tf_plan_t *plan, tf_bins_phase_t *phase);
/* For strategies with a bin for each target of a line: whether neighbouring lines are neighbours in
 * memory, whether such bins pay, and the launches for a phase whose lines and chunk are set. */
bool tf_bins_lines_are_inner(const tf_scatter_t *problem);
bool tf_bins_suit_lines(const tf_plan_t *plan, tf_reason_t *why);
tfold_status_t tf_bins_add_lines(tf_plan_t *plan, tf_bins_phase_t *phase);

/* Whether bins note that they were reached, and whether they must know how often. */
bool tf_bins_have_tally(const tf_plan_t *plan);
bool tf_bins_need_counts(const tf_plan_t *plan);
/* Whether the accuracy rule limits how often a bin may be added to in turn. */
bool tf_bins_need_short_chains(const tf_plan_t *plan);
/* Tiles in one group. Each adds to a float accumulator once, so this bounds its error. */
#define TF_BINS_MAX_TILES 64
/* Items in one group, as bin_product.cl needs. */
#define TF_BINS_MAX_ITEMS (1 << 18)

#endif
