/* An accumulator as the TF_RECORD_WORDS of a partial result, after any fold. They hold the widest
 * types, so that pieces merge whichever engine and types folded them. It needs f64. */

TF_INLINE void TF_OP(to_record)(TF_ACC acc, tf_u64 *word, const TF_OPTIONS *o) {
    TF_UNROLL for (int i = 0; i < TF_RECORD_WORDS; i++) word[i] = 0;
    (void)o;
#if TF_KIND == TF_KIND_SUM
    word[0] = tf_bits_f64(acc.sum);
#if TF_COUNTED
    word[1] = tf_bits_f64(acc.count);
#else
    word[1] = tf_bits_f64((tf_f64)o->count);
#endif
#if TF_COMPENSATED
    word[2] = tf_bits_f64(acc.error);
#endif
#elif TF_KIND == TF_KIND_INTEGER_SUM
    word[0] = TF_OP(to_wide)(acc).low;
    word[1] = TF_OP(to_wide)(acc).high;
#elif TF_KIND == TF_KIND_PRODUCT
    word[0] = tf_bits_f64(acc.product);
#elif TF_KIND == TF_KIND_INTEGER_PRODUCT
    word[0] = acc.magnitude;
    word[1] = acc.marks;
#elif TF_KIND == TF_KIND_POWERS || TF_KIND == TF_KIND_LOGSUMEXP
    word[0] = tf_bits_f64(acc.largest);
    word[1] = tf_bits_f64(acc.sum);
#elif TF_KIND == TF_KIND_SQUARES
    word[0] = (tf_u64)(acc.scale - TF_BIAS + TF_BIAS_f64);
    word[1] = tf_bits_f64(acc.sum);
#elif TF_KIND == TF_KIND_MOMENTS
    word[0] = (tf_u64)(acc.scale - TF_BIAS + TF_BIAS_f64);
    word[1] = tf_bits_f64(acc.count);
    word[2] = tf_bits_f64(acc.mean);
    word[3] = tf_bits_f64(acc.mean_low);
    word[4] = tf_bits_f64(acc.spread);
#else
#if TF_KIND == TF_KIND_EXTREME
    const TF_VAL value = TF_OP(value_of)(acc.key, o);
#elif TF_KIND == TF_KIND_ARG
    const TF_VAL value = acc.value;
    word[1] = (tf_u64)(tf_s64)acc.position;
#else
    const TF_VAL value = acc.bits;
#endif
#if TF_VAL_IS_FLOAT
    word[0] = tf_bits_f64(value);
#else
    word[0] = TF_OP(as_wide)(value).low;
#endif
#endif
}
