"""NumPy, CuPy and JAX, which share an interface."""

import importlib
import os
from collections.abc import Callable
from types import ModuleType
from typing import Any, TypeAlias

import numpy as np

from .inputs import Array, type_name
from .problem import NoForm, Problem
from .timing import clock

# An array of any of the three.
Operand: TypeAlias = Any
Form = Callable[..., Operand]

JAX_UPDATES = {
    "sum": "add",
    "mean": "add",
    "max": "max",
    "min": "min",
    "mul": "mul",
    "update": "set",
}


def reduction_form(problem: Problem, xp: ModuleType, logsumexp: Form | None = None) -> Form:
    axes, out = problem.dense()[1], type_name(problem.options["ddt"])
    axis = problem.single_axis() if problem.alg.startswith("arg") else None
    forms: dict[str, Form] = {
        "sum": lambda x: xp.sum(x, axes, dtype=out),
        "mean": lambda x: xp.mean(x, axes, dtype=out),
        "max": lambda x: xp.max(x, axes),
        "min": lambda x: xp.min(x, axes),
        "any": lambda x: xp.any(x, axes),
        "all": lambda x: xp.all(x, axes),
        "argmax": lambda x: xp.argmax(x, axis),
        "argmin": lambda x: xp.argmin(x, axis),
        "norm_lp_sum": lambda x: xp.sqrt(xp.sum(x * x, axes)),
        "variance": lambda x: xp.var(x, axes),
    }
    if logsumexp:
        forms["logsumexp"] = lambda x: logsumexp(x, axes)
    if problem.alg not in forms:
        raise NoForm(problem.alg)
    return forms[problem.alg]


def plain_form(problem: Problem, xp: ModuleType) -> Form:
    if problem.is_scatter or "bf16" in (problem.data_type, problem.options["ddt"]):
        raise NoForm("only reductions without bf16 are compared")
    return reduction_form(problem, xp)


def jax_scatter_form(problem: Problem, jnp: ModuleType) -> Form:
    if problem.alg not in JAX_UPDATES:
        raise NoForm(problem.alg)
    dst, axis = problem.shapes[0], problem.axis

    def scatter(d: Operand, i: Operand, u: Operand) -> Operand:
        # A mean keeps one count for each slice.
        if problem.is_nd:
            where = tuple(i[:, k] for k in range(i.shape[-1]))
            counts = [n if k < len(where) else 1 for k, n in enumerate(dst)]
        elif problem.moves_slices:
            where = (*[slice(None)] * axis, i.reshape(-1))
            counts = [n if k == axis else 1 for k, n in enumerate(dst)]
        else:
            grid = jnp.indices(u.shape, sparse=True)
            where = tuple(i if k == axis else line for k, line in enumerate(grid))
            counts = list(dst)
        result = getattr(d.at[where], JAX_UPDATES[problem.alg])(u)
        if problem.alg == "mean":
            return (result / jnp.ones(counts, d.dtype).at[where].add(1)).astype(d.dtype)
        return result

    return scatter


class NumPy:
    version = np.__version__

    def __init__(self, on_gpu: bool) -> None:
        if on_gpu:
            raise ImportError("it runs on the CPU only")

    def time(self, problem: Problem, arrays: list[Array]) -> float:
        form = plain_form(problem, np)
        with np.errstate(all="ignore"):
            return clock(lambda: form(arrays[0]))


class CuPy:
    def __init__(self, on_gpu: bool) -> None:
        if not on_gpu:
            raise ImportError("it runs on a GPU only")
        self.cupy = importlib.import_module("cupy")
        self.version = str(self.cupy.__version__)

    def time(self, problem: Problem, arrays: list[Array]) -> float:
        form = plain_form(problem, self.cupy)
        source = self.cupy.asarray(arrays[0])
        return clock(lambda: form(source), lambda _: self.cupy.cuda.Device().synchronize())


class Jax:
    def __init__(self, on_gpu: bool) -> None:
        # Otherwise JAX takes most of the GPU's memory from the other peers.
        os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
        self.jax = importlib.import_module("jax")
        self.jax.config.update("jax_enable_x64", True)
        self.device = self.jax.devices("gpu" if on_gpu else "cpu")[0]
        self.version = str(self.jax.__version__)

    def time(self, problem: Problem, arrays: list[Array]) -> float:
        jax = self.jax
        if problem.is_scatter:
            form = jax_scatter_form(problem, jax.numpy)
        else:
            form = reduction_form(problem, jax.numpy, jax.nn.logsumexp)
        typed = (a.view(jax.numpy.bfloat16) if a.dtype == "uint16" else a for a in arrays)
        operands = [jax.device_put(array, self.device, may_alias=False) for array in typed]
        step = jax.jit(form, donate_argnums=0 if problem.in_place else ())

        def call() -> Operand:
            result = step(*operands)
            if problem.in_place:
                operands[0] = result
            return result

        return clock(call, jax.block_until_ready)
