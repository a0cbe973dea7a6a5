/* Finds the segments of sorted records, a list at a time. A segment is the records of one key. */
#ifndef TF_CPU_SEGMENTS_H
#define TF_CPU_SEGMENTS_H

#include "cpu/sorted.h"

/* Prefolded windows, the listed record that comes before them, and its segment. */
typedef struct {
    int64_t after, segment, first, count;
} tf_window_run_t;

typedef struct {
    const tf_job_t *job;
    tf_sorted_t sorted;
    /* The records that are left. */
    int64_t next, limit;
    /* The records outside prefolded windows. */
    tf_record_list_t list;
    int64_t window_runs;
    tf_window_run_t windows[TF_LISTED_RECORDS / TF_CPU_WINDOW_ROWS + 2];
    /* Segment i has the listed records from start[i] to start[i + 1], and length[i] in all. */
    int64_t count, key[TF_LISTED_RECORDS + 1], start[TF_LISTED_RECORDS + 1],
        length[TF_LISTED_RECORDS];
    /* Each listed record's segment, counted from the start of its step. */
    int64_t slot[TF_LISTED_RECORDS];
} tf_segments_t;

void tf_open_segments(tf_segments_t *segments, const tf_job_t *job, int64_t first_key,
                      int64_t end_key);
/* Gives false once none is left. The list goes on for `spared` records, if there are so many. */
bool tf_list_segments(tf_segments_t *segments, int64_t spared);

#endif
