"""Times the suites through Python beside the driver, and a small sum beside NumPy's."""

import collections
import functools
import statistics
from collections.abc import Callable
from typing import Any

import numpy as np
import tfold
from cases import best_of_turns, operands, read_arguments
from comparison.problem import Problem
from comparison.timing import clock

SPELLINGS = {"norm_lp_sum": "vector_norm", "variance": "var"}


def python_call(problem: Problem) -> Callable[[], object]:
    inputs, out = operands(problem)
    if not problem.is_scatter:
        function = getattr(tfold, SPELLINGS.get(problem.alg, problem.alg))
        return functools.partial(function, *inputs, problem.dense()[1], True, out=out)
    data, indices, updates = inputs
    options: dict[str, Any] = {"reduce": problem.alg, "out": data if problem.in_place else out}
    if problem.is_nd:
        return functools.partial(tfold.scatter_nd, data, indices, updates, **options)
    return functools.partial(
        tfold.scatter_elements, data, indices, updates, problem.axis, **options
    )


def main() -> None:
    driver, turns = read_arguments(__doc__)
    problems = driver.list_problems()
    times = collections.defaultdict(list)
    for _ in range(turns):
        for case in driver.time("P").cases:
            times[case.name].append((case.us, clock(python_call(problems[case.name]))))
    ratios = []
    print(f"{'case':22} {'driver us':>10} {'Python us':>10} {'ratio':>6}")
    for name, pairs in times.items():
        native, python = map(min, zip(*pairs, strict=True))
        print(f"{name:22} {native:10.1f} {python:10.1f} {python / native:6.2f}")
        if not name.startswith("small"):
            ratios.append(python / native)
    if ratios:
        mean = statistics.geometric_mean(ratios)
        print(f"{len(ratios)} large cases: geomean {mean:.2f}, worst {max(ratios):.2f}")
    x = np.random.default_rng(0).random(1024, np.float32)
    ours, numpys = best_of_turns(
        20, lambda: clock(lambda: tfold.sum(x)), lambda: clock(lambda: np.sum(x))
    )
    print(f"sum of 1,024 floats: tfold {ours:.2f} us, NumPy {numpys:.2f} us")


if __name__ == "__main__":
    main()
