"""How the enemy bears on one unit, worked out once so that each square it might go to is quick to judge."""

import math
from typing import Annotated

import numpy as np

from warenv.core.dice import d20_chance
from warenv.core.jit import inner_rule, rule
from warenv.core.records import Array, Record, record, scratch
from warenv.systems.war_scene.play.attacks import damage_on_hit, has_advantage, hit_chance, is_cowed
from warenv.systems.war_scene.play.board import apart, distance, has_cover
from warenv.systems.war_scene.play.conditions import (
    armour_class,
    attack_bonus,
    is_able,
    is_blinded,
    is_hidden,
    is_standing,
)
from warenv.systems.war_scene.play.traps import is_known_hazard
from warenv.systems.war_scene.play.victory import holder_of
from warenv.systems.war_scene.rulebook import MELEE, NOBODY, RANGED
from warenv.systems.war_scene.state import Battle, Place, Role, Unit
from warenv.systems.war_scene.tactics.ratings import full_reach, hp_to_break, pace, shoots
from warenv.systems.war_scene.tactics.routes import Route, plan_route, walking_distance
from warenv.systems.war_scene.tactics.rows import Appraisal, Footing

MAX_NEAR = 24
"""Only this many enemies and friends count, the nearest, so that a step costs no more than the army is large."""

_LANES = 8
_MAX_SQUARES = 7 * _LANES
_ZERO, _HALF, _ONE = np.array([0, 0.5, 1], np.float32)


@record
class Arms(Record):
    """One unit's attacks on another: mean damage up to each distance."""

    melee: float
    melee_reach: float
    shot: float
    shot_reach: float
    poor_shot: float  # with disadvantage
    poor_reach: float


@record
class Foe(Record):
    index: int
    x: float
    y: float
    able: float
    support: float  # the damage that friends who are still to act could add
    worth: float  # of a point of damage to it
    elsewhere: float  # the damage that it could already aim at someone else
    ours: Arms
    theirs: Arms  # with its movement added to the distances


Column = Annotated[Array[float], _MAX_SQUARES]


@record
class Squares(Record):
    """The squares in question, a column for each measure, so that one instruction works on several of them."""

    count: int
    x: Column
    y: Column
    blinded: Column
    threat: Column
    melee_threat: Column
    exposure: Column
    nearest: Column
    straightest: Column  # the square of the straight-line distance
    beside: Column
    hampered: Column
    friends: Column
    merit: Column  # of the best attack from there
    damage: Column
    target: Column  # its place among the foes


@record
class Outlook(Record):
    foe_count: int
    foes: Annotated[Array[Foe], MAX_NEAR]
    friend_count: int
    friends: Annotated[Array[int], MAX_NEAR]
    middle_x: float
    middle_y: float
    goal: int  # the objective to make for, or NOBODY
    per_turn: float  # turns of walking for a square
    reach: int
    squares: Squares
    route: Route


new_outlook = scratch(Outlook)


@rule
def _mean_damage(needed: int, edge: int, ordinary: float, extra: float) -> float:
    return hit_chance(0, needed, edge) * ordinary + d20_chance(20, edge) * extra


@rule
def _measure_arms(battle: Battle, unit: Unit, target: Unit, moves: int, arms: Arms) -> None:
    lift = has_advantage(battle, unit, target)
    edge = lift - is_cowed(battle, unit, target)
    needed = armour_class(battle, target) - attack_bonus(battle, unit)
    melee, ranged = unit.stats.weapons[MELEE], unit.stats.weapons[RANGED]
    arms.melee = arms.shot = arms.poor_shot = 0.0
    arms.melee_reach = moves + melee.reach + melee.charge
    arms.shot_reach, arms.poor_reach = moves + ranged.reach, moves + ranged.long_reach
    if melee.long_reach > 0:
        ordinary, extra = damage_on_hit(battle, unit, melee, target)
        arms.melee = _mean_damage(needed - melee.bonus, edge, ordinary, extra)
    if ranged.long_reach > 0:
        ordinary, extra = damage_on_hit(battle, unit, ranged, target)
        arms.shot = _mean_damage(needed - ranged.bonus, edge, ordinary, extra)
        arms.poor_shot = _mean_damage(needed - ranged.bonus, lift - 1, ordinary, extra)


