/* Merges and finalizes partial results, on the host. They are few, so the code is scalar. */
#include "algebra/algebra.h"
#include "api/handles.h"
#include "common/float_mode.h"

typedef struct {
    void (*merge)(tf_u64 *into, const tf_u64 *from, const tf_options_f64 *o);
    tf_result_f64 (*finish)(const tf_u64 *word, bool second, const tf_options_f64 *o);
} record_fold_t;

#define TF_OP(name) TF_CAT(TF_NAME, _##name)
#define TF_REAL_NAME f64
#define TF_POS_NAME s64
#define TF_SUM_BITS 128
#define TF_COUNTED 1
#define TF_COMPENSATED 1

#define TF_VAL_NAME f64
#define TF_NAME sum
#define TF_FOLD_FILE "algebra/fold_sum.inc"
#include "api/partial_fold.inc"
#define TF_NAME product
#define TF_FOLD_FILE "algebra/fold_product.inc"
#include "api/partial_fold.inc"
#define TF_NAME float_extreme
#define TF_FOLD_FILE "algebra/fold_extreme.inc"
#include "api/partial_fold.inc"
#define TF_NAME float_arg
#define TF_FOLD_FILE "algebra/fold_arg.inc"
#include "api/partial_fold.inc"
#define TF_NAME squares
#define TF_FOLD_FILE "algebra/fold_squares.inc"
#include "api/partial_fold.inc"
#define TF_NAME powers
#define TF_FOLD_FILE "algebra/fold_powers.inc"
#include "api/partial_fold.inc"
#define TF_NAME moments
#define TF_FOLD_FILE "algebra/fold_moments.inc"
#include "api/partial_fold.inc"
#define TF_NAME logsumexp
#define TF_FOLD_FILE "algebra/fold_logsumexp.inc"
#include "api/partial_fold.inc"
#undef TF_VAL_NAME

#define TF_VAL_NAME s64
#define TF_NAME integer_sum
#define TF_FOLD_FILE "algebra/fold_integer_sum.inc"
#include "api/partial_fold.inc"
#define TF_NAME integer_product
#define TF_FOLD_FILE "algebra/fold_integer_product.inc"
#include "api/partial_fold.inc"
#define TF_NAME signed_extreme
#define TF_FOLD_FILE "algebra/fold_extreme.inc"
#include "api/partial_fold.inc"
#define TF_NAME signed_arg
#define TF_FOLD_FILE "algebra/fold_arg.inc"
#include "api/partial_fold.inc"
#define TF_NAME signed_bits
#define TF_FOLD_FILE "algebra/fold_bits.inc"
#include "api/partial_fold.inc"
#undef TF_VAL_NAME

#define TF_VAL_NAME u64
#define TF_NAME unsigned_extreme
#define TF_FOLD_FILE "algebra/fold_extreme.inc"
#include "api/partial_fold.inc"
#define TF_NAME unsigned_arg
#define TF_FOLD_FILE "algebra/fold_arg.inc"
#include "api/partial_fold.inc"
#define TF_NAME unsigned_bits
#define TF_FOLD_FILE "algebra/fold_bits.inc"
#include "api/partial_fold.inc"
#undef TF_VAL_NAME

typedef struct {
    uint64_t signature, count, word[TF_RECORD_WORDS];
} record_t;
_Static_assert(sizeof(record_t) == TFOLD_PARTIAL_RECORD_BYTES, "the public size of a record");

static const record_fold_t *fold_of(const tf_op_t *op) {
    static const record_fold_t *const folds[][3] = {
        [TF_FOLD_SUM] = {&sum_records},
        [TF_FOLD_INTEGER_SUM] = {&integer_sum_records},
        [TF_FOLD_PRODUCT] = {&product_records},
        [TF_FOLD_INTEGER_PRODUCT] = {&integer_product_records},
        [TF_FOLD_EXTREME] = {&float_extreme_records, &signed_extreme_records,
                             &unsigned_extreme_records},
        [TF_FOLD_ARG] = {&float_arg_records, &signed_arg_records, &unsigned_arg_records},
        [TF_FOLD_BITS] = {NULL, &signed_bits_records, &unsigned_bits_records},
        [TF_FOLD_SQUARES] = {&squares_records},
        [TF_FOLD_POWERS] = {&powers_records},
        [TF_FOLD_MOMENTS] = {&moments_records},
        [TF_FOLD_LOGSUMEXP] = {&logsumexp_records}};
    const int kind = tf_type_is_float(op->value) ? 0 : tf_type_is_signed(op->value) ? 1 : 2;
    return folds[op->fold][kind] ? folds[op->fold][kind] : folds[op->fold][0];
}

