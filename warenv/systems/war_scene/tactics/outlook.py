"""How the enemy bears on one unit, worked out once so that each square it might go to is quick to judge."""

from typing import Annotated

import numpy as np

from warenv.engine.dice import d20_chance
from warenv.engine.jit import inner_rule, rule
from warenv.engine.records import Array, Record, record
from warenv.game.d20 import hit_chance
from warenv.game.geometry import apart, distance
from warenv.game.status import NOBODY
from warenv.systems.war_scene.play.conditions import (
    armour_class,
    attack_bonus,
    is_able,
    is_hidden,
    is_standing,
    resists,
)
from warenv.systems.war_scene.play.odds import damage_on_hit, has_advantage, is_cowed
from warenv.systems.war_scene.play.victory import holder_of
from warenv.systems.war_scene.rulebook import MELEE, RANGED
from warenv.systems.war_scene.state import Battle, Place, Reach, Role, Unit
from warenv.systems.war_scene.tactics.nearest import MAX_NEAR, Nearest, keep_if_near, new_nearest
from warenv.systems.war_scene.tactics.ratings import full_reach, hp_to_break, pace, shoots
from warenv.systems.war_scene.tactics.routes import Route, plan_route, plan_route_to
from warenv.systems.war_scene.tactics.rows import OrderFeatures

_TYPICAL_BONUS = 5
LANES = 8
_MAX_SQUARES = 7 * LANES
ZERO, HALF, ONE = np.array([0, 0.5, 1], np.float32)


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
    alternative: float  # the damage to this unit that is worth as much as its best attack on another
    pace: float
    ours: Arms
    theirs: Arms  # with its movement added to the distances
    our_hero: Arms
    their_hero: Arms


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
    risk: Column
    later_threat: Column
    hero_threat: Column
    dread: Column
    prospect: Column
    quarry: Column
    escort: Column
    pins: Column
    merit: Column  # of the best attack from there
    damage: Column
    target: Column  # its place among the foes


@record
class Outlook(Record):
    """The workspace in which the acting unit's orders are described."""

    thorough: bool  # whether to work out what only networks read
    worth: float  # of a point of damage to the unit
    frailty: float  # the share of what breaks the unit that a point of damage is
    pace: float
    foe_count: int
    foes: Annotated[Array[Foe], MAX_NEAR]
    friends: Nearest
    lures: Annotated[Array[float], MAX_NEAR]  # of each friend, beside the unit's own
    middle_x: float
    middle_y: float
    goal: int  # the objective to make for, or NOBODY
    per_turn: float  # turns of walking for a square
    reach: int
    steps: Reach  # round known hazards
    squares: Squares
    route: Route
    route_to_goal: Route


@rule
def forget_routes(outlook: Outlook) -> None:
    """Clear an outlook's cached routes before it is used for another battle."""
    outlook.route.goal_count = outlook.route_to_goal.goal_count = 0


@rule
def _mean_damage(needed: int, edge: int, ordinary: float, extra: float) -> float:
    return hit_chance(0, needed, edge) * ordinary + d20_chance(20, edge) * extra


@rule
def _disarm(arms: Arms) -> None:
    arms.melee = arms.shot = arms.poor_shot = arms.melee_reach = arms.shot_reach = arms.poor_reach = 0.0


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


@inner_rule
def within(away: float, reach: float, damage: float) -> float:
    return damage if away <= reach else ZERO


@inner_rule
def damage_at(arms: Arms, away: float) -> float:
    shot = max(within(away, arms.shot_reach, arms.shot), within(away, arms.poor_reach, arms.poor_shot))
    return max(shot, within(away, arms.melee_reach, arms.melee))


@rule
def _study_heroes(battle: Battle, unit: Unit, body: Unit, enemy: Unit, foe: Foe) -> None:
    _disarm(foe.our_hero)
    _disarm(foe.their_hero)
    if unit.commander != NOBODY and battle.units[unit.commander].action_left:
        _measure_arms(battle, battle.units[unit.commander], enemy, 0, foe.our_hero)
    if enemy.commander != NOBODY and not is_hidden(battle, body):
        moves = pace(battle, enemy) * is_able(battle, enemy)
        _measure_arms(battle, battle.units[enemy.commander], body, moves, foe.their_hero)


@rule
def _study_foe(battle: Battle, unit: Unit, body: Unit, enemy: Unit, outlook: Outlook, foe: Foe) -> None:
    foe.index, foe.x, foe.y, foe.able = enemy.index, enemy.x, enemy.y, is_able(battle, enemy)
    foe.worth = 0.0 if is_hidden(battle, enemy) else 1.0 + disarming(battle, enemy)
    _measure_arms(battle, unit, enemy, 0, foe.ours)
    _measure_arms(battle, enemy, body, pace(battle, enemy), foe.theirs)
    if not foe.able or is_hidden(battle, body):
        _disarm(foe.theirs)
    if outlook.thorough:
        _study_heroes(battle, unit, body, enemy, foe)
    nearest, support, alternative = 1000, 0.0, 0.0
    for place in range(outlook.friends.count):
        friend = battle.units[outlook.friends.indices[place]]
        away = apart(enemy, friend)
        nearest = min(nearest, away)
        if outlook.thorough:
            alternative = max(alternative, damage_at(foe.theirs, away) * outlook.lures[place])
            support += friend.power * (friend.action_left & (away <= friend.moves_left + full_reach(friend)))
    foe.alternative, foe.pace = alternative, pace(battle, enemy)
    foe.elsewhere, foe.support = damage_at(foe.theirs, nearest), support