@rule
def _damage_at(arms: Arms, away: int) -> float:
    shot = arms.shot if away <= arms.shot_reach else arms.poor_shot * (away <= arms.poor_reach)
    return max(shot, arms.melee * (away <= arms.melee_reach))


@rule
def _keep_nearest(battle: Battle, unit: Unit, other: Unit, kept: Array[int], count: int, limit: int) -> int:
    """Add `other` to a list, dropping the furthest once it is full. Returns the new count."""
    if count < limit:
        kept[count] = other.index
        return count + 1
    furthest = 0
    for place in range(1, limit):
        if apart(unit, battle.units[kept[place]]) > apart(unit, battle.units[kept[furthest]]):
            furthest = place
    if apart(unit, other) < apart(unit, battle.units[kept[furthest]]):
        kept[furthest] = other.index
    return count


@record
class _Shortlist(Record):
    indices: Annotated[Array[int], MAX_NEAR]


_new_shortlist = scratch(_Shortlist)


@rule
def _study_foe(battle: Battle, unit: Unit, body: Unit, enemy: Unit, outlook: Outlook, foe: Foe) -> None:
    foe.index, foe.x, foe.y, foe.able = enemy.index, enemy.x, enemy.y, is_able(battle, enemy)
    foe.worth = 0.0 if is_hidden(battle, enemy) else 1.0 + disarming(battle, enemy)
    _measure_arms(battle, unit, enemy, 0, foe.ours)
    _measure_arms(battle, enemy, body, pace(battle, enemy), foe.theirs)
    if not foe.able or is_hidden(battle, body):
        foe.theirs.melee = foe.theirs.shot = foe.theirs.poor_shot = 0.0
    nearest, support = 1000, 0.0
    for place in range(outlook.friend_count):
        friend = battle.units[outlook.friends[place]]
        away = apart(enemy, friend)
        nearest = min(nearest, away)
        support += friend.power * (friend.action_left & (away <= friend.moves_left + full_reach(friend)))
    foe.elsewhere, foe.support = _damage_at(foe.theirs, nearest), support


@rule
def disarming(battle: Battle, target: Unit) -> float:
    """How much enemy power a point of damage removes; 1 for a fresh, typical unit."""
    if target.routing:
        return 0.0
    return target.power * battle.typical_hp / max(hp_to_break(battle, target), 1.5 * battle.typical_damage)


@rule
def survey_enemy(battle: Battle, unit: Unit, body: Unit, outlook: Outlook) -> None:
    """`body` is the piece that stands on the map for `unit`."""
    outlook.friend_count = troops = sum_x = sum_y = 0
    for index in range(battle.side_start[unit.side], battle.side_start[unit.side + 1]):
        friend = battle.units[index]
        if is_standing(friend) and index != body.index:
            outlook.friend_count = _keep_nearest(battle, unit, friend, outlook.friends, outlook.friend_count, MAX_NEAR)
            if friend.battalion == unit.battalion:
                troops, sum_x, sum_y = troops + 1, sum_x + friend.x, sum_y + friend.y
    outlook.middle_x, outlook.middle_y = (sum_x / troops, sum_y / troops) if troops else (-1.0, -1.0)

    shortlist, count, nearest = _new_shortlist(), 0, NOBODY
    for index in range(battle.side_start[1 - unit.side], battle.side_start[2 - unit.side]):
        enemy = battle.units[index]
        if enemy.place == Place.FIELD:
            count = _keep_nearest(battle, unit, enemy, shortlist.indices, count, MAX_NEAR)
            if is_standing(enemy) and (nearest == NOBODY or apart(unit, enemy) < apart(unit, battle.units[nearest])):
                nearest = index
    outlook.foe_count = count
    for place in range(count):
        _study_foe(battle, unit, body, battle.units[shortlist.indices[place]], outlook, outlook.foes[place])

    outlook.reach, outlook.per_turn = full_reach(unit), 1.0 / max(pace(battle, body), 1)
    plan_route(battle, body, battle.units[nearest], outlook.reach, outlook.route)
    outlook.goal, least = NOBODY, 1000
    for place in range(battle.objective_count):
        objective = battle.objectives[place]
        away = distance(body, objective.x, objective.y)
        if away < least and (away == 0 or holder_of(battle, objective) != unit.side):
            outlook.goal, least = place, away


