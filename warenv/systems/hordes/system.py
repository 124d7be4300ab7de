"""Hordes behind the `System` interface."""

import ctypes
from collections.abc import Set
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Self

from numpy.random import Generator

from warenv.core.files import Table, read_toml
from warenv.core.names import resolve_entry
from warenv.engine.records import Bytes, Floats, Ints
from warenv.game.cards import Card
from warenv.game.design import Army
from warenv.game.drawing import Scene, Token, sign_of, title_for
from warenv.game.planes import Spans
from warenv.game.rosters.design import RosterDesign
from warenv.game.rosters.levying import encode_rosters
from warenv.game.rosters.records import Event
from warenv.game.rosters.saving import terrain_grid
from warenv.game.rosters.system import Parts, RosterSystem
from warenv.game.status import SIDES
from warenv.systems.hordes import appraisal, engine, files, planes
from warenv.systems.hordes.encode import STANDARD_POINTS, Encoder
from warenv.systems.hordes.endings import find_endings
from warenv.systems.hordes.play.board import is_general
from warenv.systems.hordes.play.champions import has_champion
from warenv.systems.hordes.play.muster import CHEAP, COSTLY_POINTS
from warenv.systems.hordes.saving import read_position, write_position
from warenv.systems.hordes.state import MAX_ELEMENTS, PACES, Arm, Artefact, Battle, Element, Order, Place, Setup
from warenv.systems.hordes.words import card_of, element_name, event_text, placed

_GROUNDS = ("open", "road", "hill", "impassable", "difficult", "woods", "sea")


class HordesDesign(RosterDesign):
    """An army is eight picks, which are repeated as far as a command's points go."""

    def _cost(self, unit: str) -> int:
        return int(self.rules["units"][self.parts[unit].line[1]]["cost"])

    def allows(self, army: Army) -> bool:
        return (
            super().allows(army) and sum(cost for cost in map(self._cost, army.units) if cost > CHEAP) <= COSTLY_POINTS
        )

    def cheapest(self, faction: str, bans: Set[str]) -> Army | None:
        return super().cheapest(faction, {*bans, *(unit for unit in self.rosters[faction] if self._cost(unit) > CHEAP)})

    def with_armies(self, red: Army, blue: Army) -> RosterSystem:
        return RosterDesign.with_armies(self._drawn, red, blue)

    @cached_property
    def _drawn(self) -> RosterDesign:
        """Picks fill only commands that are drawn."""
        system = self._system
        return RosterDesign(system.varied(system.with_sides(*map(system.as_drawn, system.scenario.sides))))


