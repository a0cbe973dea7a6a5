/* The log's lines about plans and executions. */
#include <stdio.h>

#include "api/handles.h"
#include "api/replay.h"
#include "common/log.h"

static const char *whole(const tf_text_t *text) {
    return text->failed ? "(out of memory)" : text->data;
}

/* The plan holds a line "NAME refused: REASON" for each. */
void tf_log_refusals(const tf_recipe_t *recipe) {
    char name[32], reason[sizeof(tf_reason_t)];
    int length;
    for (const char *rest = tf_text_str(&recipe->plan.refusals);
         sscanf(rest, "%31s refused: %199[^\n]%n", name, reason, &length) == 2; rest += length) {
        tf_text_t detail = {0};
        tf_print_replay(&detail, &recipe->desc, false);
        tf_text_printf(&detail, ",%s", reason);
        tf_log("refusal", recipe->engine, name, TF_UNTIMED, whole(&detail));
        tf_text_free(&detail);
    }
}

tfold_status_t tf_run_logged(const tf_recipe_t *recipe, tfold_stream_t *stream,
                             const tf_call_t *call) {
    const tf_engine_ops_t *ops = stream->engine->ops;
    tf_text_t problem = {0};
    tf_print_replay(&problem, &recipe->desc, call->in_place);
    bool timed = !ops->drain || ops->drain(stream, call);
    const int64_t start = tf_nanoseconds();
    const tfold_status_t status = ops->run(stream, &recipe->plan, recipe->executable, call);
    if (timed && ops->drain) timed = status == TFOLD_SUCCESS && ops->drain(stream, NULL);
    tf_log("exec", recipe->engine, recipe->plan.strategy, timed ? start : TF_UNTIMED,
           whole(&problem));
    tf_text_free(&problem);
    return status;
}
