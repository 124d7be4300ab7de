"""A system of rosters whose every unit is an agent, with the parts that follow from that."""

from abc import abstractmethod
from contextlib import suppress
from dataclasses import replace
from typing import Any, ClassVar

from warenv.core.errors import InputError
from warenv.core.files import Table, blame
from warenv.core.squares import square_name
from warenv.engine.fields import Names
from warenv.engine.records import Bytes, Floats, Ints, Record
from warenv.game.drawing import Drawing, Token, sign_of, title_for
from warenv.game.lookahead import Lookahead
from warenv.game.rosters.encode import Kind, encode_rosters, encode_sides, kinds_of
from warenv.game.rosters.files import UnitTable
from warenv.game.rosters.records import ABSENT, MAX_KINDS, MAX_MEMBERS
from warenv.game.rosters.saving import RosterSaving
from warenv.game.rosters.system import RosterSystem, RosterUnitTables, RosterVariants
from warenv.game.saving import need


class SeatedSystem(RosterSystem):
    seated: ClassVar[type[UnitTable]]
    """The schema of a unit as a scenario lists it."""

    def seat_units(self, setup: Any) -> tuple[int, ...]:
        """Fill the setup's rosters, sides and kinds, and return each agent's side."""
        self.kinds = kinds_of(self.scenario, self.rules, self.seated)
        self.origins = {number: kind.origin for number, kind in self.kinds.items()}
        fit = {key: unit for key, unit in self.rules.units.items() if unit.cap and self.can_field(unit)}
        self.rosters = {one: [key for key in fit if fit[key].faction in ("", one)] for one in self.rules.factions}
        encode_rosters(self.rules, self.rosters, setup)
        encode_sides(self.scenario, self.rules, self.rosters, setup)
        for number, kind in self.kinds.items():
            with blame(kind.place):
                setup.kinds[number] = self.stats_of(kind.table)
        return tuple(side for side, table in enumerate(self.scenario.sides) for _ in range(table.count))

    def can_field(self, table: Any) -> bool:
        """Whether a unit can be drawn in this scenario."""
        return True

    @abstractmethod
    def stats_of(self, table: Any) -> Record:
        """The stats of a unit as a scenario lists it."""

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
        """A unit's name with its agent's, for a log."""
        kind = battle.units[index].kind
        return self.agents[index] + ("" if kind == ABSENT else f" {self.kinds[kind].name}")

    def placed(self, unit: Any) -> str:
        """A unit's name with its square, for a card."""
        return f"{self.kind_of(unit).name} at {square_name(unit.x, unit.y)}"

    def shares(self, memory: Bytes, rows: Ints) -> Floats:
        shares: Floats = self.records(memory)["units"]["share"][rows, : len(self.agents)]
        return shares


class SeatedLookahead(Lookahead[SeatedSystem]):
    """The lookahead of a system in which a side's units all answer before the other side's do."""

    def __init__(self, system: SeatedSystem) -> None:
        super().__init__(system)
        self.turn_length = len(system.agents)


class SeatedDrawing(Drawing[SeatedSystem]):
    def token(self, battle: Any, unit: Any, details: list[str], health: float, **marks: Any) -> Token:
        """A unit's token, on its own square. `marks` are further fields of the token, or replace these."""
        name = self.system.name_of(battle, unit.index)
        caption = f"{name} at {square_name(unit.x, unit.y)}: {', '.join(details)}"
        token = Token(unit.index, unit.x, unit.y, unit.side, sign_of(self.system.kind_of(unit).name), caption, health)
        is_active = unit.index == battle.actor and not battle.result
        return replace(token, active=is_active, colour=battle.factions[unit.side], **marks)

    def title(self, battle: Any, span: str = "Round") -> str:
        return title_for(battle, battle.round_limit, self.system.name_of(battle, battle.agent), span)


class SeatedUnitTables(RosterUnitTables):
    length = MAX_MEMBERS


class SeatedVariants(RosterVariants):
    def as_drawn(self, side: Any) -> Table:
        return {"units": None, "size": side.count}

    def mirrored(self) -> RosterSystem:
        red, blue = self.system.scenario.sides
        if red.count != blue.count:
            raise InputError(f"{self.system.scenario_name}: to be mirrored, the sides need as many units each")
        units = red.units and [{key: value for key, value in unit.items() if key != "at"} for unit in red.units]
        if units and blue.units:
            pairs = zip(units, blue.units, strict=True)
            placed = [unit | ({"at": own["at"]} if "at" in own else {}) for unit, own in pairs]
            with suppress(InputError):  # red's unit may be unable to stand on blue's square, as a fleet on land
                return self.with_twin(dict(red) | {"units": placed})
        return self.with_twin(dict(red) | {"units": units})


class SeatedSaving(RosterSaving[SeatedSystem]):
    def names(self) -> dict[str, Names]:
        kinds = {number: kind.label for number, kind in self.system.kinds.items()}
        return super().names() | {"unit": kinds | {ABSENT: "(nobody)"}}

    def choose_armies(self, setup: Any, position: Any) -> None:
        sides = self.system.sides
        need(len(position.units) == len(sides), f"should list {len(sides)}, not {len(position.units)}", "units")
        need(len(position.factions) == 2, "should list 2", "factions")
        for seat, (side, unit) in enumerate(zip(sides, position.units, strict=True)):
            need(unit.kind != ABSENT or unit.out, "a seat that nobody fills is out", "units", seat)
            setup.sides[side].faction = position.factions[side]
            setup.sides[side].kinds[seat - sides.index(side)] = unit.kind

    def settle(self, battle: Any) -> None:
        battle.actor = battle.agent
