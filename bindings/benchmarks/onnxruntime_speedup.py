"""Times single-node models of the suites on tfold's provider and on the stock CPU provider."""

import dataclasses
import functools
import statistics
from typing import Any

import numpy as np
import onnx
import onnxruntime
import tfold.onnxruntime
from cases import best_of_turns, operands, read_arguments
from comparison.inputs import Array
from comparison.problem import Problem
from comparison.timing import clock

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


def why_not(problem: Problem) -> str | None:
    if problem.alg not in (SCATTERS if problem.is_scatter else REDUCTIONS):
        return f"the stock provider has no such {problem.alg}"
    if problem.data_type == "bf16":
        return "the stock provider has no bf16"
    if problem.is_scatter and problem.data_type == "f16" and problem.alg != "update":
        return "the stock provider cannot fold f16 in a scatter"
    keeps_type = problem.is_scatter or problem.options.get("ddt", "f32") == problem.data_type
    return (
        None if keeps_type or problem.alg.startswith("arg") else "one node cannot change the type"
    )


def make_node(problem: Problem) -> Node:
    arrays, output = operands(problem)
    if problem.is_scatter:
        inputs = dict(zip(("data", "indices", "updates"), arrays, strict=True))
        attributes = {"reduction": SCATTERS[problem.alg]}
        # An index for each row is a tuple of one coordinate.
        if problem.is_nd or inputs["indices"].shape != inputs["updates"].shape:
            return Node("ScatterND", inputs, output, attributes)
        return Node("ScatterElements", inputs, output, {**attributes, "axis": problem.axis})
    operator, inputs = REDUCTIONS[problem.alg], {"x": arrays[0]}
    if problem.alg.startswith("arg"):
        return Node(operator, inputs, output, {"axis": problem.single_axis()})
    return Node(operator, inputs, output, constants={"axes": np.array(problem.dense()[1])})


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
    return clock(lambda: session.run_with_iobinding(binding))


def main() -> None:
    driver, turns = read_arguments(__doc__)
    speedups = []
    print(f"{'case':22} {'stock us':>10} {'tfold us':>10} {'speedup':>7}")
    for case in driver.list_problems().values():
        if reason := why_not(case):
            print(f"{case.name:22} left out: {reason}")
            continue
        node = make_node(case)
        sides = (functools.partial(time_node, node, with_tfold) for with_tfold in (False, True))
        stock, ours = best_of_turns(turns, *sides)
        speedups.append(stock / ours)
        print(f"{case.name:22} {stock:10.1f} {ours:10.1f} {stock / ours:7.2f}", flush=True)
    if speedups:
        mean = statistics.geometric_mean(speedups)
        print(f"{len(speedups)} cases: geomean {mean:.2f}, worst {min(speedups):.2f}")


if __name__ == "__main__":
    main()
