"""PyTorch: eager, in its deterministic mode, and through torch.compile."""

import math
from collections.abc import Callable
from typing import Any, TypeAlias

import torch

from .inputs import Array, type_name
from .problem import NoForm, Problem
from .timing import clock

# PyTorch need not be installed where the types are checked.
Tensor: TypeAlias = Any
Form = Callable[..., Tensor]

REDUCE_NAMES = {"sum": "sum", "mean": "mean", "max": "amax", "min": "amin", "mul": "prod"}
GRAPH_CALLS = 10
# Above this, Python's overhead is hidden behind the GPU's work.
GRAPH_BELOW_US = 300


def reduction_form(problem: Problem) -> Form:
    axes, out = problem.dense()[1], getattr(torch, type_name(problem.options["ddt"]))
    axis = problem.single_axis() if problem.alg.startswith("arg") else None
    forms: dict[str, Form] = {
        "sum": lambda x: x.sum(axes, dtype=out),
        "mean": lambda x: x.mean(axes, dtype=out),
        "max": lambda x: x.amax(axes),
        "min": lambda x: x.amin(axes),
        "any": lambda x: x.any(axes),
        "all": lambda x: x.all(axes),
        "argmax": lambda x: x.argmax(axis),
        "argmin": lambda x: x.argmin(axis),
        "norm_lp_sum": lambda x: torch.linalg.vector_norm(x, 2, axes),
        "variance": lambda x: x.var(axes, correction=0),
        "logsumexp": lambda x: x.logsumexp(axes),
    }
    if problem.alg not in forms:
        raise NoForm(problem.alg)
    return forms[problem.alg]


def nd_forms(problem: Problem, start: Form) -> list[Form]:
    alg, indexed = problem.alg, problem.shapes[0][: problem.shapes[1][-1]]
    strides = [math.prod(indexed[k + 1 :]) for k in range(len(indexed))]

    def by_tuples(d: Tensor, i: Tensor, u: Tensor) -> Tensor:
        return start(d).index_put_(i.unbind(-1), u, accumulate=alg == "sum")

    def by_rows(d: Tensor, i: Tensor, u: Tensor) -> Tensor:
        rows = start(d).flatten(0, len(indexed) - 1)
        row = sum(i[:, k] * stride for k, stride in enumerate(strides))
        if alg == "sum":
            return rows.index_add_(0, row, u)
        if alg == "update":
            return rows.index_copy_(0, row, u)
        return rows.index_reduce_(0, row, u, REDUCE_NAMES[alg])

    return [by_tuples, by_rows] if alg in ("sum", "update") else [by_rows]


def elements_forms(problem: Problem, start: Form) -> list[Form]:
    axis = problem.axis
    if problem.alg == "update":
        return [lambda d, i, u: start(d).scatter_(axis, i.expand_as(u), u)]
    name = REDUCE_NAMES[problem.alg]
    forms: list[Form] = [lambda d, i, u: start(d).scatter_reduce_(axis, i.expand_as(u), u, name)]
    if not problem.moves_slices:
        return forms
    if name != "sum":
        return [*forms, lambda d, i, u: start(d).index_reduce_(axis, i.flatten(), u, name)]
    forms.append(lambda d, i, u: start(d).index_add_(axis, i.flatten(), u))
    if axis == 0:
        forms.append(lambda d, i, u: start(d).index_put_((i.flatten(),), u, accumulate=True))
    return forms


def forms_of(problem: Problem) -> list[Form]:
    """The usual ways to write the problem, the most usual first."""
    if not problem.is_scatter:
        return [reduction_form(problem)]
    if problem.alg not in (*REDUCE_NAMES, "update"):
        raise NoForm(problem.alg)
    start: Form = (lambda d: d) if problem.in_place else torch.clone
    return (nd_forms if problem.is_nd else elements_forms)(problem, start)


class Eager:
    """The fastest form counts."""

    def __init__(self, on_gpu: bool) -> None:
        if on_gpu and not torch.cuda.is_available():
            raise ImportError("PyTorch sees no GPU")
        self.on_gpu = on_gpu
        self.version = str(torch.__version__)
        if not on_gpu:
            self.version += f" on {torch.get_num_threads()} threads"

    def forms(self, problem: Problem) -> list[Form]:
        return forms_of(problem)

    def time(self, problem: Problem, arrays: list[Array]) -> float:
        forms = self.forms(problem)
        tensors = [self.tensor(array) for array in arrays]
        times, errors = [], []
        for form in forms:
            try:
                times.append(self.time_form(problem, form, tensors))
            except RuntimeError as error:  # Such as a form with no deterministic version.
                errors.append(error)
        if not times:
            raise errors[0]
        return min(times)

    def tensor(self, array: Array) -> Tensor:
        tensor = torch.from_numpy(array)
        if array.dtype == "uint16":
            tensor = tensor.view(torch.bfloat16)
        return tensor.to("cuda" if self.on_gpu else "cpu", copy=True)

    def wait(self, _: object) -> None:
        if self.on_gpu:
            torch.cuda.synchronize()

    def time_form(self, problem: Problem, form: Form, tensors: list[Tensor]) -> float:
        """A large reduction also replays a CUDA graph, so that Python does not count against it."""
        plain = clock(lambda: form(*tensors), self.wait)
        measures_a_call = problem.name.startswith("small")
        if not self.on_gpu or plain > GRAPH_BELOW_US or problem.is_scatter or measures_a_call:
            return plain
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            for _ in range(GRAPH_CALLS):
                form(*tensors)
        return min(plain, clock(graph.replay, self.wait) / GRAPH_CALLS)


class Deterministic(Eager):
    def time(self, problem: Problem, arrays: list[Array]) -> float:
        if not problem.is_scatter:
            raise NoForm("the mode changes only scatters")
        torch.use_deterministic_algorithms(True)
        torch.utils.deterministic.fill_uninitialized_memory = False
        try:
            return super().time(problem, arrays)
        finally:
            torch.use_deterministic_algorithms(False)


class Compiled(Eager):
    def forms(self, problem: Problem) -> list[Form]:
        # The forms share their code, and past a few recompilations PyTorch would run it eagerly.
        torch.compiler.reset()
        return [torch.compile(forms_of(problem)[0], dynamic=False)]
