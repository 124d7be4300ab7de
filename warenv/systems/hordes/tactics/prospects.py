"""What fights are worth, for the features of orders. Worth is in army points, from the side to act's point of view."""

from warenv.engine.jit import rule
from warenv.game.status import NOBODY
from warenv.systems.hordes.play import factors
from warenv.systems.hordes.play.board import ahead, can_stand, lift, occupant, put, span
from warenv.systems.hordes.play.fights import mark_of
from warenv.systems.hordes.play.stakes import is_hemmed, loss_by, worth_of
from warenv.systems.hordes.play.troops import is_general, type_of
from warenv.systems.hordes.state import Arm, Battle, Contest, Element


@rule
def expected_loss(
    battle: Battle, one: Element, foe: Element, own: int, theirs: int, in_contact: bool, hemmed: bool
) -> float:
    beaten = doubled = 0
    for die in range(1, 7):
        beaten += min(max(theirs + 6 - own - die, 0), 6)
        doubled += min(max(theirs + 7 - max(2 * (own + die), own + die + 1), 0), 6)
    lightly = loss_by(battle, one, factors.outcome_of(battle, one, foe, in_contact, False), hemmed)
    heavily = loss_by(battle, one, factors.outcome_of(battle, one, foe, in_contact, True), hemmed)
    return ((beaten - doubled) * lightly + doubled * heavily) / 36


@rule
def melee_worth(battle: Battle, enemy: Element) -> tuple[float, float]:
    """What an enemy can expect to lose in close combat as things stand, and what its opponent can."""
    index = NOBODY if enemy.out else factors.assailant(battle, enemy)
    if index == NOBODY:
        return 0.0, 0.0
    one = battle.units[index]
    own, theirs = factors.melee_factor(battle, one, enemy), factors.melee_factor(battle, enemy, one)
    flies_at_fort = type_of(battle, enemy).arm == Arm.STRONGHOLD and type_of(battle, one).arm == Arm.AERIAL
    alone = flies_at_fort and not factors.hindrances(battle, enemy, one)
    gain = 0.0 if alone else expected_loss(battle, enemy, one, theirs, own, True, is_hemmed(battle, enemy, one))
    return gain, expected_loss(battle, one, enemy, own, theirs, True, is_hemmed(battle, one, enemy))


@rule
def melees_around(battle: Battle, x: int, y: int) -> tuple[float, float]:
    gain = loss = 0.0
    for cell in range(9):
        index = occupant(battle, x + cell % 3 - 1, y + cell // 3 - 1)
        if index != NOBODY and battle.units[index].side != battle.side:
            theirs, own = melee_worth(battle, battle.units[index])
            gain, loss = gain + theirs, loss + own
    return gain, loss


@rule
def distant_worth(battle: Battle, one: Element, target: Element, contest: int) -> float:
    is_spell = contest == Contest.SPELL
    answers = factors.can_answer_spell(battle, target) if is_spell else mark_of(battle, target) == one.index
    own, theirs = factors.distant_factors(battle, one, target, contest, 0, answers)
    loss = expected_loss(battle, one, target, own, theirs, False, False) * answers
    loss += worth_of(battle, one) / 6 * (is_spell and one.ones > 0)
    return expected_loss(battle, target, one, theirs, own, False, False) - loss


@rule
def stand_worth(battle: Battle, one: Element, x: int, y: int, facing: int) -> tuple[float, float]:
    """What an element would add to the gains and losses by standing so. It is off the board, and is left off."""
    gain, loss = melees_around(battle, x, y)
    put(battle, one, x, y)
    one.facing, one.charged = facing, True
    more, risk = melees_around(battle, x, y)
    if mark_of(battle, one) != NOBODY:
        more += distant_worth(battle, one, battle.units[mark_of(battle, one)], Contest.SHOT)
    lift(battle, one)
    return more - gain, risk - loss


@rule
def best_stand(battle: Battle, one: Element, x: int, y: int) -> tuple[float, float, int]:
    """The gain and loss of standing on a square with the best facing, and that facing: -1 if no enemy is near."""
    best_gain, best_loss, best_facing, reach = 0.0, 0.0, NOBODY, max(type_of(battle, one).shoots, 1)
    for facing in range(4):
        matters = False
        for step in range(3 * reach):
            near_x, near_y = ahead(x, y, facing, 1 + step // 3)
            near_x, near_y = ahead(near_x, near_y, facing + 1, step % 3 - 1)
            index = occupant(battle, near_x, near_y)
            matters = matters or (index != NOBODY and battle.units[index].side != one.side)
        if matters:
            gain, loss = stand_worth(battle, one, x, y, facing)
            if best_facing == NOBODY or gain - loss > best_gain - best_loss:
                best_gain, best_loss, best_facing = gain, loss, facing
    return best_gain, best_loss, best_facing


@rule
def plain_edge(battle: Battle, one: Element, foe: Element) -> float:
    """An element's expected gain, less its loss, in a fight with a foe in which neither has help."""
    own = factors.base_factor(battle, one, foe) + is_general(battle, one)
    theirs = factors.base_factor(battle, foe, one) + is_general(battle, foe)
    gain = expected_loss(battle, foe, one, theirs, own, True, False)
    return gain - expected_loss(battle, one, foe, own, theirs, True, False)


@rule
def best_charge(battle: Battle, one: Element, x: int, y: int, reach: int) -> tuple[float, float, int, int]:
    """The best square beside an enemy within a reach, in half squares, of [x, y], ignoring what lies between."""
    best_gain, best_loss, best_x, best_y = 0.0, 0.0, NOBODY, NOBODY
    for enemy in battle.units[: battle.side_start[2]]:
        if enemy.side != one.side and not enemy.out and span(x, y, enemy.x, enemy.y) <= reach + 3:
            for direction in range(4):
                near_x, near_y = ahead(enemy.x, enemy.y, direction, 1)
                if span(x, y, near_x, near_y) <= reach and can_stand(battle, one, near_x, near_y):
                    gain, loss = stand_worth(battle, one, near_x, near_y, (direction + 2) & 3)
                    if gain - loss > best_gain - best_loss:
                        best_gain, best_loss, best_x, best_y = gain, loss, near_x, near_y
    return best_gain, best_loss, best_x, best_y


@rule
def all_melees(battle: Battle) -> tuple[float, float]:
    gain = loss = 0.0
    for one in battle.units[: battle.side_start[2]]:
        if one.side != battle.side:
            theirs, own = melee_worth(battle, one)
            gain, loss = gain + theirs, loss + own
    return gain, loss
