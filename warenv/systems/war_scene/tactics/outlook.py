"""How the enemy bears on one unit, worked out once so that each square it might go to is quick to judge."""

import math
from typing import Annotated

from warenv.core.dice import d20_chance
from warenv.core.jit import rule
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

_MAX_FOES = 24
_MAX_FRIENDS = 24


@record
class Arms(Record):
    """One unit's attacks on another: mean damage up to each distance."""

    melee: float
    melee_reach: int
    shot: float
    shot_reach: int
    poor_shot: float  # with disadvantage
    poor_reach: int


@record
class Foe(Record):
    index: int
    x: int
    y: int
    able: bool
    worth: float  # of a point of damage to it
    elsewhere: float  # the damage that it could already aim at someone else
    ours: Arms
    theirs: Arms  # with its movement added to the distances


@record
class Outlook(Record):
    foe_count: int
    foes: Annotated[Array[Foe], _MAX_FOES]
    friend_count: int
    friends: Annotated[Array[int], _MAX_FRIENDS]
    middle_x: float
    middle_y: float
    goal: int  # the objective to make for, or NOBODY
    per_turn: float  # turns of walking for a square
    reach: int
    best_foe: int  # after `judge_square`: the best target from there, or NOBODY, and the damage to it
    best_damage: float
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
def _shot_at(arms: Arms, away: int, hampered: bool) -> float:
    poor = arms.poor_shot if away <= arms.poor_reach else 0.0
    return arms.shot if away <= arms.shot_reach and not hampered else poor


@rule
def _melee_at(arms: Arms, away: int) -> float:
    return arms.melee if away <= arms.melee_reach else 0.0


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
    indices: Annotated[Array[int], _MAX_FOES]


_new_shortlist = scratch(_Shortlist)


@rule
def _study_foe(battle: Battle, unit: Unit, body: Unit, enemy: Unit, outlook: Outlook, foe: Foe) -> None:
    foe.index, foe.x, foe.y, foe.able = enemy.index, enemy.x, enemy.y, is_able(battle, enemy)
    foe.worth = 0.0 if is_hidden(battle, enemy) else 1.0 + _disarming(battle, enemy)
    _measure_arms(battle, unit, enemy, 0, foe.ours)
    _measure_arms(battle, enemy, body, pace(battle, enemy), foe.theirs)
    if not foe.able or is_hidden(battle, body):
        foe.theirs.melee = foe.theirs.shot = foe.theirs.poor_shot = 0.0
    nearest = 1000
    for place in range(outlook.friend_count):
        nearest = min(nearest, apart(enemy, battle.units[outlook.friends[place]]))
    foe.elsewhere = max(_melee_at(foe.theirs, nearest), _shot_at(foe.theirs, nearest, False))


@rule
def _disarming(battle: Battle, target: Unit) -> float:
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
            outlook.friend_count = _keep_nearest(
                battle, unit, friend, outlook.friends, outlook.friend_count, _MAX_FRIENDS
            )
            if friend.battalion == unit.battalion:
                troops, sum_x, sum_y = troops + 1, sum_x + friend.x, sum_y + friend.y
    outlook.middle_x, outlook.middle_y = (sum_x / troops, sum_y / troops) if troops else (-1.0, -1.0)

    shortlist, count, nearest = _new_shortlist(), 0, NOBODY
    for index in range(battle.side_start[1 - unit.side], battle.side_start[2 - unit.side]):
        enemy = battle.units[index]
        if enemy.place == Place.FIELD:
            count = _keep_nearest(battle, unit, enemy, shortlist.indices, count, _MAX_FOES)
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
def judge_square(battle: Battle, unit: Unit, outlook: Outlook, x: int, y: int, footing: Footing) -> None:
    """Fill `footing`, and note in `outlook` the best attack from there."""
    threat = melee_threat = exposure = 0.0
    beside = pressed = 0
    nearest, straightest = 1000, 1 << 30
    for place in range(outlook.foe_count):
        foe = outlook.foes[place]
        dx, dy = abs(foe.x - x), abs(foe.y - y)
        away = max(dx, dy)
        nearest, straightest = min(nearest, away), min(straightest, dx * dx + dy * dy)
        blow = _melee_at(foe.theirs, away)
        worst = max(blow, _shot_at(foe.theirs, away, False))
        threat, melee_threat, exposure = threat + worst, melee_threat + blow, exposure + max(worst - foe.elsewhere, 0.0)
        beside, pressed = beside + (away <= 1), pressed + (away <= 1 and foe.able)

    blinded = is_blinded(battle, unit, x, y)
    best = 0.0
    outlook.best_foe = NOBODY
    for place in range(outlook.foe_count):
        foe = outlook.foes[place]
        away = max(abs(foe.x - x), abs(foe.y - y))
        damage = max(
            _melee_at(foe.ours, away) * (0.5 if blinded else 1.0), _shot_at(foe.ours, away, pressed > 0 or blinded)
        )
        if damage * foe.worth > best:
            best, outlook.best_foe, outlook.best_damage = damage * foe.worth, foe.index, damage

    scale = 1.0 / battle.typical_damage
    footing.threat, footing.melee_threat, footing.exposure = threat * scale, melee_threat * scale, exposure * scale
    # A little of the straight-line distance makes a march head for the enemy, of all the equally near squares.
    walk = walking_distance(battle, outlook.route, x, y, nearest) + 0.1 * (math.sqrt(straightest) - nearest)
    footing.nearest, footing.gap = 0.2 * walk, max(walk - outlook.reach, 0.0) * outlook.per_turn
    footing.stray = 0.0
    if outlook.middle_x >= 0:
        footing.stray = 0.2 * math.sqrt((x - outlook.middle_x) ** 2 + (y - outlook.middle_y) ** 2)
    friends = 0
    for place in range(outlook.friend_count):
        friends += distance(battle.units[outlook.friends[place]], x, y) <= 1
    footing.friends_beside, footing.enemies_beside = 0.5 * friends, 0.5 * beside
    footing.cover = has_cover(battle, x, y)
    footing.hazard = is_known_hazard(battle, x, y, unit.side) + 0.5 * blinded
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
    row.disarm = row.damage * _disarming(battle, target)
    # About half of all attacks hit, so a hit does about twice the mean.
    row.kill = min(max(1.0 - left / (3.0 * damage + 0.01), 0.0), 1.0)
    describe_unit(battle, target, row)


@rule
def attack_merit(row: Appraisal) -> float:
    return 0.5 * (row.damage + row.disarm)
