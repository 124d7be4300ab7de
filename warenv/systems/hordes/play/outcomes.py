"""What a pair of rolls does: recoil, flight, destruction, ensorcelment and pursuit."""

from warenv.engine.jit import rule
from warenv.game.events import note
from warenv.game.geometry import on_map
from warenv.game.status import NOBODY
from warenv.systems.hordes.play.board import ahead, can_stand, occupant, shift, take_off
from warenv.systems.hordes.play.champions import credit, has_champion, roll_fate
from warenv.systems.hordes.play.factors import outcome_of, second_rank
from warenv.systems.hordes.play.troops import is_engaged, is_pressed_from, neighbour, type_of
from warenv.systems.hordes.state import Arm, Battle, Contest, Element, EventKind, Outcome, Place


@rule
def _recoil(battle: Battle, one: Element) -> bool:
    """Move an element a square back, pushing a free friend that faces the same way. Returns whether it could."""
    x, y = ahead(one.x, one.y, one.facing, -1)
    for turn in range(1, 4):
        if is_pressed_from(battle, one, one.facing + turn):
            return False
    if occupant(battle, x, y) != NOBODY:
        behind = battle.units[occupant(battle, x, y)]
        back_x, back_y = ahead(x, y, one.facing, -1)
        yields = behind.side == one.side and behind.facing == one.facing and not is_engaged(battle, behind)
        if yields and type_of(battle, behind).arm != Arm.STRONGHOLD and can_stand(battle, behind, back_x, back_y):
            shift(battle, behind, back_x, back_y)
    if not can_stand(battle, one, x, y):
        return False
    shift(battle, one, x, y)
    return True


@rule
def _flee(battle: Battle, one: Element) -> int:
    """Turn an element about and run it back, past friends. Returns the outcome that this comes to."""
    kind, run = type_of(battle, one), 0
    for steps in range(1, battle.options.flee + 1):
        x, y = ahead(one.x, one.y, one.facing, -steps)
        index = occupant(battle, x, y)
        passes = index != NOBODY and (kind.sneaks or battle.units[index].side == one.side)
        if not on_map(battle, x, y):
            return Outcome.QUIT.value
        if can_stand(battle, one, x, y):
            run = steps
        elif not (kind.arm == Arm.AERIAL or passes):
            break
    if run == 0:
        return Outcome.DESTROYED.value
    x, y = ahead(one.x, one.y, one.facing, -run)
    shift(battle, one, x, y)
    one.facing = (one.facing + 2) & 3
    return Outcome.FLEE.value


@rule
def suffer(battle: Battle, one: Element, outcome: int, tried: bool, modifier: int) -> int:
    """Apply an outcome to an element, and return the outcome that it comes to."""
    if outcome == Outcome.RECOIL and not _recoil(battle, one):
        outcome = Outcome.DESTROYED.value
    elif outcome == Outcome.FLEE:
        outcome = _flee(battle, one)
    if outcome != Outcome.NOTHING:
        note(battle, EventKind.OUTCOME, one.index, NOBODY, outcome, 0, 0)
    if roll_fate(battle, one, outcome, tried, modifier) and outcome != Outcome.DESTROYED:
        outcome = Outcome.DESTROYED.value
        note(battle, EventKind.OUTCOME, one.index, NOBODY, outcome, 0, 0)
    if outcome >= Outcome.ENSORCELLED:
        take_off(battle, one, outcome - Outcome.ENSORCELLED + Place.ENSORCELLED)
    return outcome


@rule
def _has_ground_help(battle: Battle, fort: Element) -> bool:
    found = False
    for direction in range(4):
        if is_pressed_from(battle, fort, direction):
            found = found or type_of(battle, battle.units[neighbour(battle, fort, direction)]).arm != Arm.AERIAL
    return found


@rule
def verdict(battle: Battle, which: int, own: int, theirs: int) -> int:
    """The outcome for one of the fight's two elements, at these totals."""
    fight = battle.fight
    one, foe = battle.units[fight.elements[which]], battle.units[fight.elements[1 - which]]
    melee = fight.contest == Contest.MELEE
    if own == theirs:
        return Outcome.DESTROYED * (melee and own % 2 == 1 and (type_of(battle, one).ties_with >> foe.kind) & 1 == 1)
    if own > theirs or (which == 0 and not fight.at_risk):
        return Outcome.NOTHING.value
    if type_of(battle, one).arm == Arm.STRONGHOLD and not _has_ground_help(battle, one):
        return Outcome.NOTHING.value
    return outcome_of(battle, one, foe, melee, 2 * own <= theirs)


@rule
def _enslave(battle: Battle, caster: Element, target: Element) -> None:
    target.side, target.command, target.done = caster.side, caster.command, True
    note(battle, EventKind.ENSLAVED, target.index, caster.index, 0, 0, 0)


@rule
def _settle(battle: Battle, which: int, outcome: int) -> int:
    """Apply an outcome to one of the fight's two elements, and return what it comes to. A second rank dies too."""
    fight = battle.fight
    one, foe = battle.units[fight.elements[which]], battle.units[fight.elements[1 - which]]
    rear = second_rank(battle, one, foe) if fight.contest == Contest.MELEE else NOBODY
    outcome = suffer(battle, one, outcome, fight.tried[which] > 0, fight.modifiers[which])
    if outcome == Outcome.DESTROYED and rear != NOBODY:
        suffer(battle, battle.units[rear], outcome, False, 0)
    return outcome


@rule
def _pursue(battle: Battle, one: Element, x: int, y: int) -> None:
    is_ahead = ahead(one.x, one.y, one.facing, 1) == (x, y)
    if not one.out and type_of(battle, one).pursues and is_ahead and can_stand(battle, one, x, y):
        shift(battle, one, x, y)
        note(battle, EventKind.MOVE, one.index, NOBODY, x, y, one.facing)


@rule
def end_fight(battle: Battle) -> None:
    fight, battle.last_blood = battle.fight, battle.round
    first, second = battle.units[fight.elements[0]], battle.units[fight.elements[1]]
    own, theirs = fight.dice[0] + fight.factors[0], fight.dice[1] + fight.factors[1]
    outcomes = verdict(battle, 0, own, theirs), verdict(battle, 1, theirs, own)
    champions = has_champion(battle, first), has_champion(battle, second)
    if fight.contest == Contest.SPELL and fight.dice[0] == 1:
        first.ones += 1
    if fight.contest == Contest.SPELL and first.ones > 1:
        first.ones, outcomes = 0, (max(outcomes[0], Outcome.ENSORCELLED.value), outcomes[1])
    if fight.enslaves and own > theirs:
        _enslave(battle, first, second)
        outcomes = outcomes[0], Outcome.NOTHING.value
    first_x, first_y, second_x, second_y = first.x + 0, first.y + 0, second.x + 0, second.y + 0
    outcomes = _settle(battle, 0, outcomes[0]), _settle(battle, 1, outcomes[1])
    if champions[0]:
        credit(battle, first, second, outcomes[0], outcomes[1])
    if champions[1]:
        credit(battle, second, first, outcomes[1], outcomes[0])
    if fight.contest == Contest.MELEE and own != theirs:
        x, y = (second_x, second_y) if own > theirs else (first_x, first_y)
        _pursue(battle, first if own > theirs else second, x, y)
