"""Mirrored, drawn and moved versions of a War Scene."""

from functools import partial
from typing import ClassVar

from numpy.random import Generator

from warenv.core.errors import InputError
from warenv.core.files import Table
from warenv.core.names import resolve
from warenv.game.entries import RANDOM_FACTION
from warenv.game.status import SIDES
from warenv.game.variants import Variants, draw_between
from warenv.systems.war_scene.core import WarSceneCore
from warenv.systems.war_scene.files.rules_file import RulesFile
from warenv.systems.war_scene.files.scenario_file import BattalionTable, ScenarioFile
from warenv.systems.war_scene.rulebook import FEET_PER_SQUARE

_STATS = dict.fromkeys(("hp", "ac", "melee.bonus", "melee.damage", "ranged.bonus", "ranged.damage"), 1)
_STATS |= dict.fromkeys(("speed", "ranged.range"), FEET_PER_SQUARE)


class WarSceneVariants(Variants[WarSceneCore]):
    steps: ClassVar[dict[str, int]] = {
        f"{group}.{stat}": step for group in ("units.*", "commander") for stat, step in _STATS.items()
    }
    flip_chance = 0.1

    def _recast(self, battalions: list[BattalionTable], draws: list[int]) -> WarSceneCore:
        """The scenario with other battalions, given in the order of the agents."""
        scenario = self.system.scenario
        as_filed = [battalions[scenario.seating.index(number)] for number in range(len(battalions))]
        system = self.system.varied(scenario.model_copy(update={"battalions": as_filed}))
        for seat, number in enumerate(draws):
            system.setup_record().battalions[seat].draw = number
        return system

    def _by_side(self) -> tuple[list[BattalionTable], list[BattalionTable]]:
        battalions = self.system.scenario.battalions
        return [one for one in battalions if one.side == "red"], [one for one in battalions if one.side == "blue"]

    def mirrored(self) -> WarSceneCore:
        reds, blues = self._by_side()
        if [red.count for red in reds] != [blue.count for blue in blues]:
            name = self.system.scenario_name
            raise InputError(f"{name}: to be mirrored, the sides need battalions of the same sizes")
        twins = [
            red.model_copy(update={"side": "blue", "at": blue.at, "size": blue.count})
            for red, blue in zip(reds, blues, strict=True)
        ]
        return self._recast(reds + twins, 2 * list(range(len(reds))))

    def with_factions(self, first: str, second: str, swapped: bool) -> WarSceneCore:
        battalions, draws = [], []
        for side, tables in enumerate(self._by_side()):
            player = side ^ swapped
            faction = resolve("faction", (first, second)[player], self.factions)
            battalions += [one.as_drawn().model_copy(update={"faction": faction}) for one in tables]
            draws += [2 * number + player for number in range(len(tables))]
        return self._recast(battalions, draws)

    def scenario_without_lists(self) -> ScenarioFile:
        scenario = self.system.scenario
        return scenario.model_copy(update={"battalions": [one.as_drawn() for one in scenario.battalions]})

    def draw_rules(self, generator: Generator) -> RulesFile:
        """The rules with some options flipped, and some units given another's special action."""
        rules: RulesFile = super().draw_rules(generator)
        specials = [unit.special for unit in rules.units.values()]
        units = {
            key: unit.model_copy(update={"special": specials[generator.integers(len(specials))]})
            for key, unit in rules.units.items()
            if generator.random() < self.flip_chance
        }
        return rules.model_copy(update={"units": rules.units | units})

    def draw_scenario(self, generator: Generator) -> Table:
        between = partial(draw_between, generator)
        sizes = [between(3, 7) for _ in range(int(generator.choice([1, 1, 1, 2, 2, 3])))]
        width, height = between(12, 32), between(8 + 4 * len(sizes), 32)
        led, walled = bool(generator.random() < 0.9), generator.random() < 0.4
        field: Table = {"width": width, "height": height}
        field |= {"difficult": generator.uniform(0, 0.2), "impassable": generator.uniform(0, 0.08)}
        table: Table = {
            "round_limit": int(generator.choice([15, 25, 40, 40])),
            "deploy": bool(generator.random() < 0.25),
            "extra_hp": int(generator.choice([0, 0, 0, 0, 20])),
            "map": field,
            "battalions": [
                {"side": side, "faction": RANDOM_FACTION, "size": size, "commander": led}
                for side in SIDES
                for size in sizes
            ],
        }
        defender = between(0, 1)
        if generator.random() < (0.7 if walled else 0.3):
            table |= {"defender": SIDES[defender], "prep_time": between(2, 20)}
        if walled:
            wall = between(width // 2 + 1, 3 * width // 4 - 1)
            column = wall if defender else width - 1 - wall
            gaps = [between(0, height - 1) for _ in range(between(1, 2))]
            field["rows"] = [
                "." * column + ("." if y in gaps else "#") + "." * (width - 1 - column) for y in range(height)
            ]
        if generator.random() < 0.25:
            table["objectives"] = [
                [width // 2, height * part // 6] for part in ([between(0, 5)], [1, 3, 5])[between(0, 1)]
            ]
        return table
