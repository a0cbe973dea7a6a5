/* The options in force, and the problems that they make. */
#ifndef BD_SETTINGS_H
#define BD_SETTINGS_H

#include "syntax/options.h"
#include "syntax/words.h"

enum { BD_MAX_PROBLEMS = 1000000 };

/* The latest word for each option, or NULL. */
typedef struct {
    const bd_word_t *options[BD_MAX_OPTIONS];
    const bd_word_t *src_file, *indices_file, *updates_file, *axes;
} bd_choices_t;

/* Zero it to start. It borrows the words that it is given. */
typedef struct {
    bd_choices_t current, after_reset;
    /* Without --reduction or --scatter, each problem's form says which it is. */
    bool has_primitive;
    tfold_primitive_kind_t primitive;
} bd_settings_t;

static inline bool bd_is_option(const bd_word_t *word) { return bd_after(word->text, "--"); }
/* What follows the first `=`, or "". */
const char *bd_word_value(const bd_word_t *word);

bool bd_apply_option(bd_settings_t *settings, const bd_word_t *word, bd_text_t *error);

/* How many problems the comma lists make of one; any number past the limit reads as limit + 1. */
int64_t bd_count_variants(const bd_settings_t *settings);
/* Sets the options of variant number `variant` on top of `problem`. */
bool bd_choose_variant(const bd_settings_t *settings, int64_t variant, bd_problem_t *problem,
                       bd_text_t *error);
/* One whole problem, from a descriptor or, if that is NULL, from the files. */
bool bd_make_problem(const bd_settings_t *settings, const bd_word_t *descriptor, int64_t variant,
                     bd_problem_t *problem, bd_text_t *error);

#endif
