/* oneDNN's format tags: the axes from the outermost, capitals for blocked ones, then the inner
 * blocks, as in "aBcd16b". An `x` stands for the axes that are not named. */
#include <string.h>

#include "common/memory_desc.h"

#define MAX_BLOCK 65536

/* Tags that name axes by meaning, such as "nChw16c", use one of these alphabets. */
static const char *const alphabets[] = {"nc",   "ncw",   "nchw", "ncdhw", "oi",     "oiw",
                                        "oihw", "oidhw", "goiw", "goihw", "goidhw", "tn",
                                        "tnc",  "ldnc",  "ldio", "ldgo",  "ldigo"};
static const char plain_alphabet[] = "abcdefghijkl";

static bool is_capital(char c) { return c >= 'A' && c <= 'Z'; }
static bool is_digit(char c) { return c >= '0' && c <= '9'; }

static int axis_of(const char *alphabet, char letter) {
    const char *found = strchr(alphabet, is_capital(letter) ? letter - 'A' + 'a' : letter);
    return found && letter ? (int)(found - alphabet) : -1;
}

static const char *alphabet_of(const char *tag, size_t letters) {
    for (int i = 0; i < TF_COUNT_OF(alphabets); i++) {
        bool fits = strlen(alphabets[i]) == letters;
        for (size_t at = 0; fits && at < letters; at++) fits = axis_of(alphabets[i], tag[at]) >= 0;
        if (fits) return alphabets[i];
    }
    return plain_alphabet;
}

typedef struct {
    const char *tag, *alphabet;
    size_t letters;
    bool has_x;
    /* Bit sets of axes. */
    unsigned named, capitals;
} reading_t;

static tfold_status_t read_order(reading_t *r, int ndims, int *order) {
    for (size_t at = 0; at < r->letters; at++) {
        const int axis = axis_of(r->alphabet, r->tag[at]);
        if (r->tag[at] == 'x' && !r->has_x) {
            r->has_x = true;
            continue;
        }
        if (axis < 0 || r->named >> axis & 1U)
            return tf_invalid("tag \"%.64s\" has an unknown or repeated letter '%c'", r->tag,
                              r->tag[at]);
        r->named |= 1U << axis;
        r->capitals |= (unsigned)is_capital(r->tag[at]) << axis;
    }
    if (!r->has_x && r->named != (1U << ndims) - 1)
        return tf_invalid("tag \"%.64s\" does not name the %d axes of its tensor", r->tag, ndims);
    int count = 0;
    for (size_t at = 0; at < r->letters; at++)
        for (int axis = 0; axis < ndims; axis++)
            if (r->tag[at] == 'x' ? !(r->named >> axis & 1U)
                                  : axis == axis_of(r->alphabet, r->tag[at]))
                order[count++] = axis;
    return TFOLD_SUCCESS;
}

static tfold_status_t read_blocks(const reading_t *r, tfold_layout_t *layout) {
    unsigned blocked = 0;
    int64_t tile = 1;
    for (const char *at = r->tag + r->letters; *at; at++) {
        int64_t block = 0;
        for (; is_digit(*at) && block <= MAX_BLOCK; at++) block = 10 * block + (*at - '0');
        tile *= block;
        if (tile < 1 || tile > MAX_BLOCK)
            return tf_invalid("the blocks of tag \"%.64s\" must hold 1 to %d elements", r->tag,
                              MAX_BLOCK);
        const int axis = is_capital(*at) ? -1 : axis_of(r->alphabet, *at);
        if (axis < 0 || !(r->capitals >> axis & 1U))
            return tf_invalid("a block of tag \"%.64s\" names no capital axis", r->tag);
        blocked |= 1U << axis;
        if (axis >= layout->ndims) continue;
        if (layout->inner_block_count == TFOLD_MAX_INNER_BLOCKS)
            return tf_invalid("tag \"%.64s\" has more than %d blocks", r->tag,
                              TFOLD_MAX_INNER_BLOCKS);
        layout->inner_blocks[layout->inner_block_count] = block;
        layout->inner_block_axes[layout->inner_block_count++] = axis;
    }
    if (blocked != r->capitals)
        return tf_invalid("a capital axis of tag \"%.64s\" has no block", r->tag);
    return TFOLD_SUCCESS;
}

tfold_status_t tf_md_set_tag(tfold_memory_desc_t *md, const char *tag) {
    if (strcmp(tag, "any") == 0) {
        md->layout.is_any = 1;
        return TFOLD_SUCCESS;
    }
    reading_t reading = {.tag = tag, .letters = strcspn(tag, "0123456789")};
    reading.alphabet = alphabet_of(tag, reading.letters);
    int order[TFOLD_MAX_NDIMS];
    TF_TRY(read_order(&reading, md->layout.ndims, order));
    TF_TRY(read_blocks(&reading, &md->layout));
    return tf_md_pack(md, order);
}