@rule
def add_square(battle: Battle, unit: Unit, squares: Squares, x: int, y: int) -> None:
    place = squares.count
    squares.x[place], squares.y[place], squares.blinded[place] = x, y, is_blinded(battle, unit, x, y)
    squares.count += 1


@inner_rule
def _within(away: float, reach: float, damage: float) -> float:
    return damage if away <= reach else _ZERO  # type: ignore[no-any-return]


@rule
def _add_threats(squares: Squares, count: int, foe: Foe) -> None:
    x, y, able, elsewhere, arms = foe.x, foe.y, foe.able, foe.elsewhere, foe.theirs
    melee, shot, poor_shot = arms.melee, arms.shot, arms.poor_shot
    melee_reach, shot_reach, poor_reach = arms.melee_reach, arms.shot_reach, arms.poor_reach
    for place in range(count):
        dx, dy = abs(x - squares.x[place]), abs(y - squares.y[place])
        away = max(dx, dy)
        blow = _within(away, melee_reach, melee)
        worst = max(blow, _within(away, shot_reach, shot), _within(away, poor_reach, poor_shot))
        squares.threat[place] += worst
        squares.melee_threat[place] += blow
        squares.exposure[place] += max(worst - elsewhere, _ZERO)
        squares.nearest[place] = min(squares.nearest[place], away)
        squares.straightest[place] = min(squares.straightest[place], dx * dx + dy * dy)
        squares.beside[place] += _within(away, _ONE, _ONE)
        squares.hampered[place] += _within(away, _ONE, able)


@rule
def _weigh_attacks(squares: Squares, count: int, foe: Foe, number: int) -> None:
    x, y, worth, arms, label = foe.x, foe.y, foe.worth, foe.ours, np.float32(number)
    melee, shot, poor_shot = arms.melee, arms.shot, arms.poor_shot
    melee_reach, shot_reach, poor_reach = arms.melee_reach, arms.shot_reach, arms.poor_reach
    for place in range(count):
        away = max(abs(x - squares.x[place]), abs(y - squares.y[place]))
        blow = _within(away, melee_reach, melee) * (_ONE - _HALF * squares.blinded[place])
        clear_shot = _within(squares.hampered[place], _ZERO, _within(away, shot_reach, shot))
        damage = max(blow, clear_shot, _within(away, poor_reach, poor_shot))
        merit, best_damage, target = squares.merit[place], squares.damage[place], squares.target[place]
        better = damage * worth > merit
        squares.merit[place] = max(damage * worth, merit)
        squares.damage[place] = best_damage + (damage - best_damage) * (_ONE if better else _ZERO)
        squares.target[place] = target + (label - target) * (_ONE if better else _ZERO)


