/* Reads the words in order, and hands on each problem that they select. */
#ifndef BD_SCRIPT_H
#define BD_SCRIPT_H

#include "cli/run_options.h"

typedef struct {
    const bd_problem_t *problem;
    const bd_run_options_t *options;
    /* The word that asked for the problem. */
    const bd_word_t *origin;
    bool from_sweep;
} bd_job_t;

/* Returns false, with a message, to stop at a wrong call. */
typedef bool bd_job_handler_t(void *context, const bd_job_t *job, bd_text_t *error);

/* With no handler, this only counts: it refuses too many problems before any is made. */
bool bd_follow_script(const bd_words_t *words, bd_job_handler_t *handler, void *context,
                      bd_text_t *error);

#endif
