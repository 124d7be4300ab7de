"""Timing several things side by side."""

import statistics
import time
from collections.abc import Callable

Work = Callable[[], int]
"""Does a little work, and returns how many steps that was."""


def rate(work: Work, seconds: float) -> float:
    done, start = 0, time.perf_counter()
    while (spent := time.perf_counter() - start) < seconds:
        done += work()
    return done / spent


def side_by_side(works: dict[str, Work], seconds: float, rounds: int = 5) -> dict[str, float]:
    """The median rate of each. They take turns, so that a slow spell of the machine falls on all of them."""
    for work in works.values():
        work()
        rate(work, seconds)
    turns = [{name: rate(work, seconds) for name, work in works.items()} for _ in range(rounds)]
    return {name: statistics.median(turn[name] for turn in turns) for name in works}
