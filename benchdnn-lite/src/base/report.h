/* Recording how a problem ended. Each returns whether to go on, so that steps chain with &&. */
#ifndef BD_REPORT_H
#define BD_REPORT_H

#include "base/text.h"

bool bd_report_failure(bd_report_t *report, const char *format, ...) BD_PRINTF(2);
/* Takes the library's message, unless the call succeeded. */
bool bd_succeeded(bd_report_t *report, tfold_status_t status);

#endif
