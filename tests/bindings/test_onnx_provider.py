"""The execution provider beyond ONNX's node tests: opsets, types, graphs, threads and mistakes."""

import concurrent.futures
import ctypes

import ml_dtypes
import numpy as np
import onnx
import onnx.parser
import onnx.reference
import onnxruntime
import pytest
from onnxruntime.capi.onnxruntime_pybind11_state import InvalidArgument
from sessions import NEWEST_OPSET, OPERATORS, open_session, run_by_tfold

TRUNCATED_FOR_INTEGERS = {
    f"Reduce{name}" for name in ("Mean", "L1", "L2", "SumSquare", "LogSum", "LogSumExp")
}


def parse(text, opset=18):
    return onnx.parser.parse_model(f'<ir_version: 10, opset_import: ["": {opset}]> {text}')


def value_info(name, array):
    element = onnx.helper.np_dtype_to_tensor_dtype(array.dtype)
    return onnx.helper.make_tensor_value_info(name, element, [None] * array.ndim)


def one_node(schema, dtype):
    """A model with dynamic shapes, and its inputs."""
    rng = np.random.default_rng(0)
    feeds, attributes = {"x": rng.integers(0, 4, (3, 4, 5, 2)).astype(dtype)}, {}
    if schema.name == "ScatterND":
        feeds |= {"indices": np.array([[2, -1], [0, 1]]), "updates": feeds["x"][0, :2].copy()}
    elif schema.name == "ScatterElements":
        feeds |= {"indices": np.full((1, 4, 5, 2), -2, np.int32), "updates": feeds["x"][:1].copy()}
    elif len(schema.inputs) == 2:
        feeds["axes"] = np.array([0, -1])
    elif "axes" in schema.attributes:
        attributes = {"axes": [0, 3], "keepdims": 0}
    elif "axis" in schema.attributes:
        attributes = {"axis": 2}
    if "reduction" in schema.attributes:
        attributes["reduction"] = "add"
    node = onnx.helper.make_node(schema.name, feeds, ["y"], **attributes)
    inputs = [value_info(*feed) for feed in feeds.items()]
    graph = onnx.helper.make_graph([node], "g", inputs, [onnx.ValueInfoProto(name="y")])
    # ONNX Runtime promises nothing below opset 7.
    opset = onnx.helper.make_opsetid("", max(schema.since_version, 7))
    return onnx.helper.make_model(graph, opset_imports=[opset], ir_version=10), feeds


def every_version_and_type():
    for schema in onnx.defs.get_all_schemas_with_history():
        if schema.name not in OPERATORS or schema.since_version > NEWEST_OPSET:
            continue
        for text in sorted(schema.type_constraints[0].allowed_type_strs):
            name = text.removeprefix("tensor(").removesuffix(")")
            dtype = onnx.helper.tensor_dtype_to_np_dtype(
                onnx.TensorProto.DataType.Value(name.upper())
            )
            is_truncated = schema.name in TRUNCATED_FOR_INTEGERS and dtype.kind in "iu"
            if dtype.kind not in "cO" and not is_truncated:
                yield pytest.param(schema, dtype, id=f"{schema.name}-{schema.since_version}-{name}")


def run_any_type(session, feeds):
    """`session.run` has no bfloat16."""
    values = {
        name: onnxruntime.OrtValue.ortvalue_from_numpy_with_onnx_type(
            array, onnx.helper.np_dtype_to_tensor_dtype(array.dtype)
        )
        for name, array in feeds.items()
    }
    (y,) = session.run_with_ort_values(None, values)
    data = ctypes.string_at(y.data_ptr(), y.tensor_size_in_bytes())
    dtype = onnx.helper.tensor_dtype_to_np_dtype(y.element_type())
    return np.frombuffer(data, dtype).reshape(y.shape())


@pytest.mark.parametrize(("schema", "dtype"), list(every_version_and_type()))
def test_agrees_with_the_reference_evaluator(schema, dtype):
    model, feeds = one_node(schema, dtype)
    session = open_session(model)
    assert run_by_tfold(session) == [schema.name]
    actual = run_any_type(session, feeds)
    if dtype.kind in "iub" or schema.name.startswith("Arg"):
        (expected,) = onnx.reference.ReferenceEvaluator(model).run(None, feeds)
        np.testing.assert_array_equal(actual, expected, strict=True)
        return
    wide_model, wide_feeds = one_node(schema, np.float64)
    (expected,) = onnx.reference.ReferenceEvaluator(wide_model).run(None, wide_feeds)
    assert (actual.dtype, actual.shape) == (dtype, expected.shape)
    bound = (2.0**-44 if dtype == np.float64 else 2.0**-16) + float(ml_dtypes.finfo(dtype).eps) / 2
    np.testing.assert_allclose(actual.astype(np.float64), expected, bound)


