"""What the database's cells hold: compressed JSON, whose checksum shows any damage."""

import dataclasses
import functools
import json
import zlib
from dataclasses import dataclass, field
from typing import Any, TypeVar

from pydantic import TypeAdapter

T = TypeVar("T")


@dataclass(frozen=True)
class Settings:
    seats: dict[str, str]
    real_dice: bool
    setup: str
    """The scenario and the rules, as the JSON of a saved battle."""


@dataclass(frozen=True)
class Progress:
    moment: int = -1
    """Counts every change, undoing included, and so never repeats."""
    unseen: int = 0
    """How many of those changes only the defender could see."""
    last: int = -1
    """The number of the battle's last row, which shows when that row is missing."""


@dataclass(frozen=True)
class Deed:
    """An order, a general's turn or a correction, with all that undoing it needs."""

    text: str = "a change"
    side: int | None = None
    """Who made it; None for the game master."""
    actions: list[int] = field(default_factory=list)
    rolls: list[int | None] = field(default_factory=list)
    by_general: bool = False
    unseen: bool = False
    """Whether it changed nothing that the attacker can see."""


def packed(value: Any) -> bytes:
    return zlib.compress(json.dumps(value, default=dataclasses.asdict).encode(), 1)


@functools.cache
def _adapter(shape: Any) -> TypeAdapter[Any]:
    return TypeAdapter(shape)


def unpacked(cell: Any, shape: type[T]) -> T | None:
    """None if the cell is empty or damaged."""
    try:
        value: T = _adapter(shape).validate_python(json.loads(zlib.decompress(cell)))  # type: ignore[arg-type]
    except (TypeError, ValueError, zlib.error):
        return None
    return value
