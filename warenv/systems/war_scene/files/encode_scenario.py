"""From a checked scenario and its rules to the engine's setup, checking what needs both."""

import ctypes
from collections import Counter

import numpy as np

from warenv.core.errors import InputError
from warenv.core.files import blame
from warenv.core.names import resolve_entry
from warenv.core.schema import Count, validate
from warenv.game.entries import RANDOM_FACTION
from warenv.game.status import NOBODY, SIDES
from warenv.systems.war_scene.files.encode_rules import encode_rules, encode_stats
from warenv.systems.war_scene.files.encode_situation import budget_of, encode_situation
from warenv.systems.war_scene.files.rules_file import CommanderTable, RulesFile, apply_changes
from warenv.systems.war_scene.files.scenario_file import TERRAIN_SIGNS, BattalionTable, ScenarioFile
from warenv.systems.war_scene.play.armies import ArmyFault, army_fault
from warenv.systems.war_scene.rulebook import Army, Rulebook
from warenv.systems.war_scene.setup import DRAWN, Muster, Setup
from warenv.systems.war_scene.state import STRIDE, Area, Battle, Point, Square, Unit

_ZONE_DEPTH = 6


class SeatedCommander(CommanderTable):
    host: Count | None = None


def commander_of(table: BattalionTable, rules: RulesFile) -> SeatedCommander:
    """The rules' commander, with what this battalion changes."""
    stats = apply_changes(rules.commander.model_dump(exclude_unset=True), table.commander or {})
    return validate(SeatedCommander, stats, ("commander",))


def piece_counts(scenario: ScenarioFile, rules: RulesFile) -> tuple[int, int, int]:
    """How many units and commanders red and blue have, and how many blockades could be built."""
    pieces: Counter[str] = Counter()
    for battalion in scenario.battalions:
        pieces[battalion.side] += battalion.count + (battalion.commander is not None)
    return pieces["red"], pieces["blue"], budget_of(scenario, rules) // rules.blockade.cost


