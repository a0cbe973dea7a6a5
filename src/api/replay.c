/* Descriptors in the driver's syntax. Options that have their default value are left out. */
#include "api/replay.h"

#include <inttypes.h>
#include <locale.h>

#include "common/float_mode.h"
#include "common/names.h"

static void put_list(tf_text_t *text, const char *before, const tfold_dim_t *values, int count) {
    tf_text_puts(text, before);
    for (int i = 0; i < count; i++) tf_text_printf(text, "%s%" PRId64, i ? "x" : "", values[i]);
}

static void put_shape(tf_text_t *text, const char *before, const tfold_memory_desc_t *md) {
    put_list(text, before, md->layout.dims, md->layout.ndims);
}

static void put_type(tf_text_t *text, const char *before, const tfold_memory_desc_t *md) {
    tf_text_printf(text, "%s%s", before, tfold_data_type_name(md->layout.data_type));
}

/* Whether `md` is dense, in the order and blocks of `model` or else row-major. */
static bool follows(const tfold_memory_desc_t *md, const tfold_memory_desc_t *model) {
    tfold_memory_desc_t dense = *md;
    dense.layout.inner_block_count = 0;
    return (model ? tf_md_follow(&dense, model) : tf_md_pack(&dense, NULL)) == TFOLD_SUCCESS &&
           tf_md_equal(&dense, md);
}

static void put_tag(tf_text_t *text, const char *before, const tfold_layout_t *layout) {
    int order[TFOLD_MAX_NDIMS];
    unsigned blocked = 0;
    tf_layout_order(layout, order);
    for (int i = 0; i < layout->inner_block_count; i++)
        blocked |= 1U << layout->inner_block_axes[i];
    tf_text_puts(text, before);
    for (int i = 0; i < layout->ndims; i++)
        tf_text_printf(text, "%c", (blocked >> order[i] & 1U ? 'A' : 'a') + order[i]);
    for (int i = 0; i < layout->inner_block_count; i++)
        tf_text_printf(text, "%" PRId64 "%c", layout->inner_blocks[i],
                       'a' + layout->inner_block_axes[i]);
}

static void put_layout(tf_text_t *text, const tf_descriptor_t *desc, int arg) {
    const tfold_memory_desc_t *md = desc->md[arg];
    const tfold_memory_desc_t *model =
        arg == TFOLD_ARG_DST && !desc->own ? desc->md[TFOLD_ARG_SRC] : NULL;
    if (!md) return;
    /* An empty source's layout is never printed, so the driver could not follow it. */
    if (follows(md, model) && (!model || model->elements || !md->elements)) return;
    tf_text_printf(text, " --%c", *tf_arg_name(arg));
    if (follows(md, md))
        put_tag(text, "tag=", &md->layout);
    else
        put_list(text, "strides=", md->layout.strides, md->layout.ndims);
}

static void put_binary(tf_text_t *text, tfold_binary_t binary, const tfold_memory_desc_t *md) {
    unsigned mask = 0;
    for (int axis = 0; axis < md->layout.ndims; axis++)
        mask |= (unsigned)(md->layout.dims[axis] != 1) << axis;
    tf_text_puts(text, tfold_binary_name(binary));
    put_type(text, ":", md);
    tf_text_printf(text, ":%u", mask);
    if (!follows(md, NULL)) put_tag(text, ":", &md->layout);
}

static void put_post_ops(tf_text_t *text, const tf_descriptor_t *desc) {
    for (int i = 0; i < desc->settings.post_op_count; i++) {
        const tf_post_op_t *op = &desc->settings.post_ops[i];
        tf_text_puts(text, i ? "+" : " --attr-post-ops=");
        if (op->kind == TF_POST_SUM)
            tf_text_printf(text, "sum:%.9g", op->alpha);
        else if (op->kind == TF_POST_ELTWISE)
            tf_text_printf(text, "%s:%.9g:%.9g", tfold_eltwise_name((tfold_eltwise_t)op->function),
                           op->alpha, op->beta);
        else
            put_binary(text, (tfold_binary_t)op->function, desc->md[TFOLD_ARG_POST_OP(i)]);
    }
}

