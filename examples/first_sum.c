/* Sums the rows of a matrix, step by step: engine, descriptors, primitive, memory, execution.
 * `first_sum` runs on the CPU engine, and `first_sum gpu` or `first_sum ocl` on OpenCL. */
#include <stdio.h>
#include <string.h>

#include "check_status.h"

int main(int argc, char **argv) {
    const char *name = argc > 1 ? argv[1] : "cpu";
    const tfold_engine_kind_t kind = strcmp(name, "gpu") == 0   ? TFOLD_ENGINE_GPU
                                     : strcmp(name, "ocl") == 0 ? TFOLD_ENGINE_OCL
                                                                : TFOLD_ENGINE_CPU;
    tfold_engine_t *engine;
    tfold_stream_t *stream;
    check(tfold_engine_create(&engine, kind, 0));
    check(tfold_stream_create(&stream, engine));

    /* An extent of 1 in the destination marks a reduced axis. */
    tfold_memory_desc_t *src_md, *dst_md;
    check(tfold_memory_desc_create_with_tag(&src_md, 2, (tfold_dim_t[]){2, 3}, TFOLD_F32, "ab"));
    check(tfold_memory_desc_create_with_tag(&dst_md, 2, (tfold_dim_t[]){2, 1}, TFOLD_F32, "ab"));

    tfold_primitive_desc_t *pd;
    tfold_primitive_t *sum;
    check(tfold_reduction_primitive_desc_create(&pd, engine, TFOLD_ALG_SUM, src_md, dst_md, 0, 0,
                                                NULL));
    check(tfold_primitive_create(&sum, pd));

    const float matrix[] = {1, 2, 3, 4, 5, 6};
    float sums[2];
    tfold_memory_t *src, *dst;
    check(tfold_memory_create(&src, src_md, engine, TFOLD_MEMORY_ALLOCATE));
    check(tfold_memory_create(&dst, dst_md, engine, TFOLD_MEMORY_ALLOCATE));
    check(tfold_memory_write(src, stream, 0, sizeof matrix, matrix));

    const tfold_exec_arg_t args[] = {{TFOLD_ARG_SRC, src}, {TFOLD_ARG_DST, dst}};
    check(tfold_primitive_execute(sum, stream, 2, args));
    check(tfold_memory_read(dst, stream, 0, sizeof sums, sums));
    printf("%g %g\n", sums[0], sums[1]);

    tfold_memory_destroy(src);
    tfold_memory_destroy(dst);
    tfold_primitive_destroy(sum);
    tfold_primitive_desc_destroy(pd);
    tfold_memory_desc_destroy(src_md);
    tfold_memory_desc_destroy(dst_md);
    tfold_stream_destroy(stream);
    tfold_engine_destroy(engine);
    return 0;
}
