/* One fold in its widest types, over records. Takes TF_NAME, TF_VAL_NAME and TF_FOLD_FILE. */
#include "algebra/element.inc"
#include TF_FOLD_FILE
#include "algebra/records.inc"

/* In these types the record is the accumulator, except that an extreme keeps a key. */
static TF_ACC TF_OP(from_record)(const tf_u64 *word, const TF_OPTIONS *o) {
    TF_ACC acc;
    memcpy(&acc, word, sizeof acc);
#if TF_KIND == TF_KIND_EXTREME
    TF_VAL value;
    memcpy(&value, word, sizeof value);
    acc.key = TF_OP(key_of)(value, o);
#endif
    (void)o;
    return acc;
}

static void TF_OP(merge_records)(tf_u64 *into, const tf_u64 *from, const TF_OPTIONS *o) {
    TF_OP(to_record)
    (TF_OP(merge)(TF_OP(from_record)(into, o), TF_OP(from_record)(from, o), o), into, o);
}

static TF_RESULT TF_OP(finish_record)(const tf_u64 *word, bool second, const TF_OPTIONS *o) {
    return TF_OP(finish)(TF_OP(from_record)(word, o), second, o);
}

static const record_fold_t TF_OP(records) = {TF_OP(merge_records), TF_OP(finish_record)};

#undef TF_NAME
#undef TF_FOLD_FILE
