/* Merges an accumulator into one in global memory, for the folds that have a native atomic. */
#include "gpu/kernels/operator.cl"

#if ACC_BYTES == 4
#define ATOMIC(name) atomic_##name
#else
#define ATOMIC(name) atom_##name
#endif

TF_INLINE void atomic_merge(__global acc_t *into, acc_t acc) {
#if TF_KIND == TF_KIND_SUM
    TF_R(atomic_add)(&into->sum, acc.sum);
#elif TF_KIND == TF_KIND_INTEGER_SUM
    ATOMIC(add)(&into->sum, acc.sum);
#elif TF_KIND == TF_KIND_EXTREME
    ATOMIC(max)(&into->key, acc.key);
#else
    if (FLAGS & TF_BITS_AND)
        ATOMIC (and)(&into->bits, acc.bits);
    else if (FLAGS & TF_BITS_XOR)
        ATOMIC (xor)(&into->bits, acc.bits);
    else
        ATOMIC(or)(&into->bits, acc.bits);
#endif
}
