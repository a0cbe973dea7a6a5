"""Times the suites through Python beside the driver, and a small sum beside NumPy's."""

import csv
import functools
import statistics
import subprocess
import tempfile
from collections.abc import Callable
from typing import Any

import numpy as np
import tfold
from cases import SUITES, Case, best_of_turns, make_parser, microseconds, read_cases

SPELLINGS = {"norm_lp_sum": "vector_norm", "variance": "var"}


def python_call(case: Case) -> Callable[[], object]:
    alg = case.options["alg"]
    if not case.is_scatter:
        src, axes, dst = case.reduction()
        return functools.partial(getattr(tfold, SPELLINGS.get(alg, alg)), src, axes, True, out=dst)
    data, indices, updates = case.scatter()
    options: dict[str, Any] = {
        "reduce": alg,
        "out": data if case.options.get("inplace") == "true" else data.copy(),
    }
    if case.is_nd:
        return functools.partial(tfold.scatter_nd, data, indices, updates, **options)
    return functools.partial(tfold.scatter_elements, data, indices, updates, case.axis, **options)


def driver_microseconds(driver: str, case: Case) -> float:
    with tempfile.NamedTemporaryFile("r") as table:
        words = ["--mode=P", f"--csv={table.name}", f"--match=^{case.name}$"]
        subprocess.check_output([driver, *words, f"--batch={SUITES[case.is_scatter]}"])
        with open(table.name) as rows:
            return float(next(csv.DictReader(rows))["us"])


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("driver", help="the path of benchdnn-lite")
    arguments = parser.parse_args()
    ratios = []
    print(f"{'case':22} {'driver us':>10} {'Python us':>10} {'ratio':>6}")
    for case in read_cases(arguments.match):
        driver, python = best_of_turns(
            arguments.turns,
            functools.partial(driver_microseconds, arguments.driver, case),
            functools.partial(microseconds, python_call(case)),
        )
        print(f"{case.name:22} {driver:10.1f} {python:10.1f} {python / driver:6.2f}", flush=True)
        if not case.name.startswith("small"):
            ratios.append(python / driver)
    if ratios:
        print(
            f"large cases: geomean {statistics.geometric_mean(ratios):.2f}, worst {max(ratios):.2f}"
        )
    x = np.random.default_rng(0).random(1024, np.float32)
    ours, numpys = best_of_turns(
        10, lambda: microseconds(lambda: tfold.sum(x)), lambda: microseconds(lambda: np.sum(x))
    )
    print(f"sum of 1,024 floats: tfold {ours:.2f} us, NumPy {numpys:.2f} us")


if __name__ == "__main__":
    main()
