"""A problem, as benchdnn-lite lists it."""

import math
import re
from dataclasses import dataclass

Shape = tuple[int, ...]

# The peers' forms follow these options, or do not depend on them.
FOLLOWED = {"alg", "sdt", "ddt", "stag", "p", "kind", "axis", "dt", "indices", "inplace"}
HARMLESS = {"attr-deterministic", "attr-scratchpad", "impl", "data", "seed"}


class NoForm(Exception):
    """A peer has no way to write the problem."""


@dataclass(frozen=True)
class Problem:
    name: str
    options: dict[str, str]
    shapes: tuple[Shape, ...]

    @staticmethod
    def parse(line: str) -> "Problem":
        """Reads a line of --mode=L. A problem without a name goes by its words."""
        line = line.removeprefix("--reset ")
        words, _, name = line.partition('_n"')
        *options, descriptor = words.split()
        pairs = (word[2:].split("=", 1) for word in options if "=" in word)
        if not re.fullmatch(r"[\dx:]+", descriptor):
            raise ValueError(f"{line}: a comparison needs shapes, not files")
        shapes = (tuple(map(int, re.findall(r"\d+", shape))) for shape in descriptor.split(":"))
        return Problem(name.removesuffix('"') or line, dict(pairs), tuple(shapes))

    @property
    def is_scatter(self) -> bool:
        return len(self.shapes) == 3

    @property
    def is_nd(self) -> bool:
        return self.options.get("kind") == "nd"

    @property
    def in_place(self) -> bool:
        return self.options.get("inplace") == "true"

    @property
    def alg(self) -> str:
        return self.options["alg"]

    @property
    def data_type(self) -> str:
        return self.options["dt" if self.is_scatter else "sdt"]

    @property
    def axis(self) -> int:
        return int(self.options.get("axis", 0)) % len(self.shapes[0])

    @property
    def moves_slices(self) -> bool:
        """Whether an elements scatter has one line of indices, each for a whole slice."""
        dst, indices, updates = self.shapes
        whole = all(
            d == u for k, (d, u) in enumerate(zip(dst, updates, strict=True)) if k != self.axis
        )
        return whole and math.prod(indices) == updates[self.axis] == indices[self.axis]

    def require_plain(self) -> None:
        """Raises NoForm where the peers' forms would compute something else."""
        if others := self.options.keys() - FOLLOWED - HARMLESS:
            raise NoForm(f"--{min(others)} has no counterpart")
        if not all(shape and math.prod(shape) for shape in self.shapes):
            raise NoForm("a tensor is empty or has rank 0")
        if self.is_scatter:
            return
        if self.alg.startswith("norm") and float(self.options.get("p", 1)) != 2:
            raise NoForm("only norms with p = 2 are compared")
        if not self.dense()[1]:
            raise NoForm("no axis is reduced")

    def dense(self) -> tuple[Shape, Shape]:
        """A reduction's source as a row-major array: its shape, and the reduced axes."""
        dims = [(src, src != dst) for src, dst in zip(*self.shapes, strict=True)]
        tag = self.options.get("stag", "abx")
        block = re.fullmatch(r"aBx(\d+)b", tag)
        if tag == "axb":
            dims = [dims[0], *dims[2:], *dims[1:2]]
        elif block and dims[1][0] % int(block[1]) == 0:
            size, (channels, reduced) = int(block[1]), dims[1]
            dims = [dims[0], (channels // size, reduced), *dims[2:], (size, reduced)]
        elif tag != "abx":
            raise NoForm(f"the layout {tag} has no counterpart")
        axes = tuple(k for k, (_, reduced) in enumerate(dims) if reduced)
        return tuple(extent for extent, _ in dims), axes

    def single_axis(self) -> int:
        """The axis of an arg reduction."""
        axes = self.dense()[1]
        if len(axes) != 1:
            raise NoForm("an arg reduction takes one axis")
        return axes[0]
