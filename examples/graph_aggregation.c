/* One aggregation step of a graph network: each node takes the mean, and the maximum, of the
 * messages on its incoming edges. The edges are checked and ordered once, into an index plan that
 * serves both, and would serve every later step. */
#include <stdio.h>

#include "check_status.h"

enum { NODES = 3, EDGES = 5, FEATURES = 2 };

/* A row-major matrix on the host's own data. */
static tfold_memory_t *wrap(tfold_engine_t *engine, tfold_dim_t rows, tfold_dim_t columns,
                            tfold_data_type_t type, void *data) {
    tfold_memory_desc_t *md;
    tfold_memory_t *memory;
    check(tfold_memory_desc_create_with_tag(&md, 2, (tfold_dim_t[]){rows, columns}, type, "ab"));
    check(tfold_memory_create(&memory, md, engine, data));
    tfold_memory_desc_destroy(md);
    return memory;
}

typedef struct {
    tfold_memory_t *targets, *messages, *nodes;
} graph_t;

static tfold_primitive_desc_t *describe(tfold_engine_t *engine, const graph_t *graph,
                                        tfold_alg_t alg) {
    tfold_primitive_attr_t *attr;
    check(tfold_primitive_attr_create(&attr));
    check(tfold_primitive_attr_set_prepared(attr, 1));
    /* No old values: a node without messages gets zeros. */
    check(tfold_primitive_attr_set_init(attr, TFOLD_INIT_NONE));
    tfold_primitive_desc_t *pd;
    check(tfold_scatter_primitive_desc_create(&pd, engine, TFOLD_SCATTER_ELEMENTS, alg, 0, NULL,
                                              tfold_memory_get_memory_desc(graph->targets),
                                              tfold_memory_get_memory_desc(graph->messages),
                                              tfold_memory_get_memory_desc(graph->nodes), attr));
    tfold_primitive_attr_destroy(attr);
    return pd;
}

int main(void) {
    int64_t targets[EDGES] = {2, 0, 2, 0, 2};
    float messages[EDGES][FEATURES] = {{1, 10}, {2, 20}, {3, 30}, {4, 40}, {8, 50}};
    float nodes[NODES][FEATURES];

    tfold_engine_t *engine;
    tfold_stream_t *stream;
    check(tfold_engine_create(&engine, TFOLD_ENGINE_CPU, 0));
    check(tfold_stream_create(&stream, engine));
    /* An index extent of 1 broadcasts, so that one index moves a whole row. */
    const graph_t graph = {wrap(engine, EDGES, 1, TFOLD_S64, targets),
                           wrap(engine, EDGES, FEATURES, TFOLD_F32, messages),
                           wrap(engine, NODES, FEATURES, TFOLD_F32, nodes)};

    const tfold_alg_t algs[] = {TFOLD_ALG_MEAN, TFOLD_ALG_MAX};
    tfold_memory_t *plan = NULL;
    for (int i = 0; i < 2; i++) {
        tfold_primitive_desc_t *pd = describe(engine, &graph, algs[i]);
        tfold_primitive_t *aggregate;
        check(tfold_primitive_create(&aggregate, pd));
        if (!plan) check(tfold_index_plan_create(&plan, pd, stream, graph.targets));

        const tfold_exec_arg_t args[] = {{TFOLD_ARG_INDEX_PLAN, plan},
                                         {TFOLD_ARG_UPDATES, graph.messages},
                                         {TFOLD_ARG_DST, graph.nodes}};
        check(tfold_primitive_execute(aggregate, stream, 3, args));
        check(tfold_stream_wait(stream));

        printf("%s:", tfold_alg_name(algs[i]));
        for (int node = 0; node < NODES; node++) printf(" (%g %g)", nodes[node][0], nodes[node][1]);
        printf("\n");
        tfold_primitive_destroy(aggregate);
        tfold_primitive_desc_destroy(pd);
    }

    tfold_memory_destroy(plan);
    tfold_memory_destroy(graph.targets);
    tfold_memory_destroy(graph.messages);
    tfold_memory_destroy(graph.nodes);
    tfold_stream_destroy(stream);
    tfold_engine_destroy(engine);
    return 0;
}
