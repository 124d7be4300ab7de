"""Running seeded, independent jobs: on threads, in processes, or on a Ray cluster."""

import importlib.util
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

from warenv.core.battles import whole_number
from warenv.core.errors import InputError
from warenv.core.limits import MAX_THREADS

Mapper = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]
"""Like `map`: the results come in the order of the jobs."""

_RETRIES = 10


def workers(count: int, cluster: str | None = None, processes: bool = False) -> AbstractContextManager[Mapper]:
    """Threads suit jobs that stay in compiled code."""
    count = whole_number("threads", count, 1, MAX_THREADS)
    if cluster is not None:
        return _on_cluster(cluster)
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


def _serve_until(dismissal: Any) -> None:
    """End this worker as soon as the other end of a pipe closes, which it also does if the parent is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=lambda: dismissal.poll(None) and os._exit(0), daemon=True).start()


@contextmanager
def _in_processes(count: int) -> Iterator[Mapper]:
    context = multiprocessing.get_context("spawn")
    theirs, ours = context.Pipe(duplex=False)
    with ProcessPoolExecutor(count, context, _serve_until, (theirs,)) as pool, theirs, ours:
        yield pool.map


@contextmanager
def _on_cluster(address: str) -> Iterator[Mapper]:
    if importlib.util.find_spec("ray") is None:
        raise InputError("--cluster needs Ray; install warenv with its extra 'cluster'")
    import ray

    def run(function: Callable[[Any], Any], jobs: Iterable[Any]) -> Iterator[Any]:
        remote = ray.remote(function).options(max_retries=_RETRIES)
        for result in [remote.remote(job) for job in jobs]:
            yield ray.get(result)

    if ray.is_initialized():
        yield run
        return
    try:
        ray.init(address, logging_level="ERROR", log_to_driver=False)
    except (ConnectionError, ValueError) as error:
        raise InputError(f"no Ray cluster answers at {address!r}: {error}") from None
    try:
        yield run
    finally:
        ray.shutdown()
