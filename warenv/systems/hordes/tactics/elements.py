"""Describing the orders that pick or move an element. It is tried on other squares, and always put back."""

from typing import Annotated

from warenv.engine.jit import rule
from warenv.engine.records import Array, Floats, Record, record, scratch
from warenv.game.status import NOBODY
from warenv.systems.hordes.measures import BOUND, MAX_ELEMENTS
from warenv.systems.hordes.play import movement
from warenv.systems.hordes.play.board import ahead, lift, occupant, put, span, terrain_at
from warenv.systems.hordes.play.fights import may_bespell
from warenv.systems.hordes.play.legal import pips_left
from warenv.systems.hordes.play.troops import front_foe, is_general, picked, type_of
from warenv.systems.hordes.state import Arm, Battle, Contest, Element, Order, Terrain
from warenv.systems.hordes.tactics import prospects
from warenv.systems.hordes.tactics.rows import OrderFeatures, Summary, order_at


@record
class Survey(Record):
    edges: Annotated[Array[float], MAX_ELEMENTS]  # of the element at hand against each enemy
    raids: Annotated[Array[float], MAX_ELEMENTS]  # of each enemy
    grouped: Annotated[Array[int], MAX_ELEMENTS]  # the line of the first order to pick one of the same group


new_survey = scratch(Survey)


@rule
def nearest_enemy(battle: Battle, x: int, y: int) -> tuple[int, int]:
    """The enemy nearest to a square, and its distance in half squares."""
    found, least = 0, 1000
    for enemy in battle.units[: battle.side_start[2]]:
        if enemy.side != battle.side and not enemy.out and span(x, y, enemy.x, enemy.y) < least:
            found, least = enemy.index, span(x, y, enemy.x, enemy.y)
    return found, least


@rule
def _soon(speed: int, away: int) -> float:
    """How soon a distance is covered: 1 in contact, and a half at one move's distance."""
    return 1 / (1 + max(away - 2, 0) / (2 * speed + 0.1))


@rule
def _raid(battle: Battle, one: Element, x: int, y: int) -> float:
    kind, fort = type_of(battle, one), battle.units[battle.side_start[2 - one.side] - 1]
    edge = max(kind.factors[0] + is_general(battle, one) - type_of(battle, fort).factors[0] + 5, 0)
    return edge * (edge + 1) / 6 * (kind.arm != Arm.AERIAL) * _soon(kind.speeds[0], span(x, y, fort.x, fort.y))


@rule
def _footing(battle: Battle, one: Element, x: int, y: int, known: Survey, sign: float, row: OrderFeatures) -> None:
    """Add or take away what it means to stand on a square, fights apart."""
    kind, danger, prey, nearest, friends, hunt = type_of(battle, one), 0.0, 100.0, 100, 0, 0.0
    for index in range(battle.side_start[2]):
        enemy = battle.units[index]
        away, theirs = span(x, y, enemy.x, enemy.y), type_of(battle, enemy)
        if enemy.side == one.side and not enemy.out and index != one.index:
            row.support += sign * 0.3 * (away <= 4)
        elif enemy.side != one.side and not enemy.out:
            hunt = max(hunt, known.edges[index] * _soon(kind.speeds[0], away))
            row.guard += sign * known.raids[index] * _soon(kind.speeds[0], away)
            is_free = theirs.arm != Arm.STRONGHOLD and front_foe(battle, enemy) == NOBODY
            row.threats += sign * 0.3 * (is_free and away <= 2 * theirs.speeds[0] + 3)
            row.outreach += sign * 0.3 * (2 * theirs.speeds[0] + 3 < away <= 2 * kind.speeds[0] + 2)
            nearest, prey = min(nearest, away), min(prey, away - 12 * min(known.edges[index], 1.5))
            reaches = theirs.arm != Arm.STRONGHOLD and away <= 2 * theirs.speeds[0] + 3
            danger = max(danger, 0.1 - known.edges[index]) if reaches else danger
    for side in (1, 3):
        near_x, near_y = ahead(x, y, one.facing + side, 1)
        index = occupant(battle, near_x, near_y)
        friends += index != NOBODY and battle.units[index].side == one.side
    general, bad = battle.units[battle.commands[one.command].general], terrain_at(battle, x, y) >= Terrain.ROUGH
    row.closer, row.to_prey = row.closer - sign * nearest / 6, row.to_prey - sign * prey / 6
    row.hunt, row.raid = row.hunt + sign * hunt, row.raid + sign * _raid(battle, one, x, y)
    row.danger, row.beside = row.danger + sign * danger, row.beside + sign * friends
    row.general_danger += sign * is_general(battle, one) * max(1 - nearest / 12, 0.0)
    row.bad_going += sign * (bad * (-0.5 if kind.rough else 1.0) - 0.3 * (terrain_at(battle, x, y) == Terrain.HILL))
    row.from_general += sign * (general.index != one.index) * max(span(x, y, general.x, general.y) - 16, 0) / 8


