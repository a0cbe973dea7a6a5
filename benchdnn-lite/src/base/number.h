/* Elements of every type as wide numbers. A long double holds any of them exactly. */
#ifndef BD_NUMBER_H
#define BD_NUMBER_H

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

#include "tfold/tfold.h"

_Static_assert(LDBL_MANT_DIG >= 64, "the reference keeps 64-bit integers in long double");

typedef long double bd_real_t;
__extension__ typedef __int128 bd_integer_t;

typedef struct {
    bool is_float, is_signed;
    /* Binary digits of the magnitude, or of the significand. */
    int digits;
    /* The finite range, and the least positive normal value. */
    bd_real_t lowest, highest, least_normal;
} bd_type_t;

extern const bd_type_t bd_types[TFOLD_DATA_TYPE_COUNT];

static inline float bd_float_from_bits(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline float bd_decode_f16(uint32_t bits) {
    uint32_t sign = (bits & 0x8000) << 16, exponent = bits >> 10 & 31, fraction = bits & 1023;
    if (exponent == 0) return (float)fraction * (sign ? -0x1p-24f : 0x1p-24f);
    return bd_float_from_bits(sign | (exponent == 31 ? 255 : exponent + 112) << 23 |
                              fraction << 13);
}

static inline bd_integer_t bd_load_integer(tfold_data_type_t type, const void *data, int64_t at) {
    switch (type) {
    case TFOLD_S64: return ((const int64_t *)data)[at];
    case TFOLD_S32: return ((const int32_t *)data)[at];
    case TFOLD_S16: return ((const int16_t *)data)[at];
    case TFOLD_S8: return ((const int8_t *)data)[at];
    case TFOLD_U64: return ((const uint64_t *)data)[at];
    case TFOLD_U32: return ((const uint32_t *)data)[at];
    case TFOLD_U16: return ((const uint16_t *)data)[at];
    case TFOLD_U8: return ((const uint8_t *)data)[at];
    default: return ((const uint8_t *)data)[at] != 0;
    }
}

static inline bd_real_t bd_load(tfold_data_type_t type, const void *data, int64_t at) {
    switch (type) {
    case TFOLD_F64: return ((const double *)data)[at];
    case TFOLD_F32: return ((const float *)data)[at];
    case TFOLD_F16: return bd_decode_f16(((const uint16_t *)data)[at]);
    case TFOLD_BF16: return bd_float_from_bits((uint32_t)((const uint16_t *)data)[at] << 16);
    case TFOLD_U64: return ((const uint64_t *)data)[at];
    default: return (int64_t)bd_load_integer(type, data, at);
    }
}

/* For making data: drops the digits that do not fit. An integer must be within 64 bits. */
void bd_store(tfold_data_type_t type, void *data, int64_t at, bd_real_t value);

/* What a correct store of `value`, not NaN, reads back as: nearest even, integers saturated. */
bd_real_t bd_round(tfold_data_type_t type, bd_real_t value);

/* The integer of this type that has the low bits of `bits`. */
bd_real_t bd_wrap(tfold_data_type_t type, uint64_t bits);

#endif
