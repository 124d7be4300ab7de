"""The list of orders that the agent to act may give."""

from warenv.engine.jit import rule
from warenv.game.status import NOBODY, offer
from warenv.systems.war_scene.actions import Order, first_battalion, slot_of, special_side
from warenv.systems.war_scene.play.attacks import attack_refusal
from warenv.systems.war_scene.play.board import occupant_beside
from warenv.systems.war_scene.play.commanders import transfer_refusal
from warenv.systems.war_scene.play.conditions import is_able, members_end, speed_of
from warenv.systems.war_scene.play.far_squares import offer_cells
from warenv.systems.war_scene.play.features import feature_refusal, has_feature_left, strike_refusal
from warenv.systems.war_scene.play.heroes import challenge_refusal, duellist_beside
from warenv.systems.war_scene.play.movement import is_mobile, may_move, must_disengage, offer_moves
from warenv.systems.war_scene.play.preparation import BLOCKADE, may_buy
from warenv.systems.war_scene.play.specials import passenger_may_land, special_refusal
from warenv.systems.war_scene.play.stamina_duels import has_wind
from warenv.systems.war_scene.play.traps import may_release, type_of
from warenv.systems.war_scene.play.turns import is_ready
from warenv.systems.war_scene.play.victory import may_concede
from warenv.systems.war_scene.refusals import Refusal
from warenv.systems.war_scene.rulebook import MAX_TRAP_TYPES, Effect, TrapEffect
from warenv.systems.war_scene.state import Battle, Phase, Place, Role, Unit


@rule
def _offer_attacks(battle: Battle, unit: Unit, own_turn: bool) -> None:
    for index in range(battle.side_start[1 - unit.side], battle.side_start[2 - unit.side]):
        if attack_refusal(battle, unit, battle.units[index], own_turn) == Refusal.NONE:
            offer(battle, Order.ATTACK + 2 * slot_of(battle, battle.units[index], unit.side))
    for index in range(battle.side_start[2], battle.unit_count):
        if attack_refusal(battle, unit, battle.units[index], own_turn) == Refusal.NONE:
            offer(battle, Order.ATTACK + 2 * slot_of(battle, battle.units[index], unit.side))


@rule
def _offer_specials(battle: Battle, unit: Unit) -> None:
    if unit.stats.special.effect != Effect.NONE:
        side = special_side(unit)
        for index in range(battle.side_start[side], battle.side_start[side + 1]):
            if special_refusal(battle, unit, battle.units[index]) == Refusal.NONE:
                offer(battle, Order.SPECIAL + 2 * slot_of(battle, battle.units[index], unit.side))


@rule
def _offer_transfers(battle: Battle, commander: Unit) -> None:
    battalion = battle.battalions[commander.battalion]
    for index in range(battalion.first, battalion.end):
        if transfer_refusal(battle, commander, battle.units[index]) == Refusal.NONE:
            offer(battle, Order.TRANSFER + index - battalion.first)


@rule
def _offer_troop_actions(battle: Battle, unit: Unit) -> None:
    still_moving = battle.options.dash and is_mobile(battle, unit) and speed_of(battle, unit) > 0
    if still_moving and not must_disengage(battle, unit):
        offer(battle, Order.DASH)
    if unit.commander != NOBODY:
        for direction in range(8):
            index = occupant_beside(battle, unit.x, unit.y, direction, unit.side)
            if index != NOBODY and challenge_refusal(battle, unit, battle.units[index]) == Refusal.NONE:
                offer(battle, Order.CHALLENGE + direction)
    for number in range(1, battle.trap_count + 1):
        if may_release(battle, number, unit):
            offer(battle, Order.SET_OFF)
            break


