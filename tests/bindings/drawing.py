"""Seeded random types, shapes, layouts and values."""

import ml_dtypes
import numpy as np
import torch

FLOATS = [np.dtype(t) for t in (np.float64, np.float32, np.float16, ml_dtypes.bfloat16)]
INTEGERS = [np.dtype(f"{sign}{size}") for sign in "iu" for size in (1, 2, 4, 8)]
TYPES = [*FLOATS, *INTEGERS, np.dtype(bool)]


def pick(rng, choices):
    return choices[rng.integers(len(choices))]


def draw_shape(rng, least_rank=0):
    shape = [pick(rng, [1, 2, 3, 4, 7]) for _ in range(rng.integers(least_rank, 5))]
    if shape:
        shape[rng.integers(len(shape))] = pick(rng, [0, 1, 5, 16, 33, 33, 130, 130, 1025])
    return tuple(shape)


def draw_axes(rng, ndim):
    """None, one axis or several, some counted from the end."""
    axes = [int(a) - ndim * int(rng.integers(2)) for a in rng.permutation(ndim)]
    axes = tuple(axes[: rng.integers(ndim + 1)])
    return pick(rng, [None, axes, axes, axes[0] if axes else None])


def draw_values(rng, shape, dtype, near_one=False):
    if dtype in FLOATS:
        values = rng.standard_normal(shape)
        return np.asarray(np.sign(values) * np.exp(values / 64) if near_one else values, dtype)
    if dtype.kind == "b":
        return np.asarray(rng.random(shape) < pick(rng, [0.001, 0.5, 0.999]))
    limits = np.iinfo(dtype)
    low, high = pick(rng, [(limits.min, limits.max), (max(limits.min, -3), 3)])
    return np.asarray(rng.integers(low, high, shape, dtype, endpoint=True))


def restride(rng, array, reverses=True):
    """The same values, with the axes in any order, gaps, and perhaps negative strides."""
    order = rng.permutation(array.ndim)
    steps = [pick(rng, [1, 1, 2, -1, -2] if reverses else [1, 1, 2]) for _ in order]
    room = np.zeros(
        [array.shape[a] * abs(s) for a, s in zip(order, steps, strict=True)], array.dtype
    )
    view = room[(*(slice(None, None, s) for s in steps), ...)].transpose(np.argsort(order))
    view[...] = array
    return view


def draw_array(rng, shape, dtype, near_one=False, reverses=True):
    """An array of any layout; one in five has a stride of 0."""
    stored = list(shape)
    if shape and rng.random() < 0.2:
        stored[rng.integers(len(shape))] = 1
    array = restride(rng, draw_values(rng, stored, dtype, near_one), reverses)
    return np.lib.stride_tricks.as_strided(
        array.view(f"u{dtype.itemsize}"), shape, np.broadcast_to(array, shape).strides
    ).view(dtype)


def to_torch(array):
    """A tensor on the same memory."""
    if array.dtype == ml_dtypes.bfloat16:
        return torch.from_numpy(array.view(np.int16)).view(torch.bfloat16)
    return torch.from_numpy(array)


def from_torch(tensor):
    if tensor.dtype == torch.bfloat16:
        return tensor.view(torch.int16).numpy().view(ml_dtypes.bfloat16)
    return tensor.numpy()