def encode_scenario(scenario: ScenarioFile, rules: RulesFile, setup: Setup) -> int:
    """Fill `setup`, and return the bytes that one of its battles takes."""
    encode_rules(rules, setup.rules)
    setup.extra_hp = scenario.extra_hp
    setup.defender = SIDES.index(scenario.defender) if scenario.defender else NOBODY
    _encode_map(scenario, setup)
    setup.battalion_count = len(scenario.battalions)
    for seat, number in enumerate(scenario.seating):
        setup.battalions[seat].draw = seat
        with blame(f"battalions[{number}]", "."):
            _encode_battalion(scenario.battalions[number], rules, setup.rules, setup.battalions[seat])
    encode_situation(scenario, rules, setup)
    row = setup.width + STRIDE
    setup.first_square = -(-sum(piece_counts(scenario, rules)) * ctypes.sizeof(Unit) // ctypes.sizeof(Square))
    setup.origin = setup.first_square + STRIDE * row + STRIDE
    setup.end_square = setup.origin + (setup.height + STRIDE) * row
    return int(Battle.tail.offset) + setup.end_square * ctypes.sizeof(Square)


def _encode_map(scenario: ScenarioFile, setup: Setup) -> None:
    rows = scenario.map.layout
    setup.width, setup.height = width, height = len(rows[0]), len(rows)
    for index, sign in enumerate("".join(rows)):
        setup.terrain[index] = TERRAIN_SIGNS[sign]
    setup.difficult_squares = round(scenario.map.difficult * width * height)
    setup.impassable_squares = round(scenario.map.impassable * width * height)
    setup.objective_count = len(scenario.objectives)
    for place, square in enumerate(scenario.objectives):
        setup.objectives[place] = Point(*square)
    depth = min(max(width // 4, 1), _ZONE_DEPTH)
    setup.zones[0], setup.zones[1] = Area(0, 0, depth, height), Area(width - depth, 0, width, height)
    if scenario.defender:
        _encode_defended_half(scenario, setup)


def _encode_defended_half(scenario: ScenarioFile, setup: Setup) -> None:
    """Give the defender the half of the map that lies away from the attacker."""
    width, height = setup.width, setup.height
    centres = []
    for side, edge in zip(SIDES, (0, width - 1), strict=True):
        battalions = [battalion for battalion in scenario.battalions if battalion.side == side]
        centres.append(np.mean([square for one in battalions for square in one.at or [(edge, height // 2)]], axis=0))
    dx, dy = centres[setup.defender] - centres[1 - setup.defender]
    if abs(dx) >= abs(dy):
        setup.defended_half = Area(width - width // 2, 0, width, height) if dx > 0 else Area(0, 0, width // 2, height)
    else:
        setup.defended_half = Area(0, height - height // 2, width, height) if dy > 0 else Area(0, 0, width, height // 2)
    if all(battalion.at for battalion in scenario.battalions if battalion.side != scenario.defender):
        setup.zones[1 - setup.defender] = Area()


def _encode_battalion(table: BattalionTable, rules: RulesFile, book: Rulebook, muster: Muster) -> None:
    muster.side, muster.army.count = SIDES.index(table.side), table.count
    with blame("faction"):
        faction = resolve_entry("faction", table.faction, rules.factions, RANDOM_FACTION)
    muster.faction = DRAWN if faction == RANDOM_FACTION else list(rules.factions).index(faction)
    if table.units:
        with blame("units"):
            _encode_army(table.units, faction, rules, book, muster.army)
    else:
        muster.army.kinds[0] = DRAWN
        for number, key in enumerate(rules.factions):
            if muster.faction in (DRAWN, number) and not _find_cheapest(book, number, table.count):
                raise InputError(f"size: the rules' caps and points leave {key} no legal army of {table.count} units")
    for place in range(table.count):
        muster.at[place] = Point(*table.at[place]) if table.at else Point(DRAWN, DRAWN)
    if table.commander is not None:
        commander = commander_of(table, rules)
        host = muster.host = DRAWN if commander.host is None else commander.host
        if host >= table.count:
            raise InputError(f"commander.host: {host} is not one of the {table.count} units, which count from 0")
        muster.has_commander, muster.commander = True, encode_stats(commander)
        muster.buff = commander.buff * (2 if commander.war_background else 1)


def _encode_army(names: list[str], faction: str, rules: RulesFile, book: Rulebook, army: Army) -> None:
    keys = [resolve_entry("unit", name, rules.units) for name in names]
    for place, key in enumerate(keys):
        if not rules.is_open_to(faction, rules.units[key]):
            raise InputError(f"{key} is a special unit of {rules.units[key].faction}, and this battalion is {faction}")
        army.kinds[place] = list(rules.units).index(key)
    options, fault = rules.options, army_fault(book, army)
    if fault == ArmyFault.TOO_MANY_SPECIAL_UNITS:
        specials = ", ".join(key for key in keys if rules.units[key].is_special)
        raise InputError(
            f"too many special units ({specials}); the limit is one for each {options.units_per_special} units or part"
        )
    if fault == ArmyFault.PAST_A_CAP:
        key = next(key for key in keys if keys.count(key) > rules.units[key].cap)
        raise InputError(f"{keys.count(key)} of {key} is past its cap of {rules.units[key].cap}")
    if fault == ArmyFault.TOO_MANY_POINTS:
        cost = sum(rules.units[key].cost for key in keys)
        raise InputError(f"they cost {cost} points, and the limit is {options.points_per_unit * len(keys)}")


def cheapest_army(book: Rulebook, roster: list[int], size: int) -> list[int]:
    """The unit types of a roster's cheapest army. The list is short if the limits leave too few units."""
    specials_left = -(-size // book.options.units_per_special)
    kinds: list[int] = []
    for kind in sorted(roster, key=lambda kind: book.unit_types[kind].cost):
        unit_type = book.unit_types[kind]
        count = min(unit_type.cap, specials_left) if unit_type.is_special else unit_type.cap
        specials_left -= count * unit_type.is_special
        kinds += [kind] * count
    return kinds[:size]


def _find_cheapest(book: Rulebook, number: int, size: int) -> bool:
    """Store a faction's cheapest army of this size, for draws to start from. Returns whether it is legal."""
    faction = book.factions[number]
    army = faction.cheapest[size - 1]
    kinds = cheapest_army(book, faction.roster[: faction.roster_count], size)
    army.count = size
    for place, kind in enumerate(kinds):
        army.kinds[place] = kind
    return len(kinds) == size and army_fault(book, army) == ArmyFault.NONE
