/* Execution: checks a call's memories against the descriptor, then hands it to the engine. */
#include "api/handles.h"
#include "common/names.h"

static bool needs(const tf_recipe_t *recipe, int arg) {
    const tf_settings_t *settings = &recipe->desc.settings;
    if (settings->prepared == TF_PREPARING) return arg == TFOLD_ARG_INDICES;
    switch (arg) {
    case TFOLD_ARG_INDICES: return recipe->desc.md[arg] && !settings->prepared;
    case TFOLD_ARG_INDEX_PLAN: return settings->prepared;
    case TFOLD_ARG_SCRATCHPAD:
        return settings->scratchpad == TFOLD_SCRATCHPAD_USER && recipe->scratchpad.size;
    default: return recipe->desc.md[arg] && !(settings->partial && tf_arg_is_result(arg));
    }
}

unsigned tf_needed_args(const tf_recipe_t *recipe) {
    unsigned needed = 0;
    for (int arg = 0; arg < TFOLD_ARG_COUNT; arg++) needed |= (unsigned)needs(recipe, arg) << arg;
    return needed;
}

static bool is_needed(const tf_recipe_t *recipe, int arg) { return recipe->needed >> arg & 1U; }

static bool is_written(int arg) {
    return tf_arg_is_result(arg) || (arg >= TFOLD_ARG_SCRATCHPAD && arg <= TFOLD_ARG_PARTIAL);
}

/* The arguments whose type and shape do not matter. */
static bool is_bytes(int arg) {
    return (arg >= TFOLD_ARG_SCRATCHPAD && arg <= TFOLD_ARG_PARTIAL) ||
           (arg >= TFOLD_ARG_PARAMS_0 && arg < TFOLD_ARG_POST_OP_0);
}

/* What the call touches of an argument, or NULL. */
static const tfold_memory_desc_t *footprint(const tf_recipe_t *recipe, const tf_call_t *call,
                                            int arg) {
    static const tfold_memory_desc_t status = {
        .layout = {.data_type = TFOLD_S64, .ndims = 1, .dims = {3}, .strides = {1}},
        .size = sizeof(tfold_index_status_t),
        .elements = 3};
    if (arg == TFOLD_ARG_INDEX_STATUS) return call->arg[arg].buffer ? &status : NULL;
    if (!is_needed(recipe, arg)) return NULL;
    return arg == TFOLD_ARG_SCRATCHPAD ? &recipe->scratchpad : recipe->desc.md[arg];
}

static tfold_status_t check_memory(const tf_recipe_t *recipe, int arg,
                                   const tfold_memory_t *memory) {
    if (memory->engine != recipe->engine)
        return tf_invalid("%s belongs to another engine", tf_arg_name(arg));
    if (arg == TFOLD_ARG_INDEX_PLAN) return tf_check_index_plan(recipe, memory);
    if (memory->signature) return tf_invalid("%s is an index plan", tf_arg_name(arg));
    if (is_bytes(arg)) {
        const size_t needed = arg == TFOLD_ARG_SCRATCHPAD     ? recipe->scratchpad.size
                              : arg == TFOLD_ARG_INDEX_STATUS ? sizeof(tfold_index_status_t)
                                                              : recipe->desc.md[arg]->size;
        if (memory->md.size - memory->md.origin >= needed) return TFOLD_SUCCESS;
        return tf_invalid("%s has %zu bytes, and needs %zu", tf_arg_name(arg),
                          memory->md.size - memory->md.origin, needed);
    }
    if (tf_md_equal(&memory->md, recipe->desc.md[arg])) return TFOLD_SUCCESS;
    return tf_invalid("%s is %s, but the primitive was made for %s", tf_arg_name(arg),
                      tf_md_label(&memory->md).text, tf_md_label(recipe->desc.md[arg]).text);
}

/* Where a place lies, among the others of its space. */
static tf_window_t locate(const tfold_engine_t *engine, tf_place_t place) {
    tf_window_t window = engine->caps.native ? (tf_window_t){NULL, (uintptr_t)place.buffer}
                                             : *(const tf_window_t *)place.buffer;
    window.start += place.offset;
    return window;
}

typedef struct {
    int arg;
    const tfold_memory_desc_t *md;
    const void *space;
    uintptr_t lowest;
} extent_t;

static tfold_status_t check_pair(const tf_recipe_t *recipe, tf_call_t *call, const extent_t *a,
                                 const extent_t *b) {
    const bool writes = is_written(a->arg) || is_written(b->arg);
    if (!writes || a->space != b->space ||
        !tf_md_may_overlap(a->md, b->md, (int64_t)(b->lowest - a->lowest)))
        return TFOLD_SUCCESS;
    if (recipe->desc.kind == TFOLD_PRIMITIVE_SCATTER && a->arg == TFOLD_ARG_SRC &&
        b->arg == TFOLD_ARG_DST && a->lowest == b->lowest && tf_md_equal(a->md, b->md)) {
        call->in_place = true;
        /* OpenCL lets no kernel reach the same bytes through two sub-buffers. */
        call->arg[TFOLD_ARG_SRC] = call->arg[TFOLD_ARG_DST];
        return TFOLD_SUCCESS;
    }
    return tf_invalid("%s overlaps %s", tf_arg_name(b->arg), tf_arg_name(a->arg));
}

