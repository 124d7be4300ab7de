"""A system whose every unit is an agent."""

from abc import abstractmethod
from contextlib import suppress
from typing import Any, ClassVar, Self

from warenv.core.errors import InputError
from warenv.core.files import Table, blame
from warenv.engine.records import Bytes, Floats, Ints, Record
from warenv.game.rosters.files import UnitTable
from warenv.game.rosters.levying import Kind, encode_rosters, encode_sides, kinds_of
from warenv.game.rosters.records import ABSENT, MAX_KINDS, MAX_SIDE
from warenv.game.rosters.saving import Saving, read_position, write_position
from warenv.game.rosters.system import RosterSystem


class SeatedSystem(RosterSystem):
    seated: ClassVar[type[UnitTable]]
    """A unit as a scenario lists it."""

    def encode(self, setup: Any) -> None:
        self.sides = tuple(side for side, table in enumerate(self.scenario.sides) for _ in range(table.count))
        self.turn_length, self.unit_table_shape = len(self.sides), (2 * MAX_SIDE, self.table_width)
        self.kinds = kinds_of(self.scenario, self.rules, self.seated)
        self.origins = {number: kind.origin for number, kind in self.kinds.items()}
        fit = {key: unit for key, unit in self.rules.units.items() if unit.cap and self.can_field(unit)}
        self.rosters = {one: [key for key in fit if fit[key].faction in ("", one)] for one in self.factions}
        encode_rosters(self.rules, self.rosters, setup)
        encode_sides(self.scenario, self.rules, self.rosters, setup)
        for number, kind in self.kinds.items():
            with blame(kind.place):
                setup.kinds[number] = self.stats_of(kind.table)

    def as_drawn(self, side: Any) -> Table:
        return {"units": None, "size": side.count}

    def can_field(self, table: Any) -> bool:
        """Whether a unit can be drawn in this scenario."""
        return True

    @abstractmethod
    def stats_of(self, table: Any) -> Record:
        """From a unit as a scenario lists it."""

    @abstractmethod
    def saving(self) -> Saving:
        """How its positions are saved."""

    def fielded(self, setup: Any) -> list[Any]:
        """The stats of all units that a side lists or may draw."""
        drawn = any(side.units is None for side in self.scenario.sides)
        rostered = {key for roster in self.rosters.values() for key in roster if drawn}
        return [
            setup.kinds[number] for number, kind in self.kinds.items() if number >= MAX_KINDS or kind.label in rostered
        ]

    def kind_of(self, unit: Any) -> Kind:
        return self.kinds[unit.kind]

    def name_of(self, battle: Any, index: int) -> str:
        """With its agent's, for a log."""
        kind = battle.units[index].kind
        return self.agents[index] + ("" if kind == ABSENT else f" {self.kinds[kind].name}")

    def mirrored(self) -> Self:
        red, blue = self.scenario.sides
        if red.count != blue.count:
            raise InputError(f"{self.scenario_name}: to be mirrored, the sides need as many units each")
        units = red.units and [{key: value for key, value in unit.items() if key != "at"} for unit in red.units]
        if units and blue.units:
            pairs = zip(units, blue.units, strict=True)
            placed = [unit | ({"at": own["at"]} if "at" in own else {}) for unit, own in pairs]
            with suppress(InputError):  # red's unit may be unable to stand on blue's square, as a fleet on land
                return self.varied(self.with_sides({}, dict(red) | {"units": placed}), draws=(0, 0))
        return self.varied(self.with_sides({}, dict(red) | {"units": units}), draws=(0, 0))

    def shares(self, memory: Bytes, rows: Ints) -> Floats:
        shares: Floats = self.heads(memory)["units"]["share"][rows, : len(self.agents)]
        return shares

    def save_position(self, battle: Bytes) -> Table:
        return write_position(self, self.record_of(battle))

    def load_position(self, battle: Bytes, position: object) -> None:
        read_position(self, battle, position)
