/* The operators that tfold runs, and which of their nodes it claims. */
#include "provider.h"

#include <string.h>

#define MAX_INPUTS 3

/* ONNX truncates an integer's mean, norm or logarithm, where tfold rounds: hence `floats_only`. */
const operator_t operators[] = {
    {.name = "ReduceSum", .alg = TFOLD_ALG_SUM},
    {.name = "ReduceProd", .alg = TFOLD_ALG_MUL},
    {.name = "ReduceMin", .alg = TFOLD_ALG_MIN},
    {.name = "ReduceMax", .alg = TFOLD_ALG_MAX},
    {.name = "ReduceMean", .alg = TFOLD_ALG_MEAN, .floats_only = true},
    {.name = "ReduceL1", .alg = TFOLD_ALG_NORM_LP_SUM, .p = 1, .floats_only = true},
    {.name = "ReduceL2", .alg = TFOLD_ALG_NORM_LP_SUM, .p = 2, .floats_only = true},
    {.name = "ReduceSumSquare", .alg = TFOLD_ALG_NORM_LP_POWER_P_SUM, .p = 2, .floats_only = true},
    {.name = "ReduceLogSum", .alg = TFOLD_ALG_SUM, .floats_only = true, .takes_log = true},
    {.name = "ReduceLogSumExp", .alg = TFOLD_ALG_LOGSUMEXP, .floats_only = true},
    {.name = "ArgMin", .form = FORM_ARG, .alg = TFOLD_ALG_ARGMIN},
    {.name = "ArgMax", .form = FORM_ARG, .alg = TFOLD_ALG_ARGMAX},
    {.name = "GlobalAveragePool", .form = FORM_POOL, .alg = TFOLD_ALG_MEAN},
    {.name = "GlobalMaxPool", .form = FORM_POOL, .alg = TFOLD_ALG_MAX},
    {.name = "ScatterElements", .form = FORM_SCATTER_ELEMENTS, .alg = TFOLD_ALG_UPDATE},
    {.name = "ScatterND", .form = FORM_SCATTER_ND, .alg = TFOLD_ALG_UPDATE},
};
const size_t operator_count = sizeof operators / sizeof *operators;

static OrtStatus *find_operator(const OrtNode *node, const operator_t **op) {
    const char *name, *domain;
    int version;
    TRY(ort->Node_GetOperatorType(node, &name));
    TRY(ort->Node_GetDomain(node, &domain));
    TRY(ort->Node_GetSinceVersion(node, &version));
    *op = NULL;
    if (*domain || version > NEWEST_OPSET) return NULL;
    for (size_t i = 0; i < operator_count; i++)
        if (strcmp(name, operators[i].name) == 0) *op = &operators[i];
    return NULL;
}

static bool is_float(tfold_data_type_t type) {
    return type == TFOLD_F64 || type == TFOLD_F32 || type == TFOLD_F16 || type == TFOLD_BF16;
}

/* A rank that is not known yet reads as 0. */
static OrtStatus *can_read(const OrtValueInfo *input, bool floats_only, bool *result) {
    const OrtTypeInfo *type_info;
    const OrtTensorTypeAndShapeInfo *tensor = NULL;
    TRY(ort->GetValueInfoTypeInfo(input, &type_info));
    if (type_info) TRY(ort->CastTypeInfoToTensorInfo(type_info, &tensor));
    *result = false;
    if (!tensor) return NULL;
    ONNXTensorElementDataType onnx_type;
    size_t ndims;
    TRY(ort->GetTensorElementType(tensor, &onnx_type));
    TRY(ort->GetDimensionsCount(tensor, &ndims));
    const tfold_data_type_t type = type_from_onnx(onnx_type);
    *result =
        ndims <= TFOLD_MAX_NDIMS && (floats_only ? is_float(type) : type != TFOLD_DATA_TYPE_COUNT);
    return NULL;
}

OrtStatus *can_run(const OrtNode *node, bool *result) {
    const operator_t *op;
    size_t count;
    TRY(find_operator(node, &op));
    TRY(ort->Node_GetNumInputs(node, &count));
    *result = op && count <= MAX_INPUTS;
    if (!*result) return NULL;
    const OrtValueInfo *inputs[MAX_INPUTS];
    TRY(ort->Node_GetInputs(node, inputs, count));
    for (size_t i = 0; *result && i < count; i++)
        if (inputs[i]) TRY(can_read(inputs[i], i == 0 && op->floats_only, result));
    return NULL;
}
