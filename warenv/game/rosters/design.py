"""A system of this kit behind the `Design` interface."""

import copy
from collections import Counter
from collections.abc import Set
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from warenv.core.files import Table
from warenv.core.names import name_of, title_of
from warenv.core.schema import validate
from warenv.core.tables import with_values
from warenv.engine.records import Bytes, Ints
from warenv.game.design import HABITS, Army, Changes, Design, Part, Watcher, id_of
from warenv.game.rosters.records import ABSENT, MAX_KINDS, MAX_MEMBERS, USE_SLOTS

if TYPE_CHECKING:
    from warenv.game.rosters.system import RosterSystem


class _Counts(Watcher):
    """A battle counts each unit's uses itself."""

    def __init__(self, units: NDArray[Any], columns: NDArray[np.int64], width: int) -> None:
        self._units, self._columns, self._width = units, columns, width

    def look(self, rows: Ints) -> None:
        """There is nothing to do before the end."""

    def counts(self) -> NDArray[Any]:
        units, counts = self._units, np.zeros((len(self._units), 2, self._width + 1), np.int64)
        rows = np.arange(len(units))[:, None, None]
        np.add.at(counts, (rows, units["side"][..., None], self._columns[units["kind"]]), units["uses"])
        return counts[..., :-1]


class RosterDesign(Design):
    def __init__(self, system: "RosterSystem") -> None:
        self._system, rules = system, system.rules
        self.steps, self.disabling_values = system.steps, system.disabling_values
        parts = [Part(("factions", key), name_of(key, one.name), "faction") for key, one in rules.factions.items()]
        self._slots: dict[str, dict[int, str]] = {}
        """For each unit, the ability that each slot of its uses counts."""
        for key, unit in rules.units.items():
            parts.append(Part(("units", key), title_of(key, unit.name), "unit"))
            for ability, (name, ban, slots) in system.abilities_of(unit).items():
                line = ("units", key, ability)
                parts.append(Part(line, f"{name} ({title_of(key, unit.name)})", "ability", f"units.{key}", {line: ban}))
                self._slots.setdefault(key, {}).update(dict.fromkeys(slots, id_of(line)))
        self.parts = {id_of(part.line): part for part in parts}
        self.rosters = {
            f"factions.{key}": tuple(f"units.{one}" for one in system.rosters[key]) for key in rules.factions
        }
        self._numbers = {
            f"{group}.{key}": at for group in ("units", "factions") for at, key in enumerate(getattr(rules, group))
        }
        self._size = max(side.count for side in system.setup_record().sides)
        self.defender = None

    @cached_property
    def rules(self) -> Table:
        return self._system.documents()[1]

    @cached_property
    def base_rules(self) -> Table:
        table: Table = self._system.base_rules.model_dump(mode="json")
        return table

    def _cap(self, unit: str) -> int:
        return int(self._system.rules.units[self.parts[unit].line[1]].cap)

    def allows(self, army: Army) -> bool:
        return all(count <= self._cap(unit) for unit, count in Counter(army.units).items())

    def cheapest(self, faction: str, bans: Set[str]) -> Army | None:
        roster = sorted((unit for unit in self.rosters[faction] if unit not in bans), key=self._cap, reverse=True)
        units = [unit for unit in roster for _ in range(self._cap(unit))][: self._size]
        return Army(faction, tuple(sorted(units))) if len(units) == self._size else None

    def with_armies(self, red: Army, blue: Army) -> "RosterSystem":
        system = copy.copy(self._system)
        system.setup = system.setup.copy()
        for contingent, army in zip(system.setup_record().sides, (red, blue), strict=True):
            contingent.faction = self._numbers[army.faction]
            count = max(round(contingent.count * len(army.units) / self._size), 1)
            kinds = [self._numbers[army.units[place * len(army.units) // count]] for place in range(count)]
            contingent.kinds[: contingent.count] = kinds + [ABSENT] * (contingent.count - count)
        return system

    def with_changes(self, changes: Changes, as_file: bool = False) -> "RosterSystem":
        system, scenario = self._system, self._system.scenario
        if not as_file:
            scenario = system.with_sides(*map(system.as_drawn, scenario.sides))
        changed = system.varied(scenario, validate(system.parts.rules, with_values(self.rules, changes)))
        changed.base_rules = system.rules if as_file else system.base_rules
        return changed

    @cached_property
    def _logged(self) -> "RosterSystem":
        return self._system.varied(keep_log=True)

    def with_log(self) -> "RosterSystem":
        return self._system if self._system.keep_log else self._logged

    def watch(self, memory: Bytes) -> Watcher:
        places, width = {key: column for column, key in enumerate(self.parts)}, len(self.parts) + len(HABITS)
        columns = np.full((MAX_KINDS + MAX_MEMBERS, USE_SLOTS + len(HABITS)), width)
        columns[:, USE_SLOTS:] = range(len(self.parts), width)
        for number, origin in self._system.origins.items():
            for slot, key in self._slots.get(origin, {}).items():
                columns[number, slot] = places[key]
        return _Counts(self._system.heads(memory)["units"], columns, width)

    def caps(self, unit: str) -> list[Changes]:
        caps = {-(-self._size // 2), self._size // 2, 1} - {0}
        return [
            {(*self.parts[unit].line, "cap"): cap} for cap in sorted(caps) if cap < min(self._cap(unit), self._size)
        ]
