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

void tf_run_folds_in_step(const tf_job_t *jobs, int64_t count) {
    lockstep_t all = {jobs, count, 1};
    int64_t bytes = 0;
    for (const tf_job_t *job = jobs; job < jobs + count; job++) {
        all.steps = tf_clamp(tasks_of(job), all.steps, INT32_MAX);
        bytes = tf_max(bytes, ((const tf_cpu_fold_phase_t *)job->phase)->bytes);
    }
    const tf_work_t work = {.tasks = all.steps, .bytes = bytes, .run = step_tasks, .context = &all};
    tf_parallel_for(jobs->stream, &work);
}
