/* Options of the folds. A kernel that knows them as constants pays for none that is off. */
#ifndef TF_ALGEBRA_FLAGS_H
#define TF_ALGEBRA_FLAGS_H

enum {
    /* While folding. */
    TF_IGNORE_NAN = 1 << 0,
    TF_LOWEST = 1 << 1,      /* extreme, arg: seek the minimum */
    TF_MAGNITUDE = 1 << 2,   /* sum, extreme: fold |x| */
    TF_LAST_TIE = 1 << 3,    /* arg */
    TF_SIGNED_ZERO = 1 << 4, /* arg: -0 < +0 */
    TF_UNORDERED = 1 << 5,   /* arg: positions may fall from one element to the next */
    TF_NARROW = 1 << 6,      /* integer sum: values have at most 16 bits */
    TF_BITS_AND = 1 << 7,    /* bits: the default is OR */
    TF_BITS_XOR = 1 << 8,
    /* While finishing. */
    TF_MEAN = 1 << 9,      /* sums: divide by the count */
    TF_FLOOR = 1 << 10,    /* integer mean: round down, not half to even */
    TF_TRUTH = 1 << 11,    /* extreme: whether the result is non-zero */
    TF_NORM = 1 << 12,     /* sum, extreme: apply eps; nothing gives 0 */
    TF_EPS_MAX = 1 << 13,  /* norms: max(S, eps), not S + eps */
    TF_ROOT = 1 << 14,     /* norms: the p-th root; moments: the standard deviation */
    TF_WRAP = 1 << 15,     /* an integer result wraps at the store */
    TF_SUBTRACT = 1 << 16, /* scatter: the old value minus the result */
    /* What an engine may promise of the elements, to spare work. */
    /* Squares and moments: their squares are far from overflow and underflow. Integer sum: it is
       below 2^52. */
    TF_MODERATE = 1 << 17,
};

/* What each fold_*.inc sets TF_KIND to. */
#define TF_KIND_SUM 1
#define TF_KIND_INTEGER_SUM 2
#define TF_KIND_PRODUCT 3
#define TF_KIND_INTEGER_PRODUCT 4
#define TF_KIND_EXTREME 5
#define TF_KIND_ARG 6
#define TF_KIND_BITS 7
#define TF_KIND_SQUARES 8
#define TF_KIND_POWERS 9
#define TF_KIND_MOMENTS 10
#define TF_KIND_LOGSUMEXP 11
#define TF_KIND_BYTE_ARG 12
#define TF_KIND_BYTE_MOMENTS 13
#define TF_KIND_NARROW_PRODUCT 14
#define TF_KIND_OWN 15

/* Words of an accumulator in a partial result. */
#define TF_RECORD_WORDS 5

/* The most elements that one call of a fold takes. */
#define TF_MAX_BLOCK 32
#define TF_BYTE_POSITION_BITS 23
#define TF_ALL_VALID 0xffffffffU

#endif
