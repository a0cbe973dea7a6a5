#include "plan/plan.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/engine.h"
#include "common/names.h"
#include "common/numbers.h"
#include "plan/fill.h"

/* More than any machine has. Sizes stop growing here, so that their sums cannot overflow. */
#define MAX_SCRATCH_BYTES ((int64_t)1 << 60)

bool tf_refuse(tf_reason_t *why, const char *format, ...) {
    va_list args;
    va_start(args, format);
    (void)vsnprintf(why->text, sizeof why->text, format, args);
    va_end(args);
    return false;
}

void *tf_plan_add(tf_plan_t *plan, int kind, size_t size,
                  void (*print)(const tf_phase_t *, tf_text_t *)) {
    tf_phase_t *phase = calloc(1, size);
    if (!phase) {
        (void)tf_no_memory("a plan");
        return NULL;
    }
    *phase = (tf_phase_t){.kind = kind, .print = print};
    *(plan->last ? &plan->last->next : &plan->first) = phase;
    plan->last = phase;
    return phase;
}

int64_t tf_plan_reserve(tf_plan_t *plan, int64_t count, int64_t element_bytes) {
    const int64_t offset = plan->scratch_bytes;
    int64_t bytes;
    if (__builtin_mul_overflow(count, element_bytes, &bytes) || bytes > MAX_SCRATCH_BYTES - offset)
        plan->scratch_bytes = MAX_SCRATCH_BYTES;
    else
        plan->scratch_bytes += tf_round_up(bytes, TF_SCRATCH_ALIGNMENT);
    return offset;
}

const tf_strategy_t *const *tf_strategies(const tf_caps_t *caps, tfold_primitive_kind_t kind) {
    if (kind == TFOLD_PRIMITIVE_REDUCTION)
        return caps->native ? tf_cpu_reduction_strategies : tf_gpu_reduction_strategies;
    return caps->native ? tf_cpu_scatter_strategies : tf_gpu_scatter_strategies;
}

static tfold_status_t find_forced(const tf_plan_t *plan, const tf_strategy_t **forced) {
    const char *name = plan->desc->settings.impl;
    const tf_strategy_t *const *table = tf_strategies(plan->caps, plan->desc->kind);
    *forced = NULL;
    if (!*name) return TFOLD_SUCCESS;
    for (const tf_strategy_t *const *row = table; *row; row++)
        if (strcmp((*row)->name, name) == 0) *forced = *row;
    if (*forced) return TFOLD_SUCCESS;
    tf_text_t known = {0};
    for (; *table; table++) tf_text_printf(&known, "%s%s", (*table)->name, table[1] ? ", " : "");
    tf_set_error("unknown strategy \"%s\"; this engine has %s", name, tf_text_str(&known));
    tf_text_free(&known);
    return TFOLD_INVALID_ARGUMENTS;
}

static tfold_status_t choose_strategy(tf_plan_t *plan, const tf_strategy_t *forced) {
    tf_reason_t why;
    for (const tf_strategy_t *const *row = tf_strategies(plan->caps, plan->desc->kind); *row;
         row++) {
        const tf_strategy_t *strategy = *row;
        if (forced && strategy != forced) continue;
        if ((!strategy->accepts || strategy->accepts(plan, &why)) &&
            (forced || !strategy->suits || strategy->suits(plan, &why))) {
            plan->strategy = strategy->name;
            return strategy->build(plan);
        }
        tf_text_printf(&plan->refusals, "%s refused: %s\n", strategy->name, why.text);
    }
    const int length = (int)plan->refusals.length;
    return tf_fail(TFOLD_UNIMPLEMENTED, "%.*s", length ? length - 1 : 0,
                   tf_text_str(&plan->refusals));
}

/* One part as a problem of its own. Without an operator it follows the first input's layout. */
static tfold_status_t describe_part(tf_descriptor_t *part, const tf_descriptor_t *desc,
                                    int number) {
    tf_desc_part(part, desc, number);
    const tfold_memory_desc_t *src = desc->md[TFOLD_ARG_SRC];
    if (part->own || src->layout.inner_block_count) return TFOLD_SUCCESS;
    const tfold_layout_t *whole = &desc->fusion.domain.layout;
    tfold_dim_t strides[TFOLD_MAX_NDIMS];
    for (int axis = 0; axis < whole->ndims; axis++)
        strides[axis] = tf_layout_broadcast_stride(&src->layout, axis);
    part->fusion.input_count = 1;
    TF_TRY(tf_md_begin(&part->fusion.domain, whole->ndims, whole->dims, src->layout.data_type));
    return tf_md_set_strides(&part->fusion.domain, strides);
}

/* The CPU engine has kernels for single folds. It runs the parts' phases in step, so that what one
 * has read the others find in the cache. */
