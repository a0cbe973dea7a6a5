"""The `onnx` package's own node tests, for the operators that tfold claims."""

import importlib
import pkgutil

import numpy as np
import onnx.backend.test.case.node as node_cases
import pytest
from onnxruntime.capi.onnxruntime_pybind11_state import InvalidGraph
from sessions import NEWEST_OPSET, OPERATORS, open_session, run_by_tfold


def collect():
    """Importing a module registers its cases; `collect_testcases` would import them all."""
    for module in pkgutil.iter_modules(node_cases.__path__):
        if module.name.replace("_", "") in map(str.lower, OPERATORS):
            with np.errstate(all="ignore"):
                importlib.import_module(f"{node_cases.__name__}.{module.name}")
    return node_cases._NodeTestCases


CASES = collect()


def operators_in(case):
    return sorted(node.op_type for node in case.model.graph.node if node.op_type in OPERATORS)


def needs_opset_29(case):
    names = [node.op_type for node in case.model.graph.node]
    return "Log1p" in names or (
        names == ["ScatterND"] and case.data_sets[0][0][1].dtype == np.int32
    )


def test_every_operator_has_cases():
    assert {name for case in CASES for name in operators_in(case)} == set(OPERATORS)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_node(case, request):
    # Under an older label, a newer node still reaches the provider, if its types are allowed.
    for opset in case.model.opset_import:
        opset.version = min(opset.version, NEWEST_OPSET)
    if needs_opset_29(case):
        reason = "ONNX Runtime refuses the model before it asks any provider"
        request.applymarker(pytest.mark.xfail(reason=reason, raises=InvalidGraph, strict=True))
    session = open_session(case.model)
    assert run_by_tfold(session) == operators_in(case) != []
    for inputs, outputs in case.data_sets:
        feeds = {i.name: np.asarray(x) for i, x in zip(case.model.graph.input, inputs, strict=True)}
        for actual, expected in zip(session.run(None, feeds), outputs, strict=True):
            np.testing.assert_allclose(actual, expected, case.rtol, case.atol, strict=True)
