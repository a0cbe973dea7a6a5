"""Random scatters agree with NumPy's `ufunc.at` and PyTorch's `scatter_reduce`."""

import numpy as np
import pytest
import tfold
import torch
from accuracy import assert_within
from drawing import (
    FLOATS,
    INTEGERS,
    TYPES,
    draw_array,
    draw_shape,
    draw_values,
    pick,
    restride,
    to_torch,
)

DRAWS = 30
UFUNCS = {
    "sum": np.add,
    "sub": np.subtract,
    "mul": np.multiply,
    "min": np.minimum,
    "max": np.maximum,
}


def draw_indices(rng, shape, extent):
    dtype = pick(rng, INTEGERS)
    limits = np.iinfo(dtype)
    indices = rng.integers(max(-extent, limits.min), min(extent, limits.max + 1), shape)
    return restride(rng, np.asarray(indices, dtype))


def draw_elements(rng, shape):
    """The indices, the updates' shape, where each update lands, and the options."""
    axis = int(rng.integers(len(shape)))
    updates_shape = [int(rng.integers(1, n + 1)) for n in shape]
    updates_shape[axis] = pick(rng, [0, 1, 5, 40])
    indices = draw_indices(rng, [pick(rng, [1, n, n]) for n in updates_shape], shape[axis])
    where = list(np.indices(updates_shape))
    where[axis] = np.broadcast_to(indices, updates_shape).astype(np.int64)
    return indices, updates_shape, tuple(where), {"axis": axis - pick(rng, [0, len(shape)])}


def draw_tuples(rng, shape):
    depth = int(rng.integers(1, len(shape) + 1))
    leading = pick(rng, [(1,), (0,), (9,), (3, 7)])
    indices = draw_indices(rng, (*leading, depth), min(shape[:depth]))
    where = tuple(np.moveaxis(indices.astype(np.int64), -1, 0))
    return indices, (*leading, *shape[depth:]), where, {}


def by_numpy(reduce, data, where, updates):
    result = data.copy()
    if reduce == "update":
        for i in np.ndindex(where[0].shape):
            result[tuple(coordinates[i] for coordinates in where)] = updates[i]
    elif data.dtype.kind == "b" and reduce == "sub":
        np.logical_xor.at(result, where, updates)
    else:
        UFUNCS[reduce].at(result, where, updates)
    return result


def check(actual, reduce, data, where, updates):
    assert actual.dtype == data.dtype
    if data.dtype not in FLOATS:
        np.testing.assert_array_equal(actual, by_numpy(reduce, data, where, updates))
        return
    old, new = (a.astype(np.float64).astype(np.longdouble) for a in (data, updates))
    exact, is_double = by_numpy(reduce, old, where, new), data.dtype == np.float64
    bound = 0
    if reduce in ("sum", "sub"):
        bound = by_numpy("sum", abs(old), where, abs(new)) * (2.0**-44 if is_double else 2.0**-16)
    if reduce == "mul":
        count = by_numpy("sum", np.ones_like(old), where, 1)
        bound = count * abs(exact) * (2.0**-52 if is_double else 2.0**-23)
    assert_within(actual, exact, bound)


@pytest.mark.parametrize("dtype", TYPES, ids=str)
@pytest.mark.parametrize("reduce", ["update", *UFUNCS])
@pytest.mark.parametrize(
    ("scatter", "draw"),
    [(tfold.scatter_elements, draw_elements), (tfold.scatter_nd, draw_tuples)],
    ids=["elements", "nd"],
)
def test_agrees_with_numpy(scatter, draw, reduce, dtype):
    for seed in range(DRAWS):
        rng = np.random.default_rng([seed, TYPES.index(dtype), *reduce.encode()])
        shape = tuple(max(n, 1) for n in draw_shape(rng, least_rank=1))
        indices, updates_shape, where, options = draw(rng, shape)
        data = draw_array(rng, shape, dtype)
        updates = draw_array(rng, tuple(updates_shape), dtype, near_one=reduce == "mul")
        print(seed, shape, indices.shape, updates.shape, options)
        own = restride(rng, data)
        source, out = pick(rng, [(data, None), (data, own), (own, own)])
        actual = scatter(source, indices, updates, reduce=reduce, out=out, **options)
        assert out is None or actual is out
        check(actual, reduce, data, where, updates)


