"""What both benchmarks share. The problems, inputs and clock are those of `comparison`."""

import argparse
import pathlib
from collections.abc import Callable
from typing import Any

import ml_dtypes
import numpy as np
from comparison.driver import Driver
from comparison.inputs import Array, draw, type_name
from comparison.problem import Problem

INPUTS = pathlib.Path(__file__).parents[2] / "benchdnn-lite" / "inputs"


def read_arguments(description: str | None) -> tuple[Driver, int]:
    """The driver with its problems, and the number of turns."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("driver", help="the path of benchdnn-lite")
    parser.add_argument("--match", default=".", help="a regular expression for the cases")
    parser.add_argument("--turns", type=int, default=3, help="each side's best turn counts")
    arguments = parser.parse_args()
    suites = [f"--batch={INPUTS / name}" for name in ("reduction.txt", "scatter.txt")]
    return Driver(arguments.driver, "cpu", [f"--match={arguments.match}", *suites]), arguments.turns


def dtype_of(data_type: str) -> np.dtype[Any]:
    return np.dtype(ml_dtypes.bfloat16 if data_type == "bf16" else type_name(data_type))


def operands(problem: Problem) -> tuple[list[Array], Array]:
    """The inputs, and room for the result."""
    dtype = dtype_of(problem.data_type)
    if problem.is_scatter:
        data, indices, updates = draw(problem)
        return [data.view(dtype), indices, updates.view(dtype)], data.view(dtype).copy()
    shape, axes = problem.dense()
    kept = [1 if axis in axes else extent for axis, extent in enumerate(shape)]
    result_type = problem.options.get("ddt", "s64" if problem.alg.startswith("arg") else "f32")
    return [draw(problem)[0].view(dtype)], np.empty(kept, dtype_of(result_type))


def best_of_turns(turns: int, *sides: Callable[[], float]) -> list[float]:
    """The sides alternate, so that a change in the machine's speed meets them all."""
    table = [[side() for side in sides] for _ in range(turns)]
    return [min(times) for times in zip(*table, strict=True)]
