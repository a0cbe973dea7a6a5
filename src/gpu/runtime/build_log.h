/* A compiler's messages, with the places that the source's #line directives give. */
#ifndef TF_GPU_RUNTIME_BUILD_LOG_H
#define TF_GPU_RUNTIME_BUILD_LOG_H

#include "common/text.h"

/* Appends `log`. NVIDIA's compiler and Oclgrind count lines from the top of the whole source. */
void tf_put_build_log(tf_text_t *text, const char *log, const char *source);

#endif