@rule
def disarming(battle: Battle, target: Unit) -> float:
    """How much enemy power a point of damage removes; 1 for a fresh, typical unit."""
    if target.routing:
        return 0.0
    return target.power * battle.typical_hp / max(hp_to_break(battle, target), 1.5 * battle.typical_damage)


@rule
def softness(battle: Battle, unit: Unit) -> float:
    """How much of a typical attack's damage a unit takes."""
    return 2.0 * hit_chance(_TYPICAL_BONUS, armour_class(battle, unit), 0) * (1 - 0.5 * resists(battle, unit, True))


@rule
def lure(battle: Battle, unit: Unit) -> float:
    """The worth of a typical attack on a unit."""
    return 0.5 * softness(battle, unit) * (1.0 + disarming(battle, unit)) * (not is_hidden(battle, unit))


@rule
def survey_enemy(battle: Battle, unit: Unit, body: Unit, outlook: Outlook) -> None:
    """Fill the outlook for a unit. `body` is the piece that stands on the map for it."""
    outlook.friends.count = troops = sum_x = sum_y = 0
    for index in range(battle.side_start[unit.side], battle.side_start[unit.side + 1]):
        friend = battle.units[index]
        if is_standing(friend) and index != body.index:
            keep_if_near(outlook.friends, unit, friend)
            if friend.battalion == unit.battalion:
                troops, sum_x, sum_y = troops + 1, sum_x + friend.x, sum_y + friend.y
    outlook.middle_x, outlook.middle_y = (sum_x / troops, sum_y / troops) if troops else (-1.0, -1.0)
    outlook.worth, outlook.pace = 0.5 * (1.0 + disarming(battle, body)), pace(battle, body)
    outlook.frailty = 1.0 / hp_to_break(battle, body)
    for place in range(outlook.friends.count if outlook.thorough else 0):
        outlook.lures[place] = lure(battle, battle.units[outlook.friends.indices[place]]) / (lure(battle, body) + 0.001)

    enemies, nearest, least = new_nearest(), NOBODY, 1000
    enemies.count = 0
    for index in range(battle.side_start[1 - unit.side], battle.side_start[2 - unit.side]):
        enemy = battle.units[index]
        if enemy.place == Place.FIELD:
            keep_if_near(enemies, unit, enemy)
            if is_standing(enemy) and apart(unit, enemy) < least:
                nearest, least = index, apart(unit, enemy)
    outlook.foe_count = enemies.count
    for place in range(enemies.count):
        _study_foe(battle, unit, body, battle.units[enemies.indices[place]], outlook, outlook.foes[place])

    outlook.reach, outlook.per_turn = full_reach(unit), 1.0 / max(pace(battle, body), 1)
    plan_route(battle, body, battle.units[nearest], outlook.reach, outlook.route)
    outlook.goal, least = NOBODY, 1000
    for place in range(battle.objective_count):
        objective = battle.objectives[place]
        away = distance(body, objective.x, objective.y)
        if away < least and (away == 0 or holder_of(battle, objective) != unit.side):
            outlook.goal, least = place, away
    if outlook.goal != NOBODY:
        plan_route_to(battle, body, battle.objectives[outlook.goal], outlook.route_to_goal)


@rule
def describe_unit(battle: Battle, unit: Unit, row: OrderFeatures) -> None:
    row.target_power, row.target_hp = unit.power, hp_to_break(battle, unit) / battle.typical_hp
    row.target_shoots = shoots(unit)
    row.target_leads = unit.commander != NOBODY or unit.role == Role.COMMANDER


@rule
def describe_damage(battle: Battle, target: Unit, damage: float, row: OrderFeatures) -> None:
    """Fill in what an attack with this mean damage does to its target."""
    left = hp_to_break(battle, target)
    row.damage = damage / battle.typical_damage
    row.disarm = row.damage * disarming(battle, target)
    # About half of all attacks hit, so a hit does about twice the mean.
    row.kill = min(max(1.0 - left / (3.0 * damage + 0.01), 0.0), 1.0)
    describe_unit(battle, target, row)


@rule
def describe_foe(battle: Battle, foe: Foe, row: OrderFeatures) -> None:
    """Fill in how an enemy stands towards the rest of the acting side."""
    row.target_support, row.target_danger = 0.5 * foe.support, foe.elsewhere / battle.typical_damage


@rule
def attack_merit(row: OrderFeatures) -> float:
    return 0.5 * (row.damage + row.disarm)
