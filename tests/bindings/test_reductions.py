"""Random reductions agree with NumPy and PyTorch."""

import warnings

import numpy as np
import pytest
import tfold
import torch
from accuracy import assert_within, error_bound
from drawing import FLOATS, TYPES, draw_array, draw_axes, draw_shape, from_torch, pick, to_torch

DRAWS = 40
NUMPY = {
    **{
        n: getattr(np, n) for n in ("sum", "prod", "mean", "min", "max", "any", "all", "var", "std")
    },
    "argmin": np.argmin,
    "argmax": np.argmax,
    "vector_norm": np.linalg.vector_norm,
    "logsumexp": lambda x, axis, keepdims: np.logaddexp.reduce(x, axis, keepdims=keepdims),
}
TORCH = {
    **{
        n: getattr(torch, n) for n in ("sum", "mean", "any", "all", "argmin", "argmax", "logsumexp")
    },
    "min": torch.amin,
    "max": torch.amax,
    "var": lambda x, dim, keepdim: x.var(dim, correction=0, keepdim=keepdim),
    "std": lambda x, dim, keepdim: x.std(dim, correction=0, keepdim=keepdim),
    "vector_norm": torch.linalg.vector_norm,
    "prod": torch.prod,
}


def by_numpy(name, x, **options):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return np.asarray(NUMPY[name](x, **options))


def result_type(name, dtype):
    """NumPy's. It would take logsumexp of narrow integers, and norms of bfloat16, differently."""
    if name in ("logsumexp", "vector_norm"):
        return dtype if dtype in FLOATS else np.dtype(np.float64)
    return by_numpy(name, np.ones(2, dtype)).dtype


def for_peer(name, x, axis):
    """The peers round the mean, and so find a spread in constant data unless it lies at zero."""
    return x - x.min(axis, keepdims=True) if name in ("var", "std") and x.size else x


def draw_options(rng, name, ndim):
    axis = draw_axes(rng, ndim)
    if name.startswith("arg") and isinstance(axis, tuple):
        axis = axis[0] if axis else None
    options = {"axis": axis, "keepdims": bool(rng.integers(2))}
    if name in ("var", "std"):
        options["ddof"] = pick(rng, [0, 1])
    if name == "vector_norm":
        options["ord"] = pick(rng, [1, 2, 2, 3, 2.5, np.inf])
    return options


@pytest.mark.parametrize("dtype", TYPES, ids=str)
@pytest.mark.parametrize("name", NUMPY)
def test_agrees_with_numpy(name, dtype):
    for seed in range(DRAWS):
        rng = np.random.default_rng([seed, TYPES.index(dtype), *name.encode()])
        x = draw_array(rng, draw_shape(rng), dtype, near_one=name == "prod")
        options = draw_options(rng, name, x.ndim)
        print(seed, x.shape, x.strides, options)
        is_float = result_type(name, dtype) in FLOATS
        wide = x.astype(np.float64).astype(np.longdouble) if dtype in FLOATS else x
        wide = for_peer(name, wide.astype(np.longdouble) if is_float else wide, options["axis"])
        try:
            exact = by_numpy(name, wide, **options)
        except ValueError:
            with pytest.raises(ValueError, match="zero elements"):
                getattr(tfold, name)(x, **options)
            continue
        actual = getattr(tfold, name)(x, **options)
        assert actual.dtype == result_type(name, dtype)
        assert isinstance(actual, np.ndarray) == (exact.ndim > 0)
        if is_float:
            bound = error_bound(name, x, exact, options["axis"], options["keepdims"])
            assert_within(actual, exact, bound)
        else:
            np.testing.assert_array_equal(actual, exact, strict=True)


@pytest.mark.parametrize("dtype", FLOATS, ids=str)
@pytest.mark.parametrize("name", TORCH)
def test_agrees_with_torch(name, dtype):
    for seed in range(DRAWS):
        rng = np.random.default_rng([seed, FLOATS.index(dtype), *name.encode()])
        shape = tuple(max(n, 1) for n in draw_shape(rng, least_rank=1))
        x = draw_array(rng, shape, dtype, near_one=name == "prod", reverses=False)
        axes = tuple(map(int, rng.permutation(x.ndim)[: rng.integers(1, x.ndim + 1)]))
        axis = axes[0] if name in ("argmin", "argmax", "prod") else axes
        keepdims = bool(rng.integers(2))
        print(seed, x.shape, x.strides, axis)
        wide = to_torch(for_peer(name, x.astype(np.float64), axis))
        exact = TORCH[name](wide, dim=axis, keepdim=keepdims)
        actual = getattr(tfold, name)(to_torch(x), axis, keepdims)
        if exact.is_floating_point():
            assert actual.dtype == to_torch(x).dtype
            bound = error_bound(name, x, exact.numpy(), axis, keepdims)
            assert_within(from_torch(actual), exact.numpy(), bound)
        else:
            torch.testing.assert_close(actual, exact)


@pytest.mark.parametrize("dtype", TYPES, ids=str)
def test_a_tensor_gives_the_bits_that_its_array_does(dtype):
    x = draw_array(np.random.default_rng(0), (5, 33, 4), dtype, reverses=False)
    for name in NUMPY:
        function = getattr(tfold, name)
        np.testing.assert_array_equal(
            from_torch(function(to_torch(x), 1)), function(x, 1), strict=True
        )


@pytest.mark.parametrize("target", TYPES, ids=str)
@pytest.mark.parametrize("source", ["bool", "int8", "uint16", "int64", "float32"])
@pytest.mark.parametrize("name", ["sum", "prod"])
def test_dtype_casts_as_numpy_does(name, source, target):
    x = np.array([[2.75, 0.5, 3.5], [1.25, 2.0, 6.0]]).astype(source)
    expected = NUMPY[name](x, axis=1, dtype=target)
    np.testing.assert_array_equal(getattr(tfold, name)(x, 1, dtype=target), expected, strict=True)


def test_a_wider_dtype_accumulates_wider():
    x = np.array([2.0**30, 1, -(2.0**30)] * 100, np.float32)
    assert tfold.sum(x, dtype=np.float64) == 100


def test_narrow_integers_wrap():
    x = np.full(1000, 100, np.int8)
    assert tfold.sum(x) == 100_000
    assert tfold.sum(x, dtype=np.int8) == np.sum(x, dtype=np.int8)


def test_nan_propagates():
    x = np.array([1, np.nan, 3, np.nan])
    assert np.isnan(tfold.max(x))
    assert tfold.argmin(x) == np.argmin(x)
