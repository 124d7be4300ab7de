"""The War Scene behind the `Design` interface."""

import copy
import zlib
from collections.abc import Iterator, Mapping, Set
from functools import cached_property
from typing import TYPE_CHECKING, cast

from warenv.core.files import Table
from warenv.core.limits import MAX_STAT, MAX_UNITS
from warenv.core.names import name_of, title_of
from warenv.core.schema import validate
from warenv.core.tables import Line, with_values
from warenv.engine.records import Bytes
from warenv.game.design import Army, Changes, Design, Part, Watcher, id_of
from warenv.game.status import SIDES
from warenv.systems.war_scene import rulebook
from warenv.systems.war_scene.files.encode_scenario import cheapest_army
from warenv.systems.war_scene.files.rules_file import AbilityTable, RulesFile
from warenv.systems.war_scene.lab.tally import BLOCKADES, FEATURES, SPECIALS, TRAPS, UNCOUNTED, Tallier
from warenv.systems.war_scene.play.armies import ArmyFault, army_fault
from warenv.systems.war_scene.saving.documents import spelt_out
from warenv.systems.war_scene.setup import DRAWN, setup_at

if TYPE_CHECKING:
    from warenv.systems.war_scene.system import WarScene

_MEAN_COST = 20


def _ability(line: Line, table: AbilityTable | None) -> Iterator[Part]:
    if table and table.effect != "none":
        yield Part(line, title_of(table.effect, table.name), "ability", id_of(line[:-1]), {line: False})


def _parts(rules: RulesFile) -> Iterator[tuple[Part, int]]:
    """Each with the place where its uses are counted."""
    for number, (key, faction) in enumerate(rules.factions.items()):
        yield Part(("factions", key), name_of(key, faction.name), "faction"), UNCOUNTED
        yield from ((part, FEATURES + number) for part in _ability(("factions", key, "feature"), faction.feature))
    for number, (key, unit) in enumerate(rules.units.items()):
        yield Part(("units", key), title_of(key, unit.name), "unit"), UNCOUNTED
        yield from ((part, SPECIALS + number) for part in _ability(("units", key, "special"), unit.special))
    yield Part(("blockade",), "Blockade", "work", ban={("blockade", "cost"): MAX_STAT}), BLOCKADES
    for number, (key, trap) in enumerate(rules.traps.items()):
        ban: Changes = {("traps", key, "cost"): MAX_STAT}
        yield Part(("traps", key), title_of(key, trap.name), "work", ban=ban), TRAPS + number


