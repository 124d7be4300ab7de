"""From checked files to the records."""

from collections.abc import Iterable

from warenv.core.errors import InputError
from warenv.core.files import blame
from warenv.engine.dice import Roll
from warenv.game.geometry import Point
from warenv.game.rosters.encode import Kind, record_from
from warenv.game.rosters.records import DRAWN
from warenv.game.status import NOBODY, SIDES
from warenv.systems.stamina.files import AbilityTable, MeleeTable, RangedTable, RulesFile, ScenarioFile, SeatedUnit
from warenv.systems.stamina.state import FEET_PER_SQUARE, Ability, Options, Rest, Setup, Stats, Time, Weapon


def _squares(feet: int) -> int:
    return max(feet // FEET_PER_SQUARE, min(feet, 1))


def _weapon(table: MeleeTable | RangedTable | None) -> Weapon:
    """Several attacks are one roll with all their damage, and what would reroll damage adds a die."""
    if not table:
        return Weapon()
    count, sides, plus = table.damage
    reaches = (table.reach,) * 2 if isinstance(table, MeleeTable) else table.range
    damage = Roll(table.attacks * (count + (table.rerolls and count > 0)), sides, table.attacks * plus)
    return Weapon(table.bonus, damage, *map(_squares, reaches))


def _ability(table: AbilityTable | None) -> Ability:
    if not table:
        return Ability()
    heals, time = table.effect == "heal", Time[table.time.upper()]
    return Ability(heals, time, Roll(*table.amount), table.dc, _squares(table.range), table.uses)


def stats_of(table: SeatedUnit) -> Stats:
    _, dexterity, constitution, *_ = table.modifiers
    return record_from(
        Stats,
        table,
        initiative=max(table.modifiers) + table.initiative_bonus,
        constitution=constitution,
        save=dexterity,
        speed=_squares(table.speed),
        weapons=(_weapon(table.melee), _weapon(table.ranged)),
        abilities=(_ability(table.spell), _ability(table.knack)),
        at=Point(*table.at or (DRAWN, DRAWN)),
    )


def _check_squares(rows: list[str], kinds: Iterable[Kind], count: int) -> None:
    taken: dict[tuple[int, int], str] = {}
    for kind in (one for one in kinds if one.table.at):
        x, y = kind.table.at
        with blame(f"{kind.place}.at"):
            if x >= len(rows[0]) or y >= len(rows) or rows[y][x] == "#":
                raise InputError(f"[{x}, {y}] is a wall, or off the {len(rows[0])} x {len(rows)} map")
            if taken.setdefault((x, y), kind.place) != kind.place:
                raise InputError(f"[{x}, {y}] is already taken by {taken[x, y]}")
    if (room := "".join(rows).count(".")) < count:
        raise InputError(f"map: it has room for {room} characters, and the sides have {count}")


def encode(scenario: ScenarioFile, rules: RulesFile, kinds: Iterable[Kind], setup: Setup) -> None:
    with blame("map"):
        rows = scenario.map.layout
    _check_squares(rows, kinds, sum(side.count for side in scenario.sides))
    scenario.map.encode(setup)
    series, setup.pillars = setup.series, scenario.map.pillars
    series.options, series.fight_rounds = Options(**dict(rules.options)), scenario.fight_rounds or scenario.round_limit
    series.surprised = SIDES.index(scenario.surprised) if scenario.surprised else NOBODY
    series.rest_count = len(scenario.rests)
    for place, rest in enumerate(scenario.rests):
        series.rests[place] = Rest[rest.upper()]
    for side, table in enumerate(scenario.sides):
        series.fresh[side] = table.fresh
