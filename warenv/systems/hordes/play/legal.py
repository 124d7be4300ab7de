"""The list of orders that the command to act may give."""

from warenv.engine.jit import rule
from warenv.game.status import NOBODY, PASS, offer
from warenv.systems.hordes.measures import MAX_VALIANT
from warenv.systems.hordes.play import artefacts
from warenv.systems.hordes.play.arrivals import ambush_side, summoned, summons_pips
from warenv.systems.hordes.play.fights import may_bespell
from warenv.systems.hordes.play.movement import form_group, is_idle, new_group, offer_moves, overrun_steps, pips_for
from warenv.systems.hordes.play.troops import slot_of, type_of
from warenv.systems.hordes.state import Artefact, Battle, Element, Order, Phase


@rule
def pips_left(battle: Battle) -> int:
    return battle.commands[battle.commanding].pips + 0


@rule
def is_target(battle: Battle, phase: int, target: Element) -> bool:
    if phase == Phase.LURKER:
        lurker = summoned(battle, Order.LURKER)
        return lurker != NOBODY and ambush_side(battle, battle.units[lurker], target) != NOBODY
    if phase == Phase.HAMMER:
        return artefacts.may_hammer(battle, target)
    return artefacts.enslaver_of(battle, target) != NOBODY


@rule
def _has_target(battle: Battle, phase: int) -> bool:
    found = False
    for one in battle.units[: battle.side_start[2]]:
        found = found or is_target(battle, phase, one)
    return found


@rule
def _offer_command(battle: Battle) -> None:
    command = battle.commands[battle.commanding]
    for order in range(Order.GOD.value, Order.UNSPELL + 1):
        is_cheap = order == Order.LURKER or order == Order.HORDE
        index = summoned(battle, order) if is_cheap or command.pips >= battle.options.arrival_pips else NOBODY
        affordable = index != NOBODY and summons_pips(battle, battle.units[index], order) <= command.pips
        if affordable and (order != Order.LURKER or _has_target(battle, Phase.LURKER)):
            offer(battle, order)
    if artefacts.wields(battle, Artefact.TALISMAN) and _has_target(battle, Phase.TALISMAN):
        offer(battle, Order.TALISMAN)
    can_hammer = artefacts.wields(battle, Artefact.HAMMER) and command.pips >= battle.options.hammer_pips
    if can_hammer and _has_target(battle, Phase.HAMMER):
        offer(battle, Order.HAMMER)
    if artefacts.wields(battle, Artefact.HORN) and not command.horn_sounded:
        offer(battle, Order.HORN)
    for one in battle.units[: battle.side_start[2]]:
        can_pay_if_far = command.pips > 1 + type_of(battle, one).extra_pips
        if is_idle(battle, one) and (can_pay_if_far or pips_for(battle, one) <= command.pips):
            offer(battle, Order.PICK + slot_of(battle, one, battle.side))


@rule
def _offer_element(battle: Battle, one: Element) -> None:
    """Offer the picked element's orders. A group move or a spell is open only in place of a move of its own."""
    for direction in range(4):
        if (direction + 2 * one.side) & 3 != one.facing:
            offer(battle, Order.FACE + direction)
        sneaks = battle.moves_left > 0 and type_of(battle, one).sneaks
        if sneaks and overrun_steps(battle, one, direction + 2 * one.side):
            offer(battle, Order.OVERRUN + direction)
    offer_moves(battle, one)
    if one.moved:
        return
    group = new_group()
    form_group(battle, one, group)
    for steps in range(group.reach if group.pips <= pips_left(battle) else 0):
        offer(battle, Order.ADVANCE + steps)
    can_cast = type_of(battle, one).spells > 0 and artefacts.spell_pips(battle, one) <= pips_left(battle)
    for target in battle.units[: battle.side_start[2] if can_cast else 0]:
        if may_bespell(battle, one, target):
            offer(battle, Order.PICK + slot_of(battle, target, battle.side))


@rule
def _offer_horn(battle: Battle) -> None:
    found = artefacts.new_features()
    artefacts.find_features(battle, found)
    for number in range(found.count if pips_left(battle) > 0 else 0):
        for direction in range(4):
            if artefacts.may_shift(battle, found, number, direction + 2 * battle.side):
                if battle.phase == Phase.FEATURE:
                    offer(battle, Order.PICK + number)
                    break
                if found.numbers[battle.subject] == number + 1:
                    offer(battle, Order.FACE + direction)


@rule
def list_orders(battle: Battle) -> None:
    battle.order_count = 0
    offer(battle, PASS)
    if battle.phase == Phase.COMMAND:
        if pips_left(battle) > 0:
            _offer_command(battle)
    elif battle.phase == Phase.ELEMENT:
        _offer_element(battle, battle.units[battle.subject])
    elif battle.phase == Phase.VALIANT:
        for modifier in range(battle.options.valiant_least, battle.options.valiant_most + 1):
            offer(battle, Order.VALIANT + MAX_VALIANT + modifier)
    elif battle.phase >= Phase.FEATURE:
        _offer_horn(battle)
    else:
        for one in battle.units[: battle.side_start[2]]:
            if is_target(battle, battle.phase, one):
                offer(battle, Order.PICK + slot_of(battle, one, battle.side))
    battle.playable_count = battle.order_count
