/* The native engine. */
#ifndef TF_CPU_ENGINE_H
#define TF_CPU_ENGINE_H

#include "common/engine.h"

/* Gives an engine with one reference. */
tfold_status_t tf_cpu_engine_create(tfold_engine_t **engine);

#endif
