"""The reductions, in NumPy's spelling.

`x` is a NumPy array, a PyTorch CPU tensor or a `DeviceArray`, and the result is of the same
family; anything else goes through NumPy. The result is `out`, if that is given.
"""

from typing import Any

from ._reduce import Axis, reduce


def sum(
    x: object, axis: Axis = None, keepdims: bool = False, dtype: object = None, out: object = None
) -> Any:
    """The sum. Integers and booleans add up in 64 bits unless `dtype` is given, and wrap."""
    return reduce("sum", x, axis, keepdims, dtype, out)


def prod(
    x: object, axis: Axis = None, keepdims: bool = False, dtype: object = None, out: object = None
) -> Any:
    """The product, with the types of `sum`."""
    return reduce("prod", x, axis, keepdims, dtype, out)


def mean(
    x: object, axis: Axis = None, keepdims: bool = False, dtype: object = None, out: object = None
) -> Any:
    """The mean: float64 for integers, and NaN over no elements."""
    return reduce("mean", x, axis, keepdims, dtype, out)


def min(x: object, axis: Axis = None, keepdims: bool = False, *, out: object = None) -> Any:
    """The least element, or NaN if there is one. Raises ValueError over no elements."""
    return reduce("min", x, axis, keepdims, None, out)


def max(x: object, axis: Axis = None, keepdims: bool = False, *, out: object = None) -> Any:
    """The greatest element, or NaN if there is one. Raises ValueError over no elements."""
    return reduce("max", x, axis, keepdims, None, out)


def argmin(x: object, axis: Axis = None, keepdims: bool = False, *, out: object = None) -> Any:
    """The first position of `min`, counted in row-major order within the reduced axes."""
    return reduce("argmin", x, axis, keepdims, None, out)


def argmax(x: object, axis: Axis = None, keepdims: bool = False, *, out: object = None) -> Any:
    """The first position of `max`, counted in row-major order within the reduced axes."""
    return reduce("argmax", x, axis, keepdims, None, out)


def any(x: object, axis: Axis = None, keepdims: bool = False, *, out: object = None) -> Any:
    """Whether some element is not zero."""
    return reduce("any", x, axis, keepdims, None, out)


def all(x: object, axis: Axis = None, keepdims: bool = False, *, out: object = None) -> Any:
    """Whether no element is zero."""
    return reduce("all", x, axis, keepdims, None, out)


def var(
    x: object,
    axis: Axis = None,
    keepdims: bool = False,
    dtype: object = None,
    out: object = None,
    *,
    ddof: float = 0,
) -> Any:
    """The sum of squared deviations from the mean, over `n - ddof`."""
    return reduce("var", x, axis, keepdims, dtype, out, correction=ddof)


def std(
    x: object,
    axis: Axis = None,
    keepdims: bool = False,
    dtype: object = None,
    out: object = None,
    *,
    ddof: float = 0,
) -> Any:
    """The square root of `var`."""
    return reduce("std", x, axis, keepdims, dtype, out, correction=ddof)


def vector_norm(
    x: object,
    axis: Axis = None,
    keepdims: bool = False,
    dtype: object = None,
    out: object = None,
    *,
    ord: float = 2,
) -> Any:
    """`sum(abs(x) ** ord) ** (1 / ord)` without overflow, for `ord` from 1 to infinity."""
    return reduce("vector_norm", x, axis, keepdims, dtype, out, p=ord)


def logsumexp(
    x: object, axis: Axis = None, keepdims: bool = False, dtype: object = None, out: object = None
) -> Any:
    """`log(sum(exp(x)))` without overflow."""
    return reduce("logsumexp", x, axis, keepdims, dtype, out)