static tfold_status_t plan_each_part(tf_plan_t *plan, const tf_strategy_t *forced) {
    const tf_descriptor_t *const whole = plan->desc;
    tf_reduction_t *const problem = plan->reduction;
    tfold_status_t status = TFOLD_SUCCESS;
    for (int number = 0; number < problem->part_count && status == TFOLD_SUCCESS; number++) {
        tf_descriptor_t part;
        tf_reduction_t alone;
        TF_TRY(describe_part(&part, whole, number));
        tf_reduction_init(&alone, &part, plan->caps);
        tf_phase_t **const added = plan->last ? &plan->last->next : &plan->first;
        plan->desc = &part, plan->reduction = &alone;
        status = choose_strategy(plan, forced);
        plan->desc = whole, plan->reduction = problem;
        for (tf_phase_t *phase = *added; phase; phase = phase->next) phase->part = number;
    }
    return status;
}

static tfold_status_t plan_reduction(tf_plan_t *plan, const tf_strategy_t *forced) {
    if (plan->desc->md[TFOLD_ARG_DST]->elements == 0) return TFOLD_SUCCESS;
    plan->reduction = malloc(sizeof *plan->reduction);
    if (!plan->reduction) return tf_no_memory("a plan");
    tf_reduction_init(plan->reduction, plan->desc, plan->caps);
    const bool in_parts = plan->caps->native && plan->desc->fusion.part_count;
    TF_TRY(in_parts ? plan_each_part(plan, forced) : choose_strategy(plan, forced));
    return plan->desc->settings.partial ? TFOLD_SUCCESS : tf_plan_zero_padding(plan);
}

static tfold_status_t plan_scatter(tf_plan_t *plan, const tf_strategy_t *forced) {
    plan->scatter = malloc(sizeof *plan->scatter);
    if (!plan->scatter) return tf_no_memory("a plan");
    tf_scatter_init(plan->scatter, plan->desc, plan->caps);
    if (plan->desc->settings.prepared == TF_PREPARING) {
        if (plan->scatter->entries == 0) return TFOLD_SUCCESS;
        plan->strategy = "prepare";
        return plan->caps->native ? tf_cpu_prepare_indices(plan) : tf_gpu_prepare_indices(plan);
    }
    if (plan->desc->md[TFOLD_ARG_UPDATES]->elements == 0)
        TF_TRY(tf_plan_start_destination(plan));
    else
        TF_TRY(choose_strategy(plan, forced));
    return tf_plan_zero_padding(plan);
}

static tfold_status_t check_engine(const tf_descriptor_t *desc, const tf_caps_t *caps) {
    for (int arg = 0; arg < TFOLD_ARG_COUNT && !caps->f64; arg++)
        if (desc->md[arg] && desc->md[arg]->layout.data_type == TFOLD_F64)
            return tf_fail(TFOLD_UNSUPPORTED_DEVICE, "%s is f64, which this device lacks",
                           tf_arg_name(arg));
    if (desc->settings.partial && !caps->f64)
        return tf_fail(TFOLD_UNSUPPORTED_DEVICE,
                       "partial results hold f64, which this device lacks");
    for (int part = 0; part < tf_desc_part_count(desc); part++) {
        const tfold_operator_t *own = tf_desc_operator(desc, part);
        if (own && (caps->native ? !own->desc.blocks[0] : !own->desc.source))
            return tf_invalid("%s has no %s", own->desc.name,
                              caps->native ? "block loops for the CPU engine"
                                           : "source for OpenCL");
    }
    return TFOLD_SUCCESS;
}

tfold_status_t tf_plan_init(tf_plan_t *plan, const tf_descriptor_t *desc, const tf_caps_t *caps) {
    *plan = (tf_plan_t){.desc = desc, .caps = caps, .strategy = "empty"};
    TF_TRY(check_engine(desc, caps));
    const tf_strategy_t *forced;
    TF_TRY(find_forced(plan, &forced));
    TF_TRY(desc->kind == TFOLD_PRIMITIVE_REDUCTION ? plan_reduction(plan, forced)
                                                   : plan_scatter(plan, forced));
    if (plan->scratch_bytes == MAX_SCRATCH_BYTES) return tf_no_memory("a scratchpad of 2^60 bytes");
    return plan->refusals.failed ? tf_no_memory("a plan") : TFOLD_SUCCESS;
}

void tf_plan_print(const tf_plan_t *plan, tf_text_t *text) {
    tf_text_printf(text, "%s%s: scratchpad %" PRId64 " bytes\n", tf_text_str(&plan->refusals),
                   plan->strategy, plan->scratch_bytes);
    for (const tf_phase_t *phase = plan->first; phase; phase = phase->next) {
        tf_text_puts(text, "  ");
        phase->print(phase, text);
        tf_text_puts(text, "\n");
    }
}

void tf_plan_free(tf_plan_t *plan) {
    for (tf_phase_t *phase = plan->first, *next; phase; phase = next) {
        next = phase->next;
        free(phase);
    }
    tf_text_free(&plan->refusals);
    free(plan->reduction);
    free(plan->scatter);
}