@pytest.mark.parametrize("name", sorted(TRUNCATED_FOR_INTEGERS))
def test_what_onnx_truncates_is_left_alone(name):
    session = open_session(parse(f"g (int32[2] x) => (int32[1] y) {{ y = {name}(x) }}"))
    assert run_by_tfold(session) == []


def test_strings_and_high_ranks_are_left_alone():
    model = parse(
        """g (string[2] s, int64[2] i, float[1,1,1,1,1,1,1,1,1,1,1,1,2] x)
        => (string[2] t, float y) {
            t = ScatterElements(s, i, s)
            y = ReduceSum<keepdims = 0>(x)
        }"""
    )
    assert run_by_tfold(open_session(model)) == []


def test_integers_wrap():
    session = open_session(parse("g (int32[2] x) => (int32[1] y) { y = ReduceSum(x) }"))
    assert session.run(None, {"x": np.int32([2**31 - 1, 1])})[0] == -(2**31)


@pytest.mark.parametrize("optimizes", [False, True])
def test_shares_a_graph_and_its_branches_with_the_stock_provider(optimizes):
    model = parse(
        """g (float[N,M] x, int64[1,1] i, bool c) => (float[N,M] kept, float[N,M] y, float[N,1] z) {
            last = Constant<value = int64[1] {-1}>()
            row = Constant<value = int64[1] {0}>()
            top = ReduceMax(x, row)
            kept = Neg(x)
            once = ScatterND<reduction = "add">(kept, i, top)
            twice = ScatterND<reduction = "add">(once, i, top)
            y = Abs(twice)
            z = If(c) <then_branch = a () => (float[N,1] s) { s = ReduceSum(y, last) },
                       else_branch = b () => (float[N,1] m) { m = ReduceMin(y, last) }>
        }"""
    )
    session = open_session(model, optimizes)
    assert run_by_tfold(session) == [
        "ReduceMax",
        "ReduceMin",
        "ReduceSum",
        "ScatterND",
        "ScatterND",
    ]
    for rows, condition in [(1, True), (7, False), (3000, True)]:
        x = np.random.default_rng(rows).integers(-9, 9, (rows, rows // 10 + 2)).astype(np.float32)
        feeds = {"x": x, "i": np.array([[-1]]), "c": np.array(condition)}
        expected = onnx.reference.ReferenceEvaluator(model).run(None, feeds)
        for actual, wanted in zip(session.run(None, feeds), expected, strict=True):
            np.testing.assert_array_equal(actual, wanted, strict=True)


def test_runs_from_many_threads():
    session = open_session(parse("g (float[N,M] x) => (float[1,1] y) { y = ReduceMean(x) }"))

    def mean_of(value):
        return session.run(None, {"x": np.full((512, 2048), value, np.float32)})[0].item()

    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        assert list(pool.map(mean_of, range(64))) == list(range(64))


@pytest.mark.parametrize(
    ("node", "x", "i", "message"),
    [
        ("y = ScatterElements(x, i, x)", [1, 2], [0, 7], "index 7"),
        ("y = ScatterElements(x, i, x)", [1, 2], [0], "same shape"),
        ("y = ReduceSum(x, i)", [1, 2], [1], "axis 1"),
        ("y = ArgMax(x)", [], [0], "zero elements"),
    ],
)
def test_mistakes_fail_the_run(node, x, i, message):
    model = parse(f"g (int64[N] x, int64[M] i) => (int64[K] y) {{ {node} }}")
    with pytest.raises(InvalidArgument, match=message):
        open_session(model).run(None, {"x": np.int64(x), "i": np.int64(i)})


def test_a_session_outlives_a_bad_index_and_changes_of_axes():
    text = "g (int64[2,2] x, int64[1] i) => (int64[N,M] y) { y = ReduceSum(x, i) }"
    session, x = open_session(parse(text)), np.array([[1, 2], [3, 4]])
    for axis in (0, 0, 1, 0):
        (y,) = session.run(None, {"x": x, "i": np.array([axis])})
        assert y.tolist() == x.sum(axis, keepdims=True).tolist()
    text = "g (int64[2] x, int64[2] i) => (int64[2] y) { y = ScatterElements(x, i, x) }"
    session = open_session(parse(text))
    with pytest.raises(InvalidArgument):
        session.run(None, {"x": x[0], "i": np.array([0, 2])})
    assert session.run(None, {"x": x[1], "i": np.array([1, 0])})[0].tolist() == [4, 3]
