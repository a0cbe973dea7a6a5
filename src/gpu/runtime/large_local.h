/* Local memory beyond what a device reports. */
#ifndef TF_GPU_RUNTIME_LARGE_LOCAL_H
#define TF_GPU_RUNTIME_LARGE_LOCAL_H

#include "gpu/runtime/runtime.h"

/* Sets `large_local_bytes` if a kernel that declares so much builds and runs. */
tfold_status_t tf_try_large_local(const tf_device_t *device, tf_caps_t *caps);

#endif
