#include "cpu/view.h"

#define LISTED_PIECES 256

/* How many indices from `first` on are evenly spaced, and their stride. */
static int64_t even_run(const tf_address_t *address, int64_t first, int64_t *stride) {
    if (tf_address_is_linear(address)) {
        *stride = tf_linear_stride(address);
        return INT64_MAX;
    }
    const int64_t run = tf_address_run(address);
    *stride = tf_address_stride(address);
    return run - first % run;
}

void tf_address_list(const tf_address_t *address, int64_t first, int64_t count, int64_t *offsets) {
    int64_t stride, run = even_run(address, first, &stride);
    const int64_t whole_run = run < count ? tf_address_run(address) : 0;
    for (int64_t done = 0; done < count; run = whole_run) {
        int64_t offset = tf_address_at(address, first + done);
        const int64_t end = done + tf_min(run, count - done);
        for (; done + 4 <= end; done += 4, offset += 4 * stride)
            for (int i = 0; i < 4; i++) offsets[done + i] = offset + i * stride;
        for (; done < end; offset += stride) offsets[done++] = offset;
    }
}

static int64_t offset_at(const tf_range_t *range, int64_t i) {
    if (range->list) return range->list[range->first + i];
    const tf_address_t *address = range->address;
    return tf_address_is_linear(address)
               ? address->base + (range->first + i) * tf_linear_stride(address)
               : tf_address_at(address, range->first + i);
}

/* How many steps from step i on are `length` elements each. */
static int64_t joined_steps(const tf_range_t *range, int64_t i, int64_t length) {
    int64_t stride;
    if (range->list || range->count == 1) return 1;
    const int64_t run = even_run(range->address, range->first + i, &stride);
    return stride == length ? tf_min(run, range->count - i) : 1;
}

/* The inner ranges make dense pieces of `length` elements; the others, from `next` on, place them.
 */
typedef struct {
    char *data;
    int64_t length;
    int next;
} pieces_t;

static pieces_t find_pieces(const tf_view_t *view) {
    pieces_t pieces = {view->data, 1, 0};
    for (; pieces.next < view->count; pieces.next++) {
        const tf_range_t *range = &view->range[pieces.next];
        if (joined_steps(range, 0, pieces.length) < range->count) break;
        pieces.data += offset_at(range, 0) * view->element_bytes;
        pieces.length *= range->count;
    }
    return pieces;
}

char *tf_view_dense(const tf_view_t *view) {
    const pieces_t pieces = find_pieces(view);
    return pieces.next == view->count ? pieces.data : NULL;
}

tf_stretches_t tf_view_stretches(const tf_view_t *view) {
    const pieces_t pieces = find_pieces(view);
    const int64_t bytes = pieces.length * view->element_bytes;
    tf_stretches_t stretches = {(uintptr_t)pieces.data, bytes, bytes, 1};
    for (const tf_range_t *range = view->range + pieces.next; range < view->range + view->count;
         range++) {
        stretches.start += (uintptr_t)(offset_at(range, 0) * view->element_bytes);
        if (range->count == 1) continue;
        if (stretches.count > 1 || range->list || !tf_address_is_linear(range->address) ||
            2 * bytes < TF_CPU_VECTOR_BYTES)
            return (tf_stretches_t){0};
        stretches.pitch = tf_linear_stride(range->address) * view->element_bytes;
        stretches.count = range->count;
    }
    return stretches;
}

typedef struct {
    const tf_isa_t *isa;
    const tf_view_t *view;
    pieces_t pieces;
    char *tile;
    bool writes;
} transfer_t;

static void move_pieces(transfer_t *t, tf_pieces_t memory, int64_t count, int64_t length) {
    const tf_pieces_t tile = {t->tile, NULL};
    const int64_t bytes = t->view->element_bytes;
    if (t->writes && t->view->streams && length * bytes >= TF_CPU_STREAMED_PIECE_BYTES)
        for (int64_t i = 0; i < count; i++)
            t->isa->stream(memory.data + memory.offset[i] * bytes, t->tile + i * length * bytes,
                           length * bytes);
    else
        t->isa->copy_pieces(t->writes ? memory : tile, t->writes ? tile : memory, count, length,
                            bytes);
    t->tile += count * length * bytes;
}

/* The address of each run's start. Gives false unless all later steps come between runs. */
static bool address_of_runs(tf_address_t *runs, const tf_address_t *address, int64_t run) {
    runs->base = address->base;
    runs->count = 1;
    runs->step[0] = (tf_step_t){1, run * tf_address_stride(address), TF_STEP_OFFSET};
    for (const tf_step_t *step = address->step + 1; step < address->step + address->count; step++) {
        if (step->role != TF_STEP_OFFSET || step->divisor % run) return false;
        if (step->divisor == run)
            runs->step[0].factor += step->factor;
        else
            runs->step[runs->count++] =
                (tf_step_t){step->divisor / run, step->factor, TF_STEP_OFFSET};
    }
    return true;
}

