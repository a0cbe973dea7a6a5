#include "base/number.h"

const bd_type_t bd_types[TFOLD_DATA_TYPE_COUNT] = {
    [TFOLD_F64] = {true, true, 53, -DBL_MAX, DBL_MAX, DBL_MIN},
    [TFOLD_F32] = {true, true, 24, -FLT_MAX, FLT_MAX, FLT_MIN},
    [TFOLD_F16] = {true, true, 11, -65504, 65504, 0x1p-14L},
    [TFOLD_BF16] = {true, true, 8, -0x1.fep127L, 0x1.fep127L, FLT_MIN},
    [TFOLD_S64] = {false, true, 63, INT64_MIN, INT64_MAX, 1},
    [TFOLD_S32] = {false, true, 31, INT32_MIN, INT32_MAX, 1},
    [TFOLD_S16] = {false, true, 15, INT16_MIN, INT16_MAX, 1},
    [TFOLD_S8] = {false, true, 7, INT8_MIN, INT8_MAX, 1},
    [TFOLD_U64] = {false, false, 64, 0, UINT64_MAX, 1},
    [TFOLD_U32] = {false, false, 32, 0, UINT32_MAX, 1},
    [TFOLD_U16] = {false, false, 16, 0, UINT16_MAX, 1},
    [TFOLD_U8] = {false, false, 8, 0, UINT8_MAX, 1},
    [TFOLD_BOOLEAN] = {false, false, 1, 0, 1, 1},
};

static uint32_t bits_of(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static uint16_t truncate_to_f16(float value) {
    uint32_t sign = bits_of(value) >> 16 & 0x8000;
    float magnitude = fabsf(value);
    if (isnan(value)) return (uint16_t)(sign | 0x7e00);
    if (magnitude >= 0x1p16f) return (uint16_t)(sign | 0x7c00);
    if (magnitude < 0x1p-14f) return (uint16_t)(sign | (uint32_t)(magnitude * 0x1p24f));
    return (uint16_t)(sign | ((bits_of(magnitude) >> 13) - (112 << 10)));
}

/* Narrow integers pass through double, which converts far faster than long double. */
static uint32_t low_bits(bd_real_t value) { return (uint32_t)(int64_t)(double)value; }

void bd_store(tfold_data_type_t type, void *data, int64_t at, bd_real_t value) {
    switch (type) {
    case TFOLD_F64: ((double *)data)[at] = (double)value; break;
    case TFOLD_F32: ((float *)data)[at] = (float)value; break;
    case TFOLD_F16: ((uint16_t *)data)[at] = truncate_to_f16((float)value); break;
    case TFOLD_BF16: ((uint16_t *)data)[at] = (uint16_t)(bits_of((float)value) >> 16); break;
    case TFOLD_S64:
    case TFOLD_U64:
        ((uint64_t *)data)[at] = value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value;
        break;
    case TFOLD_S32:
    case TFOLD_U32: ((uint32_t *)data)[at] = low_bits(value); break;
    case TFOLD_S16:
    case TFOLD_U16: ((uint16_t *)data)[at] = (uint16_t)low_bits(value); break;
    default: ((uint8_t *)data)[at] = (uint8_t)low_bits(value);
    }
}

static bd_real_t round_to_half(const bd_type_t *type, bd_real_t value) {
    if (fabsl(value) > 2 * type->highest) return copysignl(INFINITY, value);
    double magnitude = fmax(fabs((double)value), (double)type->least_normal);
    bd_real_t spacing = ldexp(1, ilogb(magnitude) + 1 - type->digits);
    bd_real_t rounded = rintl(value / spacing) * spacing;
    return fabsl(rounded) > type->highest ? copysignl(INFINITY, value) : rounded;
}

bd_real_t bd_round(tfold_data_type_t type, bd_real_t value) {
    const bd_type_t *traits = &bd_types[type];
    if (type == TFOLD_F64) return (double)value;
    if (type == TFOLD_F32) return (float)value;
    if (type == TFOLD_BOOLEAN) return value != 0;
    if (traits->is_float) return round_to_half(traits, value);
    if (value <= traits->lowest) return traits->lowest;
    return value >= traits->highest ? traits->highest : rintl(value);
}

bd_real_t bd_wrap(tfold_data_type_t type, uint64_t bits) {
    const bd_type_t *traits = &bd_types[type];
    int spare = 64 - traits->digits - traits->is_signed;
    if (traits->is_signed) return (int64_t)(bits << spare) >> spare;
    return bits << spare >> spare;
}
