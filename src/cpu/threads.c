#include "cpu/threads.h"

#include <hwloc.h>
#include <unistd.h>

#include "common/float_mode.h"
#include "common/numbers.h"
#include "plan/cpu/tuning.h"

#ifdef _OPENMP
#include <omp.h>
#endif

#ifdef _OPENMP

/* OpenMP's workers do not survive a fork, and waiting for them would hang. */
static bool forked;

static void note_fork(void) { forked = true; }

__attribute__((constructor)) static void watch_forks(void) {
    (void)pthread_atfork(NULL, NULL, note_fork);
}

static bool has_own_threads(void) { return !forked; }

/* Launchers set OMP_NUM_THREADS to keep several processes from sharing cores. */
static int allowed_threads(void) { return omp_get_max_threads(); }

#else

static bool has_own_threads(void) { return false; }

static int allowed_threads(void) { return 1; }

#endif

static int count_bound_cores(hwloc_topology_t topology) {
    hwloc_bitmap_t bound = hwloc_bitmap_alloc();
    int cores = 0;
    if (bound && hwloc_get_cpubind(topology, bound, HWLOC_CPUBIND_PROCESS) == 0) {
        for (hwloc_obj_t core = NULL; (core = hwloc_get_next_obj_covering_cpuset_by_type(
                                           topology, bound, HWLOC_OBJ_CORE, core));)
            cores++;
        if (cores == 0) cores = hwloc_bitmap_weight(bound);
    }
    hwloc_bitmap_free(bound);
    return cores;
}

int tf_default_thread_count(void) {
    if (!has_own_threads()) return 1;
    hwloc_topology_t topology;
    int cores = 0;
    if (hwloc_topology_init(&topology) == 0) {
        (void)hwloc_topology_set_all_types_filter(topology, HWLOC_TYPE_FILTER_KEEP_NONE);
        (void)hwloc_topology_set_type_filter(topology, HWLOC_OBJ_CORE, HWLOC_TYPE_FILTER_KEEP_ALL);
        /* Otherwise hwloc would move this thread from core to core to read each one's id. */
        (void)hwloc_topology_set_flags(topology, HWLOC_TOPOLOGY_FLAG_DONT_CHANGE_BINDING);
        if (hwloc_topology_load(topology) == 0) cores = count_bound_cores(topology);
        hwloc_topology_destroy(topology);
    }
    return (int)tf_clamp(cores > 0 ? cores : sysconf(_SC_NPROCESSORS_ONLN), 1, allowed_threads());
}

int tf_worker_count(const tfold_stream_t *stream, const tf_work_t *work) {
    const int threads = stream->pool.parallel_for ? stream->pool.thread_count
                        : has_own_threads()       ? stream->engine->thread_count
                                                  : 1;
    const int64_t useful = tf_min(work->tasks, work->bytes / TF_CPU_BYTES_PER_WORKER);
    return (int)tf_clamp(useful, 1,
                         work->max_workers ? tf_min(threads, work->max_workers) : threads);
}

typedef struct {
    const tf_work_t *work;
    int workers;
    _Alignas(64) _Atomic int64_t next;
} queue_t;

/* Shares shrink as the queue drains: long streams at first, and an even finish. */
static void drain(void *argument, int worker) {
    queue_t *queue = argument;
    const tf_work_t *work = queue->work;
    const tf_float_mode_t host = tf_enter_default_mode();
    int64_t first = atomic_load_explicit(&queue->next, memory_order_relaxed);
    while (first < work->tasks) {
        const int64_t shares = (int64_t)queue->workers * TF_CPU_SHARES_PER_WORKER;
        const int64_t end = first + tf_ceil_div(work->tasks - first, shares);
        if (!atomic_compare_exchange_weak_explicit(&queue->next, &first, end, memory_order_relaxed,
                                                   memory_order_relaxed))
            continue;
        work->run(work->context, first, end, worker);
        first = end;
    }
    tf_restore_mode(&host);
}

void tf_parallel_for(const tfold_stream_t *stream, const tf_work_t *work) {
    if (work->tasks == 0) return;
    const int workers = tf_worker_count(stream, work);
    if (workers == 1) {
        const tf_float_mode_t host = tf_enter_default_mode();
        work->run(work->context, 0, work->tasks, 0);
        tf_restore_mode(&host);
        return;
    }
    queue_t queue = {.work = work, .workers = workers};
    if (stream->pool.parallel_for) {
        stream->pool.parallel_for(stream->pool.context, workers, drain, &queue);
        return;
    }
#ifdef _OPENMP
    /* Always the whole team: GNU OpenMP ends and restarts threads when the size changes. */
#pragma omp parallel num_threads(stream->engine->thread_count)
    if (omp_get_thread_num() < workers) drain(&queue, omp_get_thread_num());
#endif
}
