/* A scatter's last step, after any fold: meets the old value of an element that `count` > 0
 * updates have reached. An arg fold also gives the winner.
 * Where no update lands, the old bits stay or the plan's blank is written. */

/* `with_old` is set for the init modes include and zero. */
TF_INLINE TF_RESULT TF_OP(settle)(TF_ACC acc, tf_u64 count, TF_VAL old, bool with_old,
                                  TF_POS *winner, const TF_OPTIONS *o) {
    const TF_POS before_all = -1;
    const bool folds_old = with_old && !(o->flags & TF_SUBTRACT);
    TF_OPTIONS counted = *o;
    counted.count = count + folds_old;
    if (folds_old)
        acc = TF_OP(merge)(TF_OP(fold)(TF_OP(identity)(o), &old, &before_all, 1, 1, o), acc, o);
#if TF_KIND == TF_KIND_ARG
    *winner = (TF_POS)TF_OP(finish)(acc, false, o).integer.low;
    TF_RESULT result = TF_OP(finish)(acc, true, &counted);
#else
    *winner = -1;
    TF_RESULT result = TF_OP(finish)(acc, false, &counted);
#endif
    if (o->flags & TF_SUBTRACT) {
        const bool keeps_old = with_old && TF_OP(keeps)(&old, 0, 1, o);
        const TF_RESULT start = TF_OP(as_result)(keeps_old ? old : 0);
        result.real = start.real - result.real;
        result.integer = tf_wide_add(start.integer, tf_wide_negate(result.integer));
    }
    return result;
}
