"""Ablations: edits that take one rule out of the game, or make it ordinary."""

from dataclasses import dataclass

from warenv.core.tables import Line, leaves, value_at
from warenv.evaluation.parameters import parameters_of
from warenv.game.design import Changes, Design


@dataclass(frozen=True)
class Ablation:
    line: Line
    changes: Changes
    text: str
    edited: bool
    """Whether the rules file changes this line of its base, or adds it."""


def ablations_of(design: Design) -> list[Ablation]:
    """Each rule, ability and work has one ablation. An ordinary value is the base's, or else its kind's median."""
    found: dict[Line, Ablation] = {}

    def offer(line: Line, changes: Changes, text: str) -> None:
        edited = value_at(design.rules, line) != value_at(design.base_rules, line)
        found.setdefault(line, Ablation(line, changes, text, edited))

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
    for one in parameters_of(design):
        if one.value != one.middle and not any(one.line[: len(whole)] == whole for whole in wholes):
            offer(one.line, {one.line: one.middle}, f"at {one.middle}, the middle value of {one.pattern}")
    for switch in design.switches():
        ((line, value),) = switch.items()
        offer(line, switch, f"switched {'on' if value else 'off'}")
    return list(found.values())
