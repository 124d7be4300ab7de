"""A thread pool in which each thread works on its own share of a batch."""

import threading
import weakref
from collections.abc import Callable
from queue import SimpleQueue

import numpy as np

from warenv.core.cores import cores
from warenv.engine.jit import IS_COMPILING
from warenv.engine.records import Ints
from warenv.envs.spin_wait import SPINS, await_job, await_workers

Work = Callable[[Ints], None]
Reports = SimpleQueue[BaseException | None]
Jobs = SimpleQueue[tuple[Work, Reports] | None]


def _serve(share: Ints, jobs: Jobs, counts: Ints, worker: int, spins: int) -> None:
    while job := jobs.get():
        (work, reports), number = job, int(counts[0])
        try:
            work(share)
        except BaseException as error:  # even a policy's SystemExit, or the caller would wait for ever
            reports.put(error)
        else:
            reports.put(None)
        del job, work  # or a waiting thread would keep its batch alive
        await_job(counts, worker, number, spins)


def _shutdown(queues: list[Jobs]) -> None:
    for jobs in queues:
        jobs.put(None)


class ThreadPool:
    """Each thread keeps to one share, as an executor's would not, so that its battles stay in one core's cache."""

    def __init__(self, rows: Ints, threads: int) -> None:
        self._own, *shares = np.array_split(rows, threads)
        self._queues: list[Jobs] = [SimpleQueue() for _ in shares]
        self._counts, self._spins = np.zeros(threads, np.int64), SPINS if threads <= cores() and IS_COMPILING else 0
        # Loaded now, so that no thread is in the compiler when the process forks or exits.
        await_job(self._counts, 1, 0, 0)
        await_workers(self._counts, 0)
        self._threads = [
            threading.Thread(target=_serve, args=(share, jobs, self._counts, worker, self._spins), daemon=True)
            for worker, (share, jobs) in enumerate(zip(shares, self._queues, strict=True), 1)
        ]
        for thread in self._threads:
            thread.start()
        self.shutdown = weakref.finalize(self, _shutdown, self._queues)

    @property
    def is_alive(self) -> bool:
        """Whether the threads still run. They do not after `shutdown`, nor in a forked process."""
        return self.shutdown.alive and self._threads[0].is_alive()

    def run(self, work: Work) -> None:
        # A new queue, as an interrupted run may leave a report in the last one.
        reports: Reports = SimpleQueue()
        self._counts[0] += 1
        for jobs in self._queues:
            jobs.put((work, reports))
        try:
            work(self._own)
            await_workers(self._counts, self._spins)
        finally:
            errors = [reports.get() for _ in self._queues]
        for error in filter(None, errors):
            raise error
