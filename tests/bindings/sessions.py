"""ONNX Runtime sessions with tfold's provider, and who runs their nodes."""

import onnx
import onnxruntime
import tfold.onnxruntime

# The newest that the pinned ONNX Runtime loads.
NEWEST_OPSET = 28
OPERATORS = [
    *(schema.name for schema in onnx.defs.get_all_schemas() if schema.name.startswith("Reduce")),
    *("ArgMax", "ArgMin", "GlobalAveragePool", "GlobalMaxPool", "ScatterElements", "ScatterND"),
]


def open_session(model, optimizes=False):
    options = onnxruntime.SessionOptions()
    options.add_session_config_entry("session.record_ep_graph_assignment_info", "1")
    options.log_severity_level = 4
    if not optimizes:
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    tfold.onnxruntime.add_provider(options)
    return onnxruntime.InferenceSession(model.SerializeToString(), options, enable_fallback=False)


def run_by_tfold(session):
    """The operators of the nodes that tfold runs, sorted."""
    return sorted(
        node.op_type
        for part in session.get_provider_graph_assignment_info()
        if part.ep_name == tfold.onnxruntime.PROVIDER_NAME
        for node in part.get_nodes()
    )
