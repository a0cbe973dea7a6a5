/* Sixteen threads create, execute and destroy primitives through caches of four entries.
 * TFOLD_TEST_CALLS is the number of calls in all. */
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/random.h"
#include "common/status.h"
#include "embedding/faults.h"
#include "embedding/host.h"
#include "suites/suites.h"

enum { THREADS = 16, CAPACITY = 4, POOL_THREADS = 3, WARM_UP = 100000 };
/* The common jobs share few kernels. The rare ones bring more, so that kernels are evicted too,
 * and the first is large enough for the CPU engine's threads. */
enum { COMMON_JOBS = 24, RARE_JOBS = 4, JOBS = COMMON_JOBS + RARE_JOBS, RARITY = 1000 };

static job_t jobs[JOBS];
static tfold_primitive_t *shared[JOBS];
/* A steady run has no rare jobs and keeps its caches, so that it builds nothing. */
static bool steady;
static pthread_barrier_t start;

typedef struct {
    pthread_t thread;
    int number;
    uint64_t calls;
    tfold_status_t (*work)(int number, uint64_t calls);
    bd_text_t failure;
} worker_t;

static void *work(void *argument) {
    worker_t *worker = argument;
    pthread_barrier_wait(&start);
    if (worker->work(worker->number, worker->calls))
        bd_fail(&worker->failure, "thread %d: %s", worker->number, tfold_last_error());
    return NULL;
}

/* Gives the change in allocations and OpenCL references. */
static long run_threads(tfold_status_t (*task)(int number, uint64_t calls), uint64_t calls) {
    static worker_t workers[THREADS];
    const long before = held_resources();
    tfold_set_cache_capacity(CAPACITY);
    pthread_barrier_init(&start, NULL, THREADS);
    for (int i = 0; i < THREADS; i++) {
        workers[i] = (worker_t){.number = i, .calls = calls / THREADS, .work = task};
        if (pthread_create(&workers[i].thread, NULL, work, &workers[i]) != 0) abort();
    }
    for (int i = 0; i < THREADS; i++) pthread_join(workers[i].thread, NULL);
    pthread_barrier_destroy(&start);
    if (!steady) tfold_set_cache_capacity(0);
    const long kept = held_resources() - before;
    for (int i = 0; i < THREADS; i++)
        ck_assert_msg(workers[i].failure.length == 0, "%s", workers[i].failure.chars);
    return kept;
}

typedef struct {
    void (*task)(void *argument, int i);
    void *argument;
    int i;
} pool_task_t;

static void *run_pool_task(void *argument) {
    const pool_task_t *task = argument;
    task->task(task->argument, task->i);
    return NULL;
}

/* A host's pool at its least helpful: a new thread for each task, the last task first. */
static void run_on_new_threads(void *context, int count, void (*task)(void *, int),
                               void *argument) {
    pthread_t thread;
    pool_task_t last = {task, argument, count - 1};
    if (pthread_create(&thread, NULL, run_pool_task, &last) != 0) abort();
    if (count > 1) run_on_new_threads(context, count - 1, task, argument);
    pthread_join(thread, NULL);
}

static tfold_status_t open_stream(tfold_stream_t **stream, int number) {
    const tfold_threadpool_t pool = {run_on_new_threads, NULL, POOL_THREADS};
    return engine_is_cpu() && number % 2
               ? tfold_stream_create_with_threadpool(stream, test_engine, &pool)
               : tfold_stream_create(stream, test_engine);
}

static tfold_status_t make_mixed_calls(int number, uint64_t calls) {
    tfold_stream_t *own;
    tfold_status_t status = open_stream(&own, number);
    for (uint64_t call = 0; call < calls && !status; call++) {
        const uint64_t lot = bd_hash(bd_hash(test_seed(), (uint64_t)number), call),
                       pick = lot >> 32;
        const bool rare = !steady && lot % RARITY == 0;
        const uint64_t job = rare ? COMMON_JOBS + pick % RARE_JOBS : pick % COMMON_JOBS;
        tfold_stream_t *stream = lot >> 16 & 3 ? own : test_stream;
        const int seed = (int)(lot >> 48);
        status = lot >> 20 & 1 ? run_job(&jobs[job], shared[job], test_engine, stream, seed)
                               : create_and_run_job(&jobs[job], test_engine, stream, seed);
    }
    tfold_stream_destroy(own);
    return status;
}

