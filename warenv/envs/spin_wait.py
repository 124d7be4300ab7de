"""A spin wait between threads, since waking one from sleep takes a fifth of a usual batch's step."""

import numpy as np

from warenv.core.cores import cores
from warenv.engine.bits import atomic_load
from warenv.engine.jit import IS_COMPILING, kernel
from warenv.engine.records import Ints

_SPINS = 300_000
"""This many take about a tenth of a millisecond."""


@kernel
def await_job(counts: Ints, worker: int, finished: int, spins: int) -> None:
    counts[worker] = finished
    for _ in range(spins):
        if atomic_load(counts, 0) != finished:
            break
    # The caller needs the GIL a little longer, and a thread that asks for it too soon is put to sleep.
    for _ in range(spins // 16):
        atomic_load(counts, 0)


@kernel
def await_workers(counts: Ints, spins: int) -> None:
    worker = 1
    for _ in range(spins):
        worker += atomic_load(counts, worker) == counts[0]
        if worker == len(counts):
            break


class SpinWait:
    """Counts the jobs given, and those that each thread has finished. It only delays a sleep, and orders nothing."""

    def __init__(self, threads: int) -> None:
        self.counts = np.zeros(threads, np.int64)
        self._spins = _SPINS if threads <= cores() and IS_COMPILING else 0
        # Loaded now, so that no thread is in the compiler when the process forks or exits.
        await_job(self.counts, 1, 0, 0)
        await_workers(self.counts, 0)

    def await_job(self, worker: int, finished: int) -> None:
        await_job(self.counts, worker, finished, self._spins)

    def await_workers(self) -> None:
        await_workers(self.counts, self._spins)
