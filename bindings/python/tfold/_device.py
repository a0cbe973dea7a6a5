"""Arrays that stay on an OpenCL device."""

import functools
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _core
from ._elements import element_of, numpy_dtype
from ._engines import Engine
from ._family import Family


def _bytes_of(array: NDArray[Any]) -> NDArray[np.uint8]:
    """In row-major order; a view if the array is contiguous."""
    return array.ravel().view(np.uint8)


class DeviceArray:
    """A row-major array on an OpenCL device, from `tfold.asarray` or from a call on one."""

    def __init__(self, engine: Engine, shape: tuple[int, ...], element: str) -> None:
        self._engine = engine
        self._shape = tuple(shape)
        self._dtype = numpy_dtype(element)
        self._memory = _core.allocate(engine.thread.queue, self._shape, element)

    @property
    def shape(self) -> tuple[int, ...]:
        return self._shape

    @property
    def ndim(self) -> int:
        return len(self._shape)

    @property
    def dtype(self) -> np.dtype[Any]:
        return self._dtype

    @property
    def engine(self) -> str:
        return self._engine.name

    def numpy(self) -> NDArray[Any]:
        """A copy on the host."""
        array = np.empty(self._shape, self._dtype)
        _core.read(self._engine.thread.queue, self._memory, _bytes_of(array))
        return array

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError(f"an array on {self.engine} reaches NumPy only as a copy")
        return np.asarray(self.numpy(), dtype)

    def __bool__(self) -> bool:
        return bool(self.numpy())

    def __repr__(self) -> str:
        return f"DeviceArray(shape={self.shape}, dtype={self.dtype}, engine={self.engine!r})"


class DeviceFamily(Family):
    def __init__(self, engine: Engine) -> None:
        self.engine = engine

    def readable(self, x: DeviceArray) -> DeviceArray:
        return x

    def handle(self, array: DeviceArray) -> object:
        return array._memory

    def empty(self, shape: tuple[int, ...], element: str) -> DeviceArray:
        return DeviceArray(self.engine, shape, element)

    def cast(self, array: DeviceArray, element: str) -> DeviceArray:
        raise TypeError(f"tfold cannot cast {array.dtype} to {element} on {array.engine}")

    def to_numpy(self, array: DeviceArray) -> NDArray[Any]:
        return array.numpy()

    def upload(self, host: NDArray[Any]) -> DeviceArray:
        array = self.empty(host.shape, element_of(host.dtype))
        _core.write(self.engine.thread.queue, array._memory, _bytes_of(host))
        return array


@functools.cache
def family_on(engine: Engine) -> DeviceFamily:
    return DeviceFamily(engine)
