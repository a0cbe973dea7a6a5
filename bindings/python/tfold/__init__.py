"""Tensor reductions and scatters for NumPy arrays, PyTorch CPU tensors and OpenCL devices."""

import importlib
import typing

from . import _core
from . import onnxruntime as onnxruntime
from ._arrays import asarray
from ._device import DeviceArray
from ._engines import engines
from ._indices import PreparedIndices, prepare_elements, prepare_nd
from ._reductions import (
    all,
    any,
    argmax,
    argmin,
    logsumexp,
    max,
    mean,
    min,
    prod,
    std,
    sum,
    var,
    vector_norm,
)
from ._scatter import scatter_elements, scatter_nd

__version__ = _core.version()
__all__ = [
    "DeviceArray",
    "PreparedIndices",
    "all",
    "any",
    "argmax",
    "argmin",
    "asarray",
    "engines",
    "logsumexp",
    "max",
    "mean",
    "min",
    "prepare_elements",
    "prepare_nd",
    "prod",
    "scatter_elements",
    "scatter_nd",
    "std",
    "sum",
    "var",
    "vector_norm",
]

if typing.TYPE_CHECKING:
    from . import torch as torch
else:

    def __getattr__(name: str) -> object:
        """Imports `tfold.torch` on first use, because PyTorch is optional and slow to load."""
        if name == "torch":
            return importlib.import_module(".torch", __name__)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
