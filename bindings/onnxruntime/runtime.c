/* ONNX Runtime's statuses and tensors, in tfold's terms. */
#include "provider.h"

#include <stdarg.h>
#include <stdio.h>

const OrtApi *ort;
const OrtEpApi *ort_ep;

OrtStatus *invalid(const char *format, ...) {
    char message[256];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    return ort->CreateStatus(ORT_INVALID_ARGUMENT, message);
}

OrtStatus *out_of_memory(void) { return ort->CreateStatus(ORT_FAIL, "out of memory"); }

OrtStatus *from_status(tfold_status_t status) {
    if (status == TFOLD_SUCCESS) return NULL;
    const bool is_users = status == TFOLD_INVALID_ARGUMENTS || status == TFOLD_INDEX_OUT_OF_BOUNDS;
    return ort->CreateStatus(is_users ? ORT_INVALID_ARGUMENT : ORT_FAIL, tfold_last_error());
}

tfold_data_type_t type_from_onnx(ONNXTensorElementDataType type) {
    switch (type) {
    case ONNX_TENSOR_ELEMENT_DATA_TYPE_DOUBLE: return TFOLD_F64;
    case ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT: return TFOLD_F32;
    case ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT16: return TFOLD_F16;
    case ONNX_TENSOR_ELEMENT_DATA_TYPE_BFLOAT16: return TFOLD_BF16;
    case ONNX_TENSOR_ELEMENT_DATA_TYPE_INT64: return TFOLD_S64;
    case ONNX_TENSOR_ELEMENT_DATA_TYPE_INT32: return TFOLD_S32;
    case ONNX_TENSOR_ELEMENT_DATA_TYPE_INT16: return TFOLD_S16;
    case ONNX_TENSOR_ELEMENT_DATA_TYPE_INT8: return TFOLD_S8;
    case ONNX_TENSOR_ELEMENT_DATA_TYPE_UINT64: return TFOLD_U64;
    case ONNX_TENSOR_ELEMENT_DATA_TYPE_UINT32: return TFOLD_U32;
    case ONNX_TENSOR_ELEMENT_DATA_TYPE_UINT16: return TFOLD_U16;
    case ONNX_TENSOR_ELEMENT_DATA_TYPE_UINT8: return TFOLD_U8;
    case ONNX_TENSOR_ELEMENT_DATA_TYPE_BOOL: return TFOLD_BOOLEAN;
    default: return TFOLD_DATA_TYPE_COUNT;
    }
}

OrtStatus *get_input(const OrtKernelContext *context, size_t index, tensor_t *tensor) {
    *tensor = (tensor_t){.type = TFOLD_DATA_TYPE_COUNT};
    const OrtValue *value;
    TRY(ort->KernelContext_GetInput(context, index, &value));
    if (!value) return NULL;
    ONNXTensorElementDataType type;
    size_t ndims;
    TRY(ort->GetTensorElementTypeAndShapeDataReference(value, &type, &tensor->dims, &ndims));
    if (ndims > TFOLD_MAX_NDIMS)
        return invalid("tfold takes at most %d axes, not %zu", TFOLD_MAX_NDIMS, ndims);
    tensor->type = type_from_onnx(type);
    tensor->ndims = (int)ndims;
    return ort->GetTensorData(value, &tensor->data);
}

OrtStatus *create_output(OrtKernelContext *context, int ndims, const int64_t *dims,
                         const void **data) {
    OrtValue *value;
    TRY(ort->KernelContext_GetOutput(context, 0, dims, (size_t)ndims, &value));
    return ort->GetTensorData(value, data);
}
