/* scatter_atomics: merges each update into ACCS[cell] in global memory, and with HAS_TALLY counts
 * it in TALLIES[cell].
 *
 * Work  A work-item takes ITEMS updates, GROUP_SIZE apart, and merges runs with one cell first.
 */
#include "gpu/kernels/atomic_merge.cl"
#include "gpu/kernels/indices.cl"
#include "gpu/kernels/updates.cl"

KERNEL(scatter_atomics) {
    OPEN_CALL;
    const options_t options = op_options(call), *const o = &options;
    const index_t first = group_id() * (ITEMS * GROUP_SIZE) + local_id(), items = ENTRIES * SLICE;
    tuple_t tuple[ITEMS];
    ulong bits[ITEMS];
    TF_UNROLL for (int i = 0; i < ITEMS; i++) {
        const index_t item = min(first + i * GROUP_SIZE, items - 1), entry = BY_SLICE(item);
        tuple[i] = load_tuple(call, spot_of_entry(call, entry));
        bits[i] = load_update(call, spot_of_entry(call, entry), item - entry * SLICE);
    }
    acc_t acc = op_identity(o);
    index_t run_cell = 0;
    uint count = 0;
    TF_UNROLL for (int i = 0; i <= ITEMS; i++) {
        const index_t item = first + i * GROUP_SIZE, entry = BY_SLICE(item);
        const rank_t key = i < ITEMS && item < items
                               ? key_of_tuple(call, &tuple[i % ITEMS], spot_of_entry(call, entry))
                               : NOWHERE;
        const index_t cell = (key - entry) * SLICE + item;
        if (count > 0 && (key == NOWHERE || cell != run_cell)) {
            atomic_merge((__global acc_t *)ACCS + run_cell, acc);
            if (HAS_TALLY) atomic_add((__global uint *)TALLIES + run_cell, count);
            acc = op_identity(o);
            count = 0;
        }
        if (key == NOWHERE) continue;
        acc = op_merge(acc, acc_of_update(bits[i % ITEMS], 0, o), o);
        run_cell = cell;
        count++;
    }
}
