/* Cuts a flat index into vectors of neighbouring elements.
 *
 * Constants  VECTOR            elements in a vector
 *            RAGGED            the runs of neighbours are no multiple of VECTOR. A run's last
 *                              vector then starts early, to stay inside, and repeats some elements
 * Values     RUN, RUN_VECTORS  with RAGGED: elements and vectors in a run
 */
#include "gpu/kernels/packets.cl"

typedef struct {
    index_t first;
    /* How many leading elements belong to the vector before. */
    uint repeated;
} vector_t;

TF_INLINE vector_t vector_at(const call_t *call, index_t number) {
#if RAGGED
    const index_t run = BY_RUN_VECTORS(number);
    const index_t within = (number - run * RUN_VECTORS) * VECTOR;
    const index_t start = min(within, RUN - VECTOR);
    const vector_t vector = {run * RUN + start, (uint)(within - start)};
#else
    const vector_t vector = {number * VECTOR, 0};
#endif
    return vector;
}
