/* Several parts as one operator. EACH_PART(F) applies F to their numbers. */
#define MEMBER_ACC(k) part##k##_acc_t part##k;
#define MEMBER_OPTIONS(k) part##k##_options_t part##k;
#define GET_OPTIONS(k) options.part##k = part##k##_options(call);
#define START(k) acc.part##k = part##k##_identity(&o->part##k);
#define MERGE(k) acc.part##k = part##k##_merge(acc.part##k, other.part##k, &o->part##k);
#define FOLD_BLOCK(k) acc.part##k = part##k##_fold_block(acc.part##k, block, valid, &o->part##k);
#define LANES_OF(k) part##k##_acc_t lanes##k[16];
#define TAKE_LANE(k) lanes##k[lane] = acc[lane].part##k;
#define STORE(k) part##k##_store_results(call, lanes##k, lanes, first, repeated, &o->part##k);

typedef struct {
    EACH_PART(MEMBER_ACC)
} op_acc_t;

typedef struct {
    EACH_PART(MEMBER_OPTIONS)
} op_options_t;

TF_INLINE op_options_t op_options(const call_t *call) {
    op_options_t options;
    EACH_PART(GET_OPTIONS)
    return options;
}

TF_INLINE op_acc_t op_identity(const op_options_t *o) {
    op_acc_t acc;
    EACH_PART(START)
    return acc;
}

TF_INLINE op_acc_t op_merge(op_acc_t acc, op_acc_t other, const op_options_t *o) {
    EACH_PART(MERGE)
    return acc;
}

TF_INLINE op_acc_t op_fold_block(op_acc_t acc, block_t block, uint valid, const op_options_t *o) {
    EACH_PART(FOLD_BLOCK)
    return acc;
}

#if LAST
TF_INLINE void op_store_results(const call_t *call, const op_acc_t *acc, int lanes, index_t first,
                                uint repeated, const op_options_t *o) {
    EACH_PART(LANES_OF)
    TF_UNROLL for (int lane = 0; lane < lanes; lane++){EACH_PART(TAKE_LANE)} EACH_PART(STORE)
}
#endif
