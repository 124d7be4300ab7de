"""Reading users' TOML and JSON files, and saying where in them a fault lies."""

import json
import os
import re
import tomllib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from warenv.core.errors import InputError
from warenv.core.limits import MAX_FILE_BYTES
from warenv.core.names import fold, shown, unknown

Source = str | os.PathLike[str]
"""A built-in name or a file's path."""

Table = dict[str, Any]

Place = tuple[str | int, ...]
"""The keys and list positions that lead to a value."""

_TOO_DEEP = "tables or lists are nested too deeply"
_START_BYTES = 100_000


@contextmanager
def blame(place: object, joint: str = ": ") -> Iterator[None]:
    """Put `place` in front of any complaint about the input, or about the file system, from inside the block."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}{joint}{error}") from None
    except OSError as error:
        raise InputError(f"{place}: {error.strerror or error}") from None


def locate(what: str, source: Source, built_in: dict[str, Path], folder: Path = Path()) -> Path:
    """The file that a built-in name, or a path relative to `folder`, stands for."""
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"{what} must be a name or a path, not {shown(source)}")
    by_name = {fold(name): path for name, path in built_in.items()}
    if isinstance(source, str) and fold(source) in by_name:
        return by_name[fold(source)]
    path = folder / source
    with blame(path):
        if str(source) and path.exists():
            return path
    if path.suffix or len(Path(source).parts) > 1:
        raise InputError(f"{path}: no such {what} file")
    raise InputError(unknown(what, str(source), built_in))


def read_bytes(path: Path) -> bytes:
    with blame(path):
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
        if len(content) > MAX_FILE_BYTES:
            raise InputError(f"the file is larger than the limit of {MAX_FILE_BYTES // 1_000_000} MB")
    return content


def read_start(path: Path) -> bytes:
    """Enough of a file to tell what it is meant to be. Nothing, for a folder or whatever else cannot be read."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(_START_BYTES)
    return b""


def read_toml(path: Path) -> Table:
    """A TOML file's tables, with every key folded."""
    table: Table = _read(path, _parse)
    return table


def read_json(path: Path) -> Any:
    """A JSON file's value, with every key folded."""
    return _read(path, parse_json)


def _read(path: Path, parse: Callable[[str], Any]) -> Any:
    content = read_bytes(path)
    with blame(path):
        try:
            return _fold_keys(parse(content.decode("utf-8-sig")), ())
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            raise InputError(f"line {line} is not UTF-8 text; save the file as UTF-8") from None
        except RecursionError:
            raise InputError(_TOO_DEEP) from None


def complaint(place: Place, cause: str) -> InputError:
    """An error at a place in a file, which it spells like `battalions[0].side`."""
    path = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in place).removeprefix(".")
    return InputError(f"{path}: {cause}" if path else cause)


def check_version(found: object, newest: int) -> None:
    if type(found) is not int or found < 1:
        raise InputError(f"the file is damaged: {shown(found)} is not a version of its format")
    if found > newest:
        raise InputError(f"the file has version {found}, and this warenv reads {newest}; upgrade warenv")


def _parse(text: str) -> Table:
    try:
        return tomllib.loads(text)
    except ValueError as error:
        found = re.search(r"at line (\d+), column \d+\)$", str(error))
        line = ": " + shown(text.split("\n")[int(found[1]) - 1].strip(" \t\r")) if found else ""
        raise InputError(f"not valid TOML: {error}{line}") from None


def parse_json(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError as error:
        raise InputError(f"not valid JSON: {error}") from None
    except RecursionError:
        raise InputError(_TOO_DEEP) from None


def _fold_keys(value: Any, place: Place) -> Any:
    if isinstance(value, list):
        return [_fold_keys(item, (*place, index)) for index, item in enumerate(value)]
    # tomllib reads integers of any length, and Python refuses even to print the longest.
    if isinstance(value, int) and value.bit_length() > 64:
        raise complaint(place, "the number is past the limit of 64 bits")
    if not isinstance(value, dict):
        return value
    spellings: dict[str, str] = {}
    for key in value:
        if spellings.setdefault(fold(key), key) != key:
            raise complaint(place, f"{shown(spellings[fold(key)])} and {shown(key)} are the same key; keep one")
    return {folded: _fold_keys(value[key], (*place, folded)) for folded, key in spellings.items()}