@rule
def _size_up(battle: Battle, one: Element, known: Survey) -> None:
    for enemy in battle.units[: battle.side_start[2]]:
        if enemy.side != one.side and not enemy.out:
            known.edges[enemy.index] = prospects.plain_edge(battle, one, enemy)
            known.raids[enemy.index] = max(_raid(battle, enemy, enemy.x, enemy.y) - 0.6, 0.0)


@rule
def _describe_advance(battle: Battle, group: movement.Group, steps: int, summary: Summary, row: OrderFeatures) -> None:
    for sign in (-1, 1):
        for place in range(group.count):
            one = battle.units[group.members[place]]
            enemy, away = nearest_enemy(battle, one.x, one.y)
            row.group_closer -= sign * away / 24
            reached = 3 < away <= 2 * type_of(battle, battle.units[enemy]).speeds[0] + 3
            row.group_in_reach += sign * reached / group.count
        if sign > 0:
            gain, loss = prospects.all_melees(battle)
            row.group_gain, row.group_loss = gain - summary.own.melee_gain, loss - summary.enemy.melee_gain
        movement.shift_group(battle, group, -sign * steps)
    row.is_group, row.group_impatience = 1.0, row.group_closer * (summary.idle >= 1)


@rule
def describe_element(battle: Battle, one: Element, orders: Floats, summary: Summary) -> None:
    known, window, group = new_survey(), movement.new_costs(), movement.new_group()
    speed = type_of(battle, one).speeds[0]
    x, y, facing, charged, moved = one.x + 0, one.y + 0, one.facing + 0, one.charged, one.moved
    _size_up(battle, one, known)
    movement.survey(battle, one, battle.moves_left, window)
    group.count = 0
    for line in range(battle.playable_count):
        action, row = battle.orders[line], order_at(orders, line)
        if action >= Order.PICK:
            row.is_spell, row.pips = 1.0, battle.options.spell_pips
            row.gain = prospects.distant_worth(battle, one, picked(battle, action - Order.PICK), Contest.SPELL)
        elif Order.ADVANCE <= action < Order.MOVE:
            if group.count == 0:
                movement.form_group(battle, one, group)
            _describe_advance(battle, group, action - Order.ADVANCE + 1, summary, row)
            row.pips = group.pips
    pips = 0 if moved else movement.pips_for(battle, one)
    lift(battle, one)
    gain, loss = prospects.stand_worth(battle, one, x, y, facing)
    one.moved = True
    reach = 2 * speed * battle.moves_left // BOUND
    charge_gain, charge_loss, goal_x, goal_y = prospects.best_charge(battle, one, x, y, reach)
    for line in range(battle.playable_count):
        action, row = battle.orders[line], order_at(orders, line)
        one.x, one.y, one.facing = x, y, facing
        if action < Order.OVERRUN:
            turned = (action - Order.FACE + 2 * one.side) & 3 if action else facing
            enemy = battle.units[nearest_enemy(battle, x, y)[0]]
            dx, dy = ahead(0, 0, turned, 1)
            row.fronts_enemy = 2 * (dx * (enemy.x - x) + dy * (enemy.y - y)) / max(span(x, y, enemy.x, enemy.y), 1)
            row.gain, row.loss = prospects.stand_worth(battle, one, x, y, turned) if action else (gain, loss)
            row.is_turn, row.pips = action != 0, pips * (action != 0)
            row.gain, row.loss = row.gain - gain, row.loss - loss
        elif action < Order.ADVANCE or Order.MOVE <= action < Order.PICK:
            way = action - Order.OVERRUN + 2 * one.side
            if action >= Order.MOVE:
                to_x, to_y = movement.square_of(one, action - Order.MOVE)
            else:
                to_x, to_y = ahead(x, y, way, movement.overrun_steps(battle, one, way))
            left = battle.moves_left - window.costs[action - Order.MOVE] if action >= Order.MOVE else 0
            _footing(battle, one, x, y, known, -1.0, row)
            _footing(battle, one, to_x, to_y, known, 1.0, row)
            row.gain, row.loss, _ = prospects.best_stand(battle, one, to_x, to_y)
            row.gain, row.loss, row.is_move, row.pips = row.gain - gain, row.loss - loss, 1.0, pips
            away = span(to_x, to_y, goal_x, goal_y)
            if goal_x != NOBODY and 0 < away < span(x, y, goal_x, goal_y) and away <= 2 * speed * left // BOUND:
                row.prospect = max(charge_gain - charge_loss - gain + loss - row.gain + row.loss, 0.0)
            row.impatience = row.closer * (summary.idle >= 1)
        row.general_loss = row.loss * is_general(battle, one)
    put(battle, one, x, y)
    one.facing, one.charged, one.moved = facing, charged, moved


