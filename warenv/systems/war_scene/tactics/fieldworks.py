"""The rough worth of a defender's orders: what to build, where, and when to set it off."""

import math

from warenv.engine.dice import d20_chance, mean_roll
from warenv.engine.jit import rule
from warenv.game.geometry import distance, neighbour
from warenv.systems.war_scene.play.board import has_cover, square_at
from warenv.systems.war_scene.play.conditions import is_standing
from warenv.systems.war_scene.play.preparation import BLOCKADE, cost_of_work
from warenv.systems.war_scene.play.traps import is_in_path, may_release, type_of
from warenv.systems.war_scene.rulebook import TrapEffect
from warenv.systems.war_scene.state import Battle, Trap, Unit
from warenv.systems.war_scene.tactics.rows import OrderFeatures


@rule
def middle_of(battle: Battle, side: int) -> tuple[float, float]:
    count = sum_x = sum_y = 0
    for index in range(battle.side_start[side], battle.side_start[side + 1]):
        unit = battle.units[index]
        if is_standing(unit):
            count, sum_x, sum_y = count + 1, sum_x + unit.x, sum_y + unit.y
    return sum_x / count, sum_y / count


@rule
def describe_work(battle: Battle, work: int, row: OrderFeatures) -> None:
    cost = cost_of_work(battle, work)
    row.cost = 0.25 * cost
    if work == BLOCKADE:
        bare = 0
        for index in range(battle.side_start[battle.side], battle.side_start[battle.side + 1]):
            unit = battle.units[index]
            bare += is_standing(unit) and not has_cover(battle, unit.x, unit.y)
        row.cover = 1.0
        row.benefit = 0.4 * battle.works.cover * min(bare, 3) / cost
        return
    kind = battle.works.trap_types[work]
    row.is_trap, row.hazard, row.chance = 1.0, kind.hits_friends, 1.0 - d20_chance(kind.dc, 0)
    row.damage = mean_roll(kind.damage) / battle.typical_damage
    row.moves_after = kind.effect >= TrapEffect.BLAST
    if kind.effect == TrapEffect.WOUND:
        worth = row.chance * row.damage * (1 + 0.7 * (kind.charges - 1))
    elif kind.effect == TrapEffect.SNARE:
        worth = 3.0 * row.chance
    elif kind.effect == TrapEffect.DARKNESS:
        worth = 0.8
    else:
        worth = row.damage * (2.5 if kind.effect == TrapEffect.BLAST else 1.2)
    built = 0
    for number in range(1, battle.trap_count + 1):
        built += battle.traps[number].kind == work
    row.benefit = worth / cost / (1.0 + 0.4 * built)


@rule
def describe_site(battle: Battle, x: int, y: int, row: OrderFeatures) -> None:
    """Blockades belong behind the troops, rocks beside them, and other traps on the enemy's way in."""
    own_x, own_y = middle_of(battle, battle.side)
    enemy_x, enemy_y = middle_of(battle, 1 - battle.side)
    length = max(math.hypot(enemy_x - own_x, enemy_y - own_y), 1.0)
    ahead = ((x - own_x) * (enemy_x - own_x) + (y - own_y) * (enemy_y - own_y)) / length
    aside = abs((x - own_x) * (enemy_y - own_y) - (y - own_y) * (enemy_x - own_x)) / length
    friends = bare = 0
    for index in range(battle.side_start[battle.side], battle.side_start[battle.side + 1]):
        unit = battle.units[index]
        if is_standing(unit) and distance(unit, x, y) == 1:
            friends, bare = friends + 1, bare + (not has_cover(battle, unit.x, unit.y))
    row.stray, row.lane, row.friends_beside = 0.2 * ahead, 0.2 * aside, 0.5 * friends
    if battle.subject == BLOCKADE:
        row.cover = 0.5 * bare
        row.benefit = bare - 0.05 * (abs(ahead + 1) + aside)
        return
    effect = battle.works.trap_types[battle.subject].effect
    ideal = 1.5 if effect == TrapEffect.ROCKS else 3.5 if effect == TrapEffect.BLAST else 2.5
    row.is_trap = 1.0
    row.benefit = (effect == TrapEffect.ROCKS and friends > 0) - 0.15 * abs(ahead - ideal) - 0.1 * aside


@rule
def describe_setting_off(battle: Battle, trap: Trap, direction: int, row: OrderFeatures) -> None:
    kind = type_of(battle, trap)
    damage = mean_roll(kind.damage) / battle.typical_damage
    if kind.effect != TrapEffect.FIRE:
        damage *= 1.0 - 0.5 * d20_chance(kind.dc, 0)
    row.is_trap, row.damage, row.backfire = 1.0, 0.0, 0.0
    for index in range(battle.side_start[2]):
        unit = battle.units[index]
        if is_in_path(battle, trap, direction, unit):
            row.damage += damage * (unit.side != battle.side)
            row.backfire += damage * (unit.side == battle.side)
        elif kind.effect == TrapEffect.FIRE and is_standing(unit) and unit.side != battle.side:
            row.benefit += 0.3 * damage * _is_beside_line(battle, trap, unit)


@rule
def _is_beside_line(battle: Battle, trap: Trap, unit: Unit) -> bool:
    beside = False
    for direction in range(8):
        x, y = neighbour(unit.x, unit.y, direction, 0)
        number = square_at(battle, x, y).trap
        beside |= number != 0 and battle.traps[number].kind == trap.kind and battle.traps[number].owner == trap.owner
    return beside


@rule
def describe_release(battle: Battle, unit: Unit, row: OrderFeatures) -> None:
    """Describe the best that a unit could do by spending its action on a pile of rocks."""
    damage = backfire = 0.0
    for number in range(1, battle.trap_count + 1):
        for direction in range(8 if may_release(battle, number, unit) else 0):
            describe_setting_off(battle, battle.traps[number], direction, row)
            if row.damage - row.backfire > damage - backfire:
                damage, backfire = row.damage, row.backfire
    row.damage, row.backfire = damage, backfire
