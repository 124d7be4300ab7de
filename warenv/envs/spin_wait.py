"""A spin wait between threads, since waking one from sleep takes a fifth of a usual batch's step.

It only delays a sleep, and orders nothing. `counts` has the number of jobs given, then the number that each worker did.
"""

from warenv.engine.bits import atomic_load
from warenv.engine.jit import kernel
from warenv.engine.records import Ints

SPINS = 300_000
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