static tf_options_f64 options_of(const tf_op_t *op, uint64_t count) {
    return (tf_options_f64){op->flags, op->worst,    count,         op->p,
                            op->eps,   op->eps_root, op->correction};
}

/* The host's records need not be aligned. */
static record_t record_at(const void *records, size_t number) {
    record_t record;
    memcpy(&record, (const char *)records + number * sizeof record, sizeof record);
    return record;
}

static tfold_status_t check_records(const tf_recipe_t *recipe, size_t size, const void *records) {
    if (!recipe->desc.settings.partial)
        return tf_invalid("the primitive descriptor makes no partial results");
    if (size % sizeof(record_t) != 0)
        return tf_invalid("%zu bytes are no whole number of records of %zu", size,
                          sizeof(record_t));
    if (size == 0) return TFOLD_SUCCESS;
    if (!records) return tf_invalid("the records are NULL");
    if (!recipe->plan.reduction) return tf_invalid("a reduction without outputs has no records");
    const uint64_t expected = recipe->plan.reduction->record_signature;
    for (size_t i = 0; i < size / sizeof(record_t); i++) {
        const uint64_t signature = record_at(records, i).signature;
        if (signature >> 32 != expected >> 32)
            return tf_invalid("record %zu is no partial result of version %s of tfold", i,
                              TF_VERSION);
        if (signature != expected)
            return tf_invalid("record %zu comes from another algorithm, type or option", i);
    }
    return TFOLD_SUCCESS;
}

tfold_status_t tfold_partial_merge(const tfold_primitive_desc_t *pd, size_t size, void *into,
                                   const void *from) {
    TF_REQUIRE(pd);
    const tf_recipe_t *recipe = (const tf_recipe_t *)pd;
    TF_TRY(check_records(recipe, size, into));
    TF_TRY(check_records(recipe, size, from));
    TF_IN_DEFAULT_MODE;
    for (size_t i = 0; i < size / sizeof(record_t); i++) {
        const tf_op_t *op = &recipe->plan.reduction->op;
        const record_t other = record_at(from, i);
        record_t record = record_at(into, i);
        record.count += other.count;
        const tf_options_f64 options = options_of(op, record.count);
        fold_of(op)->merge(record.word, other.word, &options);
        memcpy((char *)into + i * sizeof record, &record, sizeof record);
    }
    return TFOLD_SUCCESS;
}

static void store_outputs(const tf_op_t *op, const void *records, bool second,
                          const tfold_memory_desc_t *md, char *to) {
    const tfold_layout_t *layout = &md->layout;
    const int64_t bytes = tf_md_element_bytes(md);
    tf_nest_t row_major = {0};
    tf_address_t address;
    for (int axis = layout->ndims - 1; axis >= 0; axis--)
        tf_nest_add_axis(&row_major, axis, layout->dims[axis]);
    tf_address_of_layout(&address, &row_major, layout, NULL);
    if (layout->inner_block_count > 0) memset(to, 0, md->size);
    for (int64_t i = 0; i < md->elements; i++) {
        const record_t record = record_at(records, (size_t)i);
        const tf_options_f64 options = options_of(op, record.count);
        const uint64_t bits = tf_encode_result_f64(
            fold_of(op)->finish(record.word, second, &options),
            second ? op->second_exact : op->exact, layout->data_type, op->flags);
        /* Little-endian, as everywhere. */
        memcpy(to + tf_address_at(&address, i) * bytes, &bits, (size_t)bytes);
    }
}

tfold_status_t tfold_partial_finalize(const tfold_primitive_desc_t *pd, size_t size,
                                      const void *records, void *dst, void *second) {
    TF_REQUIRE(pd);
    const tf_recipe_t *recipe = (const tf_recipe_t *)pd;
    TF_TRY(check_records(recipe, size, records));
    const size_t needed = recipe->desc.md[TFOLD_ARG_PARTIAL]->size;
    if (size != needed)
        return tf_invalid("the outputs need %zu bytes of records, not %zu", needed, size);
    if (size == 0) return TFOLD_SUCCESS;
    const tf_reduction_t *problem = recipe->plan.reduction;
    TF_REQUIRE(dst);
    if (problem->second_output >= 0) TF_REQUIRE(second);
    TF_IN_DEFAULT_MODE;
    store_outputs(&problem->op, records, false, recipe->desc.md[TFOLD_ARG_DST], dst);
    if (problem->second_output >= 0)
        store_outputs(&problem->op, records, true, recipe->desc.md[problem->second_output], second);
    return TFOLD_SUCCESS;
}
