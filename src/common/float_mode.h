/* The library computes with round-to-nearest, subnormals and masked exceptions, whatever mode the
 * host's thread is in, and gives that mode back with its exception flags. */
#ifndef TF_COMMON_FLOAT_MODE_H
#define TF_COMMON_FLOAT_MODE_H

#ifdef __x86_64__

#include <xmmintrin.h>

typedef unsigned tf_float_mode_t;

static inline tf_float_mode_t tf_enter_default_mode(void) {
    const unsigned host = _mm_getcsr(), raised = host & _MM_EXCEPT_MASK;
    if (host != (_MM_MASK_MASK | raised)) _mm_setcsr(_MM_MASK_MASK);
    return host;
}

static inline void tf_restore_mode(const tf_float_mode_t *host) {
    if (_mm_getcsr() != *host) _mm_setcsr(*host);
}

#else

#include <fenv.h>

typedef fenv_t tf_float_mode_t;

static inline tf_float_mode_t tf_enter_default_mode(void) {
    fenv_t host;
    (void)fegetenv(&host);
    (void)fesetenv(FE_DFL_ENV);
    return host;
}

static inline void tf_restore_mode(const tf_float_mode_t *host) { (void)fesetenv(host); }

#endif

/* For the rest of a block. OpenCL drivers compute with floats too, and may trap. */
#define TF_IN_DEFAULT_MODE                                                                         \
    const tf_float_mode_t host_mode __attribute__((cleanup(tf_restore_mode), unused)) =            \
        tf_enter_default_mode()

#endif