@pytest.mark.parametrize("init", ["include", "exclude"])
@pytest.mark.parametrize("dtype", ["float64", "float32", "int64", "int32"])
@pytest.mark.parametrize(
    ("reduce", "spelling"),
    [("sum", "sum"), ("mul", "prod"), ("mean", "mean"), ("min", "amin"), ("max", "amax")],
)
def test_agrees_with_torch(reduce, spelling, dtype, init):
    for seed in range(DRAWS):
        rng = np.random.default_rng(seed)
        shape = tuple(max(n, 1) for n in draw_shape(rng, least_rank=1))
        _, updates_shape, where, options = draw_elements(rng, shape)
        axis = options["axis"]
        indices = torch.from_numpy(where[axis] % shape[axis])
        # Small powers of two, so that no order of folding rounds.
        data, updates = (
            to_torch(restride(rng, rng.choice([-2, -1, 1, 2], s).astype(dtype), reverses=False))
            for s in (shape, updates_shape)
        )
        expected = data.scatter_reduce(
            axis, indices, updates, spelling, include_self=init == "include"
        )
        actual = tfold.scatter_elements(data, indices, updates, axis, reduce, init=init)
        torch.testing.assert_close(actual, expected, rtol=0, atol=0)


@pytest.mark.parametrize(("init", "expected"), [("zero", [0, 0, 0]), ("none", [-1, 0, -4])])
def test_the_old_values_can_be_left_out(init, expected):
    result = tfold.scatter_elements([9, 9, 9], [0, 2, 0], [-1, -4, -3], reduce="max", init=init)
    assert result.tolist() == expected


def test_a_bad_index_raises_after_the_others_land():
    data = np.zeros(3)
    with pytest.raises(IndexError, match="7"):
        tfold.scatter_elements(data, [0, 7, -1], [1, 2, 3], out=data)
    assert data.tolist() == [1, 0, 3]


def test_bad_indices_can_be_skipped():
    result = tfold.scatter_nd(np.zeros(3), [[0], [7], [-1]], [1, 2, 3], bounds="skip")
    assert result.tolist() == [1, 0, 0]


def test_empty_lists_scatter_nothing():
    assert tfold.scatter_elements([1.0, 2.0], [], []).tolist() == [1, 2]


def test_prepared_indices_serve_any_reduce_type_and_width():
    rng = np.random.default_rng(0)
    indices = rng.integers(-50, 50, (400, 1))
    original = indices.copy()
    rows, tuples = tfold.prepare_elements(indices, (50, 1)), tfold.prepare_nd(indices, (50, 1))
    indices[:] = 99
    for reduce, dtype, width in [
        ("sum", "int32", 3),
        ("max", "float32", 16),
        ("update", "int8", 1),
    ]:
        data, updates = (draw_values(rng, (n, width), np.dtype(dtype)) for n in (50, 400))
        expected = by_numpy(reduce, data, (original[:, 0],), updates)
        np.testing.assert_array_equal(
            tfold.scatter_elements(data, rows, updates, 0, reduce), expected
        )
        np.testing.assert_array_equal(tfold.scatter_nd(data, tuples, updates, reduce), expected)


def test_preparing_checks_the_indices_and_the_call_checks_the_plan():
    with pytest.raises(IndexError, match="5"):
        tfold.prepare_elements([0, 5], (3,))
    with pytest.raises(ValueError, match="another extent"):
        tfold.scatter_elements(np.zeros(4), tfold.prepare_elements([0, 2], (3,)), [1, 2])
