"""The C extension.

A handle is a buffer, a DLPack capsule of a CPU tensor, or a `Memory`; types have NumPy's names.
Each call has finished when it returns.
"""

from typing import NewType, TypeAlias

EngineHandle = NewType("EngineHandle", object)
Queue = NewType("Queue", object)
Memory = NewType("Memory", object)
Reduction = NewType("Reduction", object)
_Operand: TypeAlias = tuple[object, str]

def version() -> str: ...
def count_devices(kind: str, /) -> int: ...
def create_engine(kind: str, index: int, /) -> tuple[EngineHandle, str]:
    """Also gives the device's name."""

def create_queue(engine: EngineHandle, /) -> Queue: ...
def allocate(queue: Queue, shape: tuple[int, ...], element: str, /) -> Memory: ...
def write(queue: Queue, memory: Memory, data: object, /) -> None: ...
def read(queue: Queue, memory: Memory, data: object, /) -> None: ...
def create_reduction(
    name: str, src_element: str, dst_element: str, dropped_axes: int, p: float, correction: float, /
) -> Reduction:
    """`dropped_axes` has a bit for each axis of the source that the destination lacks."""

def reduce(queue: Queue, reduction: Reduction, src: object, dst: object, /) -> None: ...
def scatter(
    queue: Queue,
    kind: str,
    axis: int,
    bounds: str,
    reduce: str,
    init: str,
    deterministic: bool,
    src: _Operand,
    indices: _Operand,
    updates: _Operand,
    dst: _Operand,
    plan: Memory | None,
    winners: object | None,
    /,
) -> None: ...
def prepare(
    queue: Queue,
    kind: str,
    axis: int,
    bounds: str,
    indices: _Operand,
    updates_shape: tuple[int, ...],
    dst_shape: tuple[int, ...],
    /,
) -> Memory: ...
