/* PoCL, and the LLVM inside it, take over SIGFPE, SIGINT, SIGSEGV and more when they start. These
 * two calls go around a call that may start them, and give the signals back to the host. */
#ifndef TF_GPU_RUNTIME_SIGNALS_H
#define TF_GPU_RUNTIME_SIGNALS_H

#include <signal.h>

#define TF_STANDARD_SIGNALS 32

typedef struct {
    struct sigaction action[TF_STANDARD_SIGNALS];
} tf_signals_t;

void tf_signals_save(tf_signals_t *host);
void tf_signals_restore(const tf_signals_t *host);

#endif
