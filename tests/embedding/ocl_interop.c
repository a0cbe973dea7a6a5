/* tfold on a host's context, out-of-order queue, buffers and events. */
#include <string.h>
#include <time.h>

#include "gpu/runtime/loader.h"
#include "embedding/faults.h"
#include "embedding/host.h"
#include "suites/suites.h"

#define CL_OK(call) ck_assert_int_eq(call, CL_SUCCESS)

/* Sub-buffers may start at multiples of this. */
enum { SLOT = 4096, OPERANDS = 5 };

/* A scatter sum of 4 updates into 3 elements. The tensors lie in slots of one buffer. */
static const int arg_of_slot[OPERANDS] = {TFOLD_ARG_SRC, TFOLD_ARG_DST, TFOLD_ARG_INDICES,
                                          TFOLD_ARG_UPDATES, TFOLD_ARG_INDEX_STATUS};
enum { SRC, DST, INDICES, UPDATES, STATUS };
static const int64_t old[] = {10, 20, 30}, updates[] = {1, 2, 4, 8}, indices[] = {2, 0, 2, -2},
                     sums[] = {12, 28, 35};

static struct {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    cl_mem buffer;
    tfold_engine_t *engine;
    tfold_stream_t *stream;
    tfold_primitive_t *scatter;
    const tfold_memory_desc_t *md[OPERANDS];
    tfold_exec_arg_t args[OPERANDS];
} host;

static void put(int slot, const int64_t *values, size_t size) {
    CL_OK(clEnqueueWriteBuffer(host.queue, host.buffer, CL_TRUE, (size_t)slot * SLOT, size, values,
                               0, NULL, NULL));
}

static void expect_slot(int slot, const int64_t values[3]) {
    int64_t got[3];
    CL_OK(clEnqueueReadBuffer(host.queue, host.buffer, CL_TRUE, (size_t)slot * SLOT, sizeof got,
                              got, 0, NULL, NULL));
    for (int i = 0; i < BD_LENGTH(got); i++) ck_assert_int_eq(got[i], values[i]);
}

static tfold_memory_t *wrap(int slot, cl_mem buffer, size_t offset) {
    tfold_memory_t *memory;
    OK(tfold_ocl_memory_create(&memory, host.md[slot], host.engine, buffer, offset));
    return keep_memory(memory);
}

static void enter_host(void) {
    tfold_primitive_desc_t *pd;
    OK(tfold_ocl_engine_create(&host.engine, host.device, host.context));
    OK(tfold_ocl_stream_create(&host.stream, host.engine, host.queue));
    for (int slot = 0; slot < OPERANDS; slot++) {
        host.md[slot] = dense(slot == INDICES || slot == UPDATES ? "4" : "3", TFOLD_S64);
        host.args[slot] =
            (tfold_exec_arg_t){arg_of_slot[slot], wrap(slot, host.buffer, (size_t)slot * SLOT)};
    }
    OK(tfold_scatter_primitive_desc_create(&pd, host.engine, TFOLD_SCATTER_ELEMENTS, TFOLD_ALG_SUM,
                                           0, host.md[SRC], host.md[INDICES], host.md[UPDATES],
                                           host.md[DST], NULL));
    host.scatter = new_primitive(pd);
}

static void leave_host(void) {
    release_handles();
    tfold_stream_destroy(host.stream);
    tfold_engine_destroy(host.engine);
    host.stream = NULL;
    host.engine = NULL;
}

