"""The features of each order and of the position."""

from warenv.engine.jit import rule
from warenv.engine.records import Floats
from warenv.game.status import NOBODY
from warenv.systems.hordes.play.board import span
from warenv.systems.hordes.play.legal import pips_left
from warenv.systems.hordes.play.stakes import worth_of
from warenv.systems.hordes.play.troops import is_engaged, is_general, picked, type_of
from warenv.systems.hordes.play.victory import chief_of, is_lost
from warenv.systems.hordes.state import Battle, Order, Phase
from warenv.systems.hordes.tactics.elements import describe_element, describe_pick, nearest_enemy, new_survey
from warenv.systems.hordes.tactics.prospects import all_melees
from warenv.systems.hordes.tactics.rows import Forces, Summary, order_at
from warenv.systems.hordes.tactics.specials import describe_horn, describe_summons, describe_valiant, target_worth

_PATIENCE = 7


@rule
def _pool(battle: Battle, side: int, forces: Forces) -> None:
    total = max(battle.totals[side], 1)
    chief = chief_of(battle, side)
    fort = battle.units[battle.side_start[side + 1] - 1]
    forces.strength, forces.spare = battle.strength[side], 1 - 2 * battle.losses[side] / total
    forces.general_lost, forces.general_engaged = is_lost(chief), not chief.out and is_engaged(battle, chief)
    for one in battle.units[: battle.side_start[2]]:
        if not one.out and one.side == side:
            forces.on_field += type_of(battle, one).cost / 24
            forces.engaged += is_engaged(battle, one) / 6
        elif not one.out:
            forces.hold_threat += max(1 - span(one.x, one.y, fort.x, fort.y) / 12, 0.0)


@rule
def describe(battle: Battle, orders: Floats, summary: Summary) -> None:
    phase, side = battle.phase, battle.side
    summary.in_command = phase == Phase.COMMAND
    summary.in_element = phase == Phase.ELEMENT
    summary.in_valiant = phase == Phase.VALIANT
    summary.pips = pips_left(battle) / 3 * (side == battle.active)
    summary.time_left = min(battle.round_limit - battle.round, 30) / 15
    summary.lead = (battle.losses[1 - side] - battle.losses[side]) / 12
    summary.idle = min((battle.round - battle.last_blood) / _PATIENCE, 2) * (summary.lead <= 0)
    _pool(battle, side, summary.own)
    _pool(battle, 1 - side, summary.enemy)
    summary.own.melee_gain, summary.enemy.melee_gain = all_melees(battle)
    one = chief_of(battle, side) if battle.actor == NOBODY else battle.units[battle.actor]
    summary.gap, summary.worth = min(nearest_enemy(battle, one.x, one.y)[1], 48) / 12, worth_of(battle, one) / 4
    summary.speed, summary.is_general = type_of(battle, one).speeds[0] / 4, is_general(battle, one)
    summary.has_moved, order_at(orders, 0).is_pass = phase == Phase.ELEMENT and one.moved, 1.0
    if phase == Phase.ELEMENT:
        describe_element(battle, battle.units[battle.subject], orders, summary)
    elif phase == Phase.VALIANT:
        describe_valiant(battle, orders)
    known = new_survey()
    for index in range(battle.side_start[2]):
        known.grouped[index] = 0
    for line in range(1, 0 if phase == Phase.ELEMENT or phase == Phase.VALIANT else battle.playable_count):
        action, row = battle.orders[line], order_at(orders, line)
        if phase >= Phase.FEATURE or action == Order.HORN:
            describe_horn(battle, action, row)
        elif action < Order.PICK:
            describe_summons(battle, action, row)
        elif phase == Phase.COMMAND:
            describe_pick(battle, picked(battle, action - Order.PICK), line, orders, known, summary)
        else:
            row.brings, row.gain = 3.0, target_worth(battle, phase, picked(battle, action - Order.PICK))
