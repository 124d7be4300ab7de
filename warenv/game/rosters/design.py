"""The `Design` of a system of rosters."""

import copy
from collections import Counter
from collections.abc import Iterator, Set
from typing import Any

import numpy as np
from numpy.typing import NDArray

from warenv.core.names import title_of
from warenv.core.tables import Line
from warenv.engine.records import Bytes, Ints
from warenv.game.design import HABITS, Army, Design, Part, Watcher, id_of
from warenv.game.rosters.records import ABSENT, MAX_KINDS, MAX_MEMBERS, USE_SLOTS
from warenv.game.rosters.system import RosterSystem

Abilities = dict[str, tuple[str, Any, tuple[int, ...]]]
"""A unit's abilities by key: the name, the value that takes it away, and the slots of `uses` that count it."""


class _Counts(Watcher):
    """Reads the uses that each unit of a battle has counted for itself."""

    def __init__(self, units: NDArray[Any], columns: NDArray[np.int64], width: int) -> None:
        self._units, self._columns, self._width = units, columns, width

    def look(self, rows: Ints) -> None:
        """There is nothing to do before the end."""

    def counts(self) -> NDArray[Any]:
        units, counts = self._units, np.zeros((len(self._units), 2, self._width + 1), np.int64)
        rows = np.arange(len(units))[:, None, None]
        np.add.at(counts, (rows, units["side"][..., None], self._columns[units["kind"]]), units["uses"])
        return counts[..., :-1]


class RosterDesign(Design[RosterSystem]):
    def __init__(self, system: RosterSystem) -> None:
        super().__init__(system)
        self.rosters = {f"factions.{key}": tuple(f"units.{one}" for one in ids) for key, ids in system.rosters.items()}
        self.size = max(side.count for side in system.setup_record().sides)

    def unit_abilities(self, table: Any) -> Abilities:
        return {}

    def abilities_of(self, line: Line, table: Any) -> Iterator[Part]:
        for key, (name, ban, _) in self.unit_abilities(table).items() if line[0] == "units" else ():
            title = f"{name} ({title_of(line[1], table.name)})"
            yield Part((*line, key), title, "ability", id_of(line), {(*line, key): ban})

    def _cap(self, unit: str) -> int:
        return int(self.system.rules.units[self.parts[unit].line[1]].cap)

    def allows(self, army: Army) -> bool:
        return all(count <= self._cap(unit) for unit, count in Counter(army.units).items())

    def cheapest(self, faction: str, bans: Set[str]) -> Army | None:
        roster = sorted((unit for unit in self.rosters[faction] if unit not in bans), key=self._cap, reverse=True)
        units = [unit for unit in roster for _ in range(self._cap(unit))][: self.size]
        return Army(faction, tuple(sorted(units))) if len(units) == self.size else None

    def with_armies(self, red: Army, blue: Army) -> RosterSystem:
        system = copy.copy(self.system)
        for contingent, army in zip(system.setup_record().sides, (red, blue), strict=True):
            contingent.faction = self.numbers[army.faction]
            count = max(round(contingent.count * len(army.units) / self.size), 1)
            kinds = [self.numbers[army.units[place * len(army.units) // count]] for place in range(count)]
            contingent.kinds[: contingent.count] = kinds + [ABSENT] * (contingent.count - count)
        return system

    def watch(self, memory: Bytes) -> Watcher:
        places, width = {key: column for column, key in enumerate(self.parts)}, len(self.parts) + len(HABITS)
        columns = np.full((MAX_KINDS + MAX_MEMBERS, USE_SLOTS + len(HABITS)), width)
        columns[:, USE_SLOTS:] = range(len(self.parts), width)
        for number, origin in self.system.origins.items():
            abilities = self.unit_abilities(self.system.rules.units[origin]) if origin else {}
            for key, (_, _, slots) in abilities.items():
                columns[number, list(slots)] = places[f"units.{origin}.{key}"]
        return _Counts(self.system.records(memory)["units"], columns, width)

    def _caps_for(self, unit: str) -> set[int]:
        return {cap for cap in super()._caps_for(unit) | {1} if cap < min(self._cap(unit), self.size)}
