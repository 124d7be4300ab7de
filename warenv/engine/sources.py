"""The source files that a compiled function is made from, which decide when it has to be compiled again."""

import functools
import hashlib
import re
import sys
from collections.abc import Iterator
from importlib.util import resolve_name
from pathlib import Path
from typing import Any

NEVER_COMPILED = frozenset(f"warenv.{name}" for name in ("core.files", "core.names", "core.schema", "engine.cache"))
"""Modules from which compiled code takes no function and no number, so that an edit to them recompiles nothing."""

_IMPORT = re.compile(r"^(?:import ([\w.]+)|from ([\w.]+) import (\([^)]*\)|.*))", re.MULTILINE)


def definitions_in(function: Any) -> Iterator[tuple[str, str]]:
    """The module and name of a function, and of each function and class that it closes over."""
    yield function.__module__, function.__qualname__
    for cell in getattr(function, "__closure__", None) or ():
        if callable(cell.cell_contents):
            yield from definitions_in(cell.cell_contents)


@functools.cache
def fingerprint(modules: frozenset[str], flags: str) -> str:
    """A hash of these modules, and of all that they import from warenv and from their own packages."""
    packages = {"warenv", *(name.partition(".")[0] for name in modules)}
    hashes: dict[str, str] = {}
    waiting = set(modules)
    while waiting:
        name = waiting.pop()
        hashes[name], imported = _read(name)
        waiting |= {one for one in imported - NEVER_COMPILED - hashes.keys() if one.partition(".")[0] in packages}
    return hashlib.sha256(f"{flags} {sorted(hashes.items())}".encode()).hexdigest()[:16]


@functools.cache
def _read(name: str) -> tuple[str, set[str]]:
    """The hash of a module's source, and the loaded modules that it imports."""
    module = sys.modules[name]
    text = Path(file).read_text(encoding="utf-8") if (file := getattr(module, "__file__", None)) else ""
    imported = set()
    for whole, origin, names in _IMPORT.findall(text):
        origin = resolve_name(origin, module.__package__)
        imported |= {whole, origin, *(f"{origin}.{one}" for one in re.findall(r"\w+", names))}
    return hashlib.sha256(text.encode()).hexdigest(), {one for one in imported if one in sys.modules}