static void put_shared_options(tf_text_t *text, const tf_descriptor_t *desc) {
    static const char *const outputs[] = {"value", "mean", "count", "winner"};
    const tf_settings_t *settings = &desc->settings;
    for (int arg = TFOLD_ARG_SRC; arg <= TFOLD_ARG_UPDATES; arg++) put_layout(text, desc, arg);
    for (int i = 0, given = 0; i < TF_COUNT_OF(outputs); i++)
        if (desc->md[TFOLD_ARG_DST_VALUE + i])
            tf_text_printf(text, "%s%s", given++ ? "+" : " --outputs=", outputs[i]);
    if (settings->nan == TFOLD_NAN_IGNORE) tf_text_puts(text, " --nan=ignore");
    if (settings->ties == TFOLD_TIES_LAST) tf_text_puts(text, " --ties=last");
    if (settings->overflow == TFOLD_OVERFLOW_WRAP) tf_text_puts(text, " --overflow=wrap");
    if (!settings->deterministic) tf_text_puts(text, " --attr-deterministic=false");
    if (settings->scratchpad == TFOLD_SCRATCHPAD_USER)
        tf_text_puts(text, " --attr-scratchpad=user");
    if (*settings->impl) tf_text_printf(text, " --impl=%s", settings->impl);
}

/* The driver gives a pass one result type, arg results aside, and one p and eps. */
static void put_part_options(tf_text_t *text, const tf_descriptor_t *desc) {
    bool typed = false, normed = false;
    for (int number = 0, count = tf_desc_part_count(desc); number < count; number++) {
        tf_descriptor_t part;
        tf_desc_part(&part, desc, number);
        if (!typed && (!tf_alg_is_arg(part.alg) || number == count - 1)) {
            put_type(text, " --ddt=", part.md[TFOLD_ARG_DST]);
            typed = true;
        }
        if (!normed && tf_alg_is_norm(part.alg)) {
            tf_text_printf(text, " --p=%.17g --eps=%.17g", part.p, part.eps);
            normed = true;
        }
    }
}

static void put_reduction(tf_text_t *text, const tf_descriptor_t *desc) {
    put_type(text, " --sdt=", tf_desc_domain(desc));
    put_part_options(text, desc);
    if (desc->settings.correction != 0)
        tf_text_printf(text, " --correction=%.17g", desc->settings.correction);
    put_post_ops(text, desc);
    put_shared_options(text, desc);
    put_shape(text, " ", tf_desc_domain(desc));
    put_shape(text, ":", desc->md[TFOLD_ARG_DST]);
}

static void put_scatter(tf_text_t *text, const tf_descriptor_t *desc, bool in_place) {
    static const char *const inits[] = {"", " --init=exclude", " --init=zero", " --init=none"};
    put_type(text, " --dt=", desc->md[TFOLD_ARG_DST]);
    put_type(text, " --idt=", desc->md[TFOLD_ARG_INDICES]);
    if (desc->scatter_kind == TFOLD_SCATTER_ND) tf_text_puts(text, " --kind=nd");
    if (desc->axis) tf_text_printf(text, " --axis=%d", desc->axis);
    tf_text_puts(text, inits[desc->settings.init]);
    if (desc->settings.bounds == TFOLD_BOUNDS_SKIP) tf_text_puts(text, " --bounds=skip");
    if (in_place) tf_text_puts(text, " --inplace=true");
    if (desc->settings.prepared) tf_text_puts(text, " --prepared=true");
    put_shared_options(text, desc);
    put_shape(text, " ", desc->md[TFOLD_ARG_DST]);
    put_shape(text, ":", desc->md[TFOLD_ARG_INDICES]);
    put_shape(text, ":", desc->md[TFOLD_ARG_UPDATES]);
}

void tf_print_replay(tf_text_t *text, const tf_descriptor_t *desc, bool in_place) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
    if (!plain) {
        text->failed = true;
        return;
    }
    locale_t host_locale = uselocale(plain);
    TF_IN_DEFAULT_MODE;
    const bool scatter = desc->kind == TFOLD_PRIMITIVE_SCATTER;
    tf_text_printf(text, "--%s", scatter ? "scatter" : "reduction");
    /* The driver has no own operators: such a line names them, and does not replay. */
    for (int part = 0; part < tf_desc_part_count(desc); part++) {
        const tfold_operator_t *own = tf_desc_operator(desc, part);
        tf_text_printf(
            text, "%s%s", part ? "+" : " --alg=",
            own ? own->desc.name
                : tfold_alg_name(part ? (tfold_alg_t)desc->fusion.part[part].alg : desc->alg));
    }
    if (scatter)
        put_scatter(text, desc, in_place);
    else
        put_reduction(text, desc);

    uselocale(host_locale);
    freelocale(plain);
}
