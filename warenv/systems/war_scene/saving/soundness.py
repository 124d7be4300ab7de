"""What the engine takes for granted about a position. Compiled code checks no bounds, so a file has to prove it.

Each field is already within its own range. These are the conditions between fields.
"""

from warenv.game.saving import need
from warenv.game.status import NOBODY, SIDES, Result
from warenv.systems.war_scene.actions import BLOCK_SIDE
from warenv.systems.war_scene.play.board import is_free, put
from warenv.systems.war_scene.play.casualties import count_heads
from warenv.systems.war_scene.play.conditions import is_standing
from warenv.systems.war_scene.play.heroes import challenge_refusal
from warenv.systems.war_scene.play.legal import list_orders
from warenv.systems.war_scene.play.preparation import BLOCKADE, cost_of_work
from warenv.systems.war_scene.play.traps import is_waiting
from warenv.systems.war_scene.refusals import Refusal
from warenv.systems.war_scene.rulebook import Effect
from warenv.systems.war_scene.state import Battle, Phase, Place, Role, TrapWindow, Unit

_BEFORE_THE_BATTLE = (Phase.PREPARE, Phase.SITE, Phase.DEPLOY, Phase.HOST)
_CELL_SIDES = (1, BLOCK_SIDE, BLOCK_SIDE**2)


def settle(battle: Battle, prep_time: int) -> None:
    """Check a position whose units are not yet on their squares, and rebuild all that is derived."""
    _settle_turns(battle)
    _check_budget(battle, prep_time)
    for index in range(battle.side_start[2]):
        _settle_unit(battle, battle.units[index])
    for number in range(battle.battalion_count):
        count_heads(battle, battle.battalions[number])
    if battle.result == Result.ONGOING:
        for side, name in enumerate(SIDES):
            need(battle.strength[side] > 0, f"the battle cannot be ongoing, as {name} has no troops left", "result")
        _check_question(battle)
        _check_pledges(battle)
        list_orders(battle)


def _settle_turns(battle: Battle) -> None:
    count = battle.battalion_count
    if battle.round == 0:
        need(battle.clock == 0, "should be 0 before the first round", "clock")
        return
    order = [battle.turn_order[place] for place in range(count)]
    need(len(set(order)) == count, "should name each battalion once", "turn_order")
    clock = battle.round * count + order.index(battle.turn)
    need(battle.clock == clock, f"this `round` and `turn` make it {clock}, not {battle.clock}", "clock")
    for place, number in enumerate(order):
        battle.battalions[number].turn_place = place
    battle.first_side = battle.battalions[order[0]].side


def _check_budget(battle: Battle, prep_time: int) -> None:
    """A battle's memory has room only for the works that the preparation time can buy."""
    works = [battle.traps[number].kind for number in range(1, battle.trap_count + 1)]
    works += [BLOCKADE] * (battle.unit_count - battle.side_start[2]) + [battle.subject] * (battle.phase == Phase.SITE)
    spent = sum(cost_of_work(battle, work) for work in works)
    cause = f"the works cost {spent} and {battle.prep_left} is left, which is past the `prep_time` of {prep_time}"
    need(spent + battle.prep_left <= prep_time, cause, "prep_left")


def _settle_unit(battle: Battle, unit: Unit) -> None:
    where, battalion = ("units", unit.index), battle.battalions[unit.battalion]
    need(unit.hp <= unit.stats.hp, f"should be at most {unit.stats.hp}, not {unit.hp}", *where, "hp")
    if unit.role == Role.TROOPS:
        need(unit.place not in (Place.HOSTED, Place.DUELLING), "should be field, fled or destroyed", *where, "place")
    else:
        need(battalion.first <= unit.host < battalion.end, "should be troops of his battalion", *where, "host")
    need(unit.hp > 0 or unit.place > Place.DUELLING, "it has no hit points, so its place should be destroyed", *where)
    battle.duellists += unit.place == Place.DUELLING
    if unit.place == Place.FIELD:
        need(is_free(battle, unit.x, unit.y), f"[{unit.x}, {unit.y}] is impassable or already taken", *where)
        put(battle, unit, unit.x, unit.y)
    elif unit.place == Place.HOSTED:
        host = battle.units[unit.host]
        need(host.place == Place.FIELD, f"unit {host.index} is not on the field", *where, "host")
        need((unit.x, unit.y) == (host.x, host.y), f"he should be with his host, at [{host.x}, {host.y}]", *where)
        host.commander = unit.index


