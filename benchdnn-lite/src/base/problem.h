/* What follows from a problem's fields. */
#ifndef BD_PROBLEM_H
#define BD_PROBLEM_H

#include "benchdnn.h"

enum { BD_OUTPUT_KINDS = 4 };

/* The argument of the optional output whose BD_OUTPUT_ bit is number `kind`. */
static inline int bd_output_arg(int kind) { return TFOLD_ARG_DST_VALUE + kind; }

static inline bool bd_is_scatter(const bd_problem_t *problem) {
    return problem->primitive == TFOLD_PRIMITIVE_SCATTER;
}
static inline bool bd_is_arg(tfold_alg_t alg) {
    return alg == TFOLD_ALG_ARGMIN || alg == TFOLD_ALG_ARGMAX;
}
static inline bool bd_is_logical(tfold_alg_t alg) {
    return alg == TFOLD_ALG_ANY || alg == TFOLD_ALG_ALL;
}
static inline bool bd_is_bitwise(tfold_alg_t alg) {
    return alg >= TFOLD_ALG_BIT_AND && alg <= TFOLD_ALG_BIT_XOR;
}
static inline bool bd_is_norm(tfold_alg_t alg) {
    return alg >= TFOLD_ALG_NORM_LP_MAX && alg <= TFOLD_ALG_NORM_LP_POWER_P_SUM;
}
static inline bool bd_is_rooted_norm(tfold_alg_t alg) {
    return alg == TFOLD_ALG_NORM_LP_MAX || alg == TFOLD_ALG_NORM_LP_SUM;
}
static inline bool bd_is_spread(tfold_alg_t alg) {
    return alg == TFOLD_ALG_VARIANCE || alg == TFOLD_ALG_STDDEV;
}
/* Norms, spreads and logsumexp, whose results no data makes exact. */
static inline bool bd_is_statistic(tfold_alg_t alg) {
    return bd_is_norm(alg) || bd_is_spread(alg) || alg == TFOLD_ALG_LOGSUMEXP;
}
static inline bool bd_is_additive(tfold_alg_t alg) {
    return alg == TFOLD_ALG_SUM || alg == TFOLD_ALG_SUB || alg == TFOLD_ALG_MEAN;
}
static inline bool bd_seeks_least(tfold_alg_t alg) {
    return alg == TFOLD_ALG_MIN || alg == TFOLD_ALG_ARGMIN;
}

static inline int bd_part_count(const bd_problem_t *problem) { return 1 + problem->further_count; }
static inline tfold_alg_t bd_part_alg(const bd_problem_t *problem, int part) {
    return part ? problem->further_algs[part - 1] : problem->alg;
}
/* Whether this is a TFOLD_ARG_PART_DST(), the first included. */
static inline bool bd_is_part_dst(int arg) {
    return arg == TFOLD_ARG_DST || (arg >= TFOLD_ARG_DST_1 && arg < TFOLD_ARG_PARAMS_0);
}
/* One part of a pass, as a problem of its own. */
bd_problem_t bd_part(const bd_problem_t *problem, int part);

bool bd_has_source(const bd_problem_t *problem);
bool bd_runs_in_place(const bd_problem_t *problem);
/* In place, or with a `sum` post-op. */
bool bd_reads_destination(const bd_problem_t *problem);
/* Whether the library may give other bits each run. */
bool bd_may_vary(const bd_problem_t *problem);
unsigned bd_reduced_axes(const bd_problem_t *problem);
/* Counted from the front. */
int bd_scatter_axis(const bd_problem_t *problem);
/* The coordinates in each index tuple of an ND scatter. */
int bd_tuple_length(const bd_problem_t *problem);

/* The type that holds a reduction's result when the user names none. */
tfold_data_type_t bd_natural_dst_type(tfold_alg_t alg, tfold_data_type_t src_type);

typedef struct {
    tfold_data_type_t type;
    bd_operand_t operand;
} bd_argument_t;

/* Describes the tensor of a TFOLD_ARG_, or returns false if the problem has none. */
bool bd_get_argument(const bd_problem_t *problem, int arg, bd_argument_t *argument);
const char *bd_argument_name(int arg);
tfold_status_t bd_create_desc(const bd_argument_t *argument, tfold_memory_desc_t **md);

double bd_shape_count(const bd_shape_t *shape);
/* The least that any implementation moves. */
double bd_problem_bytes(const bd_problem_t *problem);

#endif
