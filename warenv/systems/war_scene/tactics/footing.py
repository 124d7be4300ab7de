"""Judging the squares that a unit might stand on, many at a time."""

import math

import numpy as np

from warenv.engine.jit import inner_rule, rule
from warenv.game.geometry import distance
from warenv.game.status import NOBODY
from warenv.systems.war_scene.play.board import has_cover
from warenv.systems.war_scene.play.conditions import is_blinded
from warenv.systems.war_scene.play.traps import is_known_hazard
from warenv.systems.war_scene.state import Battle, Unit
from warenv.systems.war_scene.tactics.outlook import HALF, LANES, ONE, ZERO, Foe, Outlook, Squares, damage_at, within
from warenv.systems.war_scene.tactics.routes import walking_distance
from warenv.systems.war_scene.tactics.rows import Footing


@rule
def add_square(battle: Battle, unit: Unit, squares: Squares, x: int, y: int) -> None:
    place = squares.count
    squares.x[place], squares.y[place], squares.blinded[place] = x, y, is_blinded(battle, unit, x, y)
    squares.count += 1


@rule
def _add_threats(squares: Squares, count: int, foe: Foe) -> None:
    x, y, able, elsewhere, arms = foe.x, foe.y, foe.able, foe.elsewhere, foe.theirs
    melee, shot, poor_shot = arms.melee, arms.shot, arms.poor_shot
    melee_reach, shot_reach, poor_reach = arms.melee_reach, arms.shot_reach, arms.poor_reach
    for place in range(count):
        dx, dy = abs(x - squares.x[place]), abs(y - squares.y[place])
        away = max(dx, dy)
        blow = within(away, melee_reach, melee)
        worst = max(blow, within(away, shot_reach, shot), within(away, poor_reach, poor_shot))
        squares.threat[place] += worst
        squares.melee_threat[place] += blow
        squares.exposure[place] += max(worst - elsewhere, ZERO)
        squares.nearest[place] = min(squares.nearest[place], away)
        squares.straightest[place] = min(squares.straightest[place], dx * dx + dy * dy)
        squares.beside[place] += within(away, ONE, ONE)
        squares.hampered[place] += within(away, ONE, able)


@rule
def _weigh_attacks(squares: Squares, count: int, foe: Foe, number: int) -> None:
    x, y, worth, arms, label = foe.x, foe.y, foe.worth, foe.ours, np.float32(number)
    melee, shot, poor_shot = arms.melee, arms.shot, arms.poor_shot
    melee_reach, shot_reach, poor_reach = arms.melee_reach, arms.shot_reach, arms.poor_reach
    for place in range(count):
        away = max(abs(x - squares.x[place]), abs(y - squares.y[place]))
        blow = within(away, melee_reach, melee) * (ONE - HALF * squares.blinded[place])
        clear_shot = within(squares.hampered[place], ZERO, within(away, shot_reach, shot))
        damage = max(blow, clear_shot, within(away, poor_reach, poor_shot))
        merit, best_damage, target = squares.merit[place], squares.damage[place], squares.target[place]
        better = damage * worth > merit
        squares.merit[place] = max(damage * worth, merit)
        squares.damage[place] = best_damage + (damage - best_damage) * (ONE if better else ZERO)
        squares.target[place] = target + (label - target) * (ONE if better else ZERO)


@rule
def _look_further(squares: Squares, count: int, foe: Foe, own_pace: float) -> None:
    x, y, worth, alternative, their_pace = foe.x, foe.y, foe.worth, foe.alternative, foe.pace
    ours, theirs = foe.ours, foe.theirs
    bait = worth * max(ours.melee, ours.shot)
    our_reach = ours.shot_reach if ours.shot > ZERO else ours.melee_reach
    our_stride, their_stride = max(own_pace, ONE), max(their_pace, ONE)
    for place in range(count):
        away = max(abs(x - squares.x[place]), abs(y - squares.y[place]))
        squares.hero_threat[place] += damage_at(foe.their_hero, away)
        squares.dread[place] += theirs.melee * their_stride / (their_stride + max(away - theirs.melee_reach, ZERO))
        lure = bait * our_stride / (our_stride + max(away - our_reach, ZERO))
        squares.quarry[place] = max(squares.quarry[place], lure)
        squares.escort[place] = max(squares.escort[place], damage_at(foe.our_hero, away) * worth)
        squares.pins[place] += within(away, ONE, theirs.shot)
        squares.risk[place] += max(damage_at(foe.theirs, away) - alternative, ZERO)
        squares.later_threat[place] += within(away - their_pace, foe.theirs.melee_reach, foe.theirs.melee)
        squares.prospect[place] = max(squares.prospect[place], damage_at(foe.ours, away - own_pace) * worth)


