"""The part that varies a scenario and its rules: for fair matches, and so that a general learns the whole game."""

from abc import ABC, abstractmethod
from contextlib import suppress
from typing import Any, ClassVar

from numpy.random import Generator

from warenv.core.errors import InputError
from warenv.core.files import Table
from warenv.core.notation import parse_dice
from warenv.core.schema import Section, validate
from warenv.core.tables import Line, value_at, with_values
from warenv.game.parts import Owner, SystemPart


class Variants(SystemPart[Owner], ABC):
    """Makes other versions of a scenario, in a system whose rules have `options` and `factions`."""

    needed_for = "mirrored battles, match-ups of factions, drawn scenarios and moved stats"

    steps: ClassVar[dict[str, int]]
    """The stats that can be moved, by id with * for any entry of a group, each with the least change to it."""
    flip_chance: ClassVar[float] = 0.25
    """The chance that a drawn scenario has an on-or-off option the other way."""

    @property
    def factions(self) -> tuple[str, ...]:
        return tuple(self.system.rules.factions)

    @abstractmethod
    def mirrored(self) -> Owner:
        """The scenario with blue given the same factions and armies as red."""

    @abstractmethod
    def with_factions(self, first: str, second: str, swapped: bool) -> Owner:
        """The scenario with drawn armies, `first` as red, or as blue if `swapped`. A seed draws the same either way."""

    @abstractmethod
    def scenario_without_lists(self) -> Any:
        """The scenario, with armies of the same sizes drawn in place of those that it lists."""

    @abstractmethod
    def draw_scenario(self, generator: Generator) -> Table:
        """A scenario as a file would give it, with its size, armies and aims drawn. Both sides have as many units."""

    def draw_rules(self, generator: Generator) -> Any:
        """The rules, with some options the other way."""
        rules = self.system.rules
        flips = {
            key: not on for key, on in rules.options if isinstance(on, bool) and generator.random() < self.flip_chance
        }
        return rules.model_copy(update={"options": rules.options.model_copy(update=flips)})

    def with_drawn_scenario(self, generator: Generator) -> Owner:
        scenario = validate(self.system.scenario_schema, self.draw_scenario(generator))
        system = self.system.varied(scenario, self.draw_rules(generator))
        system.scenario_name = "drawn"
        return system

    def with_moved_stats(self, generator: Generator, spread: float) -> Owner:
        """The scenario under rules in which each stat is moved by a drawn share, up to `spread` either way."""
        groups: dict[str, dict[Line, int]] = {}
        for pattern, step in self.steps.items():
            group, *line = pattern.replace(".*", "").split(".")
            groups.setdefault(group, {})[tuple(line)] = step
        moved: Table = {}
        for group, steps in groups.items():
            if isinstance(entries := getattr(self.system.rules, group), dict):
                moved[group] = {key: self._moved(one, steps, generator, spread) for key, one in entries.items()}
            else:
                moved[group] = self._moved(entries, steps, generator, spread)
        system = self.system.varied(rules=self.system.rules.model_copy(update=moved))
        system.rules_name += ", moved"
        return system

    def _moved(self, entry: Section, steps: dict[Line, int], generator: Generator, spread: float) -> Section:
        """A move that would make the entry invalid is left out."""
        table = self.system.as_table(entry)
        moves = {
            line: _scaled(value, step, 1 + generator.uniform(-spread, spread))
            for line, step in steps.items()
            if (value := value_at(table, line)) is not None
        }
        with suppress(InputError):
            return validate(type(entry), with_values(table, moves))
        for line, value in moves.items():
            with suppress(InputError):
                entry = validate(type(entry), changed := with_values(table, {line: value}))
                table = changed
        return entry


def draw_between(generator: Generator, low: int, high: int) -> int:
    """A whole number from `low` to `high`, ends included."""
    return int(generator.integers(low, high + 1))


def _scaled(value: Any, step: int, factor: float) -> Any:
    """A roll, a range or a number. One that moves in ones may be a bonus, and so moves even from 0."""
    if isinstance(value, str):
        dice = parse_dice(value)
        return str(dice._replace(plus=max(dice.plus + round(dice.mean * (factor - 1)), 1 - dice.dice)))
    if isinstance(value, list):
        return [_scaled(part, step, factor) for part in value]
    if step == 1:
        return value + round(max(abs(value), 2) * (factor - 1))
    return max(value + step * round(value * (factor - 1) / step), min(value, step))
