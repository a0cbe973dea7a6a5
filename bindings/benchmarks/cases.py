"""The benchmark suites' problems as NumPy arrays, and a clock like the driver's."""

import argparse
import dataclasses
import math
import pathlib
import re
import statistics
import time
from collections.abc import Callable
from typing import Any, TypeAlias

import ml_dtypes
import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Shape: TypeAlias = tuple[int, ...]

INPUTS = pathlib.Path(__file__).parents[2] / "benchdnn-lite" / "inputs"
SUITES = [INPUTS / "reduction.txt", INPUTS / "scatter.txt"]
TYPES: dict[str, Any] = {
    **{f"f{bits}": f"float{bits}" for bits in (16, 32, 64)},
    **{f"s{bits}": f"int{bits}" for bits in (8, 16, 32, 64)},
    "u8": "uint8",
    "bf16": ml_dtypes.bfloat16,
    "boolean": "bool",
}
_rng = np.random.default_rng(0)


@dataclasses.dataclass
class Case:
    name: str
    options: dict[str, str]
    shapes: list[Shape]

    @property
    def is_scatter(self) -> bool:
        return len(self.shapes) == 3

    @property
    def is_nd(self) -> bool:
        return self.options.get("kind") == "nd"

    @property
    def axis(self) -> int:
        return int(self.options.get("axis", 0))

    def values(self, shape: Shape, type_option: str) -> Array:
        """Random, but all false for `any` and near 1 for `mul`, as the driver's are."""
        dtype = np.dtype(TYPES[self.options[type_option]])
        if dtype.kind in "biu":
            return _rng.integers(1 if dtype.kind == "b" else 100, size=shape, dtype="u1").astype(
                dtype
            )
        values = _rng.random(shape, np.float32) - 0.5
        return (1 + values / 64 if self.options["alg"] == "mul" else values).astype(dtype)

    def reduction(self) -> tuple[Array, Shape, Array]:
        """The source with its axes in memory order, those that are reduced, and the destination."""
        axes = [(n, n != kept) for n, kept in zip(*self.shapes, strict=True)]
        tag = self.options.get("stag", "abx")
        if tag == "axb":
            axes.append(axes.pop(1))
        elif block := re.fullmatch(r"aBx(\d+)b", tag):
            axes.append((int(block[1]), axes[1][1]))
            axes[1] = (axes[1][0] // int(block[1]), axes[1][1])
        src = self.values(tuple(n for n, _ in axes), "sdt")
        dst = self.values(tuple(1 if reduced else n for n, reduced in axes), "ddt")
        return src, tuple(i for i, (_, reduced) in enumerate(axes) if reduced), dst

    def scatter(self) -> tuple[Array, Array, Array]:
        """The data, the indices and the updates."""
        data, shape, updates = self.shapes
        if self.is_nd:
            indexed = data[: shape[-1]]
            flat = self._draw_indices(shape[:-1], math.prod(indexed))
            indices = np.stack(np.unravel_index(flat, indexed), -1)
        else:
            indices = self._draw_indices(shape, data[self.axis])
        return self.values(data, "dt"), indices, self.values(updates, "dt")

    def _draw_indices(self, shape: Shape, extent: int) -> Array:
        match self.options["indices"]:
            case "same":
                return np.full(shape, extent // 2)
            case "zipf":
                return ((extent ** _rng.random(shape)).astype(np.int64) - 1) * 2654435761 % extent
            case "unique":
                orders = _rng.random((*shape[: self.axis], extent, *shape[self.axis + 1 :]))
                return orders.argsort(self.axis).take(range(shape[self.axis]), self.axis)
            case "sorted":
                return np.sort(_rng.integers(extent, size=shape), self.axis)
        return _rng.integers(extent, size=shape)


def read_cases(pattern: str) -> list[Case]:
    cases = []
    for suite in SUITES:
        for words, shapes, name in re.findall(r'^(--.*) (\S+)_n"(.*)"$', suite.read_text(), re.M):
            extents = [tuple(map(int, shape.split("x"))) for shape in shapes.split(":")]
            cases.append(Case(name, dict(re.findall(r"--(\S+)=(\S+)", words)), extents))
    return [case for case in cases if re.search(pattern, case.name)]


def make_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--match", default="", help="a regular expression for the cases' names")
    parser.add_argument("--turns", type=int, default=3, help="each side's best turn counts")
    return parser


def microseconds(call: Callable[[], object]) -> float:
    """The median of five rounds of back-to-back calls, or three if they are slow."""

    def run(count: int) -> float:
        start = time.perf_counter()
        for _ in range(count):
            call()
        return (time.perf_counter() - start) / count

    call()
    once = run(1)
    count = max(1, int(0.02 / once))
    return 1e6 * statistics.median(run(count) for _ in range(5 if once < 0.03 else 3))


def best_of_turns(turns: int, *sides: Callable[[], float]) -> list[float]:
    """The sides alternate, so that a change in the machine's speed meets them all."""
    return [
        min(times)
        for times in zip(*([side() for side in sides] for _ in range(turns)), strict=True)
    ]
