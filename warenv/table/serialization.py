"""What the database's cells hold: compressed JSON, whose checksum shows any damage."""

import dataclasses
import functools
import json
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from pydantic import TypeAdapter

T = TypeVar("T")
_adapter: Callable[[Any], TypeAdapter[Any]] = functools.cache(TypeAdapter)


@dataclass(frozen=True)
class Settings:
    seats: dict[str, str]
    real_dice: bool
    setup: str
    """The scenario and the rules, as the JSON of a saved battle."""


@dataclass(frozen=True)
class Progress:
    moment: int = -1
    """A number that counts every change, undoing included, and so never repeats."""
    unseen: int = 0
    """How many changes only the side with secrets could see."""
    last: int = -1
    """The number of the battle's last row, which shows when that row is missing."""


@dataclass(frozen=True)
class Command:
    """An order, a general's turn or a correction, with all that undoing it needs."""

    text: str = "a change"
    side: int | None = None
    """The side that made the change, or None for the game master."""
    actions: list[int] = field(default_factory=list)
    rolls: list[int | None] = field(default_factory=list)
    by_general: bool = False
    unseen: bool = False
    """Whether only the side with secrets could see the change."""


def encode(value: Any) -> bytes:
    return zlib.compress(json.dumps(value, default=dataclasses.asdict).encode(), 1)


def decode(cell: Any, shape: type[T]) -> T | None:
    """The value in a cell, or None if the cell is empty or damaged."""
    try:
        value: T = _adapter(shape).validate_python(json.loads(zlib.decompress(cell)))
    except (TypeError, ValueError, zlib.error):
        return None
    return value
