/* Memory that later steps of a scatter need, asked for bit by bit while this one computes. */
#ifndef TF_CPU_UPCOMING_H
#define TF_CPU_UPCOMING_H

#include "cpu/view.h"

/* Entries between two prefetches. Many more lines at once would not fit the processor's queue. */
#define TF_STEP_ENTRIES 128

enum {
    TF_UPCOMING_INDICES,
    TF_UPCOMING_UPDATES,
    TF_UPCOMING_SRC,
    TF_UPCOMING_DST,
    TF_UPCOMING_COUNT
};

/* All zeros asks for nothing. */
typedef struct {
    tf_stretches_t left;
    /* How far the first of those has been asked for, and the bytes for each step. */
    int64_t reached, pace;
} tf_stream_t;

typedef struct {
    tf_stream_t stream[TF_UPCOMING_COUNT];
} tf_upcoming_t;

static inline void tf_expect(tf_upcoming_t *upcoming, int kind, tf_stretches_t stretches,
                             int64_t steps) {
    const int64_t pace = tf_ceil_div(stretches.count * stretches.bytes, steps);
    upcoming->stream[kind] = (tf_stream_t){stretches, 0, pace};
}

static inline void tf_prefetch_step(tf_upcoming_t *upcoming) {
    for (tf_stream_t *s = upcoming->stream; s < upcoming->stream + TF_UPCOMING_COUNT; s++) {
        for (int64_t due = s->pace; due > 0 && s->left.count > 0;) {
            const int64_t bytes = tf_min(due, s->left.bytes - s->reached);
            tf_prefetch_range(NULL, s->left.start + (uintptr_t)s->reached, bytes);
            due -= bytes;
            if ((s->reached += bytes) < s->left.bytes) break;
            s->reached = 0;
            s->left.start += (uintptr_t)s->left.pitch;
            s->left.count--;
        }
    }
}

#endif
