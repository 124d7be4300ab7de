"""Sampling, mutating, repairing and describing legal armies, for any rule system."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from warenv.game.design import Army, Design

_TRIES = 20


@dataclass(frozen=True)
class Constraints:
    """What an army must have and must do without, by the ids of units, factions and works."""

    needs: str = ""
    bans: frozenset[str] = frozenset()

    def banning(self, part: str) -> Self:
        return replace(self, bans=self.bans | {part})


ANY = Constraints()


class ArmySampler:
    def __init__(self, design: Design, generator: Generator) -> None:
        self.design, self._generator = design, generator
        self._cheapest: dict[tuple[str, frozenset[str]], Army | None] = {}
        self._part_counts: dict[Army, Counter[str]] = {}
        self._abilities = [(key, part.owner) for key, part in design.parts.items() if part.owner]
        self._seats = np.array([[seat in design.seats_for(key) for key in design.parts] for seat in (0, 1)])
        self._has_works = any(map(design.seats_for, design.ids_of("work")))

    def pick(self, choices: Sequence[str]) -> str:
        return choices[int(self._generator.integers(len(choices)))]

    def open_to(self, faction: str, kind: str, constraints: Constraints = ANY) -> list[str]:
        roster = self.design.rosters[faction]
        return [part for part in roster if self.design.parts[part].kind == kind and part not in constraints.bans]

    def factions(self, constraints: Constraints) -> list[str]:
        needs, rosters = constraints.needs, self.design.rosters.items()
        return [key for key, roster in rosters if key not in constraints.bans and needs in ("", key, *roster)]

    def nearest(self, wanted: Army, constraints: Constraints = ANY) -> Army | None:
        """The legal army with most of the wanted units, which may be too many or too few. The first count most."""
        if wanted.faction not in (factions := self.factions(constraints)):
            return self.nearest(replace(wanted, faction=self.pick(factions)), constraints) if factions else None
        if (wanted.faction, constraints.bans) not in self._cheapest:
            self._cheapest[wanted.faction, constraints.bans] = self.design.cheapest(wanted.faction, constraints.bans)
        if not (start := self._cheapest[wanted.faction, constraints.bans]):
            return None
        roster, settled, loose = set(self.open_to(wanted.faction, "unit", constraints)), list[str](), list(start.units)
        for unit in [constraints.needs] * (constraints.needs not in wanted.units[:1]) + list(wanted.units):
            for place in sorted(range(len(loose) * (unit in roster)), key=lambda place: loose[place] != unit):
                rest = loose[:place] + loose[place + 1 :]
                if self.design.allows(Army(wanted.faction, tuple(sorted([*settled, unit, *rest])))):
                    settled, loose = [*settled, unit], rest
                    break
        bans = {*wanted.bans, *constraints.bans} & set(self.open_to(wanted.faction, "work")) - {constraints.needs}
        army = Army(wanted.faction, tuple(sorted(settled + loose)), tuple(sorted(bans)))
        return army if self.meets(army, constraints) else None

    def repair(self, army: Army, constraints: Constraints = ANY) -> Army | None:
        """The army itself if it is legal, or else a legal one whose gaps are filled with more of what it has."""
        roster = self.design.rosters[army.faction]
        if self.meets(army, constraints) and all(unit in roster for unit in army.units) and self.design.allows(army):
            return army
        spare = [unit for unit, _ in Counter(army.units).most_common() for _ in army.units]
        units = (*army.units, *spare, *self._random_units(army.faction, constraints))
        return self.nearest(replace(army, units=units), constraints)

    def meets(self, army: Army, constraints: Constraints) -> bool:
        has = self.part_counts(army)
        return (not constraints.needs or constraints.needs in has) and not any(part in has for part in constraints.bans)

    def _random_units(self, faction: str, constraints: Constraints, run: int = 1) -> tuple[str, ...]:
        units = self.open_to(faction, "unit", constraints)
        picks = self._generator.integers(len(units) or 1, size=_TRIES * bool(units)).tolist()
        return tuple(units[pick] for pick in picks for _ in range(run))

    def draw(self, constraints: Constraints = ANY, run: int = 1) -> Army | None:
        """A random legal army, whose units are picked `run` at a time."""
        for _ in range(_TRIES if self.factions(constraints) else 0):
            faction = self.pick(self.factions(constraints))
            if army := self.nearest(Army(faction, self._random_units(faction, constraints, run)), constraints):
                return army
        return None

    def mutate(self, army: Army, constraints: Constraints) -> Army | None:
        """The army with one random change: of faction, of a work, of one unit, or of all its units of one kind."""
        units = [army.units[place] for place in self._generator.permutation(len(army.units))]
        roll = self._generator.random()
        if roll < 0.2 and self._has_works:
            bans = {*army.bans} ^ {self.pick(self.open_to(army.faction, "work") or [""])}
            return self.nearest(Army(army.faction, army.units, tuple(bans)), constraints)
        faction = self.pick(self.factions(constraints)) if roll > 0.65 else army.faction
        new = self._random_units(faction, constraints)[:1] * (roll < 0.85)
        new *= units.count(units[-1]) if roll < 0.35 else 1
        old = sorted(units, key=lambda unit: unit == units[-1])
        return self.nearest(Army(faction, (*new, *old, *units * len(units)), army.bans), constraints)

    def part_counts(self, army: Army) -> Counter[str]:
        """How many of each part an army has. It has each work on its roster that it does not ban."""
        if army not in self._part_counts:
            has = Counter([army.faction, *army.units, *(set(self.open_to(army.faction, "work")) - set(army.bans))])
            self._part_counts[army] = has + Counter({key: has[owner] for key, owner in self._abilities if owner in has})
        return self._part_counts[army]

    def exposure(self, army: Army, seats: Sequence[int] = (0, 1)) -> NDArray[np.float64]:
        """How many of each part an army can use, as a mean over these seats."""
        has = self.part_counts(army)
        row: NDArray[np.float64] = self._seats[list(seats)].mean(0) * [has.get(key, 0) for key in self.design.parts]
        return row


def army_text(design: Design, army: Army) -> str:
    units = ", ".join(f"{count} x {design.parts[unit].name}" for unit, count in Counter(army.units).most_common())
    bans = f"; no {' or '.join(design.parts[work].name for work in army.bans)}" if army.bans else ""
    return f"{units} ({design.parts[army.faction].name}{bans})"
