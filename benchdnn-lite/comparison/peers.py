"""Finds the peers that are installed, and times them on one problem."""

import ctypes
import importlib
import sys
from typing import TYPE_CHECKING

from .problem import NoForm, Problem

if TYPE_CHECKING:
    from .timing import Peer

# Each one's module and class. They are imported on demand, since any may be missing.
PEERS = {
    "torch": ("torch_peer", "Eager"),
    "torch_deterministic": ("torch_peer", "Deterministic"),
    "inductor": ("torch_peer", "Compiled"),
    "jax": ("array_peers", "Jax"),
    "cupy": ("array_peers", "CuPy"),
    "onednn": ("onednn_peer", "OneDnn"),
    "numpy": ("array_peers", "NumPy"),
}
M_TRIM_THRESHOLD, M_MMAP_MAX = -1, -4


def keep_freed_memory() -> None:
    """The peers allocate their outputs in each call. This spares them the page faults."""
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        mallopt(M_TRIM_THRESHOLD, -1)
        mallopt(M_MMAP_MAX, 0)


def leave_out(what: str, error: Exception) -> None:
    cause = str(error).strip().partition("\n")[0]
    print(f"{what} is left out: {cause[:200]}", file=sys.stderr)


def load(names: list[str], on_gpu: bool) -> dict[str, "Peer"]:
    """Those of `names`, or of all, that can run."""
    keep_freed_memory()
    loaded = {}
    for name in names or PEERS:
        module, kind = PEERS[name]
        try:
            loaded[name] = getattr(importlib.import_module(f".{module}", __package__), kind)(on_gpu)
        except (ImportError, OSError, RuntimeError) as error:
            leave_out(name, error)
    return loaded


def time_all(peers: dict[str, "Peer"], problem: Problem) -> dict[str, float]:
    """Microseconds for each peer that can run the problem."""
    if not peers:
        return {}
    from . import inputs  # It needs NumPy, as every peer does.

    try:
        problem.require_plain()
        arrays = inputs.draw(problem)
    except NoForm as error:
        leave_out(f"{problem.name}: every peer", error)
        return {}
    times = {}
    for name, peer in peers.items():
        try:
            times[name] = peer.time(problem, arrays)
        except NoForm:
            continue
        except Exception as error:  # A peer may raise anything, and must not end a long run.
            leave_out(f"{problem.name}: {name}", error)
    return times
