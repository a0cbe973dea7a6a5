"""Element types, which go by the names that NumPy and PyTorch share."""

import enum
import functools
import importlib
from typing import Any

import numpy as np


class Category(enum.IntEnum):
    """A value converts to a later category without being truncated."""

    BOOLEAN = 0
    INTEGER = 1
    FLOAT = 2


CATEGORIES = {
    "bool": Category.BOOLEAN,
    **{f"{sign}int{bits}": Category.INTEGER for sign in ("", "u") for bits in (8, 16, 32, 64)},
    **dict.fromkeys(("bfloat16", "float16", "float32", "float64"), Category.FLOAT),
}


@functools.cache
def element_of(dtype: Any) -> str:
    """The name of a PyTorch type, or of anything that NumPy takes as a type."""
    if type(dtype).__module__ == "torch":
        name = str(dtype).removeprefix("torch.")
    else:
        name = (
            "bfloat16" if isinstance(dtype, str) and dtype == "bfloat16" else np.dtype(dtype).name
        )
    if name not in CATEGORIES:
        raise TypeError(f"tfold has no type {name}; it takes {', '.join(CATEGORIES)}")
    return name


@functools.cache
def numpy_dtype(element: str) -> np.dtype[Any]:
    if element == "bfloat16":
        importlib.import_module("ml_dtypes")  # It teaches NumPy the name.
    return np.dtype(element)
