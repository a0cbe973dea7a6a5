/* The options that say how problems are run, which `--reset` leaves alone. */
#ifndef BD_RUN_OPTIONS_H
#define BD_RUN_OPTIONS_H

#include <regex.h>

#include "syntax/words.h"

typedef struct {
    tfold_engine_kind_t kind;
    uint64_t index;
} bd_engine_id_t;

typedef struct {
    bd_engine_id_t engine;
    bool checks, times, lists, prints_plan;
    const char *csv_path, *out_path;
    bool has_pattern;
    regex_t pattern;
    uint64_t shard, shard_count, sample, repeats;
    /* The problems still to draw, and how. */
    uint64_t sweep_count;
    bd_sweep_t sweep;
} bd_run_options_t;

bd_names_t bd_engine_kind_names;

bd_run_options_t bd_default_run_options(void);
void bd_free_run_options(bd_run_options_t *options);

/* Sets `*known` to whether the word is one of these options. */
bool bd_apply_run_option(bd_run_options_t *options, const char *word, bool *known,
                         bd_text_t *error);

#endif
