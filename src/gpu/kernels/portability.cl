/* Faster forms that only some devices have, each beside its portable form. Scalar ones are in
 * algebra/target.h. A warp is 32 neighbouring work-items. */
#ifndef TF_KERNELS_PORTABILITY_CL
#define TF_KERNELS_PORTABILITY_CL

#include "gpu/kernels/call.cl"

#if TF_HAS_ATOMICS64
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#endif

#define WARP (GROUP_SIZE < 32 ? GROUP_SIZE : 32)

/* Whether the warp_ functions without a portable form can be used. */
#define HAS_WARPS (TF_PTX && GROUP_SIZE >= 32)

/* Whether a whole group should branch around barriers. A compiler for a CPU copies all the code
 * that follows each such branch. */
#define SKIPS_BARRIERS TF_PTX

/* True for any buffer, but the compiler cannot tell. Loads that stand alone under it all leave
 * before the first is used; otherwise NVIDIA's compiler waits for some, to save registers. */
TF_INLINE bool together(const __global char *buffer) { return !TF_PTX || (size_t)buffer != 1; }

TF_INLINE uint lanes_below(void) { return (1U << local_id() % WARP) - 1; }

/* The whole group must call the warp_ functions, or under HAS_WARPS the whole warp. `exchange` has
 * a word for each work-item. */
#if TF_PTX

/* Orders local memory within a warp. */
TF_INLINE void warp_barrier(void) { __asm__ volatile("bar.warp.sync 0xffffffff;" ::: "memory"); }

TF_INLINE uint warp_ballot(bool vote) {
    uint votes;
    __asm__ volatile(
        "{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, 0xffffffff; }"
        : "=r"(votes)
        : "r"((uint)vote));
    return votes;
}

/* For a valid lane, the valid lanes of its warp that have its value of `bits` bits. */
TF_INLINE uint warp_peers(uint value, int bits, bool valid, __local uint *exchange) {
    uint peers = warp_ballot(valid);
    TF_UNROLL for (int bit = 0; bit < bits; bit++) {
        uint same;
        __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, "
                         "0xffffffff; @!p not.b32 %0, %0; }"
                         : "=r"(same)
                         : "r"(value & 1U << bit));
        peers &= same;
    }
    return peers;
}

/* Another lane's `x`. */
TF_INLINE uint warp_read(uint x, uint lane, __local uint *exchange) {
    uint y;
    __asm__ volatile("shfl.sync.idx.b32 %0, %1, %2, 31, 0xffffffff;" : "=r"(y) : "r"(x), "r"(lane));
    return y;
}

/* False only if the condition holds in no lane. */
TF_INLINE bool warp_may_hold(bool condition) { return warp_ballot(condition) != 0; }

/* Whether a word that others may be writing already holds at least `value`. It spares a hot word
 * most of its writes; a stale answer is only ever "no". */
TF_INLINE bool known_at_least(const __global uint *word, uint value) { return *word >= value; }
TF_INLINE bool known_zero(const __global uint *word) { return *word == 0; }

/* Has `x` computed here; the compiler would rather keep its operands, in more registers. */
TF_INLINE uint computed_now(uint x) {
    __asm__ volatile("" : "+r"(x));
    return x;
}

/* Starts a line on its way to the cache, and holds no register meanwhile. */
TF_INLINE void fetch_early(const __global char *at) {
    __asm__ volatile("prefetch.global.L2 [%0];" : : "l"(at));
}

/* For data that is read once, and should not push anything else out of the cache. */
TF_INLINE uint4 load_once(const __global uint4 *at) {
    uint x, y, z, w;
    /* Without `volatile` the compiler may run the load before the test that guards it. */
    __asm__ volatile("ld.global.cs.v4.u32 {%0, %1, %2, %3}, [%4];"
                     : "=r"(x), "=r"(y), "=r"(z), "=r"(w)
                     : "l"(at));
    return (uint4)(x, y, z, w);
}