static void open_host(void) {
    OK(tfold_ocl_engine_get_device(test_engine, &host.device));
    host.context = clCreateContext(NULL, 1, &host.device, NULL, NULL, NULL);
    host.queue = clCreateCommandQueue(host.context, host.device,
                                      CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
    host.buffer = clCreateBuffer(host.context, CL_MEM_READ_WRITE, OPERANDS * SLOT, NULL, NULL);
    put(SRC, old, sizeof old);
    put(DST, old, sizeof old);
    put(INDICES, indices, sizeof indices);
    put(UPDATES, updates, sizeof updates);
    enter_host();
}

static void close_host(void) {
    leave_host();
    CL_OK(clFinish(host.queue));
    CL_OK(clReleaseMemObject(host.buffer));
    CL_OK(clReleaseCommandQueue(host.queue));
    CL_OK(clReleaseContext(host.context));
}

static tfold_status_t scatter_after(int wait_count, const cl_event *wait_list, cl_event *done) {
    return tfold_ocl_primitive_execute(host.scatter, host.stream, OPERANDS, host.args, wait_count,
                                       wait_list, done);
}

static tfold_status_t scatter_and_wait(void) {
    TF_TRY(scatter_after(0, NULL, NULL));
    return tfold_stream_wait(host.stream);
}

static void await(cl_event event) {
    CL_OK(clWaitForEvents(1, &event));
    CL_OK(clReleaseEvent(event));
}

static void open_gate(cl_event gate) {
    CL_OK(clSetUserEventStatus(gate, CL_COMPLETE));
    CL_OK(clReleaseEvent(gate));
}

START_TEST(call_waits_for_events_and_reports_through_its_own) {
    enum { GATES = 20 };
    static const int64_t late_indices[] = {2, 7, 2, -9};
    cl_event gates[GATES], done;
    const int count = _i ? GATES : 1;
    for (int i = 0; i < count; i++) gates[i] = clCreateUserEvent(host.context, NULL);
    OK(scatter_after(count, gates, &done));
    for (int i = 1; i < count; i++) open_gate(gates[i]);
    /* On the first queue, some drivers would make this write wait for the gate. */
    cl_command_queue other = clCreateCommandQueue(host.context, host.device, 0, NULL);
    CL_OK(clEnqueueWriteBuffer(other, host.buffer, CL_TRUE, INDICES * SLOT, sizeof late_indices,
                               late_indices, 0, NULL, NULL));
    CL_OK(clReleaseCommandQueue(other));
    open_gate(gates[0]);
    await(done);
    expect_slot(DST, (const int64_t[]){10, 20, 35});
    expect_slot(STATUS, (const int64_t[]){1, 7, 3});
    OK(tfold_stream_wait(host.stream));
}
END_TEST

START_TEST(calls_keep_their_order) {
    cl_event done;
    host.args[SRC].memory = host.args[DST].memory;
    for (int call = 1; call <= 200; call++) OK(scatter_after(0, NULL, call == 200 ? &done : NULL));
    await(done);
    expect_slot(DST, (const int64_t[]){410, 1620, 1030});
}
END_TEST

/* A driver may run an out-of-order queue in order, as NVIDIA's does. */
static bool next_command_overtakes(void) {
    cl_event written;
    cl_int state = CL_QUEUED;
    CL_OK(clEnqueueWriteBuffer(host.queue, host.buffer, CL_FALSE, 0, sizeof old, old, 0, NULL,
                               &written));
    CL_OK(clFlush(host.queue));
    for (int poll = 0; poll < 1000 && state != CL_COMPLETE; poll++) {
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
        CL_OK(
            clGetEventInfo(written, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL));
    }
    CL_OK(clReleaseEvent(written));
    return state == CL_COMPLETE;
}

START_TEST(wait_leaves_out_the_hosts_own_commands) {
    cl_event gate = clCreateUserEvent(host.context, NULL);
    CL_OK(clEnqueueMarkerWithWaitList(host.queue, 1, &gate, NULL));
    const bool overtakes = next_command_overtakes();
    if (!overtakes) open_gate(gate);
    OK(scatter_and_wait());
    if (overtakes) open_gate(gate);
    expect_slot(DST, sums);
}
END_TEST

static cl_int wait_for_failed_events(cl_uint count, const cl_event *events) {
    (void)count, (void)events;
    return CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
}

/* The failure is pretended, since PoCL aborts on a real one. */
START_TEST(stream_lets_go_of_a_failed_event) {
    OK(tfold_memory_write(host.args[SRC].memory, host.stream, 0, sizeof old, old));
    intercept_opencl();
    tf_cl.WaitForEvents = wait_for_failed_events;
    const tfold_status_t first = tfold_stream_wait(host.stream);
    const tfold_status_t second = tfold_stream_wait(host.stream);
    restore_opencl();
    FAILS(first, TFOLD_RUNTIME_ERROR, "EVENTS_IN_WAIT_LIST");
    OK(second);
    OK(scatter_and_wait());
    expect_slot(DST, sums);
}
END_TEST

START_TEST(logging_does_not_wait_for_the_host) {
    cl_event gate = clCreateUserEvent(host.context, NULL), done;
    host.engine->verbosity = 1;
    start_capture();
    const tfold_status_t status = scatter_after(1, &gate, &done);
    const char *log = end_capture();
    OK(status);
    ck_assert_msg(strstr(log, ",,--scatter"), "%s", log);
    open_gate(gate);
    await(done);
    expect_slot(DST, sums);
}
END_TEST

static cl_uint buffer_references(void) {
    cl_uint count;
    CL_OK(clGetMemObjectInfo(host.buffer, CL_MEM_REFERENCE_COUNT, sizeof count, &count, NULL));
    return count;
}

START_TEST(hosts_objects_are_retained_and_given_back) {
    cl_context context;
    cl_command_queue queue;
    cl_mem buffer;
    size_t offset;
    OK(tfold_ocl_engine_get_context(host.engine, &context));
    OK(tfold_ocl_stream_get_queue(host.stream, &queue));
    OK(tfold_ocl_memory_get_buffer(host.args[DST].memory, &buffer, &offset));
    ck_assert(context == host.context && queue == host.queue && buffer == host.buffer);
    ck_assert_uint_eq(offset, SLOT);

    const cl_uint while_wrapped = buffer_references();
    leave_host();
    ck_assert_uint_eq(buffer_references(), while_wrapped - OPERANDS);
    enter_host();
    /* From here only the library holds them. */
    CL_OK(clReleaseMemObject(buffer) | clReleaseCommandQueue(queue) | clReleaseContext(context));
    OK(scatter_and_wait());
    expect_slot(DST, sums);
    CL_OK(clRetainMemObject(buffer) | clRetainCommandQueue(queue) | clRetainContext(context));
}
END_TEST

START_TEST(foreign_objects_are_refused) {
    tfold_stream_t *stream;
    tfold_memory_t *memory;
    INVALID(tfold_ocl_stream_create(&stream, test_engine, host.queue), "another context");
    INVALID(tfold_ocl_memory_create(&memory, host.md[SRC], test_engine, host.buffer, 0),
            "another context");
    INVALID(tfold_ocl_memory_create(&memory, host.md[SRC], host.engine, host.buffer,
                                    OPERANDS * SLOT - 8),
            "does not fit");
    INVALID(tfold_ocl_memory_create(&memory, host.md[SRC], host.engine, NULL, 0), "`buffer`");
    INVALID(scatter_after(1, NULL, NULL), "events");
}
END_TEST

static tfold_memory_t *wrap_sub_buffer(int slot, int from_slot, size_t offset) {
    const cl_buffer_region region = {(size_t)from_slot * SLOT, 2 * (size_t)SLOT};
    cl_mem part = clCreateSubBuffer(host.buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
    tfold_memory_t *memory = wrap(slot, part, offset);
    CL_OK(clReleaseMemObject(part));
    return memory;
}

START_TEST(overlaps_show_through_sub_buffers) {
    host.args[DST].memory = wrap_sub_buffer(DST, INDICES, SLOT + 8);
    INVALID(scatter_and_wait(), "updates overlaps dst");
    host.args[UPDATES].memory = wrap_sub_buffer(UPDATES, UPDATES, 0);
    INVALID(scatter_and_wait(), "updates overlaps dst");

    /* The same bytes through two sub-buffers are a scatter in place. */
    host.args[SRC].memory = wrap_sub_buffer(SRC, SRC, SLOT);
    host.args[DST].memory = wrap_sub_buffer(DST, DST, 0);
    OK(scatter_and_wait());
    expect_bytes_on(host.args[DST].memory, host.stream, sums, sizeof sums);
}
END_TEST

static int64_t *shared;

static tfold_memory_t *wrap_shared(int slot, int64_t *pointer) {
    tfold_memory_t *memory;
    OK(tfold_ocl_memory_create_svm(&memory, host.md[slot], host.engine, pointer));
    return keep_memory(memory);
}

/* Moves all but the indices to shared virtual memory. False if the device has none. */
static bool use_shared_memory(void) {
    tfold_memory_t *probe;
    if (tfold_ocl_memory_create_svm(&probe, host.md[SRC], host.engine, &probe)) return false;
    tfold_memory_destroy(probe);
    shared = clSVMAlloc(host.context, CL_MEM_READ_WRITE, SLOT, 0);
    for (int slot = 0; slot < OPERANDS; slot++)
        if (slot != INDICES) host.args[slot].memory = wrap_shared(slot, shared + 1 + 5 * slot);
    OK(tfold_memory_write(host.args[SRC].memory, host.stream, 0, sizeof old, old));
    OK(tfold_memory_write(host.args[UPDATES].memory, host.stream, 0, sizeof updates, updates));
    return true;
}

START_TEST(shared_virtual_memory_mixes_with_buffers) {
    if (!use_shared_memory()) {
        ck_assert_ptr_nonnull(strstr(tfold_last_error(), "no shared virtual memory"));
        return;
    }
    void *pointer;
    cl_mem buffer;
    size_t offset;
    OK(scatter_and_wait());
    expect_bytes_on(host.args[DST].memory, host.stream, sums, sizeof sums);
    expect_bytes_on(host.args[STATUS].memory, host.stream, &(int64_t){-1}, sizeof(int64_t));
    OK(tfold_ocl_memory_get_svm_pointer(new_view(dense("1", TFOLD_S64), host.args[SRC].memory, 8),
                                        &pointer));
    ck_assert_ptr_eq(pointer, shared + 2);
    INVALID(tfold_ocl_memory_get_buffer(host.args[SRC].memory, &buffer, &offset), "no cl_mem");
    INVALID(tfold_ocl_memory_get_svm_pointer(host.args[INDICES].memory, &pointer), "is a cl_mem");
    host.args[DST].memory = wrap_shared(DST, shared + 2);
    INVALID(scatter_and_wait(), "dst overlaps src");
    clSVMFree(host.context, shared);
}
END_TEST

static tfold_status_t adopt_hosts_objects(void) {
    tfold_engine_t *engine;
    tfold_stream_t *stream;
    tfold_memory_t *memory = NULL, *view = NULL;
    TF_TRY(tfold_ocl_engine_create(&engine, host.device, host.context));
    tfold_status_t status = tfold_ocl_stream_create(&stream, engine, host.queue);
    if (!status) status = tfold_ocl_memory_create(&memory, host.md[SRC], engine, host.buffer, 0);
    if (!status) status = tfold_memory_create_view(&view, host.md[SRC], memory, 0);
    tfold_memory_destroy(view);
    tfold_memory_destroy(memory);
    tfold_stream_destroy(stream);
    tfold_engine_destroy(engine);
    return status;
}

static cl_event finished[16];

static tfold_status_t scatter_with_events(void) {
    int64_t got[3] = {0};
    cl_event done;
    TF_TRY(tfold_memory_write(host.args[DST].memory, host.stream, 0, sizeof got, got));
    TF_TRY(scatter_after(BD_LENGTH(finished), finished, &done));
    tf_cl.ReleaseEvent(done);
    TF_TRY(tfold_memory_read(host.args[DST].memory, host.stream, 0, sizeof got, got));
    TF_TRY(tfold_stream_wait(host.stream));
    return memcmp(got, sums, sizeof got) ? tf_fail(TFOLD_RUNTIME_ERROR, WRONG_RESULT)
                                         : TFOLD_SUCCESS;
}

START_TEST(interop_survives_faults) {
    CL_OK(clEnqueueMarkerWithWaitList(host.queue, 0, NULL, finished));
    for (int i = 1; i < BD_LENGTH(finished); i++) finished[i] = finished[0];
    begin_faults();
    sweep_faults(adopt_hosts_objects, false);
    sweep_faults(scatter_with_events, false);
    if (use_shared_memory()) {
        sweep_faults(scatter_with_events, false);
        clSVMFree(host.context, shared);
    }
    end_faults();
    await(finished[0]);
}
END_TEST

void add_interop(TCase *tests) {
    tcase_add_checked_fixture(tests, open_host, close_host);
    tcase_add_loop_test(tests, call_waits_for_events_and_reports_through_its_own, 0, 2);
    tcase_add_test(tests, calls_keep_their_order);
    tcase_add_test(tests, wait_leaves_out_the_hosts_own_commands);
    tcase_add_test(tests, stream_lets_go_of_a_failed_event);
    tcase_add_test(tests, logging_does_not_wait_for_the_host);
    tcase_add_test(tests, hosts_objects_are_retained_and_given_back);
    tcase_add_test(tests, foreign_objects_are_refused);
    tcase_add_test(tests, overlaps_show_through_sub_buffers);
    tcase_add_test(tests, shared_virtual_memory_mixes_with_buffers);
    tcase_add_test(tests, interop_survives_faults);
}
