"""One run at a time in a folder. This module does not import torch, so that a second run is refused at once."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import filelock

from warenv.core.errors import InputError
from warenv.core.files import blame

_FILE_NAME = ".lock"


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Hold a run's folder. The operating system lets go when the process ends, so the file itself locks nothing."""
    lock = filelock.FileLock(folder / _FILE_NAME, timeout=0)
    with blame(folder):
        try:
            lock.acquire()
        except filelock.Timeout:
            raise InputError("another run is training here; wait for it, stop it, or choose another --out") from None
    try:
        yield
    finally:
        lock.release()
