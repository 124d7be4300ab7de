"""Squares, reach, and what a character can afford."""

from warenv.engine.jit import rule
from warenv.game.events import note
from warenv.game.geometry import distance, on_map
from warenv.game.status import NOBODY
from warenv.systems.stamina.state import MELEE, Battle, EventKind, Fighter
from warenv.systems.stamina.wind import can_pay, pay


@rule
def is_up(one: Fighter) -> bool:
    return not (one.out or one.fainted)


@rule
def is_ground(battle: Battle, x: int, y: int) -> bool:
    return on_map(battle, x, y) and battle.terrain[y * battle.width + x] == 0


@rule
def is_free(battle: Battle, x: int, y: int) -> bool:
    free = is_ground(battle, x, y)
    for one in battle.units[: battle.side_start[2]]:
        free = free and not (one.x == x and one.y == y and is_up(one))
    return free


@rule
def threatens(one: Fighter, x: int, y: int) -> bool:
    return is_up(one) and distance(one, x, y) <= one.stats.weapons[MELEE].long_reach


@rule
def is_threatened(battle: Battle, side: int, x: int, y: int) -> bool:
    found = False
    for enemy in battle.units[battle.side_start[1 - side] : battle.side_start[2 - side]]:
        found = found or threatens(enemy, x, y)
    return found


@rule
def escalation(battle: Battle) -> int:
    options = battle.series.options
    return min(max(options.escalation_start + battle.round - battle.fight_start - 1, 0), 6) * options.escalation_die


@rule
def can_afford(battle: Battle, one: Fighter, cost: int) -> bool:
    return can_pay(one.wind, cost, escalation(battle), one.stats.initiative)


@rule
def note_strain(battle: Battle, one: Fighter, most: int) -> None:
    if one.wind.most < most:
        note(battle, EventKind.STRAIN, one.index, NOBODY, one.wind.most, 0, 0)


@rule
def spend(battle: Battle, one: Fighter, cost: int) -> None:
    most = one.wind.most
    pay(one.wind, cost, escalation(battle))
    note_strain(battle, one, most)