def _check_question(battle: Battle) -> None:
    phase = Phase(battle.phase)
    early = phase in _BEFORE_THE_BATTLE
    need(early == (battle.round == 0), f"{phase.name.lower()!r} is not asked in round {battle.round}", "phase")
    if phase in (Phase.SITE, Phase.DEPLOY, Phase.TELEPORT):
        need(battle.cell_side in _CELL_SIDES, f"should be one of {_CELL_SIDES}, not {battle.cell_side}", "cell_side")
    if phase in (Phase.PREPARE, Phase.SITE, Phase.TRAP):
        need(battle.actor == NOBODY, "should be null, as this question is put to a battalion", "actor")
        need(battle.side == battle.defender, "should be a defending battalion", "agent")
        if phase == Phase.TRAP:
            _check_trap(battle)
        return
    need(battle.actor != NOBODY, "should be a unit, as this question is put to one", "actor")
    actor = battle.units[battle.actor]
    need(actor.battalion == battle.agent, f"should be the battalion of the actor, unit {actor.index}", "agent")
    need(_may_be_asked(battle, actor), f"unit {actor.index} cannot be asked {phase.name.lower()!r} now", "actor")
    if phase in (Phase.TELEPORT, Phase.PASSENGER):
        _check_teleport(battle, actor)


def _active(battle: Battle) -> Unit:
    cause = "should be a unit that is still in the fight, of the battalion whose turn it is"
    need(battle.active != NOBODY, cause, "active")
    unit = battle.units[battle.active]
    need(unit.battalion == battle.turn and unit.place <= Place.HOSTED, cause, "active")
    return unit


def _may_be_asked(battle: Battle, actor: Unit) -> bool:
    match battle.phase:
        case Phase.DEPLOY:
            return is_standing(actor)
        case Phase.HOST:
            return actor.role == Role.COMMANDER and actor.place == Place.HOSTED
        case Phase.DUEL:
            return actor.place == Place.DUELLING
        case Phase.REACT:
            struck = battle.target != NOBODY and battle.units[battle.target].side != actor.side
            return struck and actor.place == battle.units[battle.target].place == Place.DUELLING
        case Phase.RALLY:
            leader = _active(battle)
            return is_standing(actor) and actor.side == leader.side and leader.stats.special.effect == Effect.RALLY
        case Phase.PLEDGE:
            return _may_second(battle, actor)
    return actor.index == _active(battle).index


def _may_second(battle: Battle, ally: Unit) -> bool:
    challenger = _active(battle)
    need(battle.target != NOBODY, "should be the challenged unit", "target")
    target = battle.units[battle.target]
    refusal = challenge_refusal(battle, challenger, target)
    need(refusal == Refusal.NONE, f"unit {challenger.index} cannot challenge unit {target.index}", "target")
    return ally.index != challenger.index and challenge_refusal(battle, ally, target) == Refusal.NONE


def _check_pledges(battle: Battle) -> None:
    for index in range(battle.side_start[2]):
        if battle.units[index].pledged:
            may = battle.phase == Phase.PLEDGE and _may_second(battle, battle.units[index])
            need(may, "there is no challenge that this unit could have joined", "units", index, "pledged")


def _check_trap(battle: Battle) -> None:
    waiting = 1 <= battle.subject <= battle.trap_count and is_waiting(battle, battle.traps[battle.subject])
    need(waiting, "should be the number, from 1, of a trap that waits for its owner's word", "subject")
    by_action = battle.trap_window == TrapWindow.ACTION
    asked = _active(battle).battalion if by_action else battle.traps[battle.subject].owner
    need(battle.agent == asked, "should be the battalion that can set off the trap", "agent")


def _check_teleport(battle: Battle, unit: Unit) -> None:
    need(unit.stats.special.effect == Effect.TELEPORT, f"unit {unit.index} cannot teleport", "actor")
    if battle.target != NOBODY:
        passenger = battle.units[battle.target]
        apart = (passenger.x, passenger.y) != (unit.x, unit.y)
        friend = passenger.side == unit.side and passenger.place == Place.FIELD
        need(apart and friend, "the passenger should be another unit of the side, on the field", "target")
    if battle.phase == Phase.PASSENGER:
        need(battle.target != NOBODY, "should be the passenger", "target")
        need(is_free(battle, battle.landing.x, battle.landing.y), "should be a free square", "landing")
