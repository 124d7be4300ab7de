"""Reading users' TOML and JSON files, and saying where in them a fault lies."""

import json
import os
import re
import tomllib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from warenv.core.errors import InputError
from warenv.core.limits import MAX_DEPTH, MAX_FILE_BYTES
from warenv.core.names import BUILT_IN_PREFIX, BuiltIn, fold, resolve, shown, unknown
from warenv.core.toml_depth import too_deep_at

Source = str | os.PathLike[str]
"""A built-in name or a file's path."""

Table = dict[str, Any]

Place = tuple[str | int, ...]
"""The keys and list positions that lead to a value."""

_TOO_DEEP = f"tables or lists are nested too deeply; the limit is {MAX_DEPTH} levels"
_START_BYTES = 100_000
_LINE_START = re.compile(r"""^(?:([\w-]+) *= *["']?([\w-]*)|\[+([\w-]+)[].])""", re.MULTILINE)
"""A key and the first word of its value, or the first key of a table's header."""


@contextmanager
def blame(place: object, joint: str = ": ") -> Iterator[None]:
    """Put `place` in front of any complaint about the input, or about the file system, from inside the block."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}{joint}{error}") from None
    except OSError as error:
        raise InputError(f"{place}: {error.strerror or error}") from None


def locate(
    what: str,
    source: Source,
    built_in: dict[str, Path],
    folder: Path = Path(),
    is_one: Callable[[Path], bool] = Path.is_file,
) -> Path:
    """The file that a built-in name, or a path relative to `folder`, stands for."""
    if name := built_in_name(what, source, built_in, folder, is_one):
        return built_in[name]
    path = folder / source
    with blame(path):
        if str(source) and path.exists():
            return path
    if path.suffix or len(Path(source).parts) > 1:
        raise InputError(f"{path}: no such {what} file")
    raise InputError(unknown(what, str(source), built_in))


def built_in_name(
    what: str, source: Source, names: Iterable[str], folder: Path, is_one: Callable[[Path], bool]
) -> str | None:
    """Which of `names` is meant, or None for a path.

    A name is refused as ambiguous if it is also a path from `folder` to such a thing, as `is_one` judges.
    """
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"{what} must be a name or a path, not {shown(source)}")
    if not isinstance(source, str):
        return None
    if source.lower().startswith(BUILT_IN_PREFIX):
        return resolve(f"built-in {what}", source[len(BUILT_IN_PREFIX) :], names)
    name = {fold(name): name for name in names}.get(fold(source))
    if name:
        refuse_if_ambiguous(what, source, folder, is_one)
    return name


def refuse_if_ambiguous(what: str, name: str, folder: Path, is_one: Callable[[Path], bool]) -> None:
    """Raise `InputError` if `name`, which is a built-in's, is also a path from `folder` to such a thing."""
    # Unlike Path.exists, this raises nothing for a folder that cannot be read.
    if not isinstance(name, BuiltIn) and os.path.exists(folder / name) and is_one(folder / name):  # noqa: PTH110
        raise InputError(
            f"{shown(name)} is ambiguous: write ./{name} for your {what} ({(folder / name).absolute()}), "
            f"or {BUILT_IN_PREFIX}{name} for the built-in one"
        )


def read_bytes(path: Path) -> bytes:
    with blame(path):
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
        if len(content) > MAX_FILE_BYTES:
            raise InputError(f"the file is larger than the limit of {MAX_FILE_BYTES // 1_000_000} MB")
    return content


def read_start(path: Path) -> bytes:
    """Enough of a file to tell what it is meant to be, or nothing if it is a folder or cannot be read."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(_START_BYTES)
    return b""


def read_toml(path: Path) -> Table:
    """A TOML file's tables, with every key folded."""
    table: Table = _read(path, _parse)
    return table


def skim_toml(path: Path) -> Table:
    """What a file seems to hold, to tell its kind. Of broken TOML, this gives the keys that start lines."""
    if not (start := read_start(path)):
        return {}
    try:
        return read_toml(path)
    except InputError:
        keys = _LINE_START.findall(start.decode("utf-8-sig", "replace"))
        return {fold(key or header): word for key, word, header in keys}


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
    # What comes before a place that is too deep is still parsed, since a fault there is the likelier cause.
    end = too_deep_at(text)
    try:
        table = tomllib.loads(text[:end])
    except ValueError as error:
        found = re.search(r"at line (\d+), column \d+\)$", str(error))
        if found or end is None:
            line = ": " + shown(text.split("\n")[int(found[1]) - 1].strip(" \t\r")) if found else ""
            raise InputError(f"not valid TOML: {error}{line}") from None
    if end is not None:
        number = text.count("\n", 0, end) + 1
        raise InputError(f"line {number}: {_TOO_DEEP}")
    return table


def parse_json(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError as error:
        raise InputError(f"not valid JSON: {error}") from None
    except RecursionError:
        raise InputError(_TOO_DEEP) from None


def _fold_keys(value: Any, place: Place) -> Any:
    if len(place) > MAX_DEPTH:
        raise complaint(place[:1], _TOO_DEEP)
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