static void move_listed(transfer_t *t, char *data, const tf_address_t *address, int64_t first,
                        int64_t count, int64_t length) {
    int64_t offsets[LISTED_PIECES];
    for (int64_t done = 0; done < count; done += LISTED_PIECES) {
        const int64_t listed = tf_min(LISTED_PIECES, count - done);
        tf_address_list(address, first + done, listed, offsets);
        move_pieces(t, (tf_pieces_t){data, offsets}, listed, length);
    }
}

static void move_range(transfer_t *t, char *data, const tf_range_t *range) {
    const int64_t length = t->pieces.length;
    if (range->list) {
        move_pieces(t, (tf_pieces_t){data, range->list + range->first}, range->count, length);
        return;
    }
    const tf_address_t *address = range->address;
    const int64_t run = tf_address_run(address);
    tf_address_t runs;
    if (run == INT64_MAX || tf_address_stride(address) != length ||
        !address_of_runs(&runs, address, run)) {
        move_listed(t, data, address, range->first, range->count, length);
        return;
    }
    /* Each run is one piece, as are the parts of runs at either end. */
    const int64_t head = tf_min(range->count, (run - range->first % run) % run);
    const int64_t whole = (range->count - head) / run, tail = range->count - head - whole * run;
    move_listed(t, data, address, range->first, head > 0, head * length);
    move_listed(t, data, &runs, (range->first + head) / run, whole, run * length);
    move_listed(t, data, address, range->first + range->count - tail, tail > 0, tail * length);
}

static void move_ranges(transfer_t *t, char *data, int outermost) {
    const int64_t zero = 0;
    if (outermost < t->pieces.next) {
        move_pieces(t, (tf_pieces_t){data, &zero}, 1, t->pieces.length);
        return;
    }
    const tf_range_t *range = &t->view->range[outermost];
    if (outermost == t->pieces.next)
        move_range(t, data, range);
    else
        for (int64_t i = 0; i < range->count; i++)
            move_ranges(t, data + offset_at(range, i) * t->view->element_bytes, outermost - 1);
}

const void *tf_view_read(const tf_isa_t *isa, const tf_view_t *view, void *tile) {
    transfer_t transfer = {isa, view, find_pieces(view), tile, false};
    if (transfer.pieces.next == view->count) return transfer.pieces.data;
    move_ranges(&transfer, transfer.pieces.data, view->count - 1);
    return tile;
}

void tf_view_write(const tf_isa_t *isa, const tf_view_t *view, const void *tile) {
    transfer_t transfer = {isa, view, find_pieces(view), (char *)tile, true};
    move_ranges(&transfer, transfer.pieces.data, view->count - 1);
}

static int64_t view_size(const tf_view_t *view) {
    int64_t size = 1;
    for (int i = 0; i < view->count; i++) size *= view->range[i].count;
    return size;
}

const void *tf_view_read_as(const tf_isa_t *isa, const tf_view_t *view, tfold_data_type_t stored,
                            tfold_data_type_t wanted, void *tile, void *spare) {
    if (stored == wanted) return tf_view_read(isa, view, tile);
    isa->convert(tile, wanted, tf_view_read(isa, view, spare), stored, view_size(view), true);
    return tile;
}

/* Gives false if the views are neither dense nor small. */
__attribute__((noinline)) static bool assign_at_once(const tf_isa_t *isa, const tf_view_t *to,
                                                     const tf_view_t *from, uint64_t bits) {
    TF_ALIGNED char tile[TF_CPU_PACK_TILE_BYTES / 2];
    const int64_t size = view_size(to), bytes = size * to->element_bytes;
    char *const dense = to->streams && !from ? NULL : tf_view_dense(to);
    const void *source = from ? tf_view_dense(from) : tile;
    if (!dense && !(from && source) && bytes > (int64_t)sizeof tile) return false;
    char *const place = dense ? dense : tile;
    if (from)
        source = tf_view_read(isa, from, place);
    else
        isa->fill(place, bits, size, to->element_bytes);
    if (!dense || (from && source != dense)) tf_view_write(isa, to, source);
    return true;
}

void tf_view_assign(const tf_isa_t *isa, const tf_view_t *to, const tf_view_t *from,
                    uint64_t bits) {
    if (assign_at_once(isa, to, from, bits)) return;
    int outermost = to->count - 1;
    while (to->range[outermost].count == 1) outermost--;
    tf_view_t halves[] = {*to, from ? *from : *to};
    const int64_t count = to->range[outermost].count;
    for (int upper = 0; upper < 2; upper++) {
        for (int i = 0; i < TF_COUNT_OF(halves); i++) {
            halves[i].range[outermost].first += upper * (count / 2);
            halves[i].range[outermost].count = (count + upper) / 2;
        }
        tf_view_assign(isa, &halves[0], from ? &halves[1] : NULL, bits);
    }
}