class WarSceneDesign(Design):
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
    budgets = (0, 5, 10, 20)

    def __init__(self, system: "WarScene") -> None:
        self._system, rules = system, system.rules
        listed = list(_parts(rules))
        self.parts, self._columns = {id_of(part.line): part for part, _ in listed}, [column for _, column in listed]
        self._units = [f"units.{key}" for key in rules.units]
        groups = {"units": list(rules.units), "traps": list(rules.traps), "factions": list(rules.factions)}
        self._numbers = {f"{group}.{key}": at for group, keys in groups.items() for at, key in enumerate(keys)}
        budget = system.scenario.prep_time
        traps = {key: trap for key, trap in rules.traps.items() if trap.cost <= budget}
        self.rosters = {
            f"factions.{faction}": (
                *(f"units.{key}" for key, unit in rules.units.items() if rules.is_open_to(faction, unit) and unit.cap),
                *(f"traps.{key}" for key, trap in traps.items() if rules.is_open_to(faction, trap)),
                *["blockade"] * (rules.blockade.cost <= budget),
            )
            for faction in rules.factions
        }
        self.defender = SIDES.index(system.scenario.defender) if system.scenario.defender else None
        self._sizes = {battalion.count for battalion in system.scenario.battalions}
        self._legal: dict[tuple[str, ...], bool] = {}

    @cached_property
    def rules(self) -> Table:
        return cast(Table, spelt_out(self._system.rules))

    @cached_property
    def base_rules(self) -> Table:
        return cast(Table, spelt_out(self._system.base_rules))

    def _fill(self, army: rulebook.Army, units: tuple[str, ...], size: int) -> rulebook.Army:
        army.count = max(round(size * len(units) / max(self._sizes)), 1)
        # A smaller battalion's sample starts anywhere, so that no unit is left out for how its id is spelt.
        start = zlib.crc32("".join(units).encode()) % len(units)
        for place in range(army.count):
            army.kinds[place] = self._numbers[units[(place * len(units) + start) // army.count]]
        return army

    def allows(self, army: Army) -> bool:
        if army.units not in self._legal:
            book, lists = setup_at(self._system.setup, 0).rules, (rulebook.Army() for _ in self._sizes)
            filled = (self._fill(one, army.units, size) for one, size in zip(lists, self._sizes, strict=True))
            self._legal[army.units] = all(army_fault(book, one) == ArmyFault.NONE for one in filled)
        return self._legal[army.units]

    def cheapest(self, faction: str, bans: Set[str]) -> Army | None:
        roster = [
            self._numbers[one] for one in self.rosters[faction] if self.parts[one].kind == "unit" and one not in bans
        ]
        kinds = cheapest_army(setup_at(self._system.setup, 0).rules, roster, max(self._sizes))
        army = Army(faction, tuple(sorted(self._units[kind] for kind in kinds)))
        return army if len(kinds) == max(self._sizes) and self.allows(army) else None

    def cost(self, army: Army) -> int:
        rules = self._system.rules
        return sum(rules.units[self.parts[unit].line[1]].cost for unit in army.units) * bool(
            rules.options.points_per_unit
        )

    def own_armies(self) -> tuple[Army, Army] | None:
        return self._own

    @cached_property
    def _own(self) -> tuple[Army, Army] | None:
        setup, size = setup_at(self._system.setup, 0), max(self._sizes)
        musters = [setup.battalions[seat] for seat in range(setup.battalion_count)]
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

    def with_armies(self, red: Army, blue: Army) -> "WarScene":
        if (red, blue) == self._own:
            return self._system
        system = copy.copy(self._system)
        system.setup = system.setup.copy()
        setup = setup_at(system.setup, 0)
        setup.has_wounds = False  # they are those of the listed units
        for seat, side in enumerate(system.sides):
            muster, army = setup.battalions[seat], (red, blue)[side]
            muster.faction = self._numbers[army.faction]
            self._fill(muster.army, army.units, muster.army.count)
            muster.host = min(muster.host, muster.army.count - 1)
            for work in army.shuns if side == self.defender else ():
                if work == "blockade":
                    setup.rules.works.blockade_cost = MAX_STAT
                else:
                    setup.rules.factions[muster.faction].traps &= ~(1 << self._numbers[work])
        return system

    def with_changes(self, changes: Changes, as_file: bool = False) -> "WarScene":
        scenario = self._system.scenario
        if not as_file:
            battalions = [one.as_drawn() for one in scenario.battalions]
            scenario = scenario.model_copy(update={"battalions": battalions})
        system = self._system.varied(scenario, validate(RulesFile, with_values(self.rules, changes)))
        system.base_rules = self._system.rules if as_file else system.base_rules
        return system

    def with_preparation(self, budget: int) -> "WarScene":
        scenario = self._system.scenario
        return self._system.varied(
            scenario.model_copy(update={"defender": scenario.defender or SIDES[1], "prep_time": budget})
        )

    @cached_property
    def _logged(self) -> "WarScene":
        return self._system.varied(keep_log=True)

    def with_log(self) -> "WarScene":
        return self._system if self._system.keep_log else self._logged

    def watch(self, memory: Bytes) -> Watcher:
        return Tallier(memory, self._columns)

    def caps(self, unit: str) -> list[Changes]:
        line, size = self.parts[unit].line, max(self._sizes)
        return [{(*line, "cap"): cap} for cap in sorted({-(-size // 2), size // 2} - {0, size})]

    def pricing(self, costs: Mapping[str, float]) -> Changes:
        prices = {(*self.parts[unit].line, "cost"): max(round(_MEAN_COST * cost), 1) for unit, cost in costs.items()}
        return {("options", "points_per_unit"): _MEAN_COST, **prices}
