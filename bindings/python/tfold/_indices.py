"""The indices of a scatter, plain or prepared."""

import dataclasses
from collections.abc import Sequence
from typing import Any, Literal, TypeAlias

import numpy as np

from . import _core
from ._arrays import family_of
from ._elements import element_of
from ._engines import Engine

Bounds: TypeAlias = Literal["error", "skip"]


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class PreparedIndices:
    """Indices that were checked and ordered once, by `prepare_elements` or `prepare_nd`.

    Later changes to the array that they came from have no effect on them.
    """

    _plan: "_core.Memory"
    # Only its layout is read again: the library knows a plan by it.
    _indices: tuple[object, str]
    _engine: Engine


def as_index_array(indices: object) -> Any:
    """NumPy would take an empty list for floats."""
    if not isinstance(indices, (list, tuple)):
        return indices
    array = np.asarray(indices)
    return array if array.size else array.astype(np.int64)


def _prepare(
    kind: str, indices: object, shape: Sequence[int], axis: int, bounds: Bounds
) -> PreparedIndices:
    family = family_of(indices)
    array = family.readable(as_index_array(indices))
    operand = family.handle(array), element_of(array.dtype)
    updates_shape = tuple(array.shape)
    if kind == "nd" and updates_shape:
        updates_shape = (*updates_shape[:-1], *shape[updates_shape[-1] :])
    queue = family.engine.thread.queue
    plan = _core.prepare(queue, kind, axis, bounds, operand, updates_shape, tuple(shape))
    return PreparedIndices(plan, operand, family.engine)


def prepare_elements(
    indices: object, shape: Sequence[int], axis: int = 0, *, bounds: Bounds = "error"
) -> PreparedIndices:
    """Prepares `indices` for `scatter_elements` into data of `shape`. Raises IndexError here.

    They serve any `reduce`, type and row width, with the same `axis`, `bounds` and `shape[axis]`.
    """
    return _prepare("elements", indices, shape, axis, bounds)


def prepare_nd(
    indices: object, shape: Sequence[int], *, bounds: Bounds = "error"
) -> PreparedIndices:
    """Prepares `indices` for `scatter_nd` into data of `shape`. Raises IndexError here.

    They serve any `reduce`, type and slice, with the same `bounds` and indexed extents.
    """
    return _prepare("nd", indices, shape, 0, bounds)
