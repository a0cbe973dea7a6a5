"""What is read in place, what is copied first, and what is refused."""

import array
import concurrent.futures
import sys
import threading
import tracemalloc

import numpy as np
import pytest
import tfold
import torch


class OnlyDLPack:
    def __init__(self, source, device=1):
        self.__dlpack__ = source.__dlpack__
        self.__dlpack_device__ = lambda: (device, 0)


def unaligned(values):
    view = np.zeros(values.nbytes + 1, np.uint8)[1:].view(values.dtype)
    view[:] = values
    return view


def field_of_records(values):
    records = np.zeros(len(values), [("value", values.dtype), ("flag", np.uint8)])
    records["value"] = values
    return records["value"]


@pytest.mark.parametrize(
    "convert",
    [
        lambda x: np.frombuffer(x.tobytes(), x.dtype),
        lambda x: x.astype(x.dtype.newbyteorder()),
        unaligned,
        field_of_records,
        np.ndarray.tolist,
        memoryview,
        lambda x: array.array("f", x),
        OnlyDLPack,
        lambda x: torch.complex(torch.zeros(len(x)), -torch.from_numpy(x)).conj().imag,
        lambda x: torch.frombuffer(unaligned(x).view(np.uint8), dtype=torch.float32),
        lambda x: torch.from_numpy(np.concatenate([x + 1, x]))[len(x) :],
    ],
)
def test_awkward_inputs_are_read(convert):
    assert tfold.sum(convert(np.arange(10, dtype=np.float32))) == 45


def test_strided_arrays_are_not_copied():
    x, out = np.ones((1000, 2000)).T[::-2], np.empty(1000)
    tracemalloc.start()
    tfold.sum(x, 0, out=out)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < x.nbytes / 100
    assert (out == 1000).all()


def test_strided_tensors_are_not_copied():
    x, out = torch.ones(100, 200, dtype=torch.bfloat16).T[::2], torch.empty(100)
    with torch.profiler.profile(profile_memory=True) as profile:
        tfold.sum(x, 0, out=out)
    assert [event for event in profile.events() if event.cpu_memory_usage > 0] == []
    assert (out == 100).all()


@pytest.mark.parametrize("zeros", [np.zeros, torch.zeros])
def test_out_may_be_strided_and_of_another_type(zeros):
    room = zeros((3, 4))
    out = room[:, 1]
    assert tfold.sum(np.ones((2, 3, 5), np.int8), (0, 2), out=out) is out
    assert room.tolist() == [[0, 10, 0, 0]] * 3


def test_files_mapped_in_memory_serve_as_input_and_output(tmp_path):
    mapped = np.memmap(tmp_path / "data", np.float32, "w+", shape=(3,))
    tfold.scatter_elements(mapped, [1], [5], out=mapped)
    assert tfold.sum(mapped) == 5


def test_autograd_notices_a_write_to_a_saved_tensor():
    weight, saved = torch.ones(2, requires_grad=True), torch.ones(2)
    loss = (weight * saved).sum()
    tfold.sum(torch.ones(2, 3), 1, out=saved)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