static tfold_status_t check_places(const tf_recipe_t *recipe, tf_call_t *call) {
    extent_t extents[TFOLD_ARG_COUNT];
    int count = 0;
    for (unsigned rest = recipe->needed | 1U << TFOLD_ARG_INDEX_STATUS; rest; rest &= rest - 1) {
        const int arg = __builtin_ctz(rest);
        const tfold_memory_desc_t *md = footprint(recipe, call, arg);
        if (!md || md->size == 0) continue;
        if (!call->arg[arg].buffer) return tf_invalid("%s has no data", tf_arg_name(arg));
        const tf_window_t at = locate(recipe->engine, call->arg[arg]);
        if (at.start & (uintptr_t)(tf_md_element_bytes(md) - 1))
            return tf_invalid("%s is not aligned to the size of its %s elements", tf_arg_name(arg),
                              tfold_data_type_name(md->layout.data_type));
        extents[count] = (extent_t){arg, md, at.space, at.start - md->origin};
        for (int i = 0; i < count; i++)
            TF_TRY(check_pair(recipe, call, &extents[i], &extents[count]));
        count++;
    }
    return TFOLD_SUCCESS;
}

static tfold_status_t place_scratchpad(const tf_recipe_t *recipe, tfold_stream_t *stream,
                                       tf_place_t *place) {
    if (is_needed(recipe, TFOLD_ARG_SCRATCHPAD)) {
        place->offset += -locate(recipe->engine, *place).start % TF_SCRATCH_ALIGNMENT;
        return TFOLD_SUCCESS;
    }
    const size_t needed = (size_t)recipe->plan.scratch_bytes;
    if (needed > stream->scratch_bytes) {
        const tf_engine_ops_t *ops = stream->engine->ops;
        if (stream->scratch) ops->deallocate(stream->scratch);
        stream->scratch = NULL;
        stream->scratch_bytes = 0;
        TF_TRY(ops->allocate(stream->engine, needed, &stream->scratch));
        stream->scratch_bytes = needed;
    }
    *place = (tf_place_t){stream->scratch, 0};
    return TFOLD_SUCCESS;
}

tfold_status_t tf_execute_placed(const tf_recipe_t *recipe, tfold_stream_t *stream,
                                 tf_call_t *call) {
    if (stream->engine != recipe->engine)
        return tf_invalid("the primitive and the stream belong to different engines");
    const tf_scatter_t *scatter = recipe->plan.scatter;
    if (scatter && scatter->entries && is_needed(recipe, TFOLD_ARG_INDEX_PLAN) &&
        !call->arg[TFOLD_ARG_INDEX_PLAN].buffer)
        return tf_invalid("a prepared scatter needs an index plan");
    TF_TRY(check_places(recipe, call));
    pthread_mutex_lock(&stream->lock);
    tfold_status_t status = place_scratchpad(recipe, stream, &call->arg[TFOLD_ARG_SCRATCHPAD]);
    if (status == TFOLD_SUCCESS)
        status = stream->engine->verbosity
                     ? tf_run_logged(recipe, stream, call)
                     : stream->engine->ops->run(stream, &recipe->plan, recipe->executable, call);
    pthread_mutex_unlock(&stream->lock);
    return status;
}

tfold_status_t tf_execute(const tf_recipe_t *recipe, tfold_stream_t *stream, int nargs,
                          const tfold_exec_arg_t *args, tf_call_t *call) {
    if (nargs < 0 || (nargs > 0 && !args))
        return tf_invalid("cannot read %d arguments from %s", nargs, args ? "a list" : "NULL");
    unsigned given = 0;
    for (int i = 0; i < nargs; i++) {
        const int arg = args[i].arg;
        if (arg < 0 || arg >= TFOLD_ARG_COUNT) return tf_invalid("unknown argument %d", arg);
        const bool optional = arg == TFOLD_ARG_INDEX_STATUS && recipe->plan.scatter;
        if (!args[i].memory || !(optional || is_needed(recipe, arg))) continue;
        if (given >> arg & 1U) return tf_invalid("%s is given twice", tf_arg_name(arg));
        given |= 1U << arg;
        TF_TRY(check_memory(recipe, arg, args[i].memory));
        call->arg[arg] = args[i].memory->place;
    }
    if (recipe->needed & ~given)
        return tf_invalid("the argument %s is missing or NULL",
                          tf_arg_name(__builtin_ctz(recipe->needed & ~given)));
    return tf_execute_placed(recipe, stream, call);
}
