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

    def list_lines(self) -> list[str]:
        command = [self.path, "--mode=L", *self.words]
        listing = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
        if listing.returncode:
            raise DriverError("the driver cannot list the problems")
        return [line for line in listing.stdout.splitlines() if line.startswith("--reset ")]

    def list_problems(self) -> dict[str, Problem]:
        problems: dict[str, Problem] = {}
        for problem in map(Problem.parse, self.list_lines()):
            if problems.setdefault(problem.name, problem) != problem:
                raise DriverError(f"two problems are named {problem.name}")
        return problems

    def for_each_problem(self) -> list["Driver"]:
        return [replace(self, words=line.split()) for line in self.list_lines()]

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