X = np.ones((2, 3))


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: tfold.sum(X, 2), np.exceptions.AxisError, "axis 2"),
        (lambda: tfold.sum(X, (0, -2)), ValueError, "repeated axis"),
        (lambda: tfold.sum(X, 1.0), TypeError, "integer"),
        (lambda: tfold.max(np.ones((0, 3)), 0), ValueError, "zero elements"),
        (lambda: tfold.sum(X.astype(complex)), TypeError, "complex128"),
        (lambda: tfold.sum(["a"]), TypeError, "no type str"),
        (lambda: tfold.sum(np.ones((1,) * 40)), ValueError, "at most 12 axes"),
        (lambda: tfold.sum(np.ma.masked_equal(X, 1)), TypeError, "mask"),
        (lambda: tfold.mean(X, dtype=int), TypeError, "cannot be stored as int64"),
        (lambda: tfold.vector_norm(X, ord=0.5), ValueError, "p of at least 1"),
        (lambda: tfold.sum(X, 0, out=np.empty(2)), ValueError, r"the result has \(3,\)"),
        (lambda: tfold.sum(X, 0, out=np.empty(3, int)), TypeError, "cannot be stored"),
        (lambda: tfold.sum(X, 0, dtype="f4", out=np.empty(3)), TypeError, "dtype is float32"),
        (lambda: tfold.sum(X, 0, out=[0, 0, 0]), TypeError, "not list"),
        (lambda: tfold.sum(X, 0, out=X[0]), ValueError, "overlaps"),
        (lambda: tfold.sum(X, 0, out=np.frombuffer(bytes(24))), ValueError, "read-only"),
        (lambda: tfold.sum(X, 0, out=unaligned(np.ones(3))), ValueError, "aligned"),
        (lambda: tfold.sum(X, 0, out=torch.ones(1).expand(3)), ValueError, "overlaps itself"),
        (lambda: tfold.sum(OnlyDLPack(X, device=2)), TypeError, "CUDA"),
        (lambda: tfold.sum(torch.ones(3, device="meta")), TypeError, "on meta"),
        (lambda: tfold.sum(torch.ones(3).to_sparse()), TypeError, "sparse"),
        (lambda: tfold.sum(torch.ones(3, requires_grad=True)), RuntimeError, "detach"),
        (lambda: tfold.scatter_nd(X, [[0]], X[:1], "add"), ValueError, "one of sum, mul"),
        (lambda: tfold.scatter_nd(X, [[0.5]], X[:1]), ValueError, "must be integers"),
        (lambda: tfold.scatter_nd(X, [[0]], X[:1].astype("f4")), ValueError, "types must be equal"),
        (lambda: tfold.scatter_elements(X, [[0]], [[1]], 5), ValueError, "axis 5"),
        (lambda: tfold.asarray(X, "cuda"), ValueError, "engine must be"),
        (lambda: tfold.asarray(X, "gpu:99"), RuntimeError, "99"),
    ],
)
def test_mistakes_raise(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_a_cuda_tensor_is_refused():
    with torch._subclasses.FakeTensorMode():
        tensor = torch.empty(3, device="cuda")
    with pytest.raises(TypeError, match="on cuda"):
        tfold.sum(tensor)


def test_calls_keep_no_references():
    x, indices, out = np.ones(4), np.array([0, 9, 1, 2]), np.zeros(4)
    before = [sys.getrefcount(a) for a in (x, indices, out)]
    tfold.sum(x, (), out=out)
    with pytest.raises(IndexError):
        tfold.scatter_elements(out, indices, x, out=out)
    assert [sys.getrefcount(a) for a in (x, indices, out)] == before


def test_the_gil_is_released():
    """With no forced switches, the other thread can run only inside a call that lets it."""
    x, go, ran = np.ones(2**22), threading.Event(), []
    other = threading.Thread(target=lambda: ran.append(go.wait()))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        other.start()
        go.set()
        assert any(tfold.sum(x) and ran for _ in range(10_000))
    finally:
        sys.setswitchinterval(interval)
        other.join()


def test_threads_get_their_own_results():
    arrays = [np.full((64, 4096), i, np.float32) for i in range(64)]
    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        assert list(pool.map(tfold.mean, arrays)) == list(range(64))


def test_one_shape_may_come_in_several_layouts():
    room = np.arange(36.0).reshape(6, 6)
    for x in (room[:3, :3], room[3:, 3:], room[::2, ::2], room[:3, :3].T, room[2::-1, :3]):
        assert tfold.sum(x, 1).tolist() == x.sum(1).tolist()
        assert tfold.sum(x, 1, out=np.zeros(6)[::2]).tolist() == x.sum(1).tolist()
