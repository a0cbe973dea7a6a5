"""Takes in the user's arrays, whatever their family."""

import functools
import sys
from typing import Any, Literal, overload

import numpy as np
from numpy import ndarray
from numpy.typing import NDArray

from ._device import DeviceArray, family_on
from ._engines import CPU, Engine, open_engine
from ._family import Family
from ._numpy_family import NUMPY


@functools.cache
def _torch_family() -> Family:
    from ._torch_family import TORCH

    return TORCH


def family_of(x: Any) -> Family:
    if type(x) is ndarray:
        return NUMPY
    if isinstance(x, DeviceArray):
        return family_on(x._engine)
    torch = sys.modules.get("torch")
    return _torch_family() if torch and isinstance(x, torch.Tensor) else NUMPY


def family_beside(x: Any, name: str, engine: Engine) -> Family:
    """The family of a call's further argument, which must be on the call's engine."""
    family = family_of(x)
    if family.engine is not engine:
        raise ValueError(
            f"{name} is on {family.engine.name}, but the call runs on {engine.name}; "
            "move it with tfold.asarray()"
        )
    return family


def output_handle(out: Any, engine: Engine) -> object:
    family = family_beside(out, "out", engine)
    if family is NUMPY and not isinstance(out, ndarray):
        raise TypeError(f"out must be an array or a tensor, not {type(out).__name__}")
    array = np.asarray(out) if isinstance(out, np.memmap) else out
    if family.readable(array) is not array:
        raise ValueError("out must be a plain array: aligned, in native byte order, not negated")
    family.will_write(array)
    return family.handle(array)


@overload
def asarray(x: object, engine: Literal["cpu"] = "cpu") -> NDArray[Any]: ...  # type: ignore[overload-overlap]
@overload
def asarray(x: object, engine: str) -> DeviceArray: ...
def asarray(x: object, engine: str = "cpu") -> Any:
    """`x` on an engine of `tfold.engines()`: a NumPy array on `cpu`, otherwise a `DeviceArray`.

    `gpu` and `ocl` mean `gpu:0` and `ocl:0`. Data that is already there is not copied.
    """
    target, family = open_engine(engine), family_of(x)
    if target is not CPU and family.engine is target:
        return x
    host = family.to_numpy(family.readable(x))
    return host if target is CPU else family_on(target).upload(host)
