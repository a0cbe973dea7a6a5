/* Runs the phase that fills or copies. */
#include "plan/fill.h"

#include "cpu/job.h"
#include "cpu/view.h"

#define TASK_ELEMENTS 4096

static void fill_tasks(const void *context, int64_t first, int64_t end, int worker) {
    (void)worker;
    const tf_job_t *job = context;
    const tf_fill_phase_t *phase = job->phase;
    const int64_t start = first * TASK_ELEMENTS,
                  count = tf_min(end * TASK_ELEMENTS, phase->count) - start;
    const tf_view_t to = {tf_job_data(job, phase->arg),
                          phase->element_bytes,
                          1,
                          {{&phase->to, start, count, NULL}},
                          job->streams};
    const tf_view_t from = {tf_job_data(job, TFOLD_ARG_SRC),
                            phase->element_bytes,
                            1,
                            {{&phase->from, start, count, NULL}},
                            false};
    tf_view_assign(job->isa, &to, phase->copies ? &from : NULL, phase->bits);
}

void tf_run_fill(const tf_job_t *job) {
    const tf_fill_phase_t *phase = job->phase;
    if (phase->count == 0 || (phase->copies && job->call->in_place)) return;
    tf_job_spread(job, (tf_work_t){.tasks = tf_ceil_div(phase->count, TASK_ELEMENTS),
                                   .bytes = phase->count * phase->element_bytes,
                                   .run = fill_tasks});
}
