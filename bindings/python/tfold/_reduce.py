"""The way of every reduction: NumPy's rules for axes and types, then one call of the library."""

import functools
import operator
from collections.abc import Callable, Sequence
from typing import Any, SupportsIndex, TypeAlias

from numpy.lib.array_utils import normalize_axis_tuple

from . import _core
from ._arrays import family_of, output_handle
from ._elements import CATEGORIES, Category, element_of
from ._family import Family

Axis: TypeAlias = SupportsIndex | Sequence[SupportsIndex] | None

_ACCUMULATING = ("sum", "prod")
_LOCATING = ("argmin", "argmax")
_SELECTING = ("min", "max")
_TESTING = ("any", "all")


def _default_element(name: str, source: str) -> str:
    if name in _LOCATING:
        return "int64"
    if name in _TESTING:
        return "bool"
    if name in _SELECTING or CATEGORIES[source] == Category.FLOAT:
        return source
    if name in _ACCUMULATING:
        return "uint64" if source.startswith("uint") else "int64"
    return "float64"


def _result_element(name: str, source: str, dtype: Any, out_dtype: Any) -> str:
    default = _default_element(name, source)
    given = dtype if dtype is not None else out_dtype
    element = default if given is None else element_of(given)
    if out_dtype is not None and element_of(out_dtype) != element:
        raise TypeError(f"out is {element_of(out_dtype)}, but dtype is {element}")
    may_truncate = name in _ACCUMULATING and dtype is not None
    if CATEGORIES[element] < CATEGORIES[default] and not may_truncate:
        raise TypeError(f"the {name} of {source} cannot be stored as {element}")
    return element


@functools.lru_cache(maxsize=1024)
def _resolve(
    family: Family,
    name: str,
    shape: tuple[int, ...],
    source_dtype: Any,
    axis: tuple[int, ...] | None,
    keepdims: bool,
    dtype: Any,
    out_dtype: Any,
    p: float,
    correction: float,
) -> "tuple[_core.Reduction, bool, str, tuple[int, ...], Callable[[], Any]]":
    """The reduction, whether to cast the source to the result's type first, that type, the
    result's shape and its maker. Working these out takes longer than a small reduction does."""
    axes = range(len(shape)) if axis is None else normalize_axis_tuple(axis, len(shape))
    if name in _SELECTING + _LOCATING and any(shape[i] == 0 for i in axes):
        raise ValueError(f"there is no {name} of zero elements")
    source = element_of(source_dtype)
    element = _result_element(name, source, dtype, out_dtype)
    # NumPy casts each element to `dtype`, which matters where that truncates.
    casts = name in _ACCUMULATING and CATEGORIES[element] < CATEGORIES[source]
    kept = tuple(1 if i in axes else n for i, n in enumerate(shape) if keepdims or i not in axes)
    dropped = 0 if keepdims else sum(1 << i for i in axes)
    reduction = _core.create_reduction(
        name, element if casts else source, element, dropped, p, correction
    )
    return reduction, casts, element, kept, family.maker(kept, element)


def _axis_tuple(axis: Any) -> tuple[int, ...]:
    if isinstance(axis, (tuple, list, range)):
        return tuple(map(operator.index, axis))
    return (operator.index(axis),)


def reduce(
    name: str,
    x: Any,
    axis: Axis,
    keepdims: bool,
    dtype: Any,
    out: Any,
    p: float = 0.0,
    correction: float = 0.0,
) -> Any:
    family = family_of(x)
    array = family.readable(x)
    reduction, casts, element, shape, make_result = _resolve(
        family,
        name,
        array.shape,
        array.dtype,
        None if axis is None else _axis_tuple(axis),
        keepdims,
        dtype,
        None if out is None else getattr(out, "dtype", None),
        p,
        correction,
    )
    src = family.handle(family.cast(array, element) if casts else array)
    if out is None:
        result = make_result()
        dst = family.handle(result)
    else:
        dst = output_handle(out, family.engine)
        if out.shape != shape:
            raise ValueError(f"out has shape {tuple(out.shape)}, but the result has {shape}")
    _core.reduce(family.engine.thread.queue, reduction, src, dst)
    return family.result(result) if out is None else out
