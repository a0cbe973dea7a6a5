/* Asking for memory ahead of its use. The hardware's own prefetcher keeps too few lines in flight,
 * and none while a step computes on what it has. */
#ifndef TF_CPU_PREFETCH_H
#define TF_CPU_PREFETCH_H

#include "algebra/target.h"
#include "plan/cpu/tuning.h"

/* The place may lie outside any buffer, where a pointer may not. */
TF_INLINE void tf_prefetch(const void *data, uintptr_t offset) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    __builtin_prefetch((const void *)((uintptr_t)data + offset));
}

/* Every line that holds one of `bytes` bytes from `offset` on. */
TF_INLINE void tf_prefetch_range(const void *data, uintptr_t offset, int64_t bytes) {
    /* gcc would drop the calls of a function that only prefetches. */
    __asm__ volatile("");
    const int64_t skew = (int64_t)(((uintptr_t)data + offset) % TF_CPU_VECTOR_BYTES);
    for (int64_t at = -skew; at < bytes; at += TF_CPU_VECTOR_BYTES)
        tf_prefetch(data, offset + (uintptr_t)at);
}

/* Between two steps that read no source: goes on with a stream that has reached `*asked`, unless
 * that is 0. */
TF_INLINE void tf_prefetch_more(uintptr_t *asked) {
    if (!*asked) return;
    tf_prefetch_range(NULL, *asked, TF_CPU_BURST_BYTES);
    *asked += TF_CPU_BURST_BYTES;
}

#endif
