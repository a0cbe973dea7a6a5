/* From accumulators, counts and old values to a scatter's results. */

TF_INLINE void TF_OP(settle_lane)(const tf_finish_t *finish, int64_t lane, bool with_old,
                                  const TF_OPTIONS *o) {
    const TF_POS count = o->flags & TF_MEAN ? ((const TF_POS *)finish->counts)[lane] : 1;
    const TF_VAL old = with_old ? ((const TF_VAL *)finish->old)[lane] : 0;
    TF_POS winner;
    const TF_RESULT result =
        TF_OP(settle)(TF_OP(load)(finish->acc, lane), (tf_u64)count, old, with_old, &winner, o);
    TF_OP(put)(finish, lane, result, TF_OP(may_give)(true), o);
    if (TF_FOLD_IS_ARG) ((TF_POS *)finish->winners)[lane] = winner;
}

TF_INLINE void TF_OP(settle_as)(tf_finish_t finish, const tf_options_t *options, unsigned flags) {
    const unsigned unused =
        TF_NORM | TF_UNORDERED | (tf_type_is_float(TF_VAL_TYPE) ? TF_TRUTH | TF_MAGNITUDE : 0);
    const TF_OPTIONS o = TF_OP(options)(options, TF_MEAN | TF_SUBTRACT | unused, flags);
    const int64_t lanes = TF_OP(whole_units)(finish.count);
    if (finish.old) {
        TF_EACH_LANE for (int64_t l = 0; l < lanes; l++) TF_OP(settle_lane)(&finish, l, true, &o);
    } else {
        TF_EACH_LANE for (int64_t l = 0; l < lanes; l++) TF_OP(settle_lane)(&finish, l, false, &o);
    }
}

static void TF_OP(settle_lanes)(const tf_finish_t *finish, const tf_options_t *options) {
    const bool sums = TF_FOLD_KIND == TF_FOLD_SUM || TF_FOLD_KIND == TF_FOLD_INTEGER_SUM;
    if (TF_OP(divides_in_f64)(options->f32.flags))
        TF_OP(settle_as)(*finish, options, TF_MEAN | TF_MODERATE | TF_FLOOR);
    else if (sums && (options->f32.flags & TF_MEAN))
        TF_OP(settle_as)(*finish, options, TF_MEAN);
    else if (sums && (options->f32.flags & TF_SUBTRACT))
        TF_OP(settle_as)(*finish, options, TF_SUBTRACT);
    else
        TF_OP(settle_as)(*finish, options, 0);
}
