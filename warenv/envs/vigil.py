"""Waiting for another thread without sleeping, since to wake one takes a fifth of a usual batch's step."""

import numpy as np

from warenv.core.cores import cores
from warenv.engine.bits import atomic_load
from warenv.engine.jit import IS_COMPILING, kernel
from warenv.engine.records import Ints

_LOOKS = 300_000
"""About a tenth of a millisecond."""


@kernel
def await_job(counts: Ints, seat: int, finished: int, looks: int) -> None:
    counts[seat] = finished
    for _ in range(looks):
        if atomic_load(counts, 0) != finished:
            break
    # The caller needs the GIL a little longer, and a thread that asks for it too soon is put to sleep.
    for _ in range(looks // 16):
        atomic_load(counts, 0)


@kernel
def await_crew(counts: Ints, looks: int) -> None:
    seat = 1
    for _ in range(looks):
        seat += atomic_load(counts, seat) == counts[0]
        if seat == len(counts):
            break


class Vigil:
    """Counts the jobs given, and those that each thread has finished. It only delays a sleep, and orders nothing."""

    def __init__(self, threads: int) -> None:
        self.counts = np.zeros(threads, np.int64)
        self._looks = _LOOKS if threads <= cores() and IS_COMPILING else 0
        # Loaded now, so that no thread is in the compiler when the process forks or exits.
        await_job(self.counts, 1, 0, 0)
        await_crew(self.counts, 0)

    def await_job(self, seat: int, finished: int) -> None:
        await_job(self.counts, seat, finished, self._looks)

    def await_crew(self) -> None:
        await_crew(self.counts, self._looks)
