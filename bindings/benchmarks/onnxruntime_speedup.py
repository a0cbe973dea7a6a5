"""Times single-node models of the suites on tfold's provider and on the stock CPU provider."""

import dataclasses
import functools
import statistics
from typing import Any

import numpy as np
import onnx
import tfold.onnxruntime
from cases import Array, Case, best_of_turns, make_parser, microseconds, read_cases

import onnxruntime

REDUCTIONS = {
    "sum": "ReduceSum",
    "mean": "ReduceMean",
    "min": "ReduceMin",
    "max": "ReduceMax",
    "any": "ReduceMax",
    "norm_lp_sum": "ReduceL2",
    "logsumexp": "ReduceLogSumExp",
    "argmin": "ArgMin",
    "argmax": "ArgMax",
}
SCATTERS = {"update": "none", "sum": "add", "mul": "mul", "min": "min", "max": "max"}


@dataclasses.dataclass
class Node:
    operator: str
    inputs: dict[str, Array]
    output: Array
    attributes: dict[str, Any] = dataclasses.field(default_factory=dict)
    constants: dict[str, Array] = dataclasses.field(default_factory=dict)

    def model(self) -> onnx.ModelProto:
        def describe(name: str, array: Array) -> onnx.ValueInfoProto:
            element = onnx.helper.np_dtype_to_tensor_dtype(array.dtype)
            return onnx.helper.make_tensor_value_info(name, element, array.shape)

        names = [*self.inputs, *self.constants]
        graph = onnx.helper.make_graph(
            [onnx.helper.make_node(self.operator, names, ["y"], **self.attributes)],
            "case",
            [describe(name, array) for name, array in self.inputs.items()],
            [describe("y", self.output)],
            [onnx.numpy_helper.from_array(array, name) for name, array in self.constants.items()],
        )
        opset = onnx.helper.make_opsetid("", 20)
        return onnx.helper.make_model(graph, opset_imports=[opset], ir_version=10)


def why_not(case: Case) -> str | None:
    alg = case.options["alg"]
    if alg not in (SCATTERS if case.is_scatter else REDUCTIONS):
        return f"no such operator for {alg} in opset 20"
    if "bf16" in case.options.values():
        return "the stock provider has no bf16"
    if case.options.get("sdt") != case.options.get("ddt") and not alg.startswith("arg"):
        return "one node cannot change the type"
    return None


def make_node(case: Case) -> Node:
    alg = case.options["alg"]
    if case.is_scatter:
        data, indices, updates = case.scatter()
        inputs = {"data": data, "indices": indices, "updates": updates}
        attributes = {"reduction": SCATTERS[alg]}
        # An index for each row is a tuple of one coordinate.
        if case.is_nd or indices.shape != updates.shape:
            return Node("ScatterND", inputs, data.copy(), attributes)
        return Node("ScatterElements", inputs, data.copy(), {**attributes, "axis": case.axis})
    src, axes, dst = case.reduction()
    if alg.startswith("arg"):
        return Node(REDUCTIONS[alg], {"x": src}, dst, {"axis": axes[0]})
    return Node(REDUCTIONS[alg], {"x": src}, dst, constants={"axes": np.array(axes)})


def time_node(node: Node, with_tfold: bool) -> float:
    """A session lives only while it is timed, because its idle threads spin."""
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    if with_tfold:
        options.add_session_config_entry("session.disable_cpu_ep_fallback", "1")
        tfold.onnxruntime.add_provider(options)
    session = onnxruntime.InferenceSession(
        node.model().SerializeToString(), options, enable_fallback=False
    )
    binding = session.io_binding()
    for name, array in node.inputs.items():
        binding.bind_cpu_input(name, array)
    binding.bind_ortvalue_output("y", onnxruntime.OrtValue.ortvalue_from_numpy(node.output))
    return microseconds(lambda: session.run_with_iobinding(binding))


def main() -> None:
    arguments = make_parser(__doc__).parse_args()
    speedups = []
    print(f"{'case':22} {'stock us':>10} {'tfold us':>10} {'speedup':>7}")
    for case in read_cases(arguments.match):
        if reason := why_not(case):
            print(f"{case.name:22} left out: {reason}")
            continue
        node = make_node(case)
        sides = (functools.partial(time_node, node, with_tfold) for with_tfold in (False, True))
        stock, ours = best_of_turns(arguments.turns, *sides)
        speedups.append(stock / ours)
        print(f"{case.name:22} {stock:10.1f} {ours:10.1f} {stock / ours:7.2f}", flush=True)
    if speedups:
        mean = statistics.geometric_mean(speedups)
        print(f"{len(speedups)} cases: geomean {mean:.2f}, worst {min(speedups):.2f}")


if __name__ == "__main__":
    main()
