"""Threads that each work on their own share of a batch."""

import threading
import weakref
from collections.abc import Callable
from queue import SimpleQueue

import numpy as np

from warenv.engine.records import Ints
from warenv.envs.vigil import Vigil

Work = Callable[[Ints], None]


Reports = SimpleQueue[BaseException | None]
Jobs = SimpleQueue[tuple[Work, Reports] | None]


def _serve(share: Ints, jobs: Jobs, vigil: Vigil, seat: int) -> None:
    while job := jobs.get():
        (work, reports), number = job, int(vigil.counts[0])
        try:
            work(share)
        except BaseException as error:  # even a policy's SystemExit, or the caller would wait for ever
            reports.put(error)
        else:
            reports.put(None)
        del job, work  # or a waiting thread would keep its batch alive
        vigil.await_job(seat, number)


def _dismiss(queues: list[Jobs]) -> None:
    for jobs in queues:
        jobs.put(None)


class Crew:
    """Unlike an executor's, each thread keeps to one share, whose battles so stay in one core's cache."""

    def __init__(self, rows: Ints, threads: int) -> None:
        self._own, *shares = np.array_split(rows, threads)
        self._queues: list[Jobs] = [SimpleQueue() for _ in shares]
        self._vigil = Vigil(threads)
        self._threads = [
            threading.Thread(target=_serve, args=(share, jobs, self._vigil, seat), daemon=True)
            for seat, (share, jobs) in enumerate(zip(shares, self._queues, strict=True), 1)
        ]
        for thread in self._threads:
            thread.start()
        self.dismiss = weakref.finalize(self, _dismiss, self._queues)

    @property
    def at_hand(self) -> bool:
        """Not after `dismiss`, nor in a forked process, to which threads do not carry over."""
        return self.dismiss.alive and self._threads[0].is_alive()

    def run(self, work: Work) -> None:
        # A new queue, as an interrupted run may leave a report in the last one.
        reports: Reports = SimpleQueue()
        self._vigil.counts[0] += 1
        for jobs in self._queues:
            jobs.put((work, reports))
        try:
            work(self._own)
            self._vigil.await_crew()
        finally:
            errors = [reports.get() for _ in self._queues]
        for error in filter(None, errors):
            raise error
