"""tfold's times beside the peers', as CSV and as Markdown."""

import csv
from dataclasses import dataclass, field
from pathlib import Path
from statistics import geometric_mean, median

from .peers import PEERS


@dataclass
class Case:
    name: str
    impl: str
    bytes: int
    us: float
    floor_us: float
    peers: dict[str, float] = field(default_factory=dict)

    @property
    def over_floor(self) -> float:
        return self.us / self.floor_us

    @property
    def speedup(self) -> float:
        """Over the peer that is fastest on this case."""
        return min(self.peers.values()) / self.us


def peers_of(cases: list[Case]) -> list[str]:
    return [peer for peer in PEERS if any(peer in case.peers for case in cases)]


def write_csv(path: Path, cases: list[Case]) -> None:
    peers = peers_of(cases)
    with path.open("w", newline="", encoding="utf-8") as file:
        table = csv.writer(file, lineterminator="\n")
        table.writerow(["name", "impl", "bytes", "us", "floor_us", *peers])
        for case in cases:
            times = (f"{case.peers[peer]:.3f}" if peer in case.peers else "" for peer in peers)
            table.writerow([case.name, case.impl, case.bytes, case.us, case.floor_us, *times])


def read_peer_times(path: Path) -> dict[str, dict[str, float]]:
    rows = csv.DictReader(path.read_text(encoding="utf-8").splitlines())
    if "name" not in (rows.fieldnames or ()):
        raise ValueError(f"{path} has no column called name")
    return {row["name"]: {p: float(row[p]) for p in PEERS if row.get(p)} for row in rows}


def summary(cases: list[Case]) -> list[list[str]]:
    """Cases named small_* measure the cost of a call, and are left out."""
    large = [case for case in cases if not case.name.startswith("small")]
    rows = []

    def add(label: str, ratios: list[float], worst_is_high: bool = False) -> None:
        if ratios:
            worst = max(ratios) if worst_is_high else min(ratios)
            figures = (geometric_mean(ratios), median(ratios), worst)
            rows.append([label, str(len(ratios)), *(f"{figure:.2f}x" for figure in figures)])

    add("time over floor", [case.over_floor for case in large], worst_is_high=True)
    add("speedup over the best peer", [case.speedup for case in large if case.peers])
    for peer in peers_of(large):
        add(f"speedup over {peer}", [c.peers[peer] / c.us for c in large if peer in c.peers])
    return rows


def table(heads: list[str], rows: list[list[str]], text_columns: int) -> str:
    rule = ["---" if k < text_columns else "---:" for k in range(len(heads))]
    return "".join(f"| {' | '.join(row)} |\n" for row in (heads, rule, *rows))


def microseconds(us: float | None) -> str:
    return "" if us is None else f"{us:,.{2 if us < 10 else 1 if us < 1000 else 0}f}"


def markdown(cases: list[Case], notes: list[str]) -> str:
    peers = peers_of(cases)
    rows = [
        [
            f"`{case.name}`",
            f"`{case.impl}`",
            microseconds(case.us),
            f"{case.over_floor:.2f}x",
            *(microseconds(case.peers.get(peer)) for peer in peers),
            f"{case.speedup:.2f}x" if case.peers else "",
        ]
        for case in cases
    ]
    heads = ["case", "strategy", "tfold", "over floor", *peers, "speedup over best"]
    parts = [f"Microseconds a call; {'; '.join(notes)}.\n", table(heads, rows, 2)]
    if figures := summary(cases):
        heads = ["without `small_*`", "cases", "geometric mean", "median", "worst"]
        parts.append(table(heads, figures, 1))
    return "\n".join(parts)