class Hordes(RosterSystem):
    name = "hordes"
    feature_version = 1
    action_count = Order.PICK + MAX_ELEMENTS
    grid_cache_bytes = ctypes.sizeof(planes.GridCache)
    priors: ClassVar[dict[str, float]] = {"impatience": 10.0, "group_impatience": 20.0}
    find_endings = staticmethod(find_endings)
    parts = Parts(
        files.ScenarioFile,
        files.RulesFile,
        Setup,
        Battle,
        planes.Cell,
        planes.FLAGS,
        appraisal.OrderFeatures,
        appraisal.Summary,
        engine,
        read_toml(Path(__file__).parent / "data" / "scripts" / "ways.toml"),
    )
    steps: ClassVar[dict[str, int]] = {"units.*.against_foot": 1, "units.*.against_others": 1, "units.*.good": PACES}
    disabling_values: ClassVar[dict[tuple[str, ...], Any]] = {
        ("options", "valiant_least"): 0,
        ("options", "valiant_most"): 0,
    }

    def encode(self, setup: Setup) -> None:
        units = self.rules.units
        self.origins = dict(enumerate(units))
        self.rosters = {
            key: [
                one
                for one in units
                if units[one].cap and units[one].cost and (one in faction.units or units[one].faction == key)
            ]
            for key, faction in self.rules.factions.items()
        }
        encode_rosters(self.rules, self.rosters, setup)
        (encoder := Encoder(self.scenario, self.rules, setup)).encode(self.rosters)
        self.sides, self.labels, self.characters = tuple(encoder.sides), encoder.labels, encoder.characters
        self.board, self.unit_table_shape = (setup.height, setup.width), (MAX_ELEMENTS, self.table_width)
        self.turn_length = 5 * len(self.sides)

    def spans(self, setup: Setup) -> Spans:
        points = [0, 0]
        for muster in setup.musters[: setup.command_count]:
            listed = sum(setup.types[one.kind].cost for one in muster.elements[: muster.count])
            points[muster.command.side] += muster.points + listed
        levels = [2 * one.level + 1 for one in setup.characters[: setup.character_count]]
        return {"champion": levels, "losses": points, "army": points, "rounds_left": [self.round_limit - 1]}

    @cached_property
    def design(self) -> HordesDesign:
        return HordesDesign(self)

    def _drawn_command(self, table: files.CommandTable) -> Table:
        units = self.rules.units
        points = sum(units[resolve_entry("element", one.type, units)].cost * one.count for one in table.elements)
        characters = [one.model_copy(update={"element": None}) for one in table.characters]
        return {
            "elements": [],
            "points": max(points, CHEAP) if points else table.points,
            "general": None,
            "characters": characters,
        }

    def as_drawn(self, side: files.SideTable) -> Table:
        return self._drawn_command(side) | {
            "commands": [one.model_copy(update=self._drawn_command(one)) for one in side.commands]
        }

    def mirrored(self) -> Self:
        def unplaced(table: Any) -> Any:
            elements = [one.model_copy(update={"at": None, "facing": None}) for one in table.elements]
            return table.model_copy(update={"elements": elements})

        twin = dict(unplaced(self.scenario.red)) | {"commands": list(map(unplaced, self.scenario.red.commands))}
        return self.varied(self.with_sides({}, twin), draws=(0, 0))

    def drawn_scenario(self, generator: Generator) -> Table:
        def between(low: int, high: int) -> int:
            return int(generator.integers(low, high + 1))

        def side() -> Table:
            characters = [{"name": "Champion", "classes": {"fighter": between(1, 14)}} for _ in range(between(0, 3))]
            artefacts = [one.name.lower() for one in Artefact if generator.random() < 0.15]
            return {
                "points": points,
                "characters": characters,
                "artefacts": artefacts,
                "generalship": between(-2, 10),
                "commands": further,
            }

        points, further = (
            between(STANDARD_POINTS // 2, 30),
            [{"points": 8, "ally": generator.random() < 0.5}] * (between(0, 3) == 0),
        )
        field = {"width": between(16, 26), "height": between(16, 26), "features": between(0, 14)}
        return {"map": field, "round_limit": between(20, 40), "red": side(), "blue": side()}

    def mend(self, memory: Bytes, rows: Ints, grids: Bytes, caches: Bytes) -> None:
        height, width, depth = self.grid_shape
        if depth > len(self.cell_planes):
            super().mend(memory, rows, grids, caches)
        else:
            engine.update_grids(memory, rows, grids.reshape(-1, depth), height * width, caches)

    def shares(self, memory: Bytes, rows: Ints) -> Floats:
        shares: Floats = self.heads(memory)["commands"]["share"][rows, : len(self.agents)]
        return shares

    def card(self, battle: Bytes, action: int) -> Card:
        return card_of(self, self.record_of(battle), action)

    def event_text(self, battle: Battle, event: Event) -> str:
        return event_text(self, battle, event)

    def _token(self, battle: Battle, one: Element) -> Token:
        is_fort, general, champion = (
            battle.types[one.kind].arm == Arm.STRONGHOLD,
            is_general(battle, one),
            has_champion(battle, one),
        )
        details = [f"facing {files.FACINGS[one.facing]}"] * (not is_fort) + ["general"] * general
        details += [f"with {self.characters[one.character]}"] if champion and one.label < 0 else []
        return Token(
            one.index,
            one.x,
            one.y,
            one.side,
            sign_of(element_name(self, one)),
            ", ".join([f"{self.agents[one.command]} {placed(self, one)}", *details]),
            health=1,
            starred=general,
            active=one.index == battle.actor and not battle.result,
            colour=battle.factions[one.owner],
            badge=self.agents[one.command].partition("_")[2] * (len(self.agents) > 2),
            troubled=champion,
            facing=None if is_fort else one.facing,
        )

    def scene(self, battle: Bytes, side: int | None = None) -> Scene:
        units = (record := self.record_of(battle)).units[: record.side_start[2]]
        notes = [
            f"{name} ({self.faction_name(record, at)}) has lost "
            f"{record.losses[at] // 2} of {record.totals[at] / 2:g} points"
            for at, name in enumerate(SIDES)
        ]
        waiting = (one for one in units if one.place in (Place.WAITING, Place.ENSORCELLED))
        notes += [
            f"{self.agents[one.command]} {element_name(self, one)}: {Place(one.place).name.lower()}" for one in waiting
        ]
        acting = f"{self.agents[record.agent]}, with {record.commands[record.agent].pips} pips,"
        return Scene(
            title_for(record, record.round_limit, acting),
            terrain_grid(record, _GROUNDS),
            [self._token(record, one) for one in units if not one.out],
            notes,
        )

    def save_position(self, battle: Bytes) -> Table:
        return write_position(self, self.record_of(battle))

    def load_position(self, battle: Bytes, position: object) -> None:
        read_position(self, battle, position)
