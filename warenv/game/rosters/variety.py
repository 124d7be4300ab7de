"""Drawn changes to the rules, for training a general that suits a designer's edits."""

from contextlib import suppress
from typing import Any

from numpy.random import Generator

from warenv.core.errors import InputError
from warenv.core.notation import parse_dice
from warenv.core.schema import validate
from warenv.core.tables import value_at, with_values
from warenv.game.rosters.files import RulesFile

_FLIP = 0.25


def _moved(value: Any, step: int, factor: float) -> Any:
    if isinstance(value, str):
        dice = parse_dice(value)
        return str(dice._replace(plus=max(dice.plus + round(dice.mean * (factor - 1)), 1 - dice.dice)))
    return value + step * round(max(abs(value), 2 * step) * (factor - 1) / step)


def _moved_entry(entry: Any, steps: dict[tuple[str, ...], int], generator: Generator, spread: float) -> Any:
    """A move that would make it invalid is left out."""
    for line, step in steps.items():
        if (value := value_at(table := entry.model_dump(mode="json"), line)) is not None:
            with suppress(InputError):
                moved = _moved(value, step, 1 + generator.uniform(-spread, spread))
                entry = validate(type(entry), with_values(table, {line: moved}))
    return entry


def move_stats(rules: RulesFile, steps: dict[str, int], generator: Generator, spread: float) -> RulesFile:
    lines = {tuple(pattern.split(".")): step for pattern, step in steps.items()}
    groups = {}
    for group in ("factions", "units"):
        own = {line[2:]: step for line, step in lines.items() if line[:2] == (group, "*")}
        groups[group] = {key: _moved_entry(one, own, generator, spread) for key, one in getattr(rules, group).items()}
    return rules.model_copy(update=groups)


def flip_options(rules: RulesFile, generator: Generator) -> RulesFile:
    flips = {key: not value for key, value in rules.options if isinstance(value, bool) and generator.random() < _FLIP}
    return rules.model_copy(update={"options": rules.options.model_copy(update=flips)})
