"""Edits to any system's rules: those that make a line ordinary, and the values that a table could play."""

import functools
import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from warenv.core.design import Changes, Design, Line, id_of
from warenv.core.errors import InputError
from warenv.core.files import Table
from warenv.core.names import fold, unknown
from warenv.core.schema import Notation, parse_dice

_REAL_DICE = (4, 6, 8, 10, 12)
_FURTHEST = 0.4
"""No number is tuned by more than this share of itself, except towards the middle value of its kind."""

_SMALL = 4
"""A number that moves in ones may always move by this many."""


def leaves(table: Table, line: Line = ()) -> Iterator[tuple[Line, Any]]:
    for key, value in table.items():
        yield from leaves(value, (*line, key)) if isinstance(value, dict) else [((*line, key), value)]


def value_at(table: Table, line: Line) -> Any:
    """None if there is no such line."""
    value: Any = table
    for key in line:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def covers(pattern: str, line: Line) -> bool:
    """Whether a line is, or lies within, an id in which * stands for any key."""
    keys = _keys_of(pattern)
    same = len(keys) <= len(line) and all(key in ("*", own) for key, own in zip(keys, line, strict=False))
    return same or f"{id_of(line)}.".startswith(f"{id_of(keys)}.")  # a key may have a dot in it


@functools.cache
def _keys_of(pattern: str) -> Line:
    return tuple(map(fold, pattern.split(".")))


def find_lines(design: Design, pattern: str) -> list[Line]:
    lines = [line for line, _ in leaves(design.rules)]
    if not (found := [line for line in lines if covers(pattern, line)]):
        depth = pattern.count(".") + 1
        raise InputError(
            unknown("line", pattern, dict.fromkeys(id_of(line[:depth]) for line in lines)).split(" (valid")[0]
        )
    return found


def owner_of(design: Design, line: Line) -> str:
    """The innermost part that a line lies in, or "" for a rule of the whole game."""
    return next((id_of(line[:end]) for end in range(len(line), 0, -1) if id_of(line[:end]) in design.parts), "")


def size_of(value: Any) -> float:
    """Of a number, a roll or a range."""
    if isinstance(value, str):
        dice, sides, plus = parse_dice(value)
        return dice * (sides + 1) / 2 + plus
    return float(value[0] if isinstance(value, list) else value)


@dataclass(frozen=True)
class Dial:
    """A line that can be turned up or down, by whole steps."""

    line: Line
    pattern: str
    step: int
    value: Any
    middle: Any
    """The median of all the values of its pattern."""

    @property
    def size(self) -> float:
        """In steps."""
        return size_of(self.value) / self.step

    @property
    def limits(self) -> tuple[int, int]:
        most = max(int(_FURTHEST * self.size), _SMALL if self.step == 1 else 1)
        return max(min(-most, self.to_middle), min(1 - int(self.size), 0)), max(most, self.to_middle)

    @property
    def to_middle(self) -> int:
        return round(size_of(self.middle) / self.step - self.size)

    def turned(self, steps: int) -> Any:
        if isinstance(self.value, str):
            return _dice_near(parse_dice(self.value), size_of(self.value) + steps * self.step)
        if isinstance(self.value, list):
            factor = 1 + steps * self.step / self.value[0]
            return [max(round(part * factor / self.step), 1) * self.step for part in self.value]
        return self.value + steps * self.step


@functools.cache
def _dice_near(old: Notation, mean: float) -> str:
    """The same dice with another bonus, or if that bonus would be odd, other real dice."""

    def oddness(new: Notation) -> float:
        off = abs(new.dice * (new.sides + 1) / 2 + new.plus - mean)
        return 10 * off + 4 * (new.dice != old.dice) + 3 * (new.sides != old.sides) + abs(new.plus - old.plus)

    counts = range(max(old.dice - 1, min(old.dice, 1)), old.dice + 2)
    pluses = range(min(old.plus, 0), max(old.plus, 0) + int(mean) + 1)
    return str(
        min(itertools.starmap(Notation, itertools.product(counts, {*_REAL_DICE, old.sides}, pluses)), key=oddness)
    )


def dials_of(design: Design) -> list[Dial]:
    dials, values = [], dict(leaves(design.rules))
    for pattern, step in design.steps.items():
        if lines := [line for line in values if covers(pattern, line)]:
            middle = sorted((values[line] for line in lines), key=size_of)[(len(lines) - 1) // 2]
            dials += [Dial(line, pattern, step, values[line], middle) for line in lines]
    return dials


def switches_of(design: Design) -> list[Changes]:
    """Each rule of the whole game that is on or off, the other way."""
    options = leaves(design.rules.get("options", {}), ("options",))
    return [{line: not value} for line, value in options if isinstance(value, bool)]


@dataclass(frozen=True)
class Remedy:
    """An edit that takes one rule out of the game, or makes it ordinary."""

    line: Line
    changes: Changes
    text: str
    edited: bool
    """Whether the rules file changes this line of its base, or adds it."""


def remedies_of(design: Design) -> list[Remedy]:
    """An ability or a work counts as one rule. An ordinary value is the base's, or else the middle one of its kind."""
    found: dict[Line, Remedy] = {}

    def offer(line: Line, changes: Changes, text: str) -> None:
        found.setdefault(
            line, Remedy(line, changes, text, value_at(design.rules, line) != value_at(design.base_rules, line))
        )

    wholes = [part.line for part in design.parts.values() if part.ban]
    for leaf, _ in leaves(design.rules):
        line = next((whole for whole in wholes if leaf[: len(whole)] == whole), leaf)
        old = value_at(design.base_rules, line)
        if old is not None and old != value_at(design.rules, line) and line[-1] != "name":
            offer(line, {line: old}, "as in the base rules")
    for line, old in leaves(design.base_rules):
        if old is None and isinstance(value_at(design.rules, line), dict):
            offer(line, {line: False}, "taken away")
    for line, value in design.curbs.items():
        if (value_at(design.rules, line) or 0) != value:
            offer(line, {line: value}, "taken away" if value is False else f"at {value}")
    for part in design.parts.values():
        if part.ban:
            offer(part.line, part.ban, "banned")
    for dial in dials_of(design):
        if dial.value != dial.middle and not any(dial.line[: len(whole)] == whole for whole in wholes):
            offer(dial.line, {dial.line: dial.middle}, f"at {dial.middle}, the middle value of {dial.pattern}")
    for switch in switches_of(design):
        ((line, value),) = switch.items()
        offer(line, switch, f"switched {'on' if value else 'off'}")
    return list(found.values())
