/* tfold's plugin execution provider for ONNX Runtime. Each claimed node is one kernel. */
#ifndef TFOLD_ONNXRUNTIME_PROVIDER_H
#define TFOLD_ONNXRUNTIME_PROVIDER_H

#include <pthread.h>
#include <stdbool.h>

#include <onnxruntime_c_api.h>

#include "call.h"

#define PROVIDER_NAME "TfoldExecutionProvider"
/* The plugin asks for no more than this, whichever headers it is built with. */
#define OLDEST_API_VERSION 24

#define TRY(expression)                                                                            \
    do {                                                                                           \
        OrtStatus *failure = (expression);                                                         \
        if (failure) return failure;                                                               \
    } while (0)

/* ---- runtime.c: ONNX Runtime's tables, statuses and tensors ---- */

extern const OrtApi *ort;
extern const OrtEpApi *ort_ep;

__attribute__((format(printf, 1, 2))) OrtStatus *invalid(const char *format, ...);
OrtStatus *out_of_memory(void);
/* NULL for success; otherwise the library's latest error. */
OrtStatus *from_status(tfold_status_t status);
/* TFOLD_DATA_TYPE_COUNT for a type that tfold lacks. */
tfold_data_type_t type_from_onnx(ONNXTensorElementDataType type);

typedef struct {
    tfold_data_type_t type;
    int ndims;
    const int64_t *dims;
    const void *data;
} tensor_t;

/* An optional input that is absent has the type TFOLD_DATA_TYPE_COUNT. */
OrtStatus *get_input(const OrtKernelContext *context, size_t index, tensor_t *tensor);
OrtStatus *create_output(OrtKernelContext *context, int ndims, const int64_t *dims,
                         const void **data);

/* ---- operators.c: what is claimed ---- */

typedef enum { FORM_REDUCE, FORM_ARG, FORM_POOL, FORM_SCATTER_ELEMENTS, FORM_SCATTER_ND } form_t;

typedef struct {
    const char *name;
    form_t form;
    tfold_alg_t alg;
    double p;
    bool floats_only;
    bool takes_log;
} operator_t;

/* Later versions of the operators may mean something else, and are left alone. */
#define NEWEST_OPSET 29

extern const operator_t operators[];
extern const size_t operator_count;

OrtStatus *can_run(const OrtNode *node, bool *result);

/* ---- streams.c: tfold on ONNX Runtime's threads ---- */

typedef struct lane lane_t;

/* One stream for each run in progress, so that concurrent runs do not take turns. */
typedef struct {
    tfold_engine_t *engine;
    pthread_mutex_t lock;
    lane_t *idle;
} streams_t;

OrtStatus *streams_create(streams_t *streams);
void streams_destroy(streams_t *streams);
/* Runs a planned call on the thread pool of `context`. The library's status stays in the call. */
OrtStatus *streams_run(streams_t *streams, const OrtKernelContext *context, call_t *call);

/* ---- provider.c: the provider of one session ---- */

typedef struct {
    OrtEp base;
    const OrtKernelRegistry *registry;
    streams_t streams;
} provider_t;

OrtStatus *provider_create(const OrtKernelRegistry *registry, OrtEp **ep);
void provider_destroy(OrtEp *ep);

/* ---- kernel.c, run.c, reduce.c, scatter.c: one node ---- */

typedef struct {
    OrtKernelImpl base;
    const operator_t *op;
    streams_t *streams;
    call_slot_t slot;
    tfold_alg_t alg;
    int64_t axis, keepdims, noop_with_empty_axes, select_last_index;
    /* The attribute of older opsets; newer ones have an input. */
    size_t axis_count;
    int64_t axes[];
} kernel_t;

OrtStatus *register_kernels(OrtKernelRegistry *registry);
OrtStatus *compute_reduction(OrtKernelImpl *self, OrtKernelContext *context);
OrtStatus *compute_scatter(OrtKernelImpl *self, OrtKernelContext *context);
/* `tensors` holds `count` arguments by TFOLD_ARG_ value. `plan` is called when shapes change. */
OrtStatus *run_kernel(kernel_t *kernel, const OrtKernelContext *context, const tensor_t *tensors,
                      int count, void (*plan)(const kernel_t *kernel, call_t *call));
/* Turns a negative axis into a positive one. */
OrtStatus *resolve_axis(int64_t axis, int ndims, int *resolved);

#endif
