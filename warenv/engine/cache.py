"""Where compiled code is kept between runs, and how stale or damaged code is kept from being loaded."""

import functools
import hashlib
import io
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numba
import platformdirs
from numba.core.caching import IndexDataCacheFile

from warenv.core.writing import make_writable

NEVER_COMPILED = frozenset({"core.errors", "core.files", "core.jit_cache", "core.names", "core.schema"})
"""Modules from which compiled code takes no function and no number, so that an edit to them recompiles nothing."""

_PACKAGE = Path(__file__).parent.parent
_DIGEST_BYTES = hashlib.sha256().digest_size


def enable_cache(dispatcher: Any) -> None:
    """Keep what a Numba dispatcher compiles, if there is a folder to keep it in."""
    configured = numba.config.CACHE_DIR
    root = _cache_root(configured or platformdirs.user_cache_dir("warenv"))
    if root is None:
        return
    # Numba reads the folder from its configuration, and has no argument for it.
    numba.config.CACHE_DIR = str(root / _fingerprint(Path(dispatcher.py_func.__code__.co_filename)))
    try:
        dispatcher.enable_caching()
    finally:
        numba.config.CACHE_DIR = configured
    cache, impl = dispatcher._cache, dispatcher._cache._impl
    cache._cache_file = _CheckedFiles(cache.cache_path, impl.filename_base, impl.locator.get_source_stamp())


@functools.cache
def _cache_root(folder: str) -> Path | None:
    """None if it cannot be written to. Numba would then use a folder without the fingerprint, and load stale code."""
    try:
        make_writable(Path(folder))
    except OSError:
        print(f"warenv: cannot write to {folder}, so every run compiles; set NUMBA_CACHE_DIR", file=sys.stderr)
        return None
    return Path(folder)


@functools.cache
def _fingerprint(source: Path) -> str:
    """A hash of a module, all that it imports from warenv, and the flags that change compiled code.

    Numba's own cache sees neither an edit to a callee in another file nor NUMBA_BOUNDSCHECK.
    """
    text = source.read_text(encoding="utf-8")
    digest = hashlib.sha256(f"{numba.config.BOUNDSCHECK} {numba.config.OPT} {text}".encode())
    for module in re.findall(r"^from warenv\.([\w.]+) import", text, re.MULTILINE):
        imported = _PACKAGE.joinpath(*module.split(".")).with_suffix(".py")
        if module not in NEVER_COMPILED and imported.exists():
            digest.update(_fingerprint(imported).encode())
    return digest.hexdigest()[:16]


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
