/* Command lines and batch files as one flat list of words. */
#ifndef BD_WORDS_H
#define BD_WORDS_H

#include "base/text.h"

enum { BD_MAX_BATCH_DEPTH = 32, BD_MAX_BATCH_BYTES = 16 << 20, BD_MAX_WORDS = 1 << 20 };

typedef struct {
    const char *text;
    /* NULL on the command line. */
    const char *file;
    int line;
} bd_word_t;

/* Zero it to start. It owns the text of the words. */
typedef struct {
    bd_word_t *words;
    size_t count, capacity;
    struct bd_chunk *chunks;
    /* Over all batch files, counting each time that one is included. */
    size_t words_read, bytes_read;
} bd_words_t;

/* Adds a word that outlives the list. Both replace `--batch=FILE` by the file's words. */
bool bd_add_word(bd_words_t *words, const char *word, bd_text_t *error);
/* Adds the words of text in the syntax of a batch file. */
bool bd_add_text(bd_words_t *words, const char *text, bd_text_t *error);
void bd_free_words(bd_words_t *words);

/* Puts the word, and its file and line, before the message. Returns false. */
bool bd_blame_word(bd_text_t *error, const bd_word_t *word);

#endif
