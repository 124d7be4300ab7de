"""Drawn scenarios and rules, so that a general learns the game and not one set of numbers."""

from typing import TypeVar

from numpy.random import Generator

from warenv.core.limits import MAX_DIE_SIDES, MAX_STAT
from warenv.core.notation import Notation
from warenv.core.schema import validate
from warenv.game.status import SIDES
from warenv.systems.war_scene.files.rules_file import RANDOM_FACTION, RangedTable, RulesFile, StatsTable, WeaponTable
from warenv.systems.war_scene.files.scenario_file import ScenarioFile
from warenv.systems.war_scene.rulebook import FEET_PER_SQUARE

Stats = TypeVar("Stats", bound=StatsTable)

_FLIP_CHANCE = 0.1


class _Mover:
    def __init__(self, generator: Generator, spread: float) -> None:
        self.generator, self.spread = generator, spread

    def factor(self) -> float:
        return 1 + self.generator.uniform(-self.spread, self.spread)

    def number(self, value: int, least: int, most: int = MAX_STAT) -> int:
        return min(max(round(value * self.factor()), least), most)

    def weapon(self, weapon: WeaponTable | None) -> WeaponTable | None:
        if weapon is None:
            return None
        (dice, sides, plus), factor = weapon.damage, self.factor()
        damage = Notation(dice, min(max(round((sides + 1) * factor) - 1, 1), MAX_DIE_SIDES), round(plus * factor))
        changes: dict[str, object] = {"bonus": self.number(weapon.bonus, -100, 100), "damage": damage}
        if isinstance(weapon, RangedTable):
            factor = self.factor()
            changes["range"] = tuple(_whole_squares(feet * factor) for feet in weapon.range)
        return weapon.model_copy(update=changes)

    def stats(self, unit: Stats) -> Stats:
        changes = {
            "hp": self.number(unit.hp, 1),
            "ac": self.number(unit.ac, 0, 100),
            "speed": unit.speed and _whole_squares(unit.speed * self.factor()),
            "melee": self.weapon(unit.melee),
            "ranged": self.weapon(unit.ranged),
        }
        return unit.model_copy(update=changes)


def _whole_squares(feet: float) -> int:
    return min(max(round(feet / FEET_PER_SQUARE), 1) * FEET_PER_SQUARE, MAX_STAT)


def move_stats(rules: RulesFile, generator: Generator, spread: float) -> RulesFile:
    """Hit points, AC, speed, attack bonus, damage and range each get their own factor, and are rounded."""
    mover = _Mover(generator, spread)
    units = {key: mover.stats(unit) for key, unit in rules.units.items()}
    return rules.model_copy(update={"units": units, "commander": mover.stats(rules.commander)})


def draw_options(rules: RulesFile, generator: Generator) -> RulesFile:
    """Some options are flipped, and some units have another's special action."""
    flips = {key: not on for key, on in rules.options if isinstance(on, bool) and generator.random() < _FLIP_CHANCE}
    specials = [unit.special for unit in rules.units.values()]
    units = {
        key: unit.model_copy(update={"special": specials[generator.integers(len(specials))]})
        for key, unit in rules.units.items()
        if generator.random() < _FLIP_CHANCE
    }
    return rules.model_copy(update={"options": rules.options.model_copy(update=flips), "units": rules.units | units})


def draw_scenario(generator: Generator) -> ScenarioFile:
    def between(low: int, high: int) -> int:
        return int(generator.integers(low, high + 1))

    sizes = [between(3, 7) for _ in range(int(generator.choice([1, 1, 1, 2, 2, 3])))]
    width, height = between(12, 32), between(8 + 4 * len(sizes), 32)
    led, walled = bool(generator.random() < 0.9), generator.random() < 0.4
    field: dict[str, object] = {"width": width, "height": height}
    field |= {"difficult": generator.uniform(0, 0.2), "impassable": generator.uniform(0, 0.08)}
    table: dict[str, object] = {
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
        field["rows"] = ["." * column + ("." if y in gaps else "#") + "." * (width - 1 - column) for y in range(height)]
    if generator.random() < 0.25:
        table["objectives"] = [[width // 2, height * part // 6] for part in ([between(0, 5)], [1, 3, 5])[between(0, 1)]]
    return validate(ScenarioFile, table)
