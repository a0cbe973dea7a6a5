/* Counter-based random numbers: any thread can draw any element's bits. */
#ifndef BD_RANDOM_H
#define BD_RANDOM_H

#include <stdint.h>

/* Draw number `counter` of the sequence `key`, mixed with SplitMix64's constants. */
static inline uint64_t bd_hash(uint64_t key, uint64_t counter) {
    uint64_t bits = key + (counter + 1) * 0x9e3779b97f4a7c15u;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9u;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebu;
    return bits ^ bits >> 31;
}

/* Both read the high bits, which leaves the low ones for other choices. */
static inline int64_t bd_below(uint64_t bits, int64_t limit) {
    return (int64_t)(__extension__((unsigned __int128)bits * (uint64_t)limit) >> 64);
}

static inline double bd_unit(uint64_t bits) { return (double)(int64_t)(bits >> 11) * 0x1p-53; }

#endif
