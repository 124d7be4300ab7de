"""The numeric parameters of any system's rules, and the values that they can be tuned to."""

import functools
import itertools
from dataclasses import dataclass
from typing import Any

from warenv.core.notation import Notation, parse_dice
from warenv.core.tables import Line, leaves
from warenv.evaluation.lines import covers
from warenv.game.design import Design

_REAL_DICE = (4, 6, 8, 10, 12)
_FURTHEST = 0.4
"""No number is tuned by more than this share of itself, except towards the middle value of its kind."""

_SMALL = 4
"""A number that moves in ones may always move by this many."""


def size_of(value: Any) -> float:
    """The size of a number, a roll (its mean) or a range (its first figure)."""
    if isinstance(value, str):
        return parse_dice(value).mean
    return float(value[0] if isinstance(value, list) else value)


@dataclass(frozen=True)
class Parameter:
    """A line of the rules that can be raised or lowered by whole steps."""

    line: Line
    pattern: str
    step: int
    value: Any
    middle: Any
    """The median of all the values of its pattern."""

    @property
    def size(self) -> float:
        """The size of the value, in steps."""
        return size_of(self.value) / self.step

    @property
    def limits(self) -> tuple[int, int]:
        most = max(int(_FURTHEST * self.size), _SMALL if self.step == 1 else 1)
        return max(min(-most, self.to_middle), min(1 - int(self.size), 0)), max(most, self.to_middle)

    @property
    def to_middle(self) -> int:
        return round(size_of(self.middle) / self.step - self.size)

    def shifted(self, steps: int) -> Any:
        if isinstance(self.value, str):
            return _dice_near(parse_dice(self.value), size_of(self.value) + steps * self.step)
        if isinstance(self.value, list):
            factor = 1 + steps * self.step / self.value[0]
            return [max(round(part * factor / self.step), 1) * self.step for part in self.value]
        return self.value + steps * self.step


@functools.cache
def _dice_near(old: Notation, mean: float) -> str:
    """A roll with about this mean: the old dice with another bonus, or if that would look odd, other real dice."""

    def oddness(new: Notation) -> float:
        off = abs(new.mean - mean)
        return 10 * off + 4 * (new.dice != old.dice) + 3 * (new.sides != old.sides) + abs(new.plus - old.plus)

    counts = range(max(old.dice - 1, min(old.dice, 1)), old.dice + 2)
    pluses = range(min(old.plus, 0), max(old.plus, 0) + int(mean) + 1)
    return str(
        min(itertools.starmap(Notation, itertools.product(counts, {*_REAL_DICE, old.sides}, pluses)), key=oddness)
    )


def parameters_of(design: Design) -> list[Parameter]:
    parameters, values = [], dict(leaves(design.rules))
    for pattern, step in design.steps.items():
        if lines := [line for line in values if covers(pattern, line)]:
            middle = sorted((values[line] for line in lines), key=size_of)[(len(lines) - 1) // 2]
            parameters += [Parameter(line, pattern, step, values[line], middle) for line in lines]
    return parameters
