#include "embedding/faults.h"

#include <errno.h>
#include <stdatomic.h>
#include <stddef.h>

static _Thread_local long steps_left = -1;
static _Thread_local const char *failed_call;
static atomic_long held;

void arm_fault(long step) {
    steps_left = step;
    failed_call = NULL;
}

const char *disarm_fault(void) {
    steps_left = -1;
    return failed_call;
}

bool fault_strikes(const char *call) {
    if (steps_left < 0 || steps_left-- > 0) return false;
    failed_call = call;
    return true;
}

long held_resources(void) { return held; }

/* Any stronger order would hide races from ThreadSanitizer. */
void count_resources(long change) {
    atomic_fetch_add_explicit(&held, change, memory_order_relaxed);
}

static void *counted(void *block) {
    count_resources(block != NULL);
    return block;
}

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);
int __real_posix_memalign(void **block, size_t alignment, size_t size);
void __real_free(void *block);

void *__wrap_malloc(size_t size) {
    return fault_strikes("malloc") ? NULL : counted(__real_malloc(size));
}

void *__wrap_calloc(size_t count, size_t size) {
    return fault_strikes("calloc") ? NULL : counted(__real_calloc(count, size));
}

void *__wrap_realloc(void *block, size_t size) {
    if (fault_strikes("realloc")) return NULL;
    return block ? __real_realloc(block, size) : counted(__real_realloc(NULL, size));
}

int __wrap_posix_memalign(void **block, size_t alignment, size_t size) {
    const int error =
        fault_strikes("posix_memalign") ? ENOMEM : __real_posix_memalign(block, alignment, size);
    count_resources(error == 0);
    return error;
}

void __wrap_free(void *block) {
    count_resources(block ? -1 : 0);
    __real_free(block);
}

/* Tests ask for more memory than there is. */
const char *__asan_default_options(void) { return "allocator_may_return_null=1"; }
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
