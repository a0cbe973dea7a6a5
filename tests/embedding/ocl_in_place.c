/* A scatter in place writes only the named elements. A CPU device works on the host's own pages,
 * so a write to one that is read-only shows. */
#include <sys/mman.h>
#include <unistd.h>

#include "embedding/host.h"
#include "suites/suites.h"
#include "tfold/tfold_ocl.h"

static tfold_memory_t *on_pages(const tfold_memory_desc_t *md, char *pages, size_t size,
                                size_t offset) {
    cl_context context;
    OK(tfold_ocl_engine_get_context(test_engine, &context));
    cl_mem buffer = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, size, pages, NULL);
    tfold_memory_t *memory;
    OK(tfold_ocl_memory_create(&memory, md, test_engine, buffer, offset));
    clReleaseMemObject(buffer);
    return keep_memory(memory);
}

/* The identity of s8 is not what an untouched bin reads as. */
START_TEST(unnamed_elements_are_not_written) {
    enum { INDICES = 64, UPDATES = 128 };
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *const pages =
        mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    ck_assert_ptr_ne(pages, MAP_FAILED);
    ck_assert_int_eq(mprotect(pages, page, PROT_READ), 0);
    char *const writable = pages + page;
    writable[INDICES] = 9;
    writable[UPDATES] = 5;

    const tfold_memory_desc_t *dst = dense("16", TFOLD_S8), *one = dense("1", TFOLD_S8);
    tfold_primitive_attr_t *attr = new_attr();
    tfold_primitive_desc_t *pd;
    OK(tfold_primitive_attr_set_impl(attr, _i ? "partition" : "local_bins"));
    OK(tfold_scatter_primitive_desc_create(&pd, test_engine, TFOLD_SCATTER_ELEMENTS, TFOLD_ALG_MAX,
                                           0, dst, one, one, dst, attr));
    tfold_memory_t *data = on_pages(dst, pages, 2 * page, page - 8);
    const tfold_exec_arg_t args[] = {{TFOLD_ARG_SRC, data},
                                     {TFOLD_ARG_DST, data},
                                     {TFOLD_ARG_INDICES, on_pages(one, writable, page, INDICES)},
                                     {TFOLD_ARG_UPDATES, on_pages(one, writable, page, UPDATES)}};
    OK(tfold_primitive_execute(new_primitive(pd), test_stream, BD_LENGTH(args), args));
    OK(tfold_stream_wait(test_stream));
    ck_assert_int_eq(writable[1], 5);
    release_handles();
    munmap(pages, 2 * page);
}
END_TEST

void add_in_place(TCase *tests) {
    cl_device_id device;
    cl_device_type type = 0;
    if (tfold_ocl_engine_get_device(test_engine, &device) == TFOLD_SUCCESS)
        clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    if (type == CL_DEVICE_TYPE_CPU)
        tcase_add_loop_test(tests, unnamed_elements_are_not_written, 0, 2);
}
