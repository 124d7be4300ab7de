"""Marks for the fields of a record, which say how each is saved and what a file may give it.

    hp: Annotated[int, Within(0, 100)]
    target: Annotated[int, OrNull(Below(lambda battle: battle.unit_count))]

Flags, floats and nested records need no mark. A whole number does, since it may be an index, and compiled code checks
no bounds.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from enum import Enum
from typing import Annotated, Any

Names = Mapping[int, str] | Iterable[str]
"""The names of some numbers. In a plain list the numbers count from 0."""


class Unsaved(Enum):
    STATIC = "starting the battle sets it, and play never changes it"
    DERIVED = "it is rebuilt from other fields"


STATIC, DERIVED = Unsaved.STATIC, Unsaved.DERIVED


@dataclass(frozen=True)
class Within:
    """A whole number in a fixed range, ends included."""

    low: int
    high: int


@dataclass(frozen=True)
class Below:
    """A whole number from `low` up to, but not including, a limit that is read from the battle."""

    limit: Callable[[Any], int]
    low: int = 0


@dataclass(frozen=True, eq=False)
class Named:
    """A number that is saved as a name: an enum's, one of those listed, or else one that `Saving.names` gives."""

    what: str
    names: type[Enum] | Names | None = None


@dataclass(frozen=True)
class OrNull:
    """A number that is saved as null when it is -1."""

    other: Within | Below | Named


@dataclass(frozen=True)
class Length:
    """How many of an array's items are saved. A field's name makes that field count what the file lists."""

    of: Callable[[Any], int] | str


@dataclass(frozen=True)
class OnlyIf:
    """The field is saved only in the records that pass this test."""

    test: Callable[[Any], bool]


FIXED = "fixed"
"""Marks a static field that is saved for the reader's sake. A file has to agree with it."""

# These two leave room for play to add to a field without overflowing it.
Counter = Annotated[int, Within(0, 2**30 - 1)]
Amount = Annotated[int, Within(-(2**30), 2**30)]
