/* Problems whose shapes, layouts and types come from .npy files. */
#ifndef BD_FILES_H
#define BD_FILES_H

#include "syntax/settings.h"

/* Takes what the chosen files say. A type that no option has set is TFOLD_DATA_TYPE_COUNT.
 * Unless the files are the `whole_problem`, they hold at most the indices. */
bool bd_adopt_files(const bd_choices_t *choices, bool whole_problem, bd_problem_t *problem,
                    bd_text_t *error);

#endif
