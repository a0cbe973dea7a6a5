/* Makes one allocation or OpenCL call fail, and counts what is held. The linker sends the
 * library's allocations here. */
#ifndef TESTS_FAULTS_H
#define TESTS_FAULTS_H

#include <stdbool.h>

/* Fails this thread's allocation or OpenCL call number `step`, counting from 0. */
void arm_fault(long step);
/* Gives the name of the call that failed, or NULL if there were too few. */
const char *disarm_fault(void);
/* Counts a step, and gives whether it is the one to fail. */
bool fault_strikes(const char *call);

/* Blocks of memory, and references to OpenCL objects while those calls are intercepted. */
long held_resources(void);
void count_resources(long change);

/* Each stands in for the entries of the library's OpenCL function table, or gives them back. */
void intercept_opencl(void);
void restore_opencl(void);

#endif
