"""Legal armies for any rule system: drawn, bent towards a wish, and described."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from warenv.game.design import Army, Design

_TRIES = 20


@dataclass(frozen=True)
class Terms:
    """What an army must have, and must do without. By the ids of units, factions and works."""

    needs: str = ""
    bans: frozenset[str] = frozenset()

    def banning(self, part: str) -> "Terms":
        return replace(self, bans=self.bans | {part})


ANY = Terms()


class Recruiter:
    def __init__(self, design: Design, generator: Generator) -> None:
        self.design, self._generator = design, generator
        self._cheapest: dict[tuple[str, frozenset[str]], Army | None] = {}
        self._ingredients: dict[Army, Counter[str]] = {}
        self._columns = {part: column for column, part in enumerate(design.parts)}
        self._abilities = [(key, part.owner) for key, part in design.parts.items() if part.owner]

    def pick(self, choices: Sequence[str]) -> str:
        return choices[int(self._generator.integers(len(choices)))]

    def open_to(self, faction: str, kind: str, terms: Terms = ANY) -> list[str]:
        roster = self.design.rosters[faction]
        return [part for part in roster if self.design.parts[part].kind == kind and part not in terms.bans]

    def factions(self, terms: Terms) -> list[str]:
        rosters = self.design.rosters.items()
        return [key for key, roster in rosters if key not in terms.bans and terms.needs in ("", key, *roster)]

    def nearest(self, wish: Army, terms: Terms = ANY) -> Army | None:
        """The legal army that has most of the wished units. They may be too many, or too few; the first count most."""
        if wish.faction not in (factions := self.factions(terms)):
            return self.nearest(replace(wish, faction=self.pick(factions)), terms) if factions else None
        if (wish.faction, terms.bans) not in self._cheapest:
            self._cheapest[wish.faction, terms.bans] = self.design.cheapest(wish.faction, terms.bans)
        if not (start := self._cheapest[wish.faction, terms.bans]):
            return None
        roster, settled, loose = set(self.open_to(wish.faction, "unit", terms)), list[str](), list(start.units)
        for unit in [terms.needs] * (terms.needs not in wish.units[:1]) + list(wish.units):
            for place in sorted(range(len(loose) * (unit in roster)), key=lambda place: loose[place] != unit):
                rest = loose[:place] + loose[place + 1 :]
                if self.design.allows(Army(wish.faction, tuple(sorted([*settled, unit, *rest])))):
                    settled, loose = [*settled, unit], rest
                    break
        shuns = {*wish.shuns, *terms.bans} & set(self.open_to(wish.faction, "work")) - {terms.needs}
        army = Army(wish.faction, tuple(sorted(settled + loose)), tuple(sorted(shuns)))
        return army if self.meets(army, terms) else None

    def conform(self, army: Army, terms: Terms = ANY) -> Army | None:
        """The army itself if it is legal. If not, the gaps are filled with more of what it has."""
        roster = self.design.rosters[army.faction]
        if self.meets(army, terms) and all(unit in roster for unit in army.units) and self.design.allows(army):
            return army
        spare = [unit for unit, _ in Counter(army.units).most_common() for _ in army.units]
        return self.nearest(replace(army, units=(*army.units, *spare, *self._wish(army.faction, terms))), terms)

    def meets(self, army: Army, terms: Terms) -> bool:
        has = self.ingredients(army)
        return (not terms.needs or terms.needs in has) and not any(part in has for part in terms.bans)

    def _wish(self, faction: str, terms: Terms, run: int = 1) -> tuple[str, ...]:
        units = self.open_to(faction, "unit", terms)
        picks = self._generator.integers(len(units) or 1, size=_TRIES * bool(units)).tolist()
        return tuple(units[pick] for pick in picks for _ in range(run))

    def draw(self, terms: Terms = ANY, run: int = 1) -> Army | None:
        """At random, with units picked `run` at a time."""
        for _ in range(_TRIES if self.factions(terms) else 0):
            faction = self.pick(self.factions(terms))
            if army := self.nearest(Army(faction, self._wish(faction, terms, run)), terms):
                return army
        return None

    def vary(self, army: Army, terms: Terms) -> Army | None:
        """One change: of faction, of what it builds, of one unit, or of all its units of one kind."""
        units, roll = (
            [army.units[place] for place in self._generator.permutation(len(army.units))],
            self._generator.random(),
        )
        if roll < 0.2 and self.design.defender is not None:
            shuns = {*army.shuns} ^ {self.pick(self.open_to(army.faction, "work") or [""])}
            return self.nearest(Army(army.faction, army.units, tuple(shuns)), terms)
        faction = self.pick(self.factions(terms)) if roll > 0.65 else army.faction
        new = self._wish(faction, terms)[:1] * (roll < 0.85)
        wish = (
            *new * (units.count(units[-1]) if roll < 0.35 else 1),
            *sorted(units, key=lambda unit: unit == units[-1]),
        )
        return self.nearest(Army(faction, (*wish, *units * len(units)), army.shuns), terms)

    def ingredients(self, army: Army) -> Counter[str]:
        """How many of each part an army has. It has the works that it may build."""
        if army not in self._ingredients:
            has = Counter([army.faction, *army.units, *(set(self.open_to(army.faction, "work")) - set(army.shuns))])
            self._ingredients[army] = has + Counter({key: has[owner] for key, owner in self._abilities if owner in has})
        return self._ingredients[army]

    def exposure(self, army: Army, defends: float) -> NDArray[np.float64]:
        """`ingredients`, with a column for each part. Works count only in the share of battles that it `defends`."""
        row = np.zeros(len(self._columns))
        for part, count in self.ingredients(army).items():
            row[self._columns[part]] = count * (defends if self.design.parts[part].kind == "work" else 1)
        return row


def army_text(design: Design, army: Army) -> str:
    units = ", ".join(f"{count} x {design.parts[unit].name}" for unit, count in Counter(army.units).most_common())
    shuns = f"; no {' or '.join(design.parts[work].name for work in army.shuns)}" if army.shuns else ""
    return f"{units} ({design.parts[army.faction].name}{shuns})"
