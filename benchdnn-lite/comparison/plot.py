"""A dot plot in SVG: a row for each case, with each library's time over the floor."""

import math
from html import escape

from .peers import PEERS
from .results import Case, peers_of

# Okabe and Ito's palette, which colour-blind readers can tell apart.
PALETTE = ("#d55e00", "#e69f00", "#cc79a7", "#009e73", "#56b4e9", "#0072b2", "#999999")
COLOURS = dict(zip(PEERS, PALETTE, strict=True))
MARGIN, TOP, ROW, AXIS_WIDTH, LETTER, MOST_TICKS = 20, 84, 18, 640, 7, 12


def text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x:.1f}" y="{y + 4}" text-anchor="{anchor}">{escape(words)}</text>'


def line(x1: float, y1: float, x2: float, y2: float, colour: str) -> str:
    return f'<path d="M{x1:.1f} {y1}L{x2:.1f} {y2}" stroke="{colour}"/>'


def mark(x: float, y: float, library: str) -> str:
    if library == "tfold":
        return f'<path d="M{x:.1f} {y - 6}l6 6l-6 6l-6-6z"/>'
    return f'<circle cx="{x:.1f}" cy="{y}" r="4" fill="{COLOURS[library]}"/>'


def svg(cases: list[Case], floor: str) -> str:
    octaves = [math.log2(us / c.floor_us) for c in cases for us in (c.us, *c.peers.values())]
    low, high = min(0, math.floor(min(octaves))), max(1, math.ceil(max(octaves)))
    left = 2 * MARGIN + LETTER * max(len(case.name) for case in cases)
    bottom = TOP + ROW * len(cases)

    def x_of(ratio: float) -> float:
        return left + AXIS_WIDTH * (math.log2(ratio) - low) / (high - low)

    shapes = [text(MARGIN, 18, f"Time over the floor (less is better); {floor}")]
    x = MARGIN
    for library in ("tfold", *peers_of(cases)):
        shapes += [mark(x + 6, 42, library), text(x + 16, 42, library)]
        x += 36 + LETTER * len(library)
    step = math.ceil((high - low) / MOST_TICKS)
    for octave in range(low + -low % step, high + 1, step):
        tick = x_of(2.0**octave)
        shapes.append(line(tick, TOP - 8, tick, bottom, "#ccc" if octave else "#000"))
        label = f"{2**octave}x" if octave >= 0 else f"1/{2**-octave}"
        shapes.append(text(tick, TOP - 18, label, "middle"))
    for row, case in enumerate(cases):
        y = TOP + ROW * row + 4
        shapes += [
            text(left - 12, y, case.name, "end"),
            line(left, y, left + AXIS_WIDTH, y, "#eee"),
        ]
        for library, us in (("tfold", case.us), *case.peers.items()):
            shapes.append(mark(x_of(us / case.floor_us), y, library))

    size = f'width="{left + AXIS_WIDTH + 2 * MARGIN}" height="{bottom + MARGIN}"'
    font = 'font-family="sans-serif" font-size="12"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} {font}>'
    return "\n".join([head, f'<rect {size} fill="#fff"/>', *shapes, "</svg>\n"])
