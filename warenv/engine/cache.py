"""Where compiled code is kept between runs, and how stale or damaged code is kept from being loaded."""

import functools
import hashlib
import io
import sys
from collections.abc import Iterator, Set
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numba
import platformdirs
from numba.core.caching import FunctionCache, IndexDataCacheFile

from warenv.core.writing import make_writable
from warenv.engine.sources import fingerprint

_DIGEST_BYTES = hashlib.sha256().digest_size


def enable_cache(dispatcher: Any, modules: Set[str]) -> None:
    """Keep what a Numba dispatcher compiles from these modules, if there is a folder to keep it in.

    Numba's own cache sees neither an edit to a callee in another file nor NUMBA_BOUNDSCHECK, so the folder is named
    after both.
    """
    configured = numba.config.CACHE_DIR
    root = _cache_root(configured or platformdirs.user_cache_dir("warenv"))
    if root is None:
        return
    # Numba reads the folder from its configuration, and has no argument for it.
    flags = f"{numba.config.BOUNDSCHECK} {numba.config.OPT}"
    numba.config.CACHE_DIR = str(root / fingerprint(frozenset(modules), flags))
    try:
        dispatcher._cache = _Cache(dispatcher.py_func)
    finally:
        numba.config.CACHE_DIR = configured


@functools.cache
def _cache_root(folder: str) -> Path | None:
    """The cache's folder, or None if it is not writable. Numba would then use one of its own, and load stale code."""
    try:
        make_writable(Path(folder))
    except OSError:
        print(f"warenv: cannot write to {folder}, so every run compiles; set NUMBA_CACHE_DIR", file=sys.stderr)
        return None
    return Path(folder)


class _Cache(FunctionCache):  # type: ignore[misc]
    def __init__(self, function: Any) -> None:
        super().__init__(function)
        stamp = self._impl.locator.get_source_stamp()
        self._cache_file = _CheckedFiles(self.cache_path, self._impl.filename_base, stamp)

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        """Numba would add a pickle of a closure's contents, which differs between runs. Its name covers them here."""
        return signature, codegen.magic_tuple()


class _CheckedFiles(IndexDataCacheFile):  # type: ignore[misc]
    """Numba's index and data files, each ending in a checksum. A damaged one counts as missing, and is written again.

    Catching errors would not do: damaged machine code unpickles without one, and then crashes or plays wrongly.
    """

    def save(self, key: Any, data: Any) -> None:
        # A full disk costs only a compile in the next run.
        with suppress(OSError):
            super().save(key, (key, data))

    def load(self, key: Any) -> Any:
        # A rebuilt index numbers its files afresh, so it may point at the code for other argument types.
        found_key, data = super().load(key) or (None, None)
        return data if found_key == key else None

    def _load_index(self) -> Any:
        return super()._load_index() if _is_whole(self._index_path) else {}

    def _load_data(self, name: str) -> Any:
        return super()._load_data(name) if _is_whole(self._data_path(name)) else None

    @contextmanager
    def _open_for_write(self, filepath: str) -> Iterator[io.BytesIO]:
        content = io.BytesIO()
        yield content
        with super()._open_for_write(filepath) as file:
            # Unpickling ignores whatever follows the pickle.
            file.write(content.getvalue() + hashlib.sha256(content.getvalue()).digest())


def _is_whole(path: str) -> bool:
    try:
        content = Path(path).read_bytes()
    except OSError:
        return False
    return hashlib.sha256(content[:-_DIGEST_BYTES]).digest() == content[-_DIGEST_BYTES:]