/* These have no portable form: a plan uses them only where the device has PTX. */
TF_INLINE uint pick_bytes(uint low, uint high, uint selector) {
    uint bytes;
    __asm__("prmt.b32 %0, %1, %2, %3;" : "=r"(bytes) : "r"(low), "r"(high), "r"(selector));
    return bytes;
}

/* The word that starts `bits` bits into `low`. */
TF_INLINE uint funnel_shift(uint low, uint high, uint bits) {
    uint word;
    __asm__ volatile("shf.r.wrap.b32 %0, %1, %2, %3;"
                     : "=r"(word)
                     : "r"(low), "r"(high), "r"(bits));
    return word;
}

TF_INLINE uint shuffle_down(uint x, uint distance) {
    uint y;
    __asm__ volatile("shfl.sync.down.b32 %0, %1, %2, 31, 0xffffffff;"
                     : "=r"(y)
                     : "r"(x), "r"(distance));
    return y;
}

TF_INLINE bool warp_agrees(uint x) { return !warp_may_hold(x != warp_read(x, 0, 0)); }

TF_INLINE uint warp_max(uint x) {
    __asm__ volatile("redux.sync.max.u32 %0, %0, 0xffffffff;" : "+r"(x));
    return x;
}

TF_INLINE uint warp_xor(uint x) {
    __asm__ volatile("redux.sync.xor.b32 %0, %0, 0xffffffff;" : "+r"(x));
    return x;
}

TF_INLINE uint warp_sum(uint x) {
    __asm__ volatile("redux.sync.add.u32 %0, %0, 0xffffffff;" : "+r"(x));
    return x;
}

/* Over the lanes up to this one. */
TF_INLINE uint warp_running_sum(uint x) {
    TF_UNROLL for (uint distance = 1; distance < 32; distance *= 2) {
        __asm__ volatile(
            "{ .reg .pred p; .reg .b32 y; shfl.sync.up.b32 y|p, %0, %1, 0, 0xffffffff; "
            "@p add.u32 %0, %0, y; }"
            : "+r"(x)
            : "r"(distance));
    }
    return x;
}

TF_INLINE void device_fence(void) { __asm__ volatile("fence.acq_rel.gpu;" ::: "memory"); }

/* Counts a group in, by one of its work-items after a barrier. The last of `groups` sees all that
 * the others stored, and leaves the counter at zero. */
TF_INLINE bool arrives_last(__global uint *counter, uint groups) {
    device_fence();
    if (atomic_inc(counter) + 1 != groups) return false;
    device_fence();
    *counter = 0;
    return true;
}

TF_INLINE void atomic_add_f32(__global float *sum, float x) {
    __asm__ volatile("red.global.add.f32 [%0], %1;" : : "l"(sum), "f"(x) : "memory");
}

TF_INLINE void atomic_add_f64(__global double *sum, double x) {
    __asm__ volatile("red.global.add.f64 [%0], %1;" : : "l"(sum), "d"(x) : "memory");
}

#else

TF_INLINE void warp_barrier(void) { local_barrier(); }

TF_INLINE uint warp_peers(uint value, int bits, bool valid, __local uint *exchange) {
    exchange[local_id()] = valid ? value : ~0U;
    local_barrier();
    uint peers = 0;
    for (uint lane = 0; lane < WARP; lane++)
        peers |= (uint)(exchange[local_id() / WARP * WARP + lane] == value) << lane;
    local_barrier();
    return peers;
}

TF_INLINE uint warp_read(uint x, uint lane, __local uint *exchange) {
    exchange[local_id()] = x;
    local_barrier();
    const uint y = exchange[local_id() / WARP * WARP + lane];
    local_barrier();
    return y;
}

TF_INLINE bool warp_may_hold(bool condition) { return true; }

TF_INLINE bool known_at_least(const __global uint *word, uint value) { return false; }
TF_INLINE bool known_zero(const __global uint *word) { return false; }
TF_INLINE uint computed_now(uint x) { return x; }
TF_INLINE void fetch_early(const __global char *at) {}
TF_INLINE uint4 load_once(const __global uint4 *at) { return *at; }

#endif

#endif