@rule
def describe_pick(battle: Battle, one: Element, line: int, orders: Floats, known: Survey, summary: Summary) -> None:
    """Describe picking an element by the best that it could do: a charge, a spell, a march, or its group's advance."""
    row, group, kind = order_at(orders, line), movement.new_group(), type_of(battle, one)
    x, y, facing, charged = one.x + 0, one.y + 0, one.facing + 0, one.charged
    row.is_pick, row.pips = 1.0, movement.pips_for(battle, one)
    if known.grouped[one.index]:
        first = order_at(orders, known.grouped[one.index])
        row.is_group = first.is_group
        row.group_closer = first.group_closer
        row.group_impatience = first.group_impatience
        row.group_gain, row.group_loss, row.group_in_reach = first.group_gain, first.group_loss, first.group_in_reach
    else:
        movement.form_group(battle, one, group)
        if group.reach and group.pips <= pips_left(battle):
            _describe_advance(battle, group, group.reach, summary, row)
            for place in range(group.count):
                known.grouped[group.members[place]] = line
    enemy, away = nearest_enemy(battle, x, y)
    row.closer = min(2 * kind.speeds[0], max(away - 2 * kind.speeds[0] - 2, 0), 8) / 6
    row.impatience, row.general_danger = row.closer * (summary.idle >= 1), is_general(battle, one)
    dx, dy = ahead(0, 0, facing, 1)
    row.fronts_enemy = 2 * (dx * (battle.units[enemy].x - x) + dy * (battle.units[enemy].y - y)) / max(away, 1)
    if away <= 2 * max(kind.speeds[0], type_of(battle, battle.units[enemy]).speeds[0]) + 3:
        row.danger = max(-prospects.plain_edge(battle, one, battle.units[enemy]), 0.0)
        lift(battle, one)
        gain, loss = prospects.stand_worth(battle, one, x, y, facing)
        charge_gain, charge_loss, goal_x, _ = prospects.best_charge(battle, one, x, y, 2 * kind.speeds[0])
        if goal_x != NOBODY and charge_gain - charge_loss > gain - loss:
            row.gain, row.loss = charge_gain - gain, charge_loss - loss
        put(battle, one, x, y)
        one.facing, one.charged = facing, charged
    fort, stride = battle.units[battle.side_start[2 - one.side] - 1], kind.speeds[0]
    row.raid = _raid(battle, one, x + min(max(fort.x - x, -stride), stride), y) - _raid(battle, one, x, y)
    row.general_loss, row.picked_worth, row.picked_speed = row.loss * is_general(battle, one), kind.cost / 4, stride / 5
    row.hunt = prospects.plain_edge(battle, one, battle.units[enemy]) * _soon(stride, away)
    row.guard = max(_raid(battle, battle.units[enemy], battle.units[enemy].x, battle.units[enemy].y) - 0.6, 0.0)
    row.guard *= _soon(stride, away)
    can_cast = kind.spells > 0 and battle.options.spell_pips <= pips_left(battle)
    for target in battle.units[: battle.side_start[2] if can_cast else 0]:
        if may_bespell(battle, one, target):
            row.prospect = max(row.prospect, prospects.distant_worth(battle, one, target, Contest.SPELL))
