#include "reference/expect.h"

#include <inttypes.h>

#include "base/walk.h"

void bd_allow(bd_expected_t *expected, bd_real_t value) {
    if (isnan(value)) {
        expected->may_be_nan = true;
        return;
    }
    if (!(expected->low <= value)) expected->low = value;
    if (!(expected->high >= value)) expected->high = value;
}

/* Rounding is monotonic, so the stored ends of the range bound the stored result. */
static bool is_allowed(const bd_expected_t *expected, tfold_data_type_t type, bd_real_t got) {
    bool is_float = bd_types[type].is_float;
    if (type == TFOLD_BOOLEAN)
        return got == 0 ? expected->low <= 0 && expected->high >= 0
                        : got == 1 &&
                              (expected->may_be_nan || expected->low != 0 || expected->high != 0);
    if (expected->may_be_nan && (is_float ? isnan(got) : got == 0)) return true;
    if (isnan(expected->low)) return false;
    if (is_float && expected->signed_zero && expected->low == 0 && expected->high == 0)
        return got == 0 && !signbit(got) == !signbit(expected->value);
    if (got >= expected->low && got <= expected->high) return true;
    return got >= bd_round(type, expected->low) && got <= bd_round(type, expected->high);
}

static void describe_mismatch(const bd_case_t *run, int arg, int64_t position, bd_real_t got,
                              const bd_expected_t *expected) {
    const tfold_layout_t *layout = &run->tensors[arg].layout;
    bd_text_t *message = &run->report->message;
    int digits = bd_types[layout->data_type].digits > 24 ? 20 : 10;
    int64_t coords[TFOLD_MAX_NDIMS];
    bd_unravel(layout, BD_ALL_AXES, position, coords);
    bd_report_failure(run->report, "%s[", bd_argument_name(arg));
    for (int axis = 0; axis < layout->ndims; axis++)
        bd_append(message, "%s%" PRId64, axis ? "," : "", coords[axis]);
    bd_append(message, "] is %.*Lg, expected %.*Lg", digits, got, digits, expected->value);
    if (expected->low < expected->high)
        bd_append(message, " (%.*Lg to %.*Lg)", digits, expected->low, digits, expected->high);
}

void bd_judge(bd_judge_t *judge, int arg, int64_t offset, int64_t position,
              const bd_expected_t *expected) {
    const bd_tensor_t *tensor = &judge->run->tensors[arg];
    tfold_data_type_t type = tensor->layout.data_type;
    /* True must be written as 1, so look at the byte itself. */
    bd_real_t got = bd_load(type == TFOLD_BOOLEAN ? TFOLD_U8 : type, tensor->data, offset);
    if (!is_allowed(expected, type, got) && judge->mismatches++ == 0)
        describe_mismatch(judge->run, arg, position, got, expected);
}

void bd_judge_at(bd_judge_t *judge, int arg, const int64_t *coords, bd_expected_t expected) {
    const bd_tensor_t *tensor = &judge->run->tensors[arg];
    if (tensor->block)
        bd_judge(judge, arg, bd_offset(&tensor->layout, coords), bd_ravel(&tensor->layout, coords),
                 &expected);
}

bool bd_verdict(const bd_judge_t *judge) {
    int64_t mismatches = judge->mismatches;
    if (mismatches > 1)
        bd_append(&judge->run->report->message, ", and %" PRId64 " more differ", mismatches - 1);
    return mismatches == 0;
}