@rule
def _offer_features(battle: Battle, unit: Unit) -> None:
    if feature_refusal(battle, unit) == Refusal.NONE:
        offer(battle, Order.FEATURE)
    if unit.may_strike:
        first = first_battalion(battle, 1 - unit.side)
        for number in range(first, battle.battalion_count):
            enemy = battle.battalions[number]
            if enemy.side != unit.side and strike_refusal(battle, unit, enemy.commander) == Refusal.NONE:
                offer(battle, Order.STRIKE + number - first)


@rule
def _offer_turn(battle: Battle, unit: Unit) -> None:
    if battle.may_switch:
        battalion = battle.battalions[unit.battalion]
        for index in range(battalion.first, members_end(battalion)):
            if index != unit.index and is_ready(battle, battle.units[index]):
                offer(battle, Order.SELECT + index - battalion.first)
    if unit.caught and unit.action_left and unit.place == Place.FIELD:
        offer(battle, Order.BREAK_FREE)
    if not is_able(battle, unit) or unit.place == Place.DUELLING:
        return
    if may_move(battle, unit):
        offer_moves(battle, unit)
    if unit.action_left:
        _offer_attacks(battle, unit, True)
        _offer_specials(battle, unit)
        if unit.role == Role.TROOPS:
            _offer_troop_actions(battle, unit)
        else:
            _offer_transfers(battle, unit)
            if duellist_beside(battle, unit) != NOBODY:
                offer(battle, Order.JOIN)
    if has_feature_left(battle, unit):
        _offer_features(battle, unit)


@rule
def _offer_reactions(battle: Battle, unit: Unit, striker: Unit) -> None:
    """FEATURE stands for deflecting, and an attack on the striker for a counter."""
    if unit.stats.deflects:
        offer(battle, Order.FEATURE)
    if attack_refusal(battle, unit, striker, False) == Refusal.NONE:
        offer(battle, Order.ATTACK + 2 * slot_of(battle, striker, unit.side))


@rule
def _offer_interruption(battle: Battle, unit: Unit) -> None:
    if battle.phase == Phase.PLEDGE:
        offer(battle, Order.JOIN)
    elif battle.phase == Phase.HOST:
        _offer_transfers(battle, unit)
    elif battle.phase == Phase.PASSENGER:
        for direction in range(8):
            if passenger_may_land(battle, unit, battle.landing.x, battle.landing.y, direction):
                offer(battle, Order.DIRECTION + direction)
    elif battle.phase == Phase.REACT:
        if is_able(battle, unit) and has_wind(battle, unit):
            _offer_reactions(battle, unit, battle.units[battle.target])
    elif is_able(battle, unit) and (battle.phase != Phase.DUEL or has_wind(battle, unit)):
        _offer_attacks(battle, unit, False)
        if battle.phase == Phase.DUEL:
            _offer_specials(battle, unit)


@rule
def _offer_trap(battle: Battle) -> None:
    if type_of(battle, battle.traps[battle.subject]).effect == TrapEffect.ROCKS:
        for direction in range(8):
            offer(battle, Order.DIRECTION + direction)
    else:
        offer(battle, Order.SET_OFF)


@rule
def list_orders(battle: Battle) -> None:
    battle.order_count = 0
    offer(battle, Order.PASS)
    phase = battle.phase
    if phase == Phase.UNIT:
        _offer_turn(battle, battle.units[battle.active])
    elif phase == Phase.PREPARE:
        for work in range(BLOCKADE, MAX_TRAP_TYPES):
            if may_buy(battle, battle.agent, work):
                offer(battle, Order.BLOCKADE if work == BLOCKADE else Order.TRAP + work)
    elif Phase.SITE <= phase <= Phase.TELEPORT:
        offer_cells(battle)
    elif phase == Phase.TRAP:
        if battle.subject != 0:
            _offer_trap(battle)
    elif battle.actor != NOBODY:
        _offer_interruption(battle, battle.units[battle.actor])
    battle.playable_count = battle.order_count
    if phase == Phase.UNIT and may_concede(battle):
        offer(battle, Order.CONCEDE)
