#include "gpu/runtime/signals.h"

#include <dlfcn.h>
#include <stdbool.h>
#include <string.h>

void tf_signals_save(tf_signals_t *host) {
    for (int number = 1; number < TF_STANDARD_SIGNALS; number++)
        sigaction(number, NULL, &host->action[number]);
}

/* Any other new handler stays: a thread of the host's may have set it, or a driver that needs it.
 */
static bool is_intruder(const struct sigaction *action) {
    void *address;
    Dl_info owner;
    memcpy(&address, &action->sa_handler, sizeof address);
    return dladdr(address, &owner) &&
           (strstr(owner.dli_fname, "/libpocl") || strstr(owner.dli_fname, "/libLLVM"));
}

void tf_signals_restore(const tf_signals_t *host) {
    for (int number = 1; number < TF_STANDARD_SIGNALS; number++) {
        struct sigaction now;
        sigaction(number, NULL, &now);
        if (now.sa_handler != host->action[number].sa_handler && is_intruder(&now))
            sigaction(number, &host->action[number], NULL);
    }
}
