"""The peers' inputs, with the driver's index distributions. A bf16 array holds bits, as u16."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .problem import NoForm, Problem, Shape

Array = NDArray[Any]

TYPE_NAMES = {
    "f64": "float64",
    "f32": "float32",
    "f16": "float16",
    "bf16": "bfloat16",
    "s64": "int64",
    "s32": "int32",
    "s16": "int16",
    "s8": "int8",
    "u8": "uint8",
    "boolean": "bool",
}

# Values repeat after this many. It is prime, so that rows differ.
PERIOD = 1_000_003


def type_name(data_type: str) -> str:
    if data_type not in TYPE_NAMES:
        raise NoForm(f"{data_type} is not compared")
    return TYPE_NAMES[data_type]


def draw_values(random: np.random.Generator, shape: Shape, problem: Problem) -> Array:
    name, count = type_name(problem.data_type), min(PERIOD, math.prod(shape))
    values: Array
    if name == "bool":
        # No element decides, so every one has to be read.
        values = np.full(count, problem.alg == "all")
    elif "int" in name:
        values = random.integers(0, 100, count)
    else:
        values = random.standard_normal(count, dtype=np.float32)
        if problem.alg == "mul":
            values = 1 + values / 1024
    if name == "bfloat16":
        return np.resize((values.view(np.uint32) >> 16).astype(np.uint16), shape)
    return np.resize(values.astype(name), shape)


def draw_indices(
    random: np.random.Generator, shape: Shape, axis: int, targets: int, distribution: str
) -> Array:
    if distribution == "uniform":
        return random.integers(0, targets, shape)
    if distribution == "sorted":
        return np.sort(random.integers(0, targets, shape), axis)
    if distribution == "same":
        return np.full(shape, targets // 2)
    if distribution == "zipf":
        rank = (targets ** random.random(shape)).astype(np.int64) - 1
        return rank * 2654435761 % targets
    if distribution == "unique":
        lines = np.tile(np.arange(targets), (*shape[:axis], *shape[axis + 1 :], 1))
        chosen = random.permuted(lines, axis=-1)[..., np.arange(shape[axis]) % targets]
        return np.ascontiguousarray(np.moveaxis(chosen, -1, axis))
    raise NoForm(f"--indices={distribution} is not compared")


def draw(problem: Problem) -> list[Array]:
    """A reduction's source, or a scatter's source, indices and updates. Tuples form one list."""
    random = np.random.default_rng(1)
    if not problem.is_scatter:
        return [draw_values(random, problem.dense()[0], problem)]
    dst, index_shape, updates = problem.shapes
    distribution = problem.options.get("indices", "uniform")
    if problem.is_nd:
        count, indexed = math.prod(index_shape[:-1]), dst[: index_shape[-1]]
        numbers = draw_indices(random, (count,), 0, math.prod(indexed), distribution)
        indices: Array = np.stack(np.unravel_index(numbers, indexed), -1)
        updates = (count, *dst[len(indexed) :])
    else:
        indices = draw_indices(random, index_shape, problem.axis, dst[problem.axis], distribution)
    return [draw_values(random, dst, problem), indices, draw_values(random, updates, problem)]
