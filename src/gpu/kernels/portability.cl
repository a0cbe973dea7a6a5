/* Faster forms that only some devices have, each beside its portable form. Scalar ones are in
 * algebra/target.h. A warp is 32 neighbouring work-items. */
#ifndef TF_KERNELS_PORTABILITY_CL
#define TF_KERNELS_PORTABILITY_CL

#include "gpu/kernels/call.cl"

#if TF_HAS_ATOMICS64
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#endif

#if TF_PTX

/* Orders local memory within a warp. The whole group must call it. */
TF_INLINE void warp_barrier(void) { __asm__ volatile("bar.warp.sync 0xffffffff;" ::: "memory"); }

/* Whether a word that others may be writing already holds at least `value`. It spares a hot word
 * most of its writes; a stale answer is only ever "no". */
TF_INLINE bool known_at_least(const __global uint *word, uint value) { return *word >= value; }
TF_INLINE bool known_zero(const __global uint *word) { return *word == 0; }

/* Reads `count` words from any byte address, by whole aligned words and funnel shifts. */
#define HAS_UNALIGNED_WORDS 1
TF_INLINE void load_unaligned_words(uint *word, const __global char *at, int count) {
    const uint past = (uint)(size_t)at & 3U;
    const __global uint *aligned = (const __global uint *)(at - past);
    uint whole[5];
    TF_UNROLL for (int i = 0; i < count; i++) whole[i] = aligned[i];
    whole[count] = past ? aligned[count] : 0;
    TF_UNROLL for (int i = 0; i < count; i++) {
        __asm__("shf.r.wrap.b32 %0, %1, %2, %3;"
                : "=r"(word[i])
                : "r"(whole[i]), "r"(whole[i + 1]), "r"(8 * past));
    }
}

/* These have no portable form: a plan uses them only where the device has PTX. */
TF_INLINE uint shuffle_down(uint x, uint distance) {
    uint y;
    __asm__ volatile("shfl.sync.down.b32 %0, %1, %2, 31, 0xffffffff;"
                     : "=r"(y)
                     : "r"(x), "r"(distance));
    return y;
}

TF_INLINE void device_fence(void) { __asm__ volatile("fence.acq_rel.gpu;" ::: "memory"); }

TF_INLINE void atomic_add_f32(__global float *sum, float x) {
    __asm__ volatile("red.global.add.f32 [%0], %1;" : : "l"(sum), "f"(x) : "memory");
}

TF_INLINE void atomic_add_f64(__global double *sum, double x) {
    __asm__ volatile("red.global.add.f64 [%0], %1;" : : "l"(sum), "d"(x) : "memory");
}

#else

TF_INLINE void warp_barrier(void) { local_barrier(); }
TF_INLINE bool known_at_least(const __global uint *word, uint value) { return false; }
TF_INLINE bool known_zero(const __global uint *word) { return false; }
#define HAS_UNALIGNED_WORDS 0

#endif

#endif
