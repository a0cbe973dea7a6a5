/* Reductions of a matrix that is split among MPI ranks. Each rank reduces its piece to records,
 * MPI_Allreduce merges them with tfold_partial_merge(), and each rank finalizes the whole's result.
 *
 *     mpiexec -n 3 mpi_shards [ENGINE]
 */
#include <mpi.h>

#include "device.h"

/* The same numbers serve as a batch of samples x channels, and as logits of tokens x words. */
enum { ROWS = 50, COLUMNS = 1001 };
enum { ALONG_ROWS, ALONG_COLUMNS };

static const tfold_dim_t whole[] = {ROWS, COLUMNS};

static float element(tfold_dim_t row, tfold_dim_t column) {
    return 1000 + (float)((row * 7919 + column * 104729) % 1009) / 64;
}

/* An MPI_Op has no argument for a context. */
static const tfold_primitive_desc_t *merging;

static void merge_records(void *from, void *into, int *count, MPI_Datatype *type) {
    (void)type;
    check(tfold_partial_merge(merging, (size_t)*count * TFOLD_PARTIAL_RECORD_BYTES, into, from));
}

static void merge_across_ranks(const tfold_primitive_desc_t *pd, void *records, int count) {
    MPI_Datatype record;
    MPI_Op merge;
    /* As one type, a record is never cut in two. */
    MPI_Type_contiguous(TFOLD_PARTIAL_RECORD_BYTES, MPI_BYTE, &record);
    MPI_Type_commit(&record);
    MPI_Op_create(merge_records, /* commutative */ 1, &merge);
    merging = pd;
    MPI_Allreduce(MPI_IN_PLACE, records, count, record, merge, MPI_COMM_WORLD);
    MPI_Op_free(&merge);
    MPI_Type_free(&record);
}

/* This rank's share of `axis`, and where it starts. Later ranks get more. */
static tfold_memory_t *load_piece(device_t device, int axis, tfold_dim_t origin[2]) {
    static float values[ROWS * COLUMNS];
    int rank, ranks;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    tfold_dim_t dims[] = {ROWS, COLUMNS};
    origin[axis] = whole[axis] * rank * rank / ranks / ranks;
    dims[axis] = whole[axis] * (rank + 1) * (rank + 1) / ranks / ranks - origin[axis];
    for (tfold_dim_t i = 0; i < dims[0] * dims[1]; i++)
        values[i] = element(origin[0] + i / dims[1], origin[1] + i % dims[1]);
    return new_tensor(device, 2, dims, TFOLD_F32, values);
}

/* Reduces the axis that is split. `means` is for a variance, and otherwise NULL. */
static void reduce_whole(device_t device, tfold_alg_t alg, int axis, tfold_data_type_t type,
                         void *results, float *means) {
    tfold_dim_t origin[] = {0, 0}, reduced[] = {ROWS, COLUMNS};
    reduced[axis] = 1;
    tfold_memory_t *piece = load_piece(device, axis, origin);
    tfold_memory_desc_t *dst;
    check(tfold_memory_desc_create_with_tag(&dst, 2, reduced, type, "ab"));

    tfold_primitive_attr_t *attr;
    tfold_primitive_desc_t *pd;
    check(tfold_primitive_attr_create(&attr));
    check(tfold_primitive_attr_set_partial(attr, 2, whole, origin));
    if (means) check(tfold_primitive_attr_set_output(attr, TFOLD_ARG_DST_MEAN, dst));
    check(tfold_reduction_primitive_desc_create(
        &pd, device.engine, alg, tfold_memory_get_memory_desc(piece), dst, 0, 0, attr));

    static char records[COLUMNS * TFOLD_PARTIAL_RECORD_BYTES];
    const int count = (int)whole[1 - axis];
    const size_t size = (size_t)count * TFOLD_PARTIAL_RECORD_BYTES;
    tfold_memory_t *partial;
    check(tfold_memory_create(&partial, tfold_primitive_desc_query_md(pd, TFOLD_ARG_PARTIAL),
                              device.engine, TFOLD_MEMORY_ALLOCATE));
    const tfold_exec_arg_t args[] = {{TFOLD_ARG_SRC, piece}, {TFOLD_ARG_PARTIAL, partial}};
    run_once(device, pd, LENGTH(args), args);
    check(tfold_memory_read(partial, device.stream, 0, size, records));
    merge_across_ranks(pd, records, count);
    check(tfold_partial_finalize(pd, size, records, results, means));

    destroy_arguments(LENGTH(args), args);
    tfold_primitive_desc_destroy(pd);
    tfold_primitive_attr_destroy(attr);
    tfold_memory_desc_destroy(dst);
}

static void synchronise_batch_norm(device_t device) {
    float variances[COLUMNS], means[COLUMNS];
    reduce_whole(device, TFOLD_ALG_VARIANCE, ALONG_ROWS, TFOLD_F32, variances, means);
    for (int channel = 0; channel < COLUMNS; channel++) {
        double mean = 0, variance = 0;
        for (int row = 0; row < ROWS; row++) mean += (double)element(row, channel) / ROWS;
        for (int row = 0; row < ROWS; row++)
            variance += pow(element(row, channel) - mean, 2) / ROWS;
        expect("a mean", means[channel], mean, 0x1p-16 * mean);
        expect("a variance", variances[channel], variance, 0x1p-14 * variance);
    }
}

static void decode_split_vocabulary(device_t device) {
    float normalisers[ROWS];
    int64_t words[ROWS];
    reduce_whole(device, TFOLD_ALG_LOGSUMEXP, ALONG_COLUMNS, TFOLD_F32, normalisers, NULL);
    reduce_whole(device, TFOLD_ALG_ARGMAX, ALONG_COLUMNS, TFOLD_S64, words, NULL);
    for (int token = 0; token < ROWS; token++) {
        int best = 0;
        for (int word = 0; word < COLUMNS; word++)
            if (element(token, word) > element(token, best)) best = word;
        const double top = element(token, best);
        double sum = 0;
        for (int word = 0; word < COLUMNS; word++) sum += exp(element(token, word) - top);
        expect("a word", (double)words[token], best, 0);
        expect("a logsumexp", normalisers[token], top + log(sum), 0x1p-16 * top);
    }
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    const device_t device = open_device(argc, argv);
    synchronise_batch_norm(device);
    decode_split_vocabulary(device);
    printf("variance, logsumexp and argmax are those of the whole matrix\n");
    close_device(device);
    MPI_Finalize();
    return 0;
}
