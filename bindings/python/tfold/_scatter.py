"""The scatters."""

from typing import Any, Literal, TypeAlias

import numpy as np

from . import _core
from ._arrays import family_beside, family_of, output_handle
from ._elements import element_of, numpy_dtype
from ._engines import Engine
from ._indices import Bounds, PreparedIndices, as_index_array

Reduce: TypeAlias = Literal["update", "sum", "sub", "mul", "min", "max", "mean"]
Init: TypeAlias = Literal["include", "exclude", "zero", "none"]


def _input(x: object, name: str, engine: Engine) -> tuple[object, str]:
    family = family_beside(x, name, engine)
    array = family.readable(x)
    return family.handle(array), element_of(array.dtype)


def scatter(
    kind: str,
    data: object,
    indices: object,
    updates: object,
    axis: int,
    reduce: str,
    init: Init,
    bounds: Bounds,
    deterministic: bool,
    out: Any,
    winners: object = None,
) -> Any:
    """`winners`, an int64 array of the result's shape, receives which update won a min or max."""
    family = family_of(data)
    engine, array = family.engine, family.readable(data)
    element = element_of(array.dtype)
    if not isinstance(indices, PreparedIndices):
        plan, index_operand = None, _input(as_index_array(indices), "indices", engine)
    elif indices._engine is engine:
        plan, index_operand = indices._plan, indices._indices
    else:
        raise ValueError(f"the indices were prepared on {indices._engine.name}, not {engine.name}")
    if isinstance(updates, (list, tuple, int, float)):
        updates = np.asarray(updates, numpy_dtype(element))
    result = family.empty(array.shape, element) if out is None else out
    dst = family.handle(result) if out is None else output_handle(out, engine)
    _core.scatter(
        engine.thread.queue,
        kind,
        axis,
        bounds,
        reduce,
        init,
        deterministic,
        (family.handle(array), element),
        index_operand,
        _input(updates, "updates", engine),
        (dst, element_of(result.dtype)),
        plan,
        None if winners is None else output_handle(winners, engine),
    )
    return result


def scatter_elements(
    data: object,
    indices: object,
    updates: object,
    axis: int = 0,
    reduce: Reduce = "update",
    *,
    init: Init = "include",
    bounds: Bounds = "error",
    deterministic: bool = True,
    out: object = None,
) -> Any:
    """A copy of `data` with each update folded in: `result[i, indices[i, j]] op= updates[i, j]`.

    That is for `axis=1`. An extent of 1 in `indices` broadcasts, and `out=data` works in place.
    `init` says what becomes of the old value: it is folded in (`include`), left out where an
    update lands (`exclude`), taken as zero (`zero`) or left out everywhere (`none`).
    An index outside [-n, n) raises IndexError after the valid updates have landed;
    `bounds="skip"` leaves out each index outside [0, n) instead.
    """
    return scatter(
        "elements", data, indices, updates, axis, reduce, init, bounds, deterministic, out
    )


def scatter_nd(
    data: object,
    indices: object,
    updates: object,
    reduce: Reduce = "update",
    *,
    init: Init = "include",
    bounds: Bounds = "error",
    deterministic: bool = True,
    out: object = None,
) -> Any:
    """A copy of `data` with each update folded in: `result[tuple(indices[i])] op= updates[i]`.

    The options are those of `scatter_elements`.
    """
    return scatter("nd", data, indices, updates, 0, reduce, init, bounds, deterministic, out)
