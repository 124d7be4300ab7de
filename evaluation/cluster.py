"""Joining a Ray cluster that is already running. warenv never starts one."""

import importlib.util
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any

from warenv.core.errors import InputError
from warenv.core.names import shown

_JOB_RETRIES = 10
_ADDRESS = re.compile(r"auto|(ray://)?([\w.-]+|\[[\w:.%]+\]):\d{1,5}")


def checked_address(address: str) -> str:
    """The address that Ray would use, if it can only mean a running cluster.

    For "local" Ray would start an instance of its own, which asks the clouds' metadata servers where it is.
    """
    origin = ""
    if address == "auto" and (preset := os.environ.get("RAY_ADDRESS")):
        address, origin = preset, ", which 'auto' takes from RAY_ADDRESS,"
    if not _ADDRESS.fullmatch(address):
        raise InputError(
            f"{shown(address)}{origin} is not the address of a running Ray cluster, and warenv starts none; "
            "give HOST:PORT, ray://HOST:PORT or auto, or leave out --cluster to use this machine's cores"
        )
    return address


@contextmanager
def on_cluster(address: str) -> Iterator[Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]]:
    """Yields a function like `map`, whose jobs run on the cluster."""
    address = checked_address(address)
    if importlib.util.find_spec("ray") is None:
        raise InputError("--cluster needs Ray; install warenv with its extra 'cluster'")
    # Ray reads this as it is imported. By default it would try a wrong address 20 times.
    os.environ.setdefault("RAY_NUM_REDIS_GET_RETRIES", "1")
    import ray

    def run(function: Callable[[Any], Any], jobs: Iterable[Any]) -> Iterator[Any]:
        remote = ray.remote(function).options(max_retries=_JOB_RETRIES)
        for result in [remote.remote(job) for job in jobs]:
            yield ray.get(result)

    if ray.is_initialized():
        yield run
        return
    _join(ray, address)
    try:
        yield run
    finally:
        ray.shutdown()


def _join(ray: ModuleType, address: str) -> None:
    try:
        ray.init(address, logging_level="ERROR", log_to_driver=False)
    except (OSError, RuntimeError, ValueError) as error:
        # Newer versions of Ray wrap the mismatch in an error that says only that the connection failed.
        for cause in (error, error.__cause__):
            if "version mismatch" in str(cause).lower():
                raise InputError(
                    f"the Ray cluster at {address!r} needs the same versions of Ray and Python here: "
                    + " ".join(str(cause).split())
                ) from None
        reason = str(error).partition("Traceback")[0].partition("Last connection error")[0].strip()
        raise InputError(f"no Ray cluster answers at {address!r}: {reason}") from None