@rule
def judge_squares(battle: Battle, outlook: Outlook) -> None:
    """Fill in the columns for the squares that have been added."""
    squares = outlook.squares
    count = (squares.count + _LANES - 1) // _LANES * _LANES
    for place in range(squares.count, count):
        squares.x[place] = squares.y[place] = squares.blinded[place] = 0.0
    for place in range(count):
        squares.threat[place] = squares.melee_threat[place] = squares.exposure[place] = squares.beside[place] = 0.0
        squares.friends[place] = squares.merit[place] = squares.damage[place] = squares.target[place] = 0.0
        squares.nearest[place], squares.straightest[place] = 1000.0, 1e6
        squares.hampered[place] = squares.blinded[place]
    for number in range(outlook.foe_count):
        _add_threats(squares, count, outlook.foes[number])
    for number in range(outlook.foe_count):
        _weigh_attacks(squares, count, outlook.foes[number], number)
    for number in range(outlook.friend_count):
        friend = battle.units[outlook.friends[number]]
        x, y = np.float32(friend.x), np.float32(friend.y)
        for place in range(count):
            squares.friends[place] += _within(max(abs(x - squares.x[place]), abs(y - squares.y[place])), _ONE, _HALF)


@inner_rule
def read_footing(battle: Battle, unit: Unit, outlook: Outlook, place: int, footing: Footing) -> None:
    squares, scale = outlook.squares, 1.0 / battle.typical_damage
    x, y, nearest = int(squares.x[place]), int(squares.y[place]), int(squares.nearest[place])
    footing.threat, footing.melee_threat = squares.threat[place] * scale, squares.melee_threat[place] * scale
    footing.exposure = squares.exposure[place] * scale
    # A little of the straight-line distance makes a march head for the enemy, of all the equally near squares.
    walk = walking_distance(battle, outlook.route, x, y, nearest) + 0.1 * (
        math.sqrt(squares.straightest[place]) - nearest
    )
    footing.nearest, footing.gap = 0.2 * walk, max(walk - outlook.reach, 0.0) * outlook.per_turn
    footing.stray = 0.0
    if outlook.middle_x >= 0:
        footing.stray = 0.2 * math.sqrt((x - outlook.middle_x) ** 2 + (y - outlook.middle_y) ** 2)
    footing.friends_beside, footing.enemies_beside = squares.friends[place], 0.5 * squares.beside[place]
    footing.cover = has_cover(battle, x, y)
    footing.hazard = is_known_hazard(battle, x, y, unit.side) + 0.5 * squares.blinded[place]
    footing.objective_gap = 0.0
    if outlook.goal != NOBODY:
        goal = battle.objectives[outlook.goal]
        footing.objective_gap = max(abs(goal.x - x), abs(goal.y - y)) * outlook.per_turn


@rule
def subtract(footing: Footing, base: Footing) -> None:
    footing.threat -= base.threat
    footing.melee_threat -= base.melee_threat
    footing.exposure -= base.exposure
    footing.nearest -= base.nearest
    footing.gap -= base.gap
    footing.stray -= base.stray
    footing.friends_beside -= base.friends_beside
    footing.enemies_beside -= base.enemies_beside
    footing.cover -= base.cover
    footing.hazard -= base.hazard
    footing.objective_gap -= base.objective_gap


@rule
def describe_unit(battle: Battle, unit: Unit, row: Appraisal) -> None:
    row.target_power, row.target_hp = unit.power, hp_to_break(battle, unit) / battle.typical_hp
    row.target_shoots = shoots(unit)
    row.target_leads = unit.commander != NOBODY or unit.role == Role.COMMANDER


@rule
def appraise_damage(battle: Battle, target: Unit, damage: float, row: Appraisal) -> None:
    """Fill in what an attack with this mean damage does to its target."""
    left = hp_to_break(battle, target)
    row.damage = damage / battle.typical_damage
    row.disarm = row.damage * disarming(battle, target)
    # About half of all attacks hit, so a hit does about twice the mean.
    row.kill = min(max(1.0 - left / (3.0 * damage + 0.01), 0.0), 1.0)
    describe_unit(battle, target, row)


@rule
def appraise_foe(battle: Battle, foe: Foe, row: Appraisal) -> None:
    """How an enemy stands towards the rest of the side."""
    row.target_support, row.target_danger = 0.5 * foe.support, foe.elsewhere / battle.typical_damage


@rule
def attack_merit(row: Appraisal) -> float:
    return 0.5 * (row.damage + row.disarm)
