#include "common/names.h"

#include "algebra/integers.h"
#include "common/status.h"

static const char *name_at(const char *const *names, int count, int index) {
    return index >= 0 && index < count ? names[index] : NULL;
}

const char *tfold_status_name(tfold_status_t status) {
    static const char *const names[] = {"success",
                                        "out of memory",
                                        "invalid arguments",
                                        "unimplemented",
                                        "unsupported device",
                                        "runtime error",
                                        "index out of bounds"};
    return name_at(names, TF_COUNT_OF(names), (int)status);
}

const char *tfold_data_type_name(tfold_data_type_t type) {
    static const char *const names[TFOLD_DATA_TYPE_COUNT] = {"f64", "f32", "f16",    "bf16", "s64",
                                                             "s32", "s16", "s8",     "u64",  "u32",
                                                             "u16", "u8",  "boolean"};
    return name_at(names, TF_COUNT_OF(names), (int)type);
}

size_t tfold_data_type_size(tfold_data_type_t type) {
    return tfold_data_type_name(type) ? (size_t)tf_type_bits((int)type) / 8 : 0;
}

const char *tfold_alg_name(tfold_alg_t alg) {
    static const char *const names[TFOLD_ALG_COUNT] = {"sum",
                                                       "mul",
                                                       "mean",
                                                       "min",
                                                       "max",
                                                       "argmin",
                                                       "argmax",
                                                       "any",
                                                       "all",
                                                       "bit_and",
                                                       "bit_or",
                                                       "bit_xor",
                                                       "norm_lp_max",
                                                       "norm_lp_sum",
                                                       "norm_lp_power_p_max",
                                                       "norm_lp_power_p_sum",
                                                       "variance",
                                                       "stddev",
                                                       "logsumexp",
                                                       "update",
                                                       "sub"};
    return name_at(names, TF_COUNT_OF(names), (int)alg);
}

const char *tfold_eltwise_name(tfold_eltwise_t eltwise) {
    static const char *const names[TFOLD_ELTWISE_COUNT] = {
        "relu",        "linear",   "clip",      "round", "pow",       "abs",   "sqrt",
        "square",      "exp",      "log",       "tanh",  "logistic",  "swish", "hardswish",
        "hardsigmoid", "gelu_erf", "gelu_tanh", "elu",   "soft_relu", "mish"};
    return name_at(names, TF_COUNT_OF(names), (int)eltwise);
}

const char *tfold_binary_name(tfold_binary_t binary) {
    static const char *const names[TFOLD_BINARY_COUNT] = {"add", "sub", "mul", "div", "min", "max",
                                                          "ge",  "gt",  "le",  "lt",  "eq",  "ne"};
    return name_at(names, TF_COUNT_OF(names), (int)binary);
}

const char *tf_arg_name(int arg) {
    static const char *const names[TFOLD_ARG_COUNT] = {
        "src",       "dst",        "indices",    "updates",    "dst_value",    "dst_mean",
        "dst_count", "dst_winner", "index_plan", "scratchpad", "index_status", "partial",
        "src_1",     "src_2",      "src_3",      "dst_1",      "dst_2",        "dst_3",
        "params_0",  "params_1",   "params_2",   "params_3",   "post_op_0",    "post_op_1",
        "post_op_2", "post_op_3",  "post_op_4",  "post_op_5",  "post_op_6",    "post_op_7"};
    return names[arg];
}
