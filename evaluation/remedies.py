"""Edits that take one rule out of the game, or make it ordinary."""

from dataclasses import dataclass

from warenv.core.tables import Line, leaves, value_at
from warenv.evaluation.dials import dials_of, switches_of
from warenv.game.design import Changes, Design


@dataclass(frozen=True)
class Remedy:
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
    for line, value in design.disabling_values.items():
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
