"""The War Scene behind the `Design` interface."""

import copy
import zlib
from collections.abc import Iterator, Mapping, Set
from functools import cached_property
from typing import Any

from warenv.core.limits import MAX_STAT, MAX_UNITS
from warenv.core.names import title_of
from warenv.core.tables import Line
from warenv.engine.records import Bytes
from warenv.game.design import Army, Changes, Design, Part, Watcher, id_of
from warenv.game.status import SIDES
from warenv.systems.war_scene import rulebook
from warenv.systems.war_scene.core import WarSceneCore
from warenv.systems.war_scene.files.encode_scenario import cheapest_army
from warenv.systems.war_scene.lab.tally import BLOCKADES, FEATURES, SPECIALS, TRAPS, UNCOUNTED, Tallier
from warenv.systems.war_scene.play.armies import ArmyFault, army_fault
from warenv.systems.war_scene.setup import DRAWN

_MEAN_COST = 20
_BUDGETS = (0, 5, 10, 20)
_FIRST_COLUMNS = {"factions": FEATURES, "units": SPECIALS, "traps": TRAPS}


class WarSceneDesign(Design[WarSceneCore]):
    works_title = "Traps and blockades"
    steps = {  # noqa: RUF012
        "units.*.hp": 5,
        "units.*.ac": 1,
        "units.*.speed": rulebook.FEET_PER_SQUARE,
        "units.*.melee.bonus": 1,
        "units.*.melee.damage": 1,
        "units.*.ranged.bonus": 1,
        "units.*.ranged.damage": 1,
        "units.*.ranged.range": rulebook.FEET_PER_SQUARE,
        "units.*.special.bonus": 1,
        "units.*.special.healing": 1,
        "factions.*.initiative": 1,
        "factions.*.feature.bonus": 1,
        "traps.*.dc": 1,
        "traps.*.damage": 1,
        "traps.*.cost": 1,
        "blockade.cover": 1,
        "blockade.cost": 1,
    }
    disabling_values = {  # noqa: RUF012
        ("options", "transfer_factor"): 0,
        ("options", "duel_round_limit"): 1,
        ("options", "units_per_feature"): MAX_UNITS,
        ("options", "units_per_special"): MAX_UNITS,
        ("options", "flee_percent"): 0,
        ("options", "morale_shock_dc"): 0,
        ("commander", "buff"): 0,
        ("commander", "melee"): False,
    }

    def __init__(self, system: WarSceneCore) -> None:
        super().__init__(system)
        rules = system.rules
        self._units = self.ids_of("unit")
        budget = system.scenario.prep_time
        traps = {key: trap for key, trap in rules.traps.items() if trap.cost <= budget}
        self.rosters = {
            f"factions.{faction}": (
                *(f"units.{key}" for key in rules.roster_of(faction)),
                *(f"traps.{key}" for key, trap in traps.items() if rules.is_open_to(faction, trap)),
                *["blockade"] * (rules.blockade.cost <= budget),
            )
            for faction in rules.factions
        }
        self.defender = SIDES.index(system.scenario.defender) if system.scenario.defender else None
        self._sizes = {battalion.count for battalion in system.scenario.battalions}
        self.size = max(self._sizes)
        self._legal: dict[tuple[str, ...], bool] = {}

    def list_parts(self) -> Iterator[Part]:
        yield from super().list_parts()
        yield Part(("blockade",), "Blockade", "work", ban={("blockade", "cost"): MAX_STAT})
        for key, trap in self.system.rules.traps.items():
            yield Part(("traps", key), title_of(key, trap.name), "work", ban={("traps", key, "cost"): MAX_STAT})

    def abilities_of(self, line: Line, table: Any) -> Iterator[Part]:
        own = (*line, "special" if line[0] == "units" else "feature")
        if (ability := getattr(table, own[-1])) and ability.effect != "none":
            yield Part(own, title_of(ability.effect, ability.name), "ability", id_of(line), {own: False})

    def _fill(self, army: rulebook.Army, units: tuple[str, ...], size: int) -> rulebook.Army:
        army.count = max(round(size * len(units) / self.size), 1)
        # A smaller battalion's sample starts anywhere, so that no unit is left out for how its id is spelt.
        start = zlib.crc32("".join(units).encode()) % len(units)
        for place in range(army.count):
            army.kinds[place] = self.numbers[units[(place * len(units) + start) // army.count]]
        return army

    def allows(self, army: Army) -> bool:
        if army.units not in self._legal:
            book, lists = self.system.setup_record().rules, (rulebook.Army() for _ in self._sizes)
            filled = (self._fill(one, army.units, size) for one, size in zip(lists, self._sizes, strict=True))
            self._legal[army.units] = all(army_fault(book, one) == ArmyFault.NONE for one in filled)
        return self._legal[army.units]

    def cheapest(self, faction: str, bans: Set[str]) -> Army | None:
        roster = [
            self.numbers[one] for one in self.rosters[faction] if self.parts[one].kind == "unit" and one not in bans
        ]
        kinds = cheapest_army(self.system.setup_record().rules, roster, self.size)
        army = Army(faction, tuple(sorted(self._units[kind] for kind in kinds)))
        return army if len(kinds) == self.size and self.allows(army) else None

    def cost(self, army: Army) -> int:
        rules = self.system.rules
        points = sum(rules.units[self.parts[unit].line[1]].cost for unit in army.units)
        return points if rules.options.points_per_unit else 0

    def own_armies(self) -> tuple[Army, Army] | None:
        return self._own

    @cached_property
    def _own(self) -> tuple[Army, Army] | None:
        setup, size = self.system.setup_record(), self.size
        musters = setup.battalions[: setup.battalion_count]
        if len(musters) > 2 or any(muster.army.kinds[0] == DRAWN for muster in musters):
            return None
        red, blue = (
            Army(
                list(self.rosters)[muster.faction],
                tuple(sorted(self._units[muster.army.kinds[at * muster.army.count // size]] for at in range(size))),
            )
            for muster in musters
        )
        return (red, blue) if self.allows(red) and self.allows(blue) else None

    def with_armies(self, red: Army, blue: Army) -> WarSceneCore:
        if (red, blue) == self._own:
            return self.system
        system = copy.copy(self.system)
        setup = system.setup_record()
        setup.has_wounds = False  # they are those of the listed units
        for seat, side in enumerate(system.sides):
            muster, army = setup.battalions[seat], (red, blue)[side]
            muster.faction = self.numbers[army.faction]
            self._fill(muster.army, army.units, muster.army.count)
            muster.host = min(muster.host, muster.army.count - 1)
            for work in army.bans if side == self.defender else ():
                if work == "blockade":
                    setup.rules.works.blockade_cost = MAX_STAT
                else:
                    setup.rules.factions[muster.faction].traps &= ~(1 << self.numbers[work])
        return system

    def with_in_play(self, part: str) -> WarSceneCore:
        if self.is_in_play(part) or any(map(self.is_in_play, self.ids_of("work"))):
            return self.system
        return self._with_preparation(_BUDGETS[-2])

    def seats_for(self, part: str) -> tuple[int, ...]:
        """Only a defender builds traps and blockades."""
        return tuple(seat for seat in (0, 1) if self.parts[part].kind != "work" or seat == self.defender)

    def defences(self) -> dict[int, WarSceneCore]:
        return {budget: self._with_preparation(budget) for budget in _BUDGETS}

    def _with_preparation(self, budget: int) -> WarSceneCore:
        scenario = self.system.scenario
        changes = {"defender": scenario.defender or SIDES[1], "prep_time": budget}
        return self.system.varied(scenario.model_copy(update=changes))

    def _column(self, part: Part) -> int:
        """Where the tally counts a part's uses."""
        if part.line == ("blockade",):
            return BLOCKADES
        is_counted = part.kind in ("ability", "work")
        return _FIRST_COLUMNS[part.line[0]] + self.numbers[id_of(part.line[:2])] if is_counted else UNCOUNTED

    def watch(self, memory: Bytes) -> Watcher:
        return Tallier(memory, [self._column(part) for part in self.parts.values()])

    def pricing(self, costs: Mapping[str, float]) -> Changes:
        prices = {(*self.parts[unit].line, "cost"): max(round(_MEAN_COST * cost), 1) for unit, cost in costs.items()}
        return {("options", "points_per_unit"): _MEAN_COST, **prices}
