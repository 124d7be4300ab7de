"""The optional parts of Hordes. Its saving has a module of its own."""

from collections.abc import Set
from functools import cached_property, partial
from typing import Any, ClassVar

from numpy.random import Generator

from warenv.core.files import Table
from warenv.core.names import resolve_entry
from warenv.engine.records import Bytes
from warenv.game.design import Army, Changes
from warenv.game.drawing import Drawing, Scene, Token, sign_of, title_for
from warenv.game.features import Features
from warenv.game.lookahead import Lookahead
from warenv.game.policy_loop import PolicyLoop
from warenv.game.rosters.design import RosterDesign
from warenv.game.rosters.saving import terrain_grid
from warenv.game.rosters.system import RosterSystem, RosterUnitTables, RosterVariants
from warenv.game.status import SIDES
from warenv.game.variants import draw_between
from warenv.systems.hordes import files
from warenv.systems.hordes.core import HordesCore
from warenv.systems.hordes.encode import STANDARD_POINTS
from warenv.systems.hordes.measures import FACINGS, MAX_ELEMENTS, PACES
from warenv.systems.hordes.play.champions import has_champion
from warenv.systems.hordes.play.muster import CHEAP, COSTLY_POINTS
from warenv.systems.hordes.play.troops import is_general
from warenv.systems.hordes.state import Arm, Artefact, Battle, Element, Place
from warenv.systems.hordes.tactics.order_features import describe
from warenv.systems.hordes.tactics.rows import OrderFeatures, Summary
from warenv.systems.hordes.words import element_name, placed

_GROUNDS = ("open", "road", "hill", "impassable", "difficult", "woods", "sea")


class HordesFeatures(Features):
    loop = PolicyLoop.linear(HordesCore.kernels, OrderFeatures, Summary, describe)


class HordesUnitTables(RosterUnitTables):
    length = MAX_ELEMENTS


class HordesLookahead(Lookahead[HordesCore]):
    def __init__(self, system: HordesCore) -> None:
        super().__init__(system)
        self.turn_length = 5 * len(system.agents)


class HordesVariants(RosterVariants):
    steps: ClassVar[dict[str, int]] = {"units.*.against_foot": 1, "units.*.against_others": 1, "units.*.good": PACES}

    def _drawn_command(self, table: files.CommandTable) -> Table:
        units = self.system.rules.units
        cost = sum(units[resolve_entry("element", one.type, units)].cost * one.count for one in table.elements)
        characters = [one.model_copy(update={"element": None}) for one in table.characters]
        points = max(cost, CHEAP) if cost else table.points
        return {"elements": [], "points": points, "general": None, "characters": characters}

    def as_drawn(self, side: files.SideTable) -> Table:
        commands = [one.model_copy(update=self._drawn_command(one)) for one in side.commands]
        return self._drawn_command(side) | {"commands": commands}

    def mirrored(self) -> RosterSystem:
        def unplaced(table: Any) -> Any:
            elements = [one.model_copy(update={"at": None, "facing": None}) for one in table.elements]
            return table.model_copy(update={"elements": elements})

        red = self.system.scenario.red
        return self.with_twin(dict(unplaced(red)) | {"commands": list(map(unplaced, red.commands))})

    def draw_scenario(self, generator: Generator) -> Table:
        between = partial(draw_between, generator)

        def side() -> Table:
            characters = [{"name": "Champion", "classes": {"fighter": between(1, 14)}} for _ in range(between(0, 3))]
            artefacts = [one.name.lower() for one in Artefact if generator.random() < 0.15]
            table = {"points": points, "characters": characters, "artefacts": artefacts, "commands": further}
            return table | {"generalship": between(-2, 10)}

        points = between(STANDARD_POINTS // 2, 30)
        further = [{"points": 8, "ally": generator.random() < 0.5}] * (between(0, 3) == 0)
        field = {"width": between(16, 26), "height": between(16, 26), "features": between(0, 14)}
        return {"map": field, "round_limit": between(20, 40), "red": side(), "blue": side()}


class HordesDesign(RosterDesign):
    """An army is eight picks, which are repeated as far as a command's points go."""

    steps = HordesVariants.steps
    disabling_values: ClassVar[Changes] = {("options", "valiant_least"): 0, ("options", "valiant_most"): 0}

    def _cost(self, unit: str) -> int:
        return int(self.rules["units"][self.parts[unit].line[1]]["cost"])

    def allows(self, army: Army) -> bool:
        costly = sum(cost for cost in map(self._cost, army.units) if cost > CHEAP)
        return super().allows(army) and costly <= COSTLY_POINTS

    def cheapest(self, faction: str, bans: Set[str]) -> Army | None:
        return super().cheapest(faction, {*bans, *(unit for unit in self.rosters[faction] if self._cost(unit) > CHEAP)})

    def with_armies(self, red: Army, blue: Army) -> RosterSystem:
        return self._drawn.with_armies(red, blue)

    @cached_property
    def _drawn(self) -> RosterDesign:
        """The design of the scenario without its lists, since picks fill only commands that are drawn."""
        return RosterDesign(self.system.varied(HordesVariants(self.system).scenario_without_lists()))


class HordesDrawing(Drawing[HordesCore]):
    def _token(self, battle: Battle, one: Element) -> Token:
        is_fort = battle.types[one.kind].arm == Arm.STRONGHOLD
        general = is_general(battle, one)
        champion = has_champion(battle, one)
        details = [f"facing {FACINGS[one.facing]}"] * (not is_fort) + ["general"] * general
        details += [f"with {self.system.characters[one.character]}"] if champion and one.label < 0 else []
        return Token(
            key=one.index,
            x=one.x,
            y=one.y,
            side=one.side,
            sign=sign_of(element_name(self.system, one)),
            caption=", ".join([f"{self.system.agents[one.command]} {placed(self.system, one)}", *details]),
            health=1,
            starred=general,
            active=one.index == battle.actor and not battle.result,
            colour=battle.factions[one.owner],
            badge=self.system.agents[one.command].partition("_")[2] * (len(self.system.agents) > 2),
            troubled=champion,
            facing=None if is_fort else one.facing,
        )

    def scene(self, battle: Bytes, side: int | None = None) -> Scene:
        units = (record := self.system.record_of(battle)).units[: record.side_start[2]]
        notes = [
            f"{name} ({self.system.faction_name(record, at)}) has lost "
            f"{record.losses[at] // 2} of {record.totals[at] / 2:g} points"
            for at, name in enumerate(SIDES)
        ]
        waiting = (one for one in units if one.place in (Place.WAITING, Place.ENSORCELLED))
        notes += [
            f"{self.system.agents[one.command]} {element_name(self.system, one)}: {Place(one.place).name.lower()}"
            for one in waiting
        ]
        acting = f"{self.system.agents[record.agent]}, with {record.commands[record.agent].pips} pips,"
        tokens = [self._token(record, one) for one in units if not one.out]
        return Scene(title_for(record, record.round_limit, acting), terrain_grid(record, _GROUNDS), tokens, notes)


PARTS = (HordesFeatures, HordesUnitTables, HordesLookahead, HordesVariants, HordesDesign, HordesDrawing)
