"""NumPy arrays, and whatever NumPy can make one of."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy import ndarray  # Each `np.` costs a look-up that Python does not cache.

from ._elements import numpy_dtype
from ._family import Family

_DLPACK_HOST_DEVICES = (1, 3, 11)  # kDLCPU, and the pinned kDLCUDAHost and kDLROCMHost.


def _convert(x: Any) -> Any:
    if isinstance(x, np.ma.MaskedArray):
        raise TypeError("tfold would ignore the mask of a masked array; pass x.filled(...)")
    if hasattr(x, "__cuda_array_interface__") or (
        hasattr(x, "__dlpack_device__") and x.__dlpack_device__()[0] not in _DLPACK_HOST_DEVICES
    ):
        raise TypeError(
            f"this {type(x).__name__} is on a CUDA or other device, whose memory tfold cannot "
            "read; copy it to the host first"
        )
    if hasattr(x, "__dlpack__") and not hasattr(x, "__array__"):
        return np.from_dlpack(x)
    return np.asarray(x)


class NumpyFamily(Family):
    def readable(self, x: Any) -> Any:
        array = x if type(x) is ndarray else _convert(x)
        if array.flags.aligned and array.dtype.isnative:
            return array
        return array.astype(array.dtype.newbyteorder("="))

    def handle(self, array: Any) -> object:
        return array

    def empty(self, shape: tuple[int, ...], element: str) -> Any:
        return np.empty(shape, numpy_dtype(element))

    def maker(self, shape: tuple[int, ...], element: str) -> Callable[[], Any]:
        return functools.partial(np.empty, shape, numpy_dtype(element))

    def cast(self, array: Any, element: str) -> Any:
        return array.astype(numpy_dtype(element))

    def to_numpy(self, array: Any) -> Any:
        return array

    def result(self, array: Any) -> Any:
        return array if array.ndim else array[()]


NUMPY = NumpyFamily()
