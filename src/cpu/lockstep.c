/* Runs the fold phases of a fused pass together, so that the source is fetched once. */
#include "cpu/task.h"

typedef struct {
    const tf_job_t *jobs;
    int64_t count, steps;
} lockstep_t;

static int64_t tasks_of(const tf_job_t *job) {
    const tf_cpu_fold_phase_t *phase = job->phase;
    return phase->tiles * phase->chunks;
}

/* A step is the same share of each phase's tasks, and so nearly the same stretch of the source. */
static void step_tasks(const void *context, int64_t first, int64_t end, int worker) {
    const lockstep_t *all = context;
    for (int64_t step = first; step < end; step++) {
        for (const tf_job_t *job = all->jobs; job < all->jobs + all->count; job++) {
            const int64_t share = tasks_of(job) / all->steps, left = tasks_of(job) % all->steps;
            tf_run_fold_tasks(job, step * share + step * left / all->steps,
                              (step + 1) * share + (step + 1) * left / all->steps, worker);
        }
    }
}

static bool reads_like(const tf_cpu_fold_phase_t *phase, const tf_cpu_fold_phase_t *other) {
    return phase->ahead && tf_cpu_reads_in_place(phase) && phase->tiles == other->tiles &&
           phase->chunks == other->chunks;
}

/* Otherwise the first part would wait for all of a task's memory, and then memory for the others.
 */
static void share_prefetching(tf_job_t *jobs, int count) {
    for (int i = 0; i < count; i++)
        if (!reads_like(jobs[i].phase, jobs->phase)) return;
    const int shift = tf_ceil_log2(count), doubles = (1 << shift) - count;
    for (int i = 0; i < count; i++) {
        jobs[i].share.shift = shift - (i < doubles);
        jobs[i].share.before = i < doubles ? i : i + doubles;
    }
}

void tf_run_folds_in_step(tf_job_t *jobs, int count) {
    share_prefetching(jobs, count);
    lockstep_t all = {jobs, count, 1};
    int64_t bytes = 0;
    for (const tf_job_t *job = jobs; job < jobs + count; job++) {
        all.steps = tf_clamp(tasks_of(job), all.steps, INT32_MAX);
        bytes = tf_max(bytes, ((const tf_cpu_fold_phase_t *)job->phase)->bytes);
    }
    const tf_work_t work = {.tasks = all.steps, .bytes = bytes, .run = step_tasks, .context = &all};
    tf_parallel_for(jobs->stream, &work);
}
