/* report: one work-item reports a bad index, where no other launch of the plan can. */
#include "gpu/kernels/bad_index.cl"

KERNEL(report) {
    OPEN_CALL;
    report_earlier_check(call);
}
