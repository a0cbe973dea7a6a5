#include "syntax/words.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SPACES " \t\r\n\v\f"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

struct bd_chunk {
    struct bd_chunk *next;
    char text[];
};

bool bd_blame_word(bd_text_t *error, const bd_word_t *word) {
    if (!word->file) return bd_blame(error, "%.200s", word->text);
    return bd_blame(error, "%s:%d: %.200s", word->file, word->line, word->text);
}

/* Zeroed room for `length` characters, which lives as long as the list. */
static char *keep_text(bd_words_t *words, size_t length, bd_text_t *error) {
    struct bd_chunk *chunk = calloc(1, sizeof *chunk + length + 1);
    if (!chunk) {
        bd_fail(error, "out of memory");
        return NULL;
    }
    chunk->next = words->chunks;
    words->chunks = chunk;
    return chunk->text;
}

static bool ends_line(const char *at) { return *at == '\n' || (*at == '\r' && at[1] != '\n'); }

static const char *skip_spaces(const char *at, int *line) {
    for (; *at && strchr(SPACES, *at); at++) *line += ends_line(at);
    return at;
}

static const char *skip_blanks(const char *at, int *line) {
    for (;;) {
        at = skip_spaces(at, line);
        if (*at == '#')
            at += strcspn(at, "\r\n");
        else if (bd_after(at, BYTE_ORDER_MARK))
            at += strlen(BYTE_ORDER_MARK);
        else
            return at;
    }
}

static bool continues_line(const char *at) {
    return *at == '\\' && strchr("\r\n", at[1 + strspn(at + 1, " \t")]);
}

/* Copies one word and returns what follows it. Spaces and # lose their meaning within quotes. */
static const char *copy_word(const char *at, char *word, int *line) {
    bool quoted = false;
    while (*at && !strchr(quoted ? "\r\n" : SPACES "#", *at)) {
        if (continues_line(at)) {
            at = skip_spaces(at + 1, line);
            if (bd_after(at, "--")) break;
            continue;
        }
        quoted ^= *at == '"';
        *word++ = *at++;
    }
    return at;
}

static bool add(bd_words_t *words, bd_word_t word, int depth, bd_text_t *error);

static bool split(bd_words_t *words, const char *text, const char *file, int depth,
                  bd_text_t *error) {
    char *room = keep_text(words, strlen(text), error);
    if (!room) return false;
    int line = 1;
    while (*(text = skip_blanks(text, &line))) {
        bd_word_t word = {room, file, line};
        text = copy_word(text, room, &line);
        if (!*room) continue;
        room += strlen(room) + 1;
        if (!add(words, word, depth, error)) return false;
    }
    return true;
}

/* Reads more than `allowed` bytes only to show that there are more. The file may be a pipe, so its
 * size is not asked for. Returns the bytes for free(), with room for one more, or NULL. */
static char *read_bytes(FILE *file, size_t allowed, size_t *size) {
    char *bytes = NULL;
    for (size_t room = BUFSIZ;; room *= 2) {
        if (room > allowed) room = allowed + 1;
        char *grown = realloc(bytes, room + 1);
        if (!grown) free(bytes);
        if (!(bytes = grown)) return NULL;
        *size += fread(bytes + *size, 1, room - *size, file);
        if (*size < room || *size > allowed) return bytes;
    }
}

/* Returns the text for free(), or NULL. */
static char *read_text(bd_words_t *words, const char *path, bd_text_t *error) {
    FILE *file = fopen(path, "rb");
    if (!file) {
        bd_fail(error, "cannot open %s: %s", path, strerror(errno));
        return NULL;
    }
    size_t allowed = BD_MAX_BATCH_BYTES - words->bytes_read, size = 0;
    char *text = read_bytes(file, allowed, &size);
    bool usable = false;
    if (!text || ferror(file))
        bd_fail(error, "cannot read %s: %s", path, strerror(errno));
    else if (memchr(text, 0, size))
        bd_fail(error, "%s is binary or UTF-16: save it as UTF-8 text", path);
    else if (!(usable = size <= allowed))
        bd_fail(error, "the batch files exceed the limit of %d bytes", BD_MAX_BATCH_BYTES);
    fclose(file);
    if (!usable) {
        free(text);
        return NULL;
    }
    words->bytes_read += size;
    text[size] = '\0';
    return text;
}

static bool include(bd_words_t *words, const bd_word_t *word, const char *name, int depth,
                    bd_text_t *error) {
    if (depth == BD_MAX_BATCH_DEPTH) {
        bd_fail(error, "batch files nest deeper than the limit of %d; does one include itself?",
                BD_MAX_BATCH_DEPTH);
        return bd_blame_word(error, word);
    }
    const char *slash = word->file && *name != '/' ? strrchr(word->file, '/') : NULL;
    size_t folder = slash ? (size_t)(slash + 1 - word->file) : 0;
    char *path = keep_text(words, folder + strlen(name), error);
    if (!path) return false;
    if (slash) memcpy(path, word->file, folder);
    memcpy(path + folder, name, strlen(name) + 1);
    char *text = read_text(words, path, error);
    bool added = text ? split(words, text, path, depth + 1, error) : bd_blame_word(error, word);
    free(text);
    return added;
}

static bool add(bd_words_t *words, bd_word_t word, int depth, bd_text_t *error) {
    if (++words->words_read > BD_MAX_WORDS) {
        bd_fail(error, "the batch files exceed the limit of %d words", BD_MAX_WORDS);
        return bd_blame_word(error, &word);
    }
    const char *batch = bd_after(word.text, "--batch=");
    if (batch) return include(words, &word, batch, depth, error);
    if (words->count == words->capacity) {
        size_t capacity = 2 * words->capacity + 64;
        bd_word_t *grown = realloc(words->words, capacity * sizeof *grown);
        if (!grown) return bd_fail(error, "out of memory");
        words->words = grown;
        words->capacity = capacity;
    }
    words->words[words->count++] = word;
    return true;
}

bool bd_add_word(bd_words_t *words, const char *word, bd_text_t *error) {
    return add(words, (bd_word_t){.text = word}, 0, error);
}

bool bd_add_text(bd_words_t *words, const char *text, bd_text_t *error) {
    return split(words, text, NULL, 0, error);
}

void bd_free_words(bd_words_t *words) {
    while (words->chunks) {
        struct bd_chunk *next = words->chunks->next;
        free(words->chunks);
        words->chunks = next;
    }
    free(words->words);
}
