"""Running seeded, independent jobs: on threads, in processes, or on a Ray cluster."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

from warenv.core.limits import MAX_THREADS
from warenv.evaluation.cluster import on_cluster
from warenv.game.battles import whole_number

Mapper = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]
"""A function like `map`, whose results come in the order of the jobs."""

_MAX_WINDOWS_PROCESSES = 61
"""`ProcessPoolExecutor` refuses more on Windows. Further jobs wait their turn."""


def workers(count: int, cluster: str | None = None, processes: bool = False) -> AbstractContextManager[Mapper]:
    """A pool of threads, processes or a cluster's workers. Threads suit jobs that stay in compiled code."""
    count = whole_number("threads", count, 1, MAX_THREADS)
    if cluster is not None:
        return on_cluster(cluster)
    if count == 1:
        return nullcontext(map)
    return _in_processes(count) if processes else _on_threads(count)


@contextmanager
def _on_threads(count: int) -> Iterator[Mapper]:
    pool = ThreadPoolExecutor(count)
    try:
        yield pool.map
    finally:
        pool.shutdown(cancel_futures=True)


def _serve_until(parent_pipe: Any) -> None:
    """End this worker as soon as the other end of a pipe closes, which it also does if the parent is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=lambda: parent_pipe.poll(None) and os._exit(0), daemon=True).start()


@contextmanager
def _in_processes(count: int) -> Iterator[Mapper]:
    count = min(count, _MAX_WINDOWS_PROCESSES) if sys.platform == "win32" else count
    context = multiprocessing.get_context("spawn")
    theirs, ours = context.Pipe(duplex=False)
    with ProcessPoolExecutor(count, context, _serve_until, (theirs,)) as pool, theirs, ours:
        yield pool.map
