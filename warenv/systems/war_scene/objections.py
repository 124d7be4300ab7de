"""Why an action is not legal, for error messages."""

from warenv.core.squares import square_name
from warenv.game.geometry import on_map
from warenv.game.status import NOBODY
from warenv.systems.war_scene import actions
from warenv.systems.war_scene.actions import Order
from warenv.systems.war_scene.play.attacks import attack_refusal
from warenv.systems.war_scene.play.board import is_free, occupant_beside
from warenv.systems.war_scene.play.commanders import transfer_refusal
from warenv.systems.war_scene.play.conditions import is_able
from warenv.systems.war_scene.play.features import feature_refusal, strike_refusal
from warenv.systems.war_scene.play.heroes import challenge_refusal
from warenv.systems.war_scene.play.movement import is_mobile, may_move
from warenv.systems.war_scene.play.specials import special_refusal
from warenv.systems.war_scene.play.stamina_duels import has_wind
from warenv.systems.war_scene.refusals import Refusal
from warenv.systems.war_scene.state import Battle, Phase, Place, Unit
from warenv.systems.war_scene.words import QUESTIONS

_CONDITIONS = {
    Order.CONCEDE: "a side may flee only at the start of a turn, after heavy losses, and if the rules allow it",
    Order.DASH: "only troops that are free to move can dash, and only if the rules allow it",
    Order.BREAK_FREE: "the unit is not caught, or has tried already",
    Order.JOIN: "only a commander next to a Battle of Heroes can join it",
    Order.SET_OFF: "there is no trap that can be set off in this way",
    Order.BLOCKADE: "there is not the preparation time, or no square, for a blockade",
    Order.TRAP: "the battalion has no such trap, or not the preparation time or a square for it",
    Order.PLACE: "no square there can be chosen",
    Order.DIRECTION: "that direction cannot be chosen",
    Order.SELECT: "only a unit that has done nothing can give way, once, to another that is still to act",
}
_NEED_NO_ACTION = {Order.MOVE, Order.FEATURE, Order.STRIKE, Order.SELECT, Order.CONCEDE}


def objection(battle: Battle, action: int) -> str:
    if battle.order_count == 0:
        return "the battle is over"
    kind = Order(actions.kind_of(action))
    question, _, answers = QUESTIONS[Phase(battle.phase)]
    name = kind.name.lower().replace("_", " ")
    if kind not in answers:
        return f"'{name}' is not an answer to the question at hand, which is {question}"
    if battle.actor == NOBODY:
        return _CONDITIONS[kind]
    unit = battle.units[battle.actor]
    if unit.place == Place.DUELLING and not has_wind(battle, unit):
        return f"'{name}': he cannot spend another hit die now"
    if battle.phase == Phase.REACT:
        return f"'{name}': he can only deflect, if he has a shield, or counter the one who struck"
    if battle.phase == Phase.UNIT and kind not in (Order.SELECT, Order.CONCEDE, Order.BREAK_FREE):
        if not is_able(battle, unit) or unit.place == Place.DUELLING:
            return f"'{name}': the unit cannot act"
        if not unit.action_left and kind not in _NEED_NO_ACTION:
            return f"'{name}': the unit has used its action"
    return f"'{name}': {_CONDITIONS.get(kind) or _unit_objection(battle, unit, kind, action)}"


def _move_objection(battle: Battle, unit: Unit, action: int) -> str:
    if not is_mobile(battle, unit):
        return "the unit is not free to move"
    if not may_move(battle, unit):
        return "the unit has no movement left, or no action to disengage with"
    x, y = actions.move_square(unit, action)
    if not on_map(battle, x, y):
        return "that square is off the map"
    return f"{square_name(x, y)} is " + ("out of reach" if is_free(battle, x, y) else "occupied or impassable")


def _unit_objection(battle: Battle, unit: Unit, kind: Order, action: int) -> str:
    if kind == Order.MOVE:
        return _move_objection(battle, unit, action)
    if kind == Order.FEATURE:
        return Refusal(feature_refusal(battle, unit)).reason
    if kind == Order.STRIKE:
        number = actions.first_battalion(battle, 1 - unit.side) + action - kind
        exists = number < battle.battalion_count and battle.battalions[number].side != unit.side
        commander = actions.strike_target(battle, unit.side, action) if exists else NOBODY
        return Refusal(strike_refusal(battle, unit, commander)).reason

    battalion = battle.battalions[unit.battalion]
    if kind == Order.ATTACK:
        index, end = actions.attack_target(battle, unit.side, action), battle.unit_count
    elif kind == Order.SPECIAL:
        index, end = actions.special_target(battle, unit, action), battle.side_start[actions.special_side(unit) + 1]
    elif kind == Order.TRANSFER:
        index, end = battalion.first + action - kind, battalion.end
    else:
        index, end = occupant_beside(battle, unit.x, unit.y, action - kind, unit.side), battle.unit_count
    if not 0 <= index < end:
        return "there is no unit there"
    target = battle.units[index]
    if target.place in (Place.FLED, Place.DESTROYED):
        return "the target has fled or been destroyed"
    if kind == Order.ATTACK:
        return Refusal(attack_refusal(battle, unit, target, battle.phase == Phase.UNIT)).reason
    check = {Order.SPECIAL: special_refusal, Order.TRANSFER: transfer_refusal, Order.CHALLENGE: challenge_refusal}[kind]
    return Refusal(check(battle, unit, target)).reason
