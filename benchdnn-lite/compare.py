#!/usr/bin/env python3
"""Times tfold and the installed peers on the same problems, and writes a table and a plot.

Words that are not listed here go to benchdnn-lite and name the problems, as in
--batch=benchdnn-lite/inputs/scatter.txt.
"""

import argparse
import sys
from pathlib import Path

from comparison import peers, plot, results
from comparison.driver import Driver, DriverError, Run


def parse_arguments() -> tuple[argparse.Namespace, list[str]]:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    add = parser.add_argument
    add("--out", required=True, metavar="STEM", help="writes STEM.csv, STEM.md and STEM.svg")
    add("--driver", default="build/bin/benchdnn-lite", help="default: %(default)s")
    add("--engine", default="cpu", help="cpu or gpu[:N]; ocl[:N] is set beside the CPU's peers")
    add("--mode", choices=["CP", "P"], default="CP", help="P leaves out the check")
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--peers", help=f"some of {','.join(peers.PEERS)}; default: all")
    source.add_argument("--peer-times", metavar="CSV", help="take them from an earlier STEM.csv")
    arguments, words = parser.parse_known_args()
    if not words:
        parser.error("no problems are named; try --batch=benchdnn-lite/inputs/reduction.txt")
    arguments.peers = arguments.peers.split(",") if arguments.peers else []
    for name in arguments.peers:
        if name not in peers.PEERS:
            parser.error(f"unknown peer {name}; there are {', '.join(peers.PEERS)}")
    return arguments, words


def time_with_peers(driver: Driver, mode: str, names: list[str]) -> tuple[Run, list[str]]:
    """Also gives the peers' versions."""
    on_gpu = driver.engine.lower().startswith("gpu")
    problems = driver.list_problems()
    # A shared processor's speed drifts, so there each problem is timed right beside its peers.
    parts = [driver] if on_gpu else driver.for_each_problem()
    run, loaded = Run([], "", 0), None
    for part in parts:
        timed = part.time(mode)
        if loaded is None:
            loaded = peers.load(names, on_gpu)
        for case in timed.cases:
            case.peers = peers.time_all(loaded, problems[case.name])
            times = "".join(f", {peer} {us:.1f} us" for peer, us in case.peers.items())
            print(f"{case.name}: tfold {case.us:.1f} us{times}", file=sys.stderr)
        run.add(timed)
    return run, [f"{name} {peer.version}" for name, peer in (loaded or {}).items()]


def time_beside_record(driver: Driver, mode: str, record: Path) -> tuple[Run, list[str]]:
    recorded = results.read_peer_times(record)
    driver.list_problems()  # Refuses a name that is used twice.
    run = driver.time(mode)
    for case in run.cases:
        case.peers = recorded.get(case.name, {})
    return run, ["the peers' times are from an earlier run"]


def compare(arguments: argparse.Namespace, words: list[str]) -> bool:
    """Gives whether every problem passed."""
    Path(arguments.out).parent.mkdir(parents=True, exist_ok=True)
    driver = Driver(arguments.driver, arguments.engine, words)
    if arguments.peer_times:
        run, notes = time_beside_record(driver, arguments.mode, Path(arguments.peer_times))
    else:
        run, notes = time_with_peers(driver, arguments.mode, arguments.peers)
    if not run.cases:
        raise DriverError("the driver timed no problem")
    notes.insert(0, run.floor)
    if arguments.mode == "P":
        notes.append("results not checked")
    if run.failures:
        notes.append(f"{run.failures} failed, and are left out")

    table = results.markdown(run.cases, notes)
    results.write_csv(Path(f"{arguments.out}.csv"), run.cases)
    Path(f"{arguments.out}.md").write_text(table, encoding="utf-8")
    Path(f"{arguments.out}.svg").write_text(plot.svg(run.cases, run.floor), encoding="utf-8")
    print(table, end="")
    return not run.failures


def main() -> int:
    try:
        return 0 if compare(*parse_arguments()) else 1
    except (DriverError, OSError, ValueError) as error:
        print(f"compare.py: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