@rule
def judge_squares(battle: Battle, outlook: Outlook) -> None:
    """Fill in the columns for the squares that have been added."""
    squares = outlook.squares
    count = (squares.count + LANES - 1) // LANES * LANES
    for place in range(squares.count, count):
        squares.x[place] = squares.y[place] = squares.blinded[place] = 0.0
    for place in range(count):
        squares.threat[place] = squares.melee_threat[place] = squares.exposure[place] = squares.beside[place] = 0.0
        squares.friends[place] = squares.merit[place] = squares.damage[place] = squares.target[place] = 0.0
        squares.nearest[place], squares.straightest[place] = 1000.0, 1e6
        squares.hampered[place] = squares.blinded[place]
    for place in range(count if outlook.thorough else 0):
        squares.risk[place] = squares.later_threat[place] = squares.hero_threat[place] = squares.dread[place] = 0.0
        squares.prospect[place] = squares.quarry[place] = squares.escort[place] = squares.pins[place] = 0.0
    for number in range(outlook.foe_count):
        _add_threats(squares, count, outlook.foes[number])
    for number in range(outlook.foe_count):
        _weigh_attacks(squares, count, outlook.foes[number], number)
    for number in range(outlook.foe_count if outlook.thorough else 0):
        _look_further(squares, count, outlook.foes[number], outlook.pace)
    for number in range(outlook.friends.count):
        friend = battle.units[outlook.friends.indices[number]]
        x, y = ONE * friend.x, ONE * friend.y  # as 32-bit floats
        for place in range(count):
            squares.friends[place] += within(max(abs(x - squares.x[place]), abs(y - squares.y[place])), ONE, HALF)


@inner_rule
def _read_further(battle: Battle, unit: Unit, outlook: Outlook, place: int, footing: Footing) -> None:
    squares, scale = outlook.squares, 1.0 / battle.typical_damage
    footing.risk, footing.pins = squares.risk[place] * scale * outlook.worth, squares.pins[place] * scale
    footing.later_threat, footing.dread = squares.later_threat[place] * scale, squares.dread[place] * scale
    footing.prospect, footing.quarry = 0.5 * squares.prospect[place] * scale, squares.quarry[place] * scale
    footing.hero_threat, footing.escort = squares.hero_threat[place] * scale, 0.5 * squares.escort[place] * scale
    # Half of all attacks miss, so a unit is far from sure to break when the mean damage would just do it.
    share = (squares.threat[place] + squares.hero_threat[place]) * outlook.frailty
    footing.peril = 2.0 * unit.power * share * share / (1.0 + share * share)
    x, y = squares.x[place], squares.y[place]
    across, down = min(x, battle.width - 1 - x), min(y, battle.height - 1 - y)
    footing.cornered = 0.25 * (max(4.0 - across, 0.0) + max(4.0 - down, 0.0))


@inner_rule
def read_footing(battle: Battle, unit: Unit, outlook: Outlook, place: int, footing: Footing) -> None:
    squares, scale = outlook.squares, 1.0 / battle.typical_damage
    x, y, nearest = int(squares.x[place]), int(squares.y[place]), int(squares.nearest[place])
    footing.threat, footing.melee_threat = squares.threat[place] * scale, squares.melee_threat[place] * scale
    footing.exposure = squares.exposure[place] * scale
    if outlook.thorough:
        _read_further(battle, unit, outlook, place, footing)
    # A little of the straight-line distance makes a march head for the enemy, of all the equally near squares.
    slant = math.sqrt(squares.straightest[place]) - nearest
    walk = walking_distance(battle, outlook.route, x, y, nearest) + 0.1 * slant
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
        straight = distance(goal, x, y)
        footing.objective_gap = walking_distance(battle, outlook.route_to_goal, x, y, straight) * outlook.per_turn