static void describe_jobs(void) {
    for (int i = 0; i < COMMON_JOBS; i++)
        OK(describe_job(&jobs[i], i % 2, TFOLD_ALG_SUM, 9 + i / 2, i % 2 ? 8 : 64));
    OK(describe_job(&jobs[COMMON_JOBS], TFOLD_PRIMITIVE_REDUCTION, TFOLD_ALG_SUM, 2048, 256));
    OK(describe_job(&jobs[COMMON_JOBS + 1], TFOLD_PRIMITIVE_REDUCTION, TFOLD_ALG_MAX, 9, 64));
    OK(describe_job(&jobs[COMMON_JOBS + 2], TFOLD_PRIMITIVE_REDUCTION, TFOLD_ALG_SUM, 9, 3));
    OK(describe_job(&jobs[COMMON_JOBS + 3], TFOLD_PRIMITIVE_SCATTER, TFOLD_ALG_MAX, 9, 8));
}

static void release_jobs(void) {
    steady = false;
    for (int i = 0; i < JOBS; i++) {
        tfold_primitive_destroy(shared[i]);
        shared[i] = NULL;
        release_rows(&jobs[i].problem);
    }
}

static long resident_bytes(void) {
    char line[128];
    FILE *file = fopen("/proc/self/statm", "r");
    ck_assert(file && fgets(line, sizeof line, file) && fclose(file) == 0);
    char *resident;
    (void)strtol(line, &resident, 10);
    return strtol(resident, NULL, 10) * sysconf(_SC_PAGESIZE);
}

static void share_primitives(void) {
    tfold_set_cache_capacity(DEFAULT_CAPACITY);
    for (int i = 0; i < JOBS; i++) {
        OK(create_rows(&shared[i], &jobs[i].problem, test_engine, jobs[i].alg));
        OK(run_job(&jobs[i], shared[i], test_engine, test_stream, 0));
    }
    tfold_set_cache_capacity(0);
}

static uint64_t call_count(void) { return test_setting("TFOLD_TEST_CALLS", 100000); }

START_TEST(mixed_calls_are_right_and_keep_nothing) {
    const uint64_t evictions = cache_stats(TFOLD_CACHE_PRIMITIVES).evictions;
    share_primitives();
    ck_assert_int_eq(run_threads(make_mixed_calls, call_count()), 0);
    ck_assert_uint_gt(cache_stats(TFOLD_CACHE_PRIMITIVES).evictions - evictions, call_count() / 16);
}
END_TEST

/* Without builds, since a driver's compiler keeps what memory it likes. */
START_TEST(resident_memory_stays_level) {
    share_primitives();
    steady = true;
    /* A first run lets the allocator and the threads' stacks reach their size. */
    run_threads(make_mixed_calls, call_count() < WARM_UP ? call_count() : WARM_UP);
    const long before = resident_bytes();
    const uint64_t builds = build_count();
    run_threads(make_mixed_calls, call_count());
    const long growth = resident_bytes() - before;
    printf("%" PRIu64 " calls, %" PRIu64 " builds: resident memory grew by %ld bytes\n",
           call_count(), build_count() - builds, growth);
    ck_assert_int_lt(growth, 1000000);
}
END_TEST

static tfold_status_t create_first_job(int number, uint64_t calls) {
    (void)calls;
    return create_and_run_job(&jobs[0], test_engine, test_stream, number);
}

START_TEST(threads_that_miss_together_build_once) {
    const uint64_t builds = build_count(), plans = cache_stats(TFOLD_CACHE_PRIMITIVES).misses;
    run_threads(create_first_job, THREADS);
    ck_assert_uint_eq(cache_stats(TFOLD_CACHE_PRIMITIVES).misses - plans, 1);
    ck_assert_uint_eq(build_count() - builds, engine_is_cpu() ? 0 : 1);
}
END_TEST

static tfold_status_t use_own_engine(int number, uint64_t calls) {
    tfold_status_t status = TFOLD_SUCCESS;
    for (uint64_t call = 0; call < calls && !status; call++) {
        tfold_engine_t *engine;
        tfold_stream_t *stream;
        TF_TRY(create_test_engine(&engine));
        status = tfold_stream_create(&stream, engine);
        if (!status) status = create_and_run_job(&jobs[0], engine, stream, number);
        tfold_engine_destroy(engine);
        tfold_stream_destroy(stream);
    }
    return status;
}

/* One thread's eviction meets another's engine as it goes. */
START_TEST(engines_come_and_go) {
    ck_assert_int_eq(run_threads(use_own_engine, engine_is_cpu() ? 20 * THREADS : THREADS), 0);
}
END_TEST

void add_stress(TCase *tests) {
    tcase_add_checked_fixture(tests, begin_faults, end_faults);
    tcase_add_checked_fixture(tests, describe_jobs, release_jobs);
    tcase_add_test(tests, threads_that_miss_together_build_once);
    tcase_add_test(tests, mixed_calls_are_right_and_keep_nothing);
    /* A sanitizer holds on to freed blocks. */
    if (!TESTS_ARE_SANITIZED) tcase_add_test(tests, resident_memory_stays_level);
    tcase_add_test(tests, engines_come_and_go);
}
