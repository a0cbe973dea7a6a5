#include "base/report.h"

bool bd_report_failure(bd_report_t *report, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report->outcome = BD_FAILED;
    bd_clear(&report->message);
    bd_append_list(&report->message, format, arguments);
    va_end(arguments);
    return false;
}

bool bd_succeeded(bd_report_t *report, tfold_status_t status) {
    if (status == TFOLD_SUCCESS) return true;
    report->outcome = status == TFOLD_UNSUPPORTED_DEVICE ? BD_SKIPPED : BD_FAILED;
    return bd_fail(&report->message, "%s: %s", tfold_status_name(status), tfold_last_error());
}
