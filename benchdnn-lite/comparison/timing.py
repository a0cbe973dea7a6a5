"""What a peer is, and the clock that all of them share."""

import statistics
import time
from collections.abc import Callable
from typing import Any, Protocol

from .inputs import Array
from .problem import Problem

ROUNDS = 5
ROUND_SECONDS = 0.02
MOST_CALLS = 2000
SLOW_SECONDS = 0.3


class Peer(Protocol):
    version: str

    def time(self, problem: Problem, arrays: list[Array]) -> float:
        """Microseconds a call. Raises NoForm if the peer cannot write the problem."""


def clock(call: Callable[[], Any], wait: Callable[[Any], Any] = lambda _: None) -> float:
    """Microseconds a call, as the driver takes them: the median of rounds that end in one wait."""

    def seconds_each(calls: int) -> float:
        start = time.perf_counter()
        for _ in range(calls):
            result = call()
        wait(result)
        return (time.perf_counter() - start) / calls

    seconds_each(1)  # The first call compiles and allocates.
    once = seconds_each(1)
    if once > SLOW_SECONDS:
        return 1e6 * once
    calls = max(1, min(MOST_CALLS, int(ROUND_SECONDS / once)))
    return 1e6 * statistics.median(seconds_each(calls) for _ in range(ROUNDS))
