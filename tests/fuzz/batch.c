/* Batch files, from their bytes to the problems that they list. A file may include itself. */
#include <string.h>

#include "cli/script.h"
#include "fuzz.h"

enum { MOST_JOBS = 16, MOST_BYTES = 1024, LONGEST_PATTERN = 6, MOST_SWEEP_DIGITS = 3 };

static bool take_job(void *context, const bd_job_t *job, bd_text_t *error) {
    bd_text_t line;
    REQUIRE(strncmp(bd_print_problem(job->problem, &line), "--", 2) == 0);
    return ++*(int *)context < MOST_JOBS || bd_fail(error, "enough");
}

/* regcomp() belongs to the C library, and takes exponential time on nested repeats. A long sweep
 * is drawn to its end if none of it is selected. */
static bool is_costly(const bd_words_t *words) {
    for (size_t i = 0; i < words->count; i++) {
        const char *pattern = bd_after(words->words[i].text, "--match=");
        const char *sweep = bd_after(words->words[i].text, "--sweep=");
        if (pattern && (strlen(pattern) > LONGEST_PATTERN || strpbrk(pattern, "{\\"))) return true;
        if (sweep && strlen(sweep) > MOST_SWEEP_DIGITS) return true;
    }
    return false;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size > MOST_BYTES || fuzz_leaves_folder(data, size)) return 0;
    fuzz_save_input(data, size);
    bd_words_t words = {0};
    bd_text_t error = {0};
    int jobs = 0;
    const bool followed =
        bd_add_word(&words, "--batch=" FUZZ_INPUT_FILE, &error) &&
        (is_costly(&words) || (bd_follow_script(&words, NULL, NULL, &error) &&
                               bd_follow_script(&words, take_job, &jobs, &error)));
    REQUIRE(followed || (error.length > 0 && error.length == strlen(error.chars)));
    bd_free_words(&words);
    return 0;
}
