"""The same battles under two sets of rules, under each value of one line, or with another general."""

import re
from dataclasses import dataclass
from typing import Any

from warenv.core.design import Line, id_of
from warenv.core.errors import InputError
from warenv.core.files import blame
from warenv.core.names import shown
from warenv.core.system import System
from warenv.evaluation.balance.matchups import Samples, Tournament
from warenv.evaluation.edits import find_lines, value_at
from warenv.evaluation.intervals import Estimate, mean_of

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
    """One of "faction", "matchup", "share" and "length"."""
    before: float
    after: float
    change: Estimate
    """Its interval holds together with those of all the other figures."""
    real: bool


def _figures(
    tournament: Tournament, factions: set[str], matchups: bool, steady: bool
) -> dict[tuple[str, str], Samples]:
    """Each faction is held only against those that both tournaments have."""
    rows = {pair: row for pair, row in tournament.matchups(steady).items() if set(pair) <= factions}
    rows |= {(b, a): 1 - row for (a, b), row in rows.items()}
    figures = {
        (name, "faction"): sum(row for (a, _), row in rows.items() if a == name) / (len(factions) - 1)
        for name in sorted(factions)
        if rows
    }
    figures |= {(f"{a} against {b}", "matchup"): row for (a, b), row in sorted(rows.items()) if a < b and matchups}
    overall = tournament.overall().items()
    return figures | {(_LABELS[key], "length" if key == "mean_rounds" else "share"): row for key, row in overall}  # type: ignore[return-value]


def differences(before: Tournament, after: Tournament, fine: bool = True) -> list[Difference]:
    """Field by field. Unless `fine`, match-ups are left out and luck is taken out, as suits few battles."""
    factions, fields = set(before.system.factions) & set(after.system.factions), min(before.fields, after.fields)
    old, new = (_figures(tournament, factions, fine, not fine) for tournament in (before, after))
    found = []
    for (name, kind), row in old.items():
        change = mean_of(new[name, kind][:fields] - row[:fields], len(old))
        means = float(row[:fields].mean()), float(new[name, kind][:fields].mean())
        found.append(Difference(name, kind, *means, change, change.excludes(0)))
    return found


@dataclass(frozen=True)
class SweepPoint:
    value: Any
    factions: dict[str, Estimate]
    draw_rate: Estimate
    mean_rounds: float
    holder: Estimate | None
    """The score of drawn armies that have the line's unit, faction or work, against those that do not."""


@dataclass(frozen=True)
class Sweep:
    line: str
    points: list[SweepPoint]


def plan_sweep(system: System, text: str) -> tuple[Line, dict[Any, System]]:
    """From "units.artillery.hp=40:80:10", or with values between commas."""
    with blame(f"--sweep {shown(text)}"):
        pattern, _, values = (part.strip() for part in text.partition("="))
        lines = find_lines(system.design, pattern)
        if len(lines) > 1 or not values:
            raise InputError(f"name one line and its values, like {id_of(lines[-1])}=40:80:10 or =1d6,1d8")
        if span := re.fullmatch(r"(-?\d{1,9})\s*:\s*(-?\d{1,9})(?:\s*:\s*(\d{1,9}))?", values):
            choices: Any = range(int(span[1]), int(span[2]) + 1, int(span[3] or 1) or 10**10)
        else:
            choices = [value.strip() for value in values.split(",")]
        if not 2 <= len(choices) <= MAX_SWEEP:
            raise InputError(f"that is {len(choices)} values; give from 2 to {MAX_SWEEP}, as FROM:TO:STEP or A,B,C")
        systems = [system.design.with_changes({lines[0]: value}) for value in choices]
    spelt = (value_at(changed.design.rules, lines[0]) for changed in systems)
    return lines[0], {
        "/".join(map(str, one)) if isinstance(one, list) else one: changed
        for one, changed in zip(spelt, systems, strict=True)
    }
