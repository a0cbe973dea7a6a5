"""Runs benchdnn-lite."""

import csv
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from .problem import Problem
from .results import Case


class DriverError(Exception):
    """There is nothing to compare."""


@dataclass
class Run:
    cases: list[Case]
    # The driver's line that names the device and its bandwidth.
    floor: str
    failures: int

    def add(self, other: "Run") -> None:
        self.cases += other.cases
        self.floor = self.floor or other.floor
        self.failures += other.failures


@dataclass
class Driver:
    path: str
    engine: str
    words: list[str]

    def list_problems(self) -> dict[str, tuple[Problem, "Driver"]]:
        """By name, each with a driver for it alone."""
        command = [self.path, "--mode=L", *self.words]
        listing = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
        if listing.returncode:
            raise DriverError("the driver cannot list the problems")
        problems: dict[str, tuple[Problem, Driver]] = {}
        for line in listing.stdout.splitlines():
            if line.startswith("--reset "):
                problem = Problem.parse(line)
                alone = replace(self, words=line.split())
                if problems.setdefault(problem.name, (problem, alone))[0] != problem:
                    raise DriverError(f"two problems are named {problem.name}")
        return problems

    def time(self, mode: str) -> Run:
        """Passes the driver's lines on to standard error, as they come."""
        with tempfile.TemporaryDirectory() as folder:
            times = Path(folder, "times.csv")
            options = [f"--engine={self.engine}", f"--mode={mode}", f"--csv={times}"]
            command, output = [self.path, *options, *self.words], ""
            with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
                for line in process.stdout or ():
                    sys.stderr.write(line)
                    output += line
            floor = re.search(r"^floor of .*", output, re.MULTILINE)
            failed = re.search(r"^tests:.* failed:(\d+)", output, re.MULTILINE)
            if not failed:
                raise DriverError(f"the driver stopped with status {process.returncode}")
            rows = csv.DictReader(times.read_text().splitlines() if times.exists() else [])
            cases = [
                Case(r["name"], r["impl"], int(r["bytes"]), float(r["us"]), float(r["floor_us"]))
                for r in rows
            ]
        return Run(cases, floor[0] if floor else "", int(failed[1]))
