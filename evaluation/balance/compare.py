"""The same battles under two sets of rules, under each value of one line, or with another general."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from warenv.core.errors import InputError
from warenv.core.files import blame
from warenv.core.names import shown
from warenv.core.tables import Line, value_at
from warenv.evaluation.balance.matchups import Listed, Samples, Tournament
from warenv.evaluation.intervals import Estimate, mean_of
from warenv.evaluation.lines import find_lines, owner_of
from warenv.game.design import Design, id_of
from warenv.game.system import System

MAX_SWEEP = 50

_LABELS = {
    "draw_rate": "draws",
    "stall_rate": "battles that run out of time",
    "first_mover": "first mover",
    "red_seat": "red seat",
    "mean_rounds": "rounds",
}


@dataclass(frozen=True)
class Difference:
    figure: str
    kind: str
    """The kind is one of "faction", "matchup", "share" and "length"."""
    before: float
    after: float
    change: Estimate
    """The change's interval holds together with those of all the other figures."""
    real: bool


def _figures(tournament: Tournament, among: list[str], apart: bool) -> dict[tuple[str, str], Samples]:
    figures = {(name, "faction"): rows for name, rows in tournament.factions(among, adjusted=apart).items()}
    for (a, b), row in () if apart else tournament.matchups().items():
        if a in among and b in among:
            figures[" against ".join(sorted((a, b))), "matchup"] = np.array([row if a < b else 1 - row])
    for key, rows in tournament.overall().items():
        figures[_LABELS[key], "length" if key == "mean_rounds" else "share"] = rows
    return {key: rows.ravel() if apart else rows.mean(0) for key, rows in figures.items()}


def differences(before: Tournament, after: Tournament, apart: bool = False) -> list[Difference]:
    """Compare two tournaments field by field, among the factions that both have.

    `apart` is for a few battles, each pair of factions on its own fields: luck is taken out, and match-ups left out.
    """
    among = [name for name in after.names if name in before.names]
    old, new = (_figures(tournament, among, apart) for tournament in (before, after))
    changes = {key: mean_of(new[key] - old[key], len(old)) for key in old}
    return [
        Difference(*key, float(old[key].mean()), float(new[key].mean()), change, change.excludes(0))
        for key, change in changes.items()
    ]


@dataclass(frozen=True)
class SweepPoint:
    value: Any
    factions: dict[str, Estimate]
    draw_rate: Estimate
    mean_rounds: float
    holder: Estimate | None
    """The score of drawn armies that have the line's unit, faction or work, against those that do not."""
    listed: Listed | None
    """The scenario as it is written, if it lists factions or armies and they are legal with this value."""


@dataclass(frozen=True)
class Sweep:
    line: str
    points: list[SweepPoint]


def plan_sweep(system: System, text: str) -> tuple[Line, dict[Any, System]]:
    """A line, and the system for each of its values, from "LINE=40:80:10" or "LINE=1d6,1d8"."""
    design = Design.of(system)
    with blame(f"--sweep {shown(text)}"):
        pattern, _, values = (part.strip() for part in text.partition("="))
        lines = find_lines(design, pattern)
        if len(lines) > 1 or not values:
            raise InputError(f"name one line and its values, like {id_of(lines[-1])}=40:80:10 or =1d6,1d8")
        if span := re.fullmatch(r"(-?\d{1,9})\s*:\s*(-?\d{1,9})(?:\s*:\s*(\d{1,9}))?", values):
            choices: Any = range(int(span[1]), int(span[2]) + 1, int(span[3] or 1) or 10**10)
        else:
            choices = [value.strip() for value in values.split(",")]
        if not 2 <= len(choices) <= MAX_SWEEP:
            raise InputError(f"that is {len(choices)} values; give from 2 to {MAX_SWEEP}, as FROM:TO:STEP or A,B,C")
        if owner := owner_of(design, lines[0]):
            design = Design.of(design.with_in_play(owner))
        systems = [design.with_changes({lines[0]: value}) for value in choices]
    spelt = (value_at(Design.of(changed).rules, lines[0]) for changed in systems)
    return lines[0], {
        "/".join(map(str, one)) if isinstance(one, list) else one: changed
        for one, changed in zip(spelt, systems, strict=True)
    }
